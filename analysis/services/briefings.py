"""Telling the experts, in their next round, what the data said of their ranking."""

from typing import Any

from django.http import Http404

from analysis.kinds.common.anonymity import why_too_few
from analysis.models import Run
from elicitation.services import log, rounds
from fuzzyweb.errors import Refusal


def briefing_of(run: Run) -> dict[str, Any]:
    """What the experts would see: criteria and shares, and no row."""
    if run.kind != "agreement" or not run.result:
        raise Http404("Only a finished test of the panel can be shown to the experts.")
    result = run.result
    if not result["target"]:
        raise Refusal("Without an outcome, the data have no order of the criteria to show.")
    if result["selection"]["verdict"] == "no-signal":
        raise Refusal("The data say nothing firm about these criteria, so showing them would mislead.")
    # In a smaller panel, its weights, or just their order, would give a colleague's away.
    of_panel = not why_too_few(run)
    criteria, shown = result["criteria"], ["name", "data"]
    if of_panel:
        shown += ["panel", "standing"]
    else:
        criteria = sorted(criteria, key=lambda c: (-c["data"], c["name"]))
    return {
        "source": str(run.pk),
        "after_round": run.inputs["round"],
        "outcome": result["target"]["name"],
        "rows": result["rows"],
        "criteria": [{key: criterion[key] for key in shown} for criterion in criteria],
    }


def set_briefing(run: Run, *, shown: bool) -> None:
    if shown:
        rounds.set_briefing(run.study, briefing_of(run))
    else:
        rounds.withdraw_briefing(run.study_id, str(run.pk))
    log.record(run.study, f"{'Showed' if shown else 'Stopped showing'} “{run}” to the experts")
