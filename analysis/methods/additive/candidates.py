"""The conditions that a fuzzy rule may be made of: categories, gaps, ramps and the analyst's terms."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from analysis.methods.common.columns import known_in_order, quantiles
from analysis.methods.common.features import Feature
from analysis.methods.common.rules import Condition
from analysis.methods.rough.cuts import roundest
from analysis.methods.rough.intervals import few_values
from analysis.methods.terms import Term

KNOTS = (0.02, 0.1, 0.25, 0.5, 0.75, 0.9, 0.98)  # the quantiles at which a ramp may start or end
# A ramp's word, by the mean degree that it may reach: for one that rises, and for one that falls.
WORDS = (
    (0.1, "very high", "very low"),
    (0.6, "high", "low"),
    (0.9, "not low", "not high"),
    (1.0, "not very low", "not very high"),
)


class Candidate(NamedTuple):
    condition: Condition
    opposite: Condition
    bends: int = 0  # how many of its ends lie inside the column's range, and so had to be chosen

    def flipped(self) -> Candidate:
        return Candidate(self.opposite, self.condition, self.bends)


def candidates_of(column: int, feature: Feature, x: np.ndarray, terms: Sequence[Term]) -> Iterator[Candidate]:
    known = known_in_order(x)
    if 0 < len(known) < len(x):
        yield Candidate(Condition(column, "missing"), Condition(column, "known"))
    if not len(known) or known[0] == known[-1]:
        return
    if terms:
        for value in ((term.name, term.shape, *term.params) for term in terms):
            yield Candidate(Condition(column, "is", value), Condition(column, "is not", value))
    elif feature.kind == "nominal":
        yield from _categories(column, np.unique(known).tolist())
    else:
        yield from _ramps(column, known)


def degrees(condition: Condition, values: np.ndarray, fill: float | None = None) -> tuple[np.ndarray, float]:
    """How far each row meets it, and what a missing cell takes: by default, the mean of the rest."""
    found = condition.degrees(values)
    gaps = np.isnan(found)
    if fill is None:
        fill = float(found.mean(where=~gaps))
    found[gaps] = fill
    return found, fill


def worded(condition: Condition, mean: float) -> Condition:
    """A ramp gets the word that suits the share of rows that it holds."""
    if condition.sign != "ramp":
        return condition
    _, start, full = condition.value
    rising, falling = next(words for most, *words in WORDS if mean <= most)
    return condition._replace(value=(rising if full > start else falling, start, full))


def _categories(column: int, levels: list[float]) -> Iterator[Candidate]:
    if len(levels) == 2:
        yield Candidate(Condition(column, "=", levels[0]), Condition(column, "=", levels[1]))
    else:
        yield from (Candidate(Condition(column, "=", x), Condition(column, "≠", x)) for x in levels)


def _ramps(column: int, known: np.ndarray) -> Iterator[Candidate]:
    """Between two whole numbers with nothing in between, a ramp is a plain step."""
    knots = _knots(known)
    for (first, low), (last, high) in combinations(enumerate(knots), 2):
        bends = (first > 0) + (last < len(knots) - 1)
        empty = known.searchsorted(low, "right") == known.searchsorted(high)
        if empty and low.is_integer() and high == low + 1:
            above = Condition(column, "=" if high == known[-1] and low == known[0] else "≥", high)
            yield Candidate(above, Condition(column, "=" if low == known[0] else "≤", low), min(bends, 1))
        else:
            rising, falling = (Condition(column, "ramp", ("", *ends)) for ends in ((low, high), (high, low)))
            yield Candidate(rising, falling, bends)


def _knots(known: np.ndarray) -> list[float]:
    """Round numbers near the quantiles."""
    if (few := few_values(known)) is not None:
        return few.tolist()
    exact = np.unique(quantiles(known, KNOTS))
    if exact[0] == known[0] and known[len(known) // 10] == known[0]:
        # Many rows hold the least value, as in a count that is mostly 0: “any at all” may be the rule.
        exact = np.union1d(exact, known[known.searchsorted(known[0], "right")])
    if len(exact) < 2:
        exact = known[[0, -1]]
    gaps = np.diff(exact)
    leeways = np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps)) / 8
    return [roundest(float(knot), float(leeway)) for knot, leeway in zip(exact, leeways, strict=True)]
