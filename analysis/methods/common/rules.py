"""Rules in the data's own units, and the rows that they match. Every classifier's are like this."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from operator import and_
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from analysis.methods.common.bitsets import ones, pack
from analysis.methods.common.compiled import compiled
from analysis.methods.common.features import Feature
from analysis.methods.terms import Term


def _ramp(x: np.ndarray, value: tuple[str, float, float]) -> np.ndarray:
    _, start, full = value
    return ((x - start) / (full - start)).clip(0, 1)


def _term(x: np.ndarray, value: tuple) -> np.ndarray:
    name, shape, *params = value
    return Term(name, shape, tuple(params)).membership(x)


# For each sign: whether, or how far, the cells meet it, and its words.
SIGNS: dict[str, tuple[Callable[[np.ndarray, Any], np.ndarray], str]] = {
    "=": (np.equal, "{name} = {0}"),
    "≠": (lambda x, level: (x != level) & ~np.isnan(x), "{name} ≠ {0}"),
    "<": (np.less, "{name} < {0}"),
    "≤": (np.less_equal, "{name} ≤ {0}"),
    "≥": (np.greater_equal, "{name} ≥ {0}"),
    "[)": (lambda x, ends: (ends[0] <= x) & (x < ends[1]), "{0} ≤ {name} < {1}"),
    "[]": (lambda x, ends: (ends[0] <= x) & (x <= ends[1]), "{0} ≤ {name} ≤ {1}"),
    "in": (np.isin, "{name} = {each}"),
    "missing": (lambda x, _: np.isnan(x), "{name} is missing"),
    "known": (lambda x, _: ~np.isnan(x), "{name} is known"),
    "ramp": (_ramp, "{name} is {0} (from {1}, fully at {2})"),
    "is": (_term, "{name} is {0}"),
    "is not": (lambda x, value: 1 - _term(x, value), "{name} is not {0}"),
}
ABOUT_GAPS = ("missing", "known")
CHUNK = 32_768  # rows at a time, which bounds the memory of their matches


class Condition(NamedTuple):
    """On one column. A missing cell meets none but "missing"."""

    column: int
    sign: str
    value: Any = ()  # a number or a level's position, or a tuple of them, led by a word if it is fuzzy

    @classmethod
    def within(cls, column: int, low: float | None, high: float | None, sign: str = "<") -> Condition:
        """From `low` to `high`, where None is no bound. With "≤", `high` itself is in."""
        if low is None:
            return cls(column, "known") if high is None else cls(column, sign, float(high))
        if high is None or low == high:
            return cls(column, "≥" if high is None else "=", float(low))
        return cls(column, "[)" if sign == "<" else "[]", (float(low), float(high)))

    def holds(self, values: np.ndarray) -> np.ndarray:
        """A fuzzy condition holds for the rows that meet it at least by half."""
        met = SIGNS[self.sign][0](values[self.column], self.value)
        return met if met.dtype == bool else met >= 0.5

    def degrees(self, values: np.ndarray) -> np.ndarray:
        """From 0 to 1, or NaN where a missing cell leaves it open."""
        x = values[self.column]
        met = SIGNS[self.sign][0](x, self.value)
        return met.astype(float) if self.sign in ABOUT_GAPS else np.where(np.isnan(x), np.nan, met)

    def text(self, features: Sequence[Feature]) -> str:
        feature, values = features[self.column], self.value if isinstance(self.value, tuple) else [self.value]
        texts = [value if isinstance(value, str) else _value_text(value, feature) for value in values]
        return SIGNS[self.sign][1].format(*texts, name=feature.name, each=" | ".join(texts))


class Rule(NamedTuple):
    conditions: tuple[Condition, ...]
    then: int  # a class
    sign: str = "="  # or "≥" or "≤": that class at least, or at most; or "×": its odds are multiplied
    counts: tuple[float, ...] = ()  # of the rows that it matches, by class
    weight: float = 0.0  # under "×", the log of the factor

    @property
    def support(self) -> float:
        return sum(count for c, count in enumerate(self.counts) if count and self.allows(c))

    @property
    def certainty(self) -> float:
        return self.support / (sum(self.counts) or 1)

    def allows(self, c: int) -> bool:
        """Whether it speaks for this class."""
        match self.sign:
            case "≥":
                return c >= self.then
            case "≤":
                return c <= self.then
        return (c == self.then) == (self.weight >= 0)

    @classmethod
    def from_data(cls, data: Sequence[Any]) -> Rule:
        conditions, then, sign, counts, *weight = data
        return cls(tuple(map(_condition, conditions)), then, sign, tuple(counts), *weight)


class Matcher:
    """Finds which rows meet which rules. Each distinct condition is tested once."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        places: dict[Condition, int] = {}
        items = [places.setdefault(c, len(places)) for rule in rules for c in rule.conditions]
        self.conditions = list(places)
        starts = np.cumsum([0, *(len(rule.conditions) for rule in rules)])
        self.items, self.starts = np.array(items, np.int64), starts

    def truths(self, values: np.ndarray) -> np.ndarray:
        """(conditions, n) booleans."""
        truths = np.empty((len(self.conditions), values.shape[1]), bool)
        for row, condition in zip(truths, self.conditions, strict=True):
            row[:] = condition.holds(values)
        return truths

    def by_rule(self, values: np.ndarray) -> csr_array:
        """(rules, n), with a 1 for each match."""
        n = values.shape[1]
        ends, rows = _matches(pack(self.truths(values)), self.items, self.starts, pack(np.ones(n, bool)))
        return csr_array((np.ones(len(rows), np.int8), rows, ends), (len(ends) - 1, n))

    def uses(self, weights: np.ndarray) -> csr_array:
        """(rules, conditions), holding the condition's weight where the rule has it."""
        shape = len(self.starts) - 1, len(self.conditions)
        return csr_array((weights[self.items], self.items, self.starts), shape)


def measured(rules: Sequence[Rule], values: np.ndarray, y: np.ndarray, k: int) -> list[Rule]:
    """With their counts on these rows."""
    matcher, counts = Matcher(rules), np.zeros((len(rules), k), np.int64)
    for part in chunks(len(y)):
        classes = y[part, None] == np.arange(k)
        counts += matcher.by_rule(values[:, part]) @ classes.astype(np.int64)
    return [
        Rule(*rule[:3], tuple(row), rule.weight) for rule, row in zip(rules, counts.tolist(), strict=True)
    ]


def first_matches(matches: csr_array) -> np.ndarray:
    """For each row of (rules, n) matches, the place of its first rule, or else one past the last."""
    rules, rows = matches.tocoo().coords
    first = np.full(matches.shape[1], matches.shape[0])
    np.minimum.at(first, rows, rules.astype(first.dtype))
    return first


def decided_counts(rules: Sequence[Rule], values: np.ndarray, y: np.ndarray, k: int) -> np.ndarray:
    """(rules + 1, k): the classes of the rows that each rule is the first to match, then of the rest."""
    matcher = Matcher(rules)
    first = np.concatenate([first_matches(matcher.by_rule(values[:, part])) for part in chunks(len(y))])
    return np.bincount(first * k + y, minlength=(len(rules) + 1) * k).reshape(-1, k)


def without_redundant(rules: Sequence[Rule], goal: np.ndarray) -> list[Rule]:
    """Drop in turn each rule whose rows of the `goal`, (d, n) values, the others all match."""
    matches = Matcher(rules).by_rule(goal)
    times, kept = np.bincount(matches.indices), []
    for rule, start, stop in zip(rules, matches.indptr, matches.indptr[1:], strict=False):
        rows = matches.indices[start:stop]
        if 1 in times[rows]:
            kept.append(rule)
        else:
            times[rows] -= 1
    return kept


def needed(passers: Sequence[int], watched: int) -> list[int]:
    """The places of the conditions left after dropping, in turn, each that keeps out no more rows.

    `passers` are the rows that meet each condition, and `watched` those that matter, as bits.
    """
    later = [*accumulate(reversed(passers), and_, initial=watched)][::-1]
    kept, before = [], watched
    for at, rows in enumerate(passers):
        if before & later[at + 1] != later[0]:
            kept.append(at)
            before &= rows
    return kept


def chunks(n: int, size: int = CHUNK) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, n, size))


def in_words(conditions: Sequence[Condition], features: Sequence[Feature]) -> str:
    """Such as “CD4 < 200 and 30 ≤ age < 45 and site = north”."""
    return " and ".join(condition.text(features) for condition in conditions) or "anything"


def number_text(number: float) -> str:
    return f"{number:.12g}"


def _value_text(value: float, feature: Feature) -> str:
    return (feature.levels[int(value)] or "“”") if feature.levels else number_text(value)


def _condition(data: Sequence[Any]) -> Condition:
    column, sign, value = data
    return Condition(column, sign, tuple(value) if isinstance(value, list | tuple) else value)


@compiled
def _matches(
    truths: np.ndarray, items: np.ndarray, starts: np.ndarray, everyone: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Where each rule's rows end, and the rows. The first pass counts them, the second lists."""
    ends, rows, met = np.zeros(len(starts), np.int64), np.empty(0, np.int32), everyone.copy()
    for listing in range(2):
        rows = np.empty(ends[-1], np.int32)
        at = 0
        for rule in range(len(starts) - 1):
            for w in range(len(met)):
                met[w] = everyone[w]
            for place in range(starts[rule], starts[rule + 1]):
                truth = truths[items[place]]
                for w in range(len(met)):
                    met[w] &= truth[w]
            for w in range(len(met)):
                word = met[w]
                while listing and word:
                    less = word - np.uint64(1)
                    rows[at] = 64 * w + ones(less & ~word)
                    word &= less
                    at += 1
                at += ones(word)
            ends[rule + 1] = at
    return ends, rows
