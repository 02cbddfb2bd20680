"""Cones: for each row x, the rows y with low[x] ≤ high[y] in every column.

That is dominance, and with each column beside its negative, tolerance. Neither splits the rows
into blocks, so every pair is looked at, though none is stored. The rows are sorted by class.
"""

from typing import NamedTuple

import numpy as np

from analysis.methods.compiled import compiled

FAR = 2**30


class Cones(NamedTuple):
    low: np.ndarray  # (d, m)
    high: np.ndarray

    @classmethod
    def above(cls, ranks: np.ndarray, missing: np.ndarray) -> "Cones":
        """A missing cell may be anything."""
        return cls(
            *(np.where(missing, far, ranks).astype(np.int32, order="C") for far in (-FAR, FAR))
        )

    def below(self) -> "Cones":
        return Cones(-self.high, -self.low)


@compiled
def tallies(
    low: np.ndarray, high: np.ndarray, starts: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """(m, k): the weight of each class in each row's cone. Class c is starts[c]:starts[c + 1]."""
    found, inside = np.zeros((low.shape[1], len(starts) - 1), np.int64), np.empty_like(weights)
    for x in range(low.shape[1]):
        for c in range(len(starts) - 1):
            found[x, c] = _within(low, high, x, starts[c], starts[c + 1], weights, inside)
    return found


@compiled
def clashes(
    barred: np.ndarray,
    most: int,
    low: np.ndarray,
    high: np.ndarray,
    starts: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    """Up to `most` pairs (x, y), where y is in x's cone, and of a class that is `barred` from it."""
    m, pairs, found = low.shape[1], np.empty((most, 2), np.int64), 0
    inside = np.empty_like(weights)
    for turn in range(m):
        x = turn * 1_000_003 % m  # a prime above any m: every row comes once, the classes mixed
        for c in range(len(starts) - 1):
            start, stop = starts[c], starts[c + 1]
            if barred[x, c] and _within(low, high, x, start, stop, weights, inside):
                y = x % (stop - start)  # so that the pairs do not all have the same partner
                while not inside[y]:
                    y = (y + 1) % (stop - start)
                pairs[found, 0], pairs[found, 1] = x, start + y
                found += 1
                if found == most:
                    return pairs
    return pairs[:found]


@compiled
def _within(
    low: np.ndarray,
    high: np.ndarray,
    x: int,
    start: int,
    stop: int,
    weights: np.ndarray,
    inside: np.ndarray,
) -> int:
    """The weight of rows start:stop in x's cone. `inside` is left holding each one's part."""
    own = weights[start:stop]
    for y in range(len(own)):
        inside[y] = own[y]
    for column in range(len(low)):
        least, cells = low[column, x], high[column, start:stop]
        for y in range(len(cells)):
            inside[y] = inside[y] if cells[y] >= least else 0
    total = 0
    for y in range(len(own)):
        total += inside[y]
    return total
