"""What an expert is told about their own answers: their ranking, and the conflicts in it."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from elicitation import ahp
from elicitation.asking import wording
from elicitation.asking.questionnaire import Section
from elicitation.design.hierarchy import Pair
from elicitation.design.scales import Answer, Scale

MOST_CONFLICTS = 3
MOST_TRIED = 20


@dataclass(frozen=True)
class Bar:
    name: str
    percent: float
    length: float  # as a percentage of the longest


@dataclass(frozen=True)
class Advice:
    pair: Pair
    circle: str  # the conflict in one sentence, where three answers go round in a circle
    because: list[str]
    said: str
    step: int
    suggestion: str


def bars(section: Section) -> list[Bar]:
    weights = ahp.centroid_weights(ahp.lambda_max(section.matrix))
    return [
        Bar(section.group.items[i].name, 100 * weights[i], 100 * weights[i] / weights.max())
        for i in np.argsort(-weights, kind="stable")
    ]


def advice(section: Section, scale: Scale, table: str) -> list[Advice]:
    """The worst conflicts, each with the label that would ease it. None if CR is acceptable."""
    middle = section.matrix[..., 1]
    cr = ahp.consistency(middle, table).cr
    if not cr > ahp.ACCEPTABLE_CR:
        return []
    items = section.group.items
    # Three items can hold only one conflict. One that is kept is not replaced by the next.
    kept = sum(judgement.kept for judgement in section.judgements.values())
    wanted = min(MOST_CONFLICTS, len(items) - 2) - kept
    found: list[Advice] = []
    explained: list[set[int | None]] = []
    for conflict in islice(ahp.conflicts(middle), MOST_TRIED):
        if len(found) >= wanted:
            break
        i, j = conflict.i, conflict.j
        if {i, j, conflict.via} in explained:
            continue
        pair = Pair(section.group, items[i], items[j])
        step = scale.nearest_step(conflict.implied)
        repaired = middle.copy()
        repaired[i, j] = scale.steps[step].value[1]
        repaired[j, i] = 1 / repaired[i, j]
        if not section.judgements[pair.key].kept and ahp.consistency(repaired, table).cr < cr:
            found.append(_explain(section, pair, conflict.via, step, scale.steps[step]))
            explained.append({i, j, conflict.via})
    return found


def _explain(section: Section, pair: Pair, via: int | None, step: int, better: Answer) -> Advice:
    group = section.group
    loop = [pair]
    if via is not None:
        loop += [Pair(group, pair.b, group.items[via]), Pair(group, group.items[via], pair.a)]
    answers = [answer for leg in loop if (answer := section.answer(leg))]
    said, *because = map(wording.about, loop, answers, strict=False)
    sides = {answer.side for answer in answers}
    circle = ""
    if because and sides in ({1}, {-1}):
        first, *others = (leg.a.name for leg in loop)
        circle = wording.circle(first, *others[:: sides.pop()])
    return Advice(pair, circle, because, said, step, wording.about(pair, better))
