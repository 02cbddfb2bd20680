"""Erasing an expert from what was computed.

A panel's mean with an expert and its mean without them give that expert's own weights. So nothing
that counted them is kept: each such run is emptied at once, and queued to be computed again.
"""

from django.utils import timezone

from analysis import storage
from analysis.kinds.ranking.stored import remove_expert
from analysis.models import Run
from analysis.models.run import BULKY, UNSTARTED
from elicitation.models import Expert
from elicitation.services import rounds
from fuzzyweb import __version__
from fuzzyweb.jobs.models import Status
from fuzzyweb.jobs.queues import enqueue
from fuzzyweb.text import quoted

COMPUTED_AGAIN = "This was computed again, without an expert who has been erased."


def erase_from_runs(expert: Expert) -> None:
    """Called with the study locked, before the expert's rows are deleted."""
    first = expert.responses.exclude(submitted_at=None).order_by("round").first()
    if not (first and first.submitted_at):
        return
    runs = expert.study.runs.select_for_update().exclude(UNSTARTED).defer(*BULKY).order_by("created_at")
    rankings = runs.filter(kind="ranking")
    counted = {run.pk for run in rankings if _erase_from_ranking(run, str(expert.pk), first.round)}
    for run in runs.exclude(kind="ranking"):
        if run.ranking_id is None and run.params.get("ranking"):
            # Its ranking was deleted, so only the dates can say whether that counted the expert.
            if run.created_at >= first.submitted_at:
                _erase_from_analysis(run)
        elif run.ranking_id in counted:
            _erase_from_analysis(run)
    for run in expert.study.runs.filter(pk__in=counted).defer("result", "model"):
        if not run.inputs["panel"]["experts"]:
            run.delete()


def _erase_from_ranking(run: Run, expert_id: str, first_round: int) -> bool:
    """Whether it counted them. A later round's is computed again too, for its table of earlier ones."""
    counted = remove_expert(run, expert_id)
    about_to_freeze = run.pending and not run.inputs  # its worker may hold the answers already
    if counted or about_to_freeze or run.round > first_round:
        run.inputs.pop("earlier_rounds", None)
        _compute_again(run, [COMPUTED_AGAIN] if counted else [])
    return counted


def _erase_from_analysis(run: Run) -> None:
    if "parts" in run.inputs:  # a study report, which shows its parts as they stand
        run.inputs = {name: run.inputs[name] for name in ("parts", "data") if name in run.inputs}
        _compute_again(run, [])
        return
    notices = [COMPUTED_AGAIN]
    if names := list(filter(None, run.names)):
        notices.append(f"The clusters may have changed, so give their names again: {quoted(names, 50)}.")
    rounds.withdraw_briefing(run.study_id, str(run.pk))
    run.inputs, run.names = {}, []
    _compute_again(run, notices)


def _compute_again(run: Run, notices: list[str]) -> None:
    storage.remove_file_after_commit(run.rows)
    run.result, run.model, run.rows, run.version = None, {}, "", __version__
    run.attempt += 1  # so that a worker that holds an earlier copy can store nothing
    if run.pending or run.status == Status.DONE:
        run.status, run.progress, run.notices = Status.QUEUED, 0, notices
        run.published_at = timezone.now()
        enqueue(run)
    run.save()
