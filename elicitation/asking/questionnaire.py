"""One expert's way through a study: what they have answered, and what comes next."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from hashlib import blake2b
from uuid import UUID

import numpy as np

from elicitation import ahp
from elicitation.design.hierarchy import Group, Hierarchy, Pair, PairKey
from elicitation.design.scales import Answer
from elicitation.models import Judgement, Response, Study
from elicitation.models.response import CONTENT, PAIR


class Section:
    """One group's questions."""

    def __init__(self, group: Group, response: Response, study: Study) -> None:
        self.group = group
        self.questions, self.scale = study.questions, study.labels
        self.seed = response.expert_id.bytes
        self.skipped = group.key in response.skipped_groups
        self.stopped = group.key in response.stopped_groups
        self.judgements: dict[PairKey, Judgement] = {}

    def answer(self, pair: Pair) -> Answer | None:
        judgement = self.judgements.get(pair.key)
        answer = pair.orient(judgement.answer) if judgement else None
        return answer and self.scale.labelled(answer)

    @cached_property
    def order(self) -> list[Pair]:
        """Every pair. Order and sides follow from the expert's id, so each visit has the same."""
        items = sorted(self.group.items, key=lambda item: self._draw(item.pk))
        pairs = [(items[i], items[j]) for i, j in ahp.question_order(len(items))]
        return [
            Pair(self.group, a, b) if self._draw(a.pk, b.pk) % 2 else Pair(self.group, b, a) for a, b in pairs
        ]

    @cached_property
    def route(self) -> list[Pair]:
        """The pairs that this expert is asked or has seen, in order."""
        asked = 0 if self.stopped else self.group.question_count(self.questions)
        return [p for at, p in enumerate(self.order) if at < asked or p.key in self.judgements]

    @cached_property
    def rows(self) -> np.ndarray:
        """The answers as (i, j, l, m, u), in the order given."""
        at = self.group.places
        given = [(j, answer) for j in self.judgements.values() if (answer := j.answer)]
        return np.array([(at[j.a_id], at[j.b_id], *answer.value) for j, answer in given])

    @cached_property
    def matrix(self) -> np.ndarray:
        return ahp.from_pairs(len(self.group.items), self.rows)

    @property
    def started(self) -> bool:
        return not self.skipped and len(self.rows) > 0

    @property
    def has_weights(self) -> bool:
        return self.started and self.joining_pair is None

    @cached_property
    def joining_pair(self) -> Pair | None:
        """A pair without which the answers so far give no weights; not a skipped one if possible."""
        if not self.started or len(self.rows) == self.group.pairs:
            return None
        if not (parts := ahp.components(self.matrix[..., 1])).any():
            return None
        at = self.group.places
        links = [pair for pair in self.order if parts[at[pair.a.pk]] != parts[at[pair.b.pk]]]
        return min(links, key=lambda pair: pair.key in self.judgements)

    @cached_property
    def remaining(self) -> list[Pair]:
        if self.skipped:
            return []
        stored = self.judgements
        unseen = [p for p in self.route if p.key not in stored or stored[p.key].carried]
        return unseen or ([self.joining_pair] if self.joining_pair else [])

    @property
    def left(self) -> int:
        if self.judgements or self.skipped:
            return len(self.remaining)
        return self.group.question_count(self.questions)  # spares ordering an untouched group

    @property
    def done(self) -> int:
        return 0 if self.skipped else sum(not j.carried for j in self.judgements.values())

    @property
    def may_stop(self) -> bool:
        return (
            self.questions == Study.Questions.UNTIL_STABLE
            and self.left > 0
            and not self.stopped
            and ahp.has_settled(len(self.group.items), self.rows)
        )

    def _draw(self, *ids: int) -> int:
        message = str([self.group.key, *sorted(ids)]).encode()
        return int.from_bytes(blake2b(message, key=self.seed, digest_size=8).digest())


class Questionnaire:
    def __init__(
        self, study: Study, hierarchy: Hierarchy, response: Response, judgements: Iterable[Judgement]
    ) -> None:
        self.study = study
        self.hierarchy = hierarchy
        self.response = response
        self.sections = {key: Section(group, response, study) for key, group in hierarchy.groups.items()}
        for judgement in sorted(judgements, key=lambda judgement: judgement.pk or 0):
            key = judgement.under_id, judgement.a_id, judgement.b_id
            if group := hierarchy.group_of(*key):
                self.sections[group.key].judgements[key] = judgement

    @classmethod
    def of(cls, study: Study, response: Response) -> Questionnaire:
        judgements = response.judgements.all() if response.pk else []
        return cls(study, Hierarchy.of(study), response, judgements)

    @cached_property
    def done(self) -> int:
        return sum(section.done for section in self.sections.values())

    @cached_property
    def left(self) -> int:
        return sum(section.left for section in self.sections.values())

    @property
    def total(self) -> int:
        return self.done + self.left

    @property
    def started(self) -> bool:
        return any(section.started for section in self.sections.values())

    @property
    def joining_pair(self) -> Pair | None:
        return next(filter(None, (s.joining_pair for s in self.sections.values())), None)

    @property
    def lacking(self) -> list[Group]:
        """The groups that have no weights yet, and that the expert has not passed over."""
        return [s.group for s in self.sections.values() if not s.has_weights and s.left]

    def first_open(self) -> Pair | None:
        return next((s.remaining[0] for s in self.sections.values() if s.left), None)

    def after(self, pair: Pair) -> Pair | None:
        """The next pair to show, or None when it is time to review."""
        section = self.sections[pair.group.key]
        return section.remaining[0] if section.left else self.first_open()

    def neighbour(self, pair: Pair, direction: int) -> Pair | None:
        """The pair just after (1) or before (−1) this one on the expert's route."""
        sections = list(self.sections.values())[::direction]
        here = self.sections[pair.group.key]
        route = [] if here.skipped else here.route[::direction]
        keys = [other.key for other in route]
        if pair.key in keys[:-1]:
            return route[keys.index(pair.key) + 1]
        if pair.key not in keys and route and direction < 0:
            return route[0]
        later = (s for s in sections[sections.index(here) + 1 :] if not s.skipped and s.route)
        return next((section.route[::direction][0] for section in later), None)


def questionnaires(
    study: Study, experts: Sequence[UUID], round: int | None = None
) -> dict[UUID, Questionnaire]:
    """By expert id, for those who have started this round or the one named. Only to be read."""
    hierarchy, names = Hierarchy.of(study), [name for name in (*PAIR, *CONTENT) if name != "first"]
    responses = list(Response.objects.filter(expert__in=experts, round=round or study.round))
    rows = Judgement.objects.filter(response__in=responses).order_by("pk")

    @cache  # equal judgements share one object, which is slower to make than all else here
    def judgement(first: tuple | None, rest: tuple) -> Judgement:
        return Judgement(first=first, **dict(zip(names, rest, strict=True)))

    theirs: defaultdict[int, list[Judgement]] = defaultdict(list)
    for row in rows.values_list("response", "first", *names):
        theirs[row[0]].append(judgement(row[1] and tuple(row[1]), row[2:]))
    return {r.expert_id: Questionnaire(study, hierarchy, r, theirs[r.pk]) for r in responses}
