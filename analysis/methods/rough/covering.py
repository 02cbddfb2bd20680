"""A short list of rules for a noisy table: each grown until it is pure, then cut back to what is not chance.

The classes take turns from the rarest, and a row is decided by the first rule that it matches.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from analysis.methods.common.bitsets import pack
from analysis.methods.common.rules import Condition, Rule, chunks
from analysis.methods.common.steps import OnStep
from analysis.methods.rough.intervals import Scale

MOST_CONDITIONS = 8
CELLS = 1_000_000  # conditions × rows, compared at a time
WORTH_READING = 0.001  # of the classes' information: in a long table, a real rule may be too slight to list


class Span(NamedTuple):
    """That a column's code is within these ends, or is known and outside them."""

    scale: int  # a place among the scales
    first: int
    last: int
    outside: bool = False


class Covering:
    """Sets of rows are held as bits. Costs and gains are in nats."""

    def __init__(
        self, scales: Sequence[Scale], codes: np.ndarray, y: np.ndarray, k: int, repeats: float, *, gaps: bool
    ) -> None:
        """With `gaps`, a condition may be that a cell is missing."""
        self.scales, self.repeats = scales, repeats
        self.spans = [span for at, scale in enumerate(scales) for span in _spans(at, scale)]
        missing = np.array([[scale.size] for scale in scales])
        if gaps:
            gappy = np.flatnonzero((codes == missing).any(axis=1)).tolist()
            self.spans += [Span(at, scales[at].size, scales[at].size) for at in gappy]
        self.classes = pack(y == np.arange(k)[:, None])
        self.holds = np.empty((len(self.spans), self.classes.shape[1]), np.uint64)
        for part in chunks(len(self.spans), 1 + CELLS // len(y)):
            places, first, last, outside = np.array(self.spans[part], np.int32).T
            own = codes[places]
            within = (first[:, None] <= own) & (own <= last[:, None])
            self.holds[part] = pack(np.where(outside[:, None], ~within & (own < missing[places]), within))
        self.sizes = _count(self.classes)
        # What it takes to name one condition among all those on offer.
        self.cost = float(np.log(max(len(self.spans), len(scales), 2)))
        self.slight = WORTH_READING * information(self.sizes)

    def rules(self, min_support: int, on_step: OnStep) -> list[Rule]:
        rules, undecided = [], np.bitwise_or.reduce(self.classes)
        for c in np.argsort(self.sizes, kind="stable").tolist() if self.spans else ():
            others = np.bitwise_or.reduce(self.classes) & ~self.classes[c]
            while True:
                on_step()
                goal = undecided & self.classes[c]
                chosen = self._cut_back(self._grow(goal, others), c, undecided, others, min_support)
                if not chosen:
                    break
                undecided = undecided & ~np.bitwise_and.reduce(self.holds[chosen])
                rules.append(Rule(self._conditions(chosen), c))
        return rules

    def length(self, rules: Sequence[Rule], decided: np.ndarray | None = None) -> float:
        """What it takes to state these rules, and then the class of each row that they have `decided`."""
        exceptions = 0 if decided is None else float(information(decided).sum()) / self.repeats
        return self.cost * sum(len(rule.conditions) for rule in rules) + exceptions

    def _grow(self, goal: np.ndarray, others: np.ndarray) -> list[int]:
        """By Quinlan's FOIL gain, which weighs purity against the rows of the goal that are kept."""
        chosen: list[int] = []
        while goal.any() and others.any() and len(chosen) < MOST_CONDITIONS:
            right, wrong = _count(self.holds & goal), _count(self.holds & others)
            before = _count(goal) / (_count(goal) + _count(others))
            gains = xlogy(right, right / np.maximum(right + wrong, 1) / before)
            if gains[best := int(gains.argmax())] <= 1e-9:
                break
            chosen.append(best)
            goal, others = goal & self.holds[best], others & self.holds[best]
        return chosen

    def _cut_back(
        self, grown: list[int], c: int, undecided: np.ndarray, others: np.ndarray, min_support: int
    ) -> list[int]:
        """Drop the least useful condition in turn, and keep the rule that gained most on the way, if any."""
        goal, best, most = undecided & self.classes[c], [], self.slight
        totals = np.array([_count(goal), _count(others)])
        trials = [grown]
        while trials[0]:
            matched = np.array([np.bitwise_and.reduce(self.holds[trial]) for trial in trials])
            inside = np.column_stack([_count(matched & goal), _count(matched & others)])
            # Only the rows inside count, as in CN2: those of the goal that are lost can have a later rule.
            gains = -xlogy(inside, totals / totals.sum()).sum(axis=1) - information(inside)
            gains -= self.cost * self.repeats * len(trials[0])
            # It must name the commonest class of the rows that it matches, and of those that it decides.
            counts = _count(matched[:, None] & self.classes)
            decided = _count((matched & undecided)[:, None] & self.classes)
            sound = _leads(counts, c) & _leads(decided, c) & (inside[:, 0] >= min_support)
            sound &= inside[:, 0] * totals[1] > inside[:, 1] * totals[0]
            at = int(np.where(sound, gains, gains - 1e12).argmax())
            if sound[at] and gains[at] > most:
                best, most = trials[at], gains[at]
            trials = [[each for each in trials[at] if each != spare] for spare in trials[at]]
        return best

    def _conditions(self, chosen: list[int]) -> tuple[Condition, ...]:
        """Two bounds on one column become one interval."""
        ends: dict[int, tuple[int, int]] = {}
        spans = [self.spans[each] for each in chosen]
        for at, first, last, _ in (span for span in spans if not span.outside):
            low, high = ends.get(at, (first, last))
            ends[at] = max(low, first), min(high, last)
        others = (self.scales[at].condition(first, last) for at, first, last, outside in spans if outside)
        within = (self.scales[at].condition(*own) for at, own in ends.items())
        return (*within, *(condition._replace(sign="≠") for condition in others))


def information(counts: np.ndarray) -> np.ndarray:
    """What it takes to name the class of each of these rows. The last axis is by class."""
    total = counts.sum(axis=-1)
    return xlogy(total, total) - xlogy(counts, counts).sum(axis=-1)


def _spans(at: int, scale: Scale) -> list[Span]:
    last = scale.size - 1
    if scale.ordered:
        return [span for cut in range(last) for span in (Span(at, 0, cut), Span(at, cut + 1, last))]
    sides = (False, True)[: max(last, 0)]  # of two categories, “not one” is just the other
    return [Span(at, code, code, outside) for outside in sides for code in range(scale.size)]


def _count(bits: np.ndarray) -> np.ndarray:
    return np.bitwise_count(bits).sum(axis=-1, dtype=np.int64)


def _leads(counts: np.ndarray, c: int) -> np.ndarray:
    return counts[:, c] > np.delete(counts, c, axis=1).max(axis=1)
