"""Which rows cannot be told apart, and the approximations of the classes that follow.

Equal rows of one class are merged into a *unit* with a weight. Each relation can name pairs of
units that some columns confuse but must not, which is all that the search for reducts needs:
the discernibility matrix is never built.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from analysis.methods.rough import blocks
from analysis.methods.rough.cones import Cones, Tiles
from fuzzyweb.errors import Refusal

Columns = Sequence[int]
# For some columns and a limit: (pairs, d) booleans, the columns that tell each confused pair apart.
Confusions = Callable[[Columns, int], np.ndarray]

PAIRED_UNITS = 50_000
ANCHORS = 16  # rows, whose partners are looked for at a time
ROUNDING = 1e-9


class Regions(NamedTuple):
    lower: np.ndarray  # (m, sets) booleans
    upper: np.ndarray
    positive: np.ndarray  # (m,)


class Relation(ABC):
    """`codes` is (d, n), in which a column's size stands for a missing cell."""

    def __init__(self, codes: np.ndarray, sizes: Sequence[int], y: np.ndarray, k: int) -> None:
        self.k, self.sizes, self.everything = k, np.add(sizes, 1), range(len(codes))
        keys, _ = blocks.blocks(codes, self.sizes, _array(self.everything))
        _, first, unit = np.unique(keys * k + y, return_index=True, return_inverse=True)
        order = self._order(codes, first)
        self.rows, self.unit_of = first[order], np.argsort(order)[unit]  # a row for each unit
        self.codes, self.y = codes.take(self.rows, axis=1), y[self.rows]
        self.weights = np.bincount(self.unit_of).astype(np.int32)
        self.effort = 0.0  # spent so far, in steps of about ten microseconds

    @cached_property
    def regions(self) -> Regions:
        return self.regions_by(self.everything)

    def dependency(self, columns: Columns | None = None) -> float:
        """γ: the share of the rows that these columns place in a class beyond doubt."""
        regions = self.regions if columns is None else self.regions_by(columns)
        return float(self.weights[regions.positive].sum() / len(self.unit_of))

    def blocks(self, columns: Columns) -> tuple[np.ndarray, int]:
        self.effort += len(self.y) * (4 + len(columns)) / 15_000
        return blocks.blocks(self.codes, self.sizes, _array(columns))

    @abstractmethod
    def regions_by(self, columns: Columns) -> Regions: ...

    @abstractmethod
    def confusions(self, preserve: str) -> Confusions: ...

    @abstractmethod
    def contradictions(self, most: int) -> list[np.ndarray]:
        """Groups of units that the columns cannot reconcile with their classes."""

    @abstractmethod
    def _order(self, codes: np.ndarray, rows: np.ndarray) -> np.ndarray: ...


class Equivalence(Relation):
    """Pawlak's: equal in every column. With β above 0, Ziarko's variable precision."""

    def __init__(
        self, codes: np.ndarray, sizes: Sequence[int], y: np.ndarray, k: int, beta: float = 0
    ) -> None:
        check_beta(beta)
        super().__init__(codes, sizes, y, k)
        self.beta = beta

    def regions_by(self, columns: Columns) -> Regions:
        keys, tallies = self._tallies(columns)
        return Regions(*(part.T.take(keys, axis=-1).T for part in _by_shares(tallies, self.beta)))

    def dependency(self, columns: Columns | None = None) -> float:
        """Block by block, which spares a pass over the units."""
        if columns is None:
            return super().dependency()
        _, tallies = self._tallies(columns)
        placed = _by_shares(tallies, self.beta).positive
        return float(tallies.sum(axis=1).sum(where=placed) / len(self.unit_of))

    def confusions(self, preserve: str) -> Confusions:
        kept = self.regions.upper if preserve == "generalised" else self.regions.lower
        labels = _patterns(kept)
        cells = self.codes.T.astype(np.min_scalar_type(self.sizes.max()), order="C")
        if preserve == "pairs":  # a block of several classes may join no other
            keys, _ = self.blocks(self.everything)
            labels = np.where(np.bincount(keys)[keys] > 1, self.k + keys, self.y)

        def find(columns: Columns, most: int) -> np.ndarray:
            x, y = blocks.clashes(*self.blocks(columns), labels, most).T
            return cells[x] != cells[y]

        return find

    def contradictions(self, most: int) -> list[np.ndarray]:
        """The blocks of several classes, largest first."""
        keys, _ = self.blocks(self.everything)
        sizes = np.bincount(keys, self.weights) * (np.bincount(keys) > 1)
        largest = np.argsort(-sizes, kind="stable")[:most]
        return [np.flatnonzero(keys == key) for key in largest if sizes[key]]

    def _tallies(self, columns: Columns) -> tuple[np.ndarray, np.ndarray]:
        """Each unit's block, and the (blocks, k) weight of each class in each."""
        keys, span = self.blocks(columns)
        if span > len(keys):  # leave no gaps, as each key gets a row of tallies
            keys = np.cumsum(np.bincount(keys) > 0)[keys] - 1
            span = int(keys.max()) + 1
        by_class = np.bincount(self.y * span + keys, self.weights, self.k * span)
        return keys, by_class.reshape(self.k, span).T  # sums across the classes are quick thus

    def _order(self, codes: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Shuffled, so that the first confusions found are a fair sample."""
        return np.random.default_rng(0).permutation(len(rows))


class Paired(Relation):
    """A relation that is found by comparing every pair of units."""

    name: str
    field: str

    @cached_property
    def missing(self) -> np.ndarray:
        return self.codes == self.sizes[:, None] - 1

    def tallies(self, cone: Cones, columns: Columns, *, exact: bool = False) -> np.ndarray:
        tiles, unit_of, _ = self._merged(cone, columns, self.y)
        return tiles.tallies(exact=exact)[unit_of]

    def pairs(self, cone: Cones, barred: np.ndarray) -> Callable[[Columns, int], np.ndarray]:
        """Finds pairs (x, y), where y is in x's cone, and of a class that is barred from it."""
        kinds = self.y * 8 * len(self.y) + _patterns(barred)

        def find(columns: Columns, most: int) -> np.ndarray:
            tiles, _, units = self._merged(cone, columns, kinds)
            return units[tiles.clashes(barred[units], most)]

        return find

    def clashes(self, cone: Cones, barred: np.ndarray) -> Confusions:
        pairs = self.pairs(cone, barred)
        return lambda columns, most: self._apart(cone, *pairs(columns, most).T)

    def newcomers(self, cone: Cones, watched: np.ndarray) -> Confusions:
        """Pairs that all the columns part but some do not. Each row has its `watched` classes."""
        whole, everyone = self.tallies(cone, self.everything, exact=True), np.arange(len(self.y))

        def find(columns: Columns, most: int) -> np.ndarray:
            more = self.tallies(cone, columns, exact=True) > whole
            grown = np.flatnonzero((more & watched).any(axis=1))
            found = [np.empty((0, len(self.codes)), bool)]
            for x in grown[:: 1 + len(grown) // min(most, ANCHORS)]:
                apart = self._apart(cone, x[None], everyone[watched[x, self.y]])
                apart = apart[apart.any(axis=1) & ~apart[:, _array(columns)].any(axis=1)]
                found.append(apart[:: 1 + len(apart) * ANCHORS // most])
                self.effort += self.codes.size / 5_000
            return np.vstack(found)

        return find

    def _apart(self, cone: Cones, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        apart, d = cone.low[:, x] > cone.high[:, y], len(self.codes)
        return np.transpose(apart.reshape(len(apart) // d, d, len(y)).any(axis=0))

    def _merged(
        self, cone: Cones, columns: Columns, kinds: np.ndarray
    ) -> tuple[Tiles, np.ndarray, np.ndarray]:
        """With one unit for all of a kind that these columns make equal.

        Also each unit's place among those kept, and the ones kept.
        """
        keys, span = self.blocks(columns)
        _, first, merged = np.unique(kinds * span + keys, return_index=True, return_inverse=True)
        units = np.sort(first)
        unit_of = np.searchsorted(units, first)[merged]
        sides = np.add.outer(np.arange(0, len(cone.low), len(self.codes)), _array(columns)).ravel()
        kept = Cones(*(bounds[sides].take(units, axis=1) for bounds in cone))
        self.effort += 10 + len(self.y) / 200 + len(units) ** 2 * (2 + len(sides)) / 2_000_000
        return (Tiles(kept, self.y[units], self.k, np.bincount(unit_of, self.weights)), unit_of, units)

    def _order(self, codes: np.ndarray, rows: np.ndarray) -> np.ndarray:
        if len(rows) > PAIRED_UNITS:
            problem = f"{self.name} compares every pair of rows, and takes {PAIRED_UNITS:,} distinct"
            raise Refusal(f"{problem} ones at most. This table has {len(rows):,}.", self.field)
        return np.lexsort(codes[np.argsort(-self.sizes)][:, rows])  # by the columns of fewest values


class Tolerance(Paired):
    """Kryszkiewicz's: equal wherever both cells are known."""

    name, field = "Tolerance", "missing"

    @cached_property
    def cone(self) -> Cones:
        above = Cones.above(self.codes, self.missing)
        return Cones(*map(np.vstack, zip(above, above.below(), strict=True)))

    def regions_by(self, columns: Columns) -> Regions:
        return _by_shares(self.tallies(self.cone, columns), 0)

    def confusions(self, preserve: str) -> Confusions:
        if preserve == "pairs":
            return self.newcomers(self.cone, self.y[:, None] != np.arange(self.k))
        barred = ~self.regions.upper
        if preserve == "positive":
            barred &= self.regions.positive[:, None]
        return self.clashes(self.cone, barred)

    def contradictions(self, most: int) -> list[np.ndarray]:
        pairs = self.pairs(self.cone, self.y[:, None] != np.arange(self.k))(self.everything, most)
        return list(np.unique(np.sort(pairs), axis=0))


class Dominance(Paired):
    """Greco, Matarazzo & Słowiński's: a row that is as good in every column is of as good a class.

    Its sets are “at least” each class but the first, and then “at most” each but the last.
    """

    name, field = "Dominance", "model"

    @cached_property
    def cones(self) -> tuple[Cones, Cones]:
        above = Cones.above(self.codes, self.missing)
        return above, above.below()

    def reach(self, columns: Columns) -> tuple[np.ndarray, np.ndarray]:
        """(m, 1) each: the worst class among a row's betters, and the best among its inferiors."""
        above, below = (self.tallies(cone, columns) > 0 for cone in self.cones)
        return above.argmax(axis=1)[:, None], self.k - 1 - below[:, ::-1].argmax(axis=1)[:, None]

    def regions_by(self, columns: Columns) -> Regions:
        (worst, best), steps = self.reach(columns), np.arange(1, self.k)
        lower, upper = (np.hstack([worst >= steps, best < steps]), np.hstack([best >= steps, worst < steps]))
        return Regions(lower, upper, (worst == best)[:, 0])

    def confusions(self, preserve: str) -> Confusions:
        if preserve == "pairs":
            return self.newcomers(self.cones[0], np.arange(self.k) < self.y[:, None])
        worst, best = self.reach(self.everything)
        watched = (worst == best) | (preserve == "generalised")
        barred = (np.arange(self.k) < worst) & watched, (np.arange(self.k) > best) & watched
        sides = list(map(self.clashes, self.cones, barred, strict=False))
        return lambda columns, most: np.vstack([find(columns, most) for find in sides])

    def contradictions(self, most: int) -> list[np.ndarray]:
        """A unit, then one of a lower class that is as good in every column."""
        lower = np.arange(self.k) < self.y[:, None]
        return list(self.pairs(self.cones[0], lower)(self.everything, most))


def check_beta(beta: float) -> None:
    if not 0 <= beta < 0.5:
        raise Refusal("β is the share of errors allowed: from 0 to under 0.5.", "beta")


def _by_shares(tallies: np.ndarray, beta: float) -> Regions:
    totals = tallies.sum(axis=1, keepdims=True)
    allowed = beta * totals + ROUNDING
    lower = totals - tallies <= allowed
    return Regions(lower, tallies > allowed, lower.any(axis=1))


def _patterns(masks: np.ndarray) -> np.ndarray:
    """A number for each row of booleans, which equal rows share."""
    k = masks.shape[1]
    return blocks.blocks(masks.T.astype(np.int32, order="C"), np.full(k, 2), np.arange(k))[0]


def _array(columns: Columns) -> np.ndarray:
    return np.array(columns, np.int64)
