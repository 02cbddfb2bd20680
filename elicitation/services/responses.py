"""Whole responses, as an analyst enters them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any

import numpy as np
from django.utils import timezone

from elicitation import ahp
from elicitation.asking.questionnaire import Questionnaire
from elicitation.design.hierarchy import Group, Hierarchy, Pair, PairKey
from elicitation.design.scales import Answer
from elicitation.design.values import read_value
from elicitation.models import Expert, Judgement, Response, Study
from elicitation.models.response import CONTENT, PAIR
from elicitation.services import log
from elicitation.services.changes import announce_change, editing
from fuzzyweb.errors import Refusal
from fuzzyweb.records import insert_many

Answers = Mapping[Pair, Answer]

_content_of = attrgetter(*CONTENT)


def replace_response(expert: Expert, judgements: Sequence[Mapping[str, Any]]) -> None:
    """Store `{a, b, value, under?}` rows as the expert's whole submitted response."""
    study = expert.study
    with editing(study):
        hierarchy, scale = Hierarchy.of(study), study.labels
        answers: dict[Pair, Answer] = {}
        seen: dict[PairKey, Answer | None] = {}
        for number, row in enumerate(judgements, 1):
            try:
                pair = hierarchy.pair_named(row["a"], row["b"], row.get("under") or "")
                answer = read_value(row["value"], scale)
            except Refusal as refusal:
                raise Refusal(f"Judgement {number}: {refusal}.", "judgements") from None
            if pair.key not in seen:
                answers[pair], seen[pair.key] = answer, pair.orient(answer)
            elif not answer.same_as(pair.orient(seen[pair.key]) or answer, tolerance=1e-6):
                problem = f"Judgement {number}: {pair} are given twice, with different values."
                raise Refusal(problem, "judgements")
        if not answers:
            raise Refusal("A response needs at least one judgement.", "judgements")
        if link := missing_link(answers):
            raise Refusal(f"The judgements do not connect. Compare {link} too.", "judgements")
        store_responses(study, hierarchy, {expert: answers}, whole=True)
        log.record(study, f"Entered the answers of expert {expert.position}")


def missing_link(answers: Answers) -> Pair | None:
    """A pair without which some group that these answers touch has no weights."""
    rows: dict[Group, list[tuple[float, ...]]] = {}
    for pair, answer in answers.items():
        at = pair.group.places
        rows.setdefault(pair.group, []).append((at[pair.a.pk], at[pair.b.pk], *answer.value))
    for group, given in rows.items():
        if len(given) < group.pairs and (
            link := ahp.joining_pair(ahp.from_pairs(len(group.items), np.array(given))[..., 1])
        ):
            return Pair(group, group.items[link[0]], group.items[link[1]])
    return None


def store_responses(
    study: Study,
    hierarchy: Hierarchy,
    given: Mapping[Expert, Answers],
    *,
    whole: bool = False,
    submitted: bool = True,
) -> None:
    """While `editing`: replace each expert's answers in the groups that these touch, or in all.

    What is replaced stays as a first answer.
    """
    current = Response.objects.filter(expert__in=[e.pk for e in given], round=study.round)
    responses = {r.expert_id: r for r in current.prefetch_related("judgements")}
    stored = {
        expert_id: Questionnaire(study, hierarchy, response, response.judgements.all()).sections
        for expert_id, response in responses.items()
    }
    fresh = [Response(expert=e, round=study.round) for e in given if e.pk not in responses]
    responses |= {response.expert_id: response for response in Response.objects.bulk_create(fresh)}

    rows: list[tuple] = []
    for expert, answers in given.items():
        response = responses[expert.pk]
        groups = set(hierarchy.groups) if whole else {pair.group.key for pair in answers}
        old = {
            key: judgement
            for group in (groups if expert.pk in stored else ())
            for key, judgement in stored[expert.pk][group].judgements.items()
        }
        if old:
            Judgement.objects.filter(pk__in=[judgement.pk for judgement in old.values()]).delete()
        rows += ((response.pk, *row) for row in _revised(old, answers))
        skipped = (groups if whole else set(response.skipped_groups)) - {pair.group.key for pair in answers}
        if skipped != set(response.skipped_groups):
            response.skipped_groups = sorted(skipped)
            response.save(update_fields=["skipped_groups"])
    insert_many(Judgement, ("response_id", *PAIR, *CONTENT), rows)
    current.update(lacking_groups=None)
    if submitted:
        current.filter(submitted_at=None).update(submitted_at=timezone.now())
        announce_change(study)


def _revised(old: dict[PairKey, Judgement], answers: Answers) -> Iterator[tuple]:
    """Each judgement's `PAIR` and `CONTENT`. An old one that is not answered again is emptied."""
    given = {pair.key: pair.orient(answer) for pair, answer in answers.items()}
    for key, answer in (given | dict.fromkeys(old) | given).items():
        if judgement := old.get(key):
            judgement.revise(answer)
            yield *key, *_content_of(judgement)
        else:
            yield *key, *_new_content(answer)


@lru_cache(maxsize=1_000)  # a panel's answers are few and repeat, and a model is slow to make
def _new_content(answer: Answer) -> tuple:
    judgement = Judgement()
    judgement.revise(answer)
    return _content_of(judgement)
