"""Experts' responses, as an analyst reads them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isnan
from uuid import UUID

import numpy as np

from elicitation import ahp
from elicitation.asking import wording
from elicitation.asking.questionnaire import Questionnaire, questionnaires
from elicitation.design.hierarchy import Pair
from elicitation.design.scales import Answer
from elicitation.models import Expert, Study


@dataclass(frozen=True)
class Standing:
    """Where one expert is in this round."""

    status: str = "invited"
    answered: int = 0
    total: int = 0
    cr: float | None = None  # the highest among the groups that have one
    comment: str = ""
    missing_pair: str = ""  # without which some of their answers cannot count
    lacks: Sequence[str] = ()  # the parts that are still open, although they have submitted

    @property
    def inconsistent(self) -> bool:
        return (self.cr or 0) > ahp.ACCEPTABLE_CR


@dataclass(frozen=True)
class Given:
    pair: Pair
    answer: Answer
    first: Answer | None
    comment: str

    @property
    def under(self) -> str:
        return self.pair.group.under.name if self.pair.group.under else ""

    @property
    def sentence(self) -> str:
        return wording.about(self.pair, self.answer)

    @property
    def first_sentence(self) -> str:
        return wording.about(self.pair, self.first) if self.first else ""


def standings(study: Study, experts: Sequence[Expert]) -> dict[UUID, Standing]:
    papers = questionnaires(study, [expert.pk for expert in experts])
    found = dict(zip(papers, standings_of(study, list(papers.values())), strict=True))
    return {expert.pk: found.get(expert.pk, Standing()) for expert in experts}


def given_answers(paper: Questionnaire) -> Iterator[Given]:
    """Each answer that applies, in the order of the criteria, with the weightier item first."""
    scale = paper.study.labels
    for section in paper.sections.values():
        group, at = section.group, section.group.places
        judgements = [] if section.skipped else section.judgements.values()
        for judgement in sorted(judgements, key=lambda j: sorted((at[j.a_id], at[j.b_id]))):
            if stored := judgement.answer:
                a, b = group.items[at[judgement.a_id]], group.items[at[judgement.b_id]]
                pair = Pair(group, b, a) if stored.side < 0 else Pair(group, a, b)
                answer = scale.labelled(stored.flipped() if stored.side < 0 else stored)
                first = judgement.first_answer
                revised = first and not first.same_as(stored)
                yield Given(pair, answer, pair.orient(first) if revised else None, judgement.comment)


def standings_of(study: Study, papers: Sequence[Questionnaire]) -> list[Standing]:
    """Each group's matrices are measured together, which takes little longer than one."""
    highest = np.full(len(papers), np.nan)
    for key in papers[0].sections if papers else ():
        sections = [paper.sections[key] for paper in papers]
        if weighed := [at for at, section in enumerate(sections) if section.has_weights]:
            middles = np.array([sections[at].matrix[..., 1] for at in weighed])
            highest[weighed] = np.fmax(highest[weighed], ahp.consistency(middles, study.random_index).cr)
    return list(map(_standing, papers, highest.tolist(), strict=False))


def _standing(paper: Questionnaire, cr: float) -> Standing:
    submitted = paper.response.submitted_at is not None
    lacks = [group.name for group in paper.lacking] if submitted else []
    finished = submitted and not lacks
    given = sum(len(s.rows) for s in paper.sections.values() if not s.skipped)
    return Standing(
        status="finished" if finished else "started",
        answered=given if finished else paper.done,
        total=given if finished else paper.total,
        cr=None if isnan(cr) else cr,
        comment=paper.response.comment,
        missing_pair=str(paper.joining_pair or "") if submitted else "",
        lacks=lacks,
    )
