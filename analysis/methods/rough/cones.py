"""Cones: for each row x, the rows y with low[x] ≤ high[y] in every column.

That is dominance, and with each column beside its negative, tolerance. Neither splits the rows
into blocks, so pairs must be compared, though none is stored. The rows y are laid out in tiles of
one class, and a tile whose highest cells fall short is passed over. Sorted rows make that common.
"""

from typing import NamedTuple

import numpy as np

from analysis.methods.common.compiled import compiled

FAR = 2**30
TILE = 64


class Cones(NamedTuple):
    low: np.ndarray  # (d, m)
    high: np.ndarray

    @classmethod
    def above(cls, ranks: np.ndarray, missing: np.ndarray) -> Cones:
        """A missing cell may be anything."""
        return cls(*(np.where(missing, far, ranks).astype(np.int32) for far in (-FAR, FAR)))

    def below(self) -> Cones:
        return Cones(-self.high, -self.low)


class Tiles:
    """Cones, for rows that have a class `y` and a weight."""

    def __init__(self, cone: Cones, y: np.ndarray, k: int, weights: np.ndarray) -> None:
        own = [np.flatnonzero(y == c) for c in range(k)]
        padded = (np.append(rows, np.full(-len(rows) % TILE, -1)) for rows in own)
        self.rows = np.concatenate(list(padded)).reshape(-1, TILE)
        cells = np.where(self.rows < 0, -FAR, cone.high[:, self.rows])
        self.k = k
        self.arrays = (
            np.ascontiguousarray(cone.low.T, np.int32),
            np.ascontiguousarray(cells.transpose(1, 0, 2), np.int32),
            np.ascontiguousarray(cells.max(axis=2), np.int32),
            np.where(self.rows < 0, 0, weights[self.rows]).astype(np.int32),
            y[self.rows[:, 0]].astype(np.int64),
        )

    def tallies(self, *, exact: bool) -> np.ndarray:
        """(m, k): the weight of each class in each row's cone, or else just whether it has any."""
        return _scan(np.ones((len(self.arrays[0]), self.k), bool), 0, exact, *self.arrays)[0]

    def clashes(self, barred: np.ndarray, most: int) -> np.ndarray:
        """Up to `most` pairs (x, y), where y is in x's cone, and of a class `barred` from it."""
        x, places = _scan(np.ascontiguousarray(barred), most, False, *self.arrays)[1].T
        return np.column_stack([x, self.rows.ravel()[places]])


@compiled
def _scan(
    watched: np.ndarray,
    most: int,
    exact: bool,
    low: np.ndarray,
    cells: np.ndarray,
    highest: np.ndarray,
    weights: np.ndarray,
    classes: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Tallies of the watched classes; or if `most` is above 0, that many rows with a partner each."""
    (m, d), count = low.shape, len(classes)
    tallies, pairs, found = np.zeros(watched.shape, np.int64), np.empty((most, 2), np.int64), 0
    near, inside = np.empty(count, np.int32), np.empty(TILE, np.int32)
    for turn in range(m):
        x = turn * 1_000_003 % m if most else turn  # a prime above any m: each once, but mixed
        for tile in range(count):
            near[tile] = watched[x, classes[tile]]
        for column in range(d):
            least, tops = low[x, column], highest[column]
            for tile in range(count):
                near[tile] = near[tile] if tops[tile] >= least else 0
        for step in range(count):
            tile = step + x % count  # so that the pairs do not all have the same partner
            tile -= count * (tile >= count)
            if not near[tile] or (tallies[x, classes[tile]] and not exact):
                continue
            for at in range(TILE):
                inside[at] = weights[tile, at]
            for column in range(d):
                least = low[x, column]
                for at in range(TILE):
                    inside[at] = inside[at] if cells[tile, column, at] >= least else 0
            total = 0
            for at in range(TILE):
                total += inside[at]
            tallies[x, classes[tile]] += total
            if total and most:
                at = x % TILE
                while not inside[at]:
                    at = (at + 1) % TILE
                pairs[found, 0], pairs[found, 1] = x, tile * TILE + at
                found += 1
                break
        if most and found == most:
            break
    return tallies, pairs[:found]
