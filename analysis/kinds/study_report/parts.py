"""The runs that a study report joins. It copies nothing from them, so what is erased there is gone here."""

import time
from copy import deepcopy
from typing import Any

from django.db.models import Q
from rest_framework import serializers

from analysis import kinds
from analysis.kinds.agreement.params import optional_outcome
from analysis.kinds.common.features import DatasetParams
from analysis.kinds.common.folds import FoldParams
from analysis.kinds.common.selection import ranking_or_latest
from analysis.kinds.kind import Outcome
from analysis.models.run import BULKY, Run
from analysis.services.rankings import latest
from fuzzyweb.errors import Refusal
from fuzzyweb.jobs.models import Status
from fuzzyweb.jobs.worker import Progress, work
from fuzzyweb.web.rest import Strict

ORDER = (
    "ranking",
    "clustering",
    "similarity",
    "topsis",
    "reducts",
    "classifier",
    "associations",
    "comparison",
    "frequencies",
    "agreement",
)
OUTCOME = ("target", "time", "event_value", "without", "known_beforehand")
PAUSE = 0.25  # seconds
PATIENCE = 8  # pauses with no part running, after which the report does one itself


class ChainParams(Strict):
    dataset, ranking, top, seed = (
        deepcopy(DatasetParams().fields[name]) for name in ("dataset", "ranking", "top", "seed")
    )
    target = optional_outcome()
    time, event_value, without, known_beforehand = (
        deepcopy(FoldParams().fields[name]) for name in OUTCOME[1:]
    )


class ReportParams(Strict):
    runs = serializers.ListField(
        child=serializers.UUIDField(),
        default=list,
        max_length=20,
        label="Reports to join",
        help_text="Tick none for the latest of each kind. The ranking that they used is always put first.",
        style={"primary": True},
    )


def freeze_chain(run: Run) -> None:
    params = run.params
    params["ranking"] = ranking_or_latest(run)
    shared = {name: params[name] for name in ("dataset", "ranking", "top", "seed")}
    outcome = {name: params[name] for name in OUTCOME}
    check = kinds.draft_run(run.study, "agreement", shared | outcome)
    rules, known = [], {}
    if target := check.inputs.get("target"):
        rules = [kinds.draft_run(run.study, "classifier", shared | outcome)]
        known = {"k": len(target["classes"]), "label": None if target["cuts"] else target["name"]}
        if params["time"]:
            known |= {"time": params["time"], "event": target["name"], "event_value": params["event_value"]}
    # What the test of the panel may not see must not be clustered on either.
    if params["without"] or (target and (target["cuts"] or check.inputs["withheld"])):
        known["columns"] = [feature["column"] for feature in check.inputs["features"]]
    clusters = kinds.draft_run(run.study, "clustering", shared | known)
    run.starts = [clusters, *rules, check]
    run.dataset, run.data_revision = check.dataset, check.data_revision
    run.inputs = {name: clusters.inputs[name] for name in ("data", "features", "selection")}
    run.inputs["suspects"] = check.inputs.get("suspects", [])
    _join(run, [*filter(None, [check.ranking]), *run.starts])


def freeze_report(run: Run) -> None:
    usable = run.study.runs.filter(kind__in=ORDER, status=Status.DONE).defer(*BULKY)
    chosen = list(usable.filter(pk__in=run.params["runs"]))
    if len(chosen) < len(set(run.params["runs"])):
        raise Refusal("This study has no such finished run that can be joined.", "runs")
    if not chosen:
        newest = usable.exclude(ranking=None).values_list("ranking", flat=True).first()
        alike = usable.filter(Q(ranking=None) | Q(ranking=newest))
        chosen = list(filter(None, (alike.filter(kind=kind).first() for kind in ORDER[1:])))
    rankings = set(filter(None, (part.pk if part.kind == "ranking" else part.ranking_id for part in chosen)))
    if len(rankings) > 1:
        raise Refusal("These rest on different rankings. Run the older ones again first.", "runs")
    ranking = usable.filter(pk__in=rankings).first() or latest(run.study)
    if not (parts := {*chosen, *filter(None, [ranking])}):
        raise Refusal("There is no finished run to join yet.", "runs")
    _join(run, sorted(parts, key=lambda part: (ORDER.index(part.kind), part.created_at)))


def compute(run: Run, progress: Progress) -> Outcome:
    """Wait for the parts. If this holds the only worker, none would start, so it takes one on."""
    parts, idle = run.study.runs.filter(pk__in=run.inputs["parts"]).defer(*BULKY), 0
    while pending := [part for part in parts.all() if part.pending]:
        done = len(run.inputs["parts"]) - len(pending) + sum(part.progress for part in pending)
        progress(done / len(run.inputs["parts"]), str(pending[-1]))
        idle = 0 if any(part.status == Status.RUNNING for part in pending) else idle + 1
        if idle > PATIENCE:
            work(pending[0])
        time.sleep(PAUSE)
    failed = [
        f"“{part}” is missing. {part.error or 'It was cancelled.'}"
        for part in parts.exclude(status=Status.DONE)
    ]
    listed: list[dict[str, Any]] = [
        {"id": str(part.pk), "kind": part.kind, "title": part.title} for part in parts_of(run)
    ]
    return Outcome({"runs": listed}, failed)


def parts_of(run: Run) -> list[Run]:
    """Those that finished and still exist, in order."""
    keys = run.inputs.get("parts", [])
    found = run.study.runs.filter(pk__in=keys, status=Status.DONE).defer("model")
    return sorted(found, key=lambda part: keys.index(str(part.pk)))


def _join(run: Run, parts: list[Run]) -> None:
    run.inputs["parts"], run.title = [str(part.pk) for part in parts], "Study report"
    if parts[0].kind == "ranking":  # which also keeps it from being pruned
        run.ranking, run.panel_revision = parts[0], parts[0].panel_revision
