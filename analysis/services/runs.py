"""The way that every kind of run goes."""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from analysis import storage
from analysis.kinds import KINDS, draft_run
from analysis.kinds.classifier.threshold import cutoffs_of
from analysis.methods.classifiers.measures import nearest_threshold
from analysis.models.run import BULKY, Run
from analysis.services.rankings import finished, latest, newest_attempt
from elicitation.models import Role, Study
from elicitation.services import log
from elicitation.services.access import get_part
from elicitation.services.changes import editing
from fuzzyweb.accounts.services import acting
from fuzzyweb.errors import DeletedMeanwhile, Refusal, Unavailable
from fuzzyweb.jobs.models import PENDING, Status
from fuzzyweb.jobs.queues import LONGEST_WAIT, cancel, enqueue, wait_for
from fuzzyweb.jobs.worker import Progress, complete, work
from fuzzyweb.text import counted, tidy
from fuzzyweb.web import rates

NAME_LENGTH = 60


def own_run(request: HttpRequest, id: UUID, needs: Role | None = None) -> Run:
    return get_part(request, Run.objects.defer("inputs", "model"), id, needs)


def listed_runs(study: Study) -> QuerySet[Run]:
    runs = study.runs.select_related("dataset")
    return runs.defer(*BULKY, "dataset__columns", "dataset__preview")


def start_run(study: Study, kind: str, params: Mapping[str, Any], title: str = "") -> Run:
    if user := acting.get():
        rates.spend(rates.RUNS, user.pk)
    erasures = study.erasures
    run = draft_run(study, kind, params)
    run.title = tidy(title) or run.title
    with editing(study):
        if study.erasures != erasures:  # the draft may hold what has just been erased
            raise DeletedMeanwhile
        for each in *run.starts, run:
            each.created_at = timezone.now()  # a report comes after its parts
            each.save()
            enqueue(each)
        log.record(study, f"Started “{run}”")
    return run


def cancel_run(run: Run) -> None:
    """A study report takes its unfinished parts with it."""
    if not run.pending:
        return
    parts = run.inputs.get("parts", [])
    log.record(run.study, f"Cancelled “{run}”")
    for each in run, *run.study.runs.filter(pk__in=parts).only("status"):
        cancel(each)


def repeat_run(run: Run) -> Run:
    """The same again, on today's answers and data."""
    params = dict(run.params)
    if params.get("runs"):  # a joined report, which takes the latest of each kind instead
        params["runs"] = []
    if params.get("ranking"):
        params["ranking"] = str(_ranking_now(run).pk)
    return start_run(run.study, run.kind, params, "" if run.automatic else run.title)


def _ranking_now(run: Run) -> Run:
    if run.ranking and not run.ranking.outdated:
        return run.ranking
    if run.ranking and not run.ranking.standard:
        return _ranked_again(run.ranking)
    attempt, current = newest_attempt(run.study), latest(run.study)
    if attempt and attempt.pending and current in (None, run.ranking):  # nothing would be new
        raise Unavailable("The new answers are still being ranked. Try again in a moment.")
    if current is None:
        raise Refusal("The ranking that this used is gone, and the study has no other.")
    return current


def _ranked_again(ranking: Run) -> Run:
    """With its own method and settings. It is done here, since the run cannot be checked without it."""
    again = start_run(ranking.study, "ranking", ranking.params, ranking.title)
    work(again)
    wait_for(again, LONGEST_WAIT)  # a worker may have got there first
    again.refresh_from_db()
    if again.pending:
        raise Unavailable("The new answers are still being ranked. Try again in a moment.")
    if again.status != Status.DONE:
        raise Refusal(f"“{ranking}” could not be made again. {again.error}")
    return again


def retitle(run: Run, title: str) -> None:
    if (title := tidy(title)[:200]) not in ("", run.title):
        log.record(run.study, f"Renamed “{run}” as “{title}”")
        run.title = title
        run.save(update_fields=["title"])


def delete_run(run: Run) -> None:
    log.record(run.study, f"Deleted “{run}”")
    run.delete()


def rename_clusters(run: Run, names: Sequence[str]) -> None:
    """An empty name gives the cluster back the one made from its traits."""
    clusters = (run.result or {}).get("clusters", [])
    if len(names) != len(clusters):
        raise Refusal(f"This run has {counted(len(clusters), 'cluster')} to name.", "names")
    run.names = [tidy(name) for name in names]
    run.save(update_fields=["names"])
    log.record(run.study, f"Named the clusters of “{run}”")


def move_threshold(run: Run, risk: float) -> None:
    """To the nearest for which the run has figures."""
    if not (cutoffs := cutoffs_of(run)):
        raise Refusal("Only a finished classifier of two classes has a threshold.", "threshold")
    run.params["threshold"] = risk = cutoffs[nearest_threshold(risk)].risk
    run.save(update_fields=["params"])
    log.record(run.study, f"Moved the threshold of “{run}” to {100 * risk:g}%")


def perform(run: Run, progress: Progress) -> dict[str, Any]:
    if not run.inputs:
        _freeze_late(run)
    outcome = KINDS[run.kind].compute(run, progress)
    fields: dict[str, Any] = {"result": outcome.result, "notices": [*run.notices, *outcome.notices]}
    fields["model"] = outcome.model
    if outcome.rows is not None:
        fields["rows"] = storage.save_frame(f"{run.folder}/rows", outcome.rows)
    return fields


def _freeze_late(run: Run) -> None:
    """Two sorts of run take their inputs as they start.

    An automatic ranking does, which lets one serve a whole burst. So does a run that an erasure emptied.
    """
    params, names = dict(run.params), ["params", "inputs", "panel_revision", "data_revision"]
    if run.automatic:
        names += ["title", "standard", "round"]
    else:
        params["ranking"] = str(_ranking_after_erasure(run).pk)
        names.append("ranking")
    draft = draft_run(run.study, run.kind, params)
    frozen = {name: getattr(draft, name) for name in names}
    run.row().filter(status=Status.RUNNING, attempt=run.attempt).update(**frozen)
    for name, value in frozen.items():
        setattr(run, name, value)


def _ranking_after_erasure(run: Run) -> Run:
    for ranking in run.study.runs.filter(kind="ranking", status__in=PENDING).defer(*BULKY):
        complete(ranking)
    if usable := finished(run.study).filter(uses=run).first() or latest(run.study):
        return usable
    raise Refusal("This rested on an expert who has been erased, and there is no ranking without them.")
