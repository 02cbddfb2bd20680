"""The panel's own ranking, which follows its answers without anyone asking."""

from datetime import timedelta
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from analysis.models import Run
from analysis.models.run import BULKY, UNSTARTED
from elicitation.models import Study
from elicitation.services.snapshot import latest_answered_round
from fuzzyweb import __version__
from fuzzyweb.jobs.models import BACKUP, PENDING, Pulse, Status
from fuzzyweb.jobs.queues import enqueue
from fuzzyweb.jobs.worker import complete

QUIET = timedelta(seconds=0.75)  # a burst has ended when nothing has changed for this long
LONGEST_DELAY = timedelta(seconds=5)
KEPT_WHEN_SUPERSEDED = timedelta(minutes=1)  # for a client that has just read its id
LONGEST_BACKUP = timedelta(hours=12)  # one that has not ended by then was killed


def finished(study: Study) -> QuerySet[Run]:
    """The finished rankings, the most current first."""
    rankings = study.runs.filter(kind="ranking", status=Status.DONE).defer(*BULKY)
    return rankings.order_by("-round", "-panel_revision", "-created_at")


def latest(study: Study) -> Run | None:
    """Of the last round in which anyone counts, or of the last of all if nobody does any more."""
    round = latest_answered_round(study) or study.round
    return finished(study).filter(standard=True, round__lte=round).first()


def newest_attempt(study: Study) -> Run | None:
    """The last automatic ranking, whatever has become of it."""
    return study.runs.filter(automatic=True).defer(*BULKY).first()


def schedule(study: Study) -> None:
    """Called with the study locked, inside the transaction that changes it.

    Putting off the waiting run also locks its row, so no worker can claim it and read the answers
    before this change is committed.
    """
    if latest_answered_round(study) is None:
        return
    now = timezone.now()
    waiting = study.runs.filter(UNSTARTED)
    if first := waiting.values_list("created_at", flat=True).first():
        due_at = min(now + QUIET, first + LONGEST_DELAY)
        if waiting.update(due_at=due_at):
            return
    fields = {"kind": "ranking", "title": "Ranking", "automatic": True, "version": __version__}
    enqueue(study.runs.create(**fields, due_at=now + QUIET))


def prune() -> None:
    """Delete automatic rankings that nothing cites, once a later one of their round stands."""
    if Pulse.objects.filter(queue__startswith=BACKUP, seen_at__gt=timezone.now() - LONGEST_BACKUP).exists():
        return  # it may be about to copy their files
    successors = Run.objects.filter(
        study=OuterRef("study"),
        automatic=True,
        status=Status.DONE,
        created_at__gt=OuterRef("created_at"),
        finished_at__lt=timezone.now() - KEPT_WHEN_SUPERSEDED,
    )
    uncited = Run.objects.filter(automatic=True, uses=None, share_token=None)
    ended = uncited.exclude(status__in=PENDING).defer(*BULKY)
    ended.filter(Exists(successors.filter(round=OuterRef("round"))), status=Status.DONE).delete()
    ended.filter(Exists(successors)).exclude(status=Status.DONE).delete()


def earlier_rounds(run: Run) -> list[dict[str, Any]]:
    """In a worker: the summary of each round before this ranking's, as it was last ranked."""
    rankings = run.study.runs.filter(kind="ranking", standard=True, round__lt=run.round).defer(*BULKY)
    for ranking in rankings.filter(status__in=PENDING).order_by("round"):
        complete(ranking)
    standard = finished(run.study).filter(standard=True)
    earlier = (standard.filter(round=number).first() for number in range(1, run.round))
    return [ranking.result["rounds"][-1] for ranking in earlier if ranking and ranking.result]
