"""Delphi rounds: closing one, opening the next, and what the panel said last time."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from types import EllipsisType
from typing import Any
from uuid import UUID

from django.db.models import Count, QuerySet
from django.utils import timezone

from elicitation.design.hierarchy import Pair
from elicitation.models import Judgement, Study
from elicitation.services import log
from elicitation.services.changes import editing
from elicitation.services.snapshot import counted_responses
from fuzzyweb.errors import Refusal

# With fewer, an expert could take their own answer away and read a colleague's.
ANONYMOUS_FROM = 3
MOST_COMMENTS = 20


@dataclass(frozen=True)
class Spread:
    votes: Counter[int]  # by step of the scale
    comments: list[str]
    total: int


def open_next_round(study: Study) -> None:
    with editing(study):
        if not counted_responses(study, study.round).exists():
            raise Refusal(f"Nobody has submitted in round {study.round} yet.")
        study.round, study.closed, study.deadline = study.round + 1, False, None
        study.save(update_fields=["round", "closed", "deadline"])
        log.record(study, f"Opened round {study.round}")


def reopen(study: Study, deadline: datetime | EllipsisType | None = ...) -> None:
    """Let experts answer again. Unless a new deadline is given, one that has passed is lifted."""
    if isinstance(deadline, datetime) and deadline <= timezone.now():
        raise Refusal("That time has passed, so the round would stay closed.", "deadline")
    with editing(study):
        study.closed = False
        if deadline is not ...:
            study.deadline = deadline
        elif not study.is_open:
            study.deadline = None
        study.save(update_fields=["closed", "deadline"])
        log.record(study, f"Reopened round {study.round}")


def last_spread(study: Study, pair: Pair) -> Spread | None:
    """How the panel answered this pair in the round before, without names."""
    if study.round == 1:
        return None
    under, a, b = pair.key
    judgements = Judgement.objects.filter(
        response__in=counted_responses(study, study.round - 1), under_id=under, a_id=a, b_id=b
    )
    scale = study.labels
    votes: Counter[int] = Counter()
    answered = judgements.exclude(middle=None)
    for middle, count in answered.values_list("middle").annotate(Count("pk")):
        assert middle
        votes[scale.nearest_step(middle if pair.a.pk == a else 1 / middle)] += count
    if votes.total() < ANONYMOUS_FROM:
        return None
    return Spread(votes, _comments(judgements), votes.total())


def last_comments(study: Study) -> list[str]:
    """The closing comments of the round before, without names."""
    if study.round == 1:
        return []
    responses = counted_responses(study, study.round - 1)
    return _comments(responses) if responses.count() >= ANONYMOUS_FROM else []


def _comments(rows: QuerySet) -> list[str]:
    """In the order of the alphabet, which says nothing of who wrote them."""
    comments = rows.exclude(comment="").order_by("comment").values_list("comment", flat=True)
    return list(comments[:MOST_COMMENTS])


def set_briefing(study: Study, briefing: dict[str, Any]) -> None:
    """It has a `source`, and is shown in the rounds after its `after_round`."""
    study.briefing = briefing
    study.save(update_fields=["briefing"])


def withdraw_briefing(study_id: UUID, source: str) -> None:
    Study.objects.filter(pk=study_id, briefing__source=source).update(briefing={})


def current_briefing(study: Study) -> dict[str, Any] | None:
    """Never in the round that it is about, whose answers it would sway."""
    return study.briefing if study.round > study.briefing.get("after_round", study.round) else None
