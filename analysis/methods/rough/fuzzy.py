"""Fuzzy-rough sets (Jensen & Shen 2009), which take numbers as they are.

Two rows are alike in a column by max(0, 1 − |x − y|/sd). Under Łukasiewicz's t-norm and implicator,
a row then belongs to the positive region by its distance to the nearest row of another class:
the sum of |x − y|/sd over the columns, up to 1. A k-d tree finds that row.
"""

import numpy as np
from scipy.spatial import KDTree

from analysis.methods.common.cases import Cases
from analysis.methods.common.columns import standard_deviation
from analysis.methods.common.steps import OnStep, ignore
from analysis.methods.rough.blocks import blocks
from analysis.methods.rough.reducts import Reduct, without
from analysis.methods.rough.relations import PAIRED_UNITS, ROUNDING, Columns
from fuzzyweb.errors import Refusal


class FuzzyRough:
    def __init__(self, cases: Cases, on_step: OnStep = ignore) -> None:
        if len(cases.y) > PAIRED_UNITS:
            problem = f"The fuzzy-rough model takes {PAIRED_UNITS:,} rows at most."
            raise Refusal(f"{problem} This table has {len(cases.y):,}.", "model")
        self.y, self.k, self.on_step = cases.y, cases.k, on_step
        self.everything = range(len(cases.features))
        columns = zip(cases.values, cases.features, strict=True)
        self.points = np.column_stack([_scaled(x, f.kind == "nominal") for x, f in columns])
        self.codes = np.array([np.unique(x, return_inverse=True)[1] for x in self.points.T], np.int32)
        self.sizes = self.codes.max(axis=1).astype(np.int64) + 1

    def distances(self, columns: Columns, asking: np.ndarray, among: np.ndarray) -> np.ndarray:
        """From each of some rows to the nearest of others, up to 1. Both are masks."""
        self.on_step()
        if not len(columns) or not among.any():
            return np.full(asking.sum(), float(not among.any()))
        chosen = np.array(columns, np.int64)
        keys, points = blocks(self.codes, self.sizes, chosen)[0], self.points[:, chosen]
        _, others = np.unique(keys[among], return_index=True)  # equal rows count once
        _, own, which = np.unique(keys[asking], return_index=True, return_inverse=True)
        tree, workers = KDTree(points[among][others]), -1 if len(own) > 2_000 else 1
        found, _ = tree.query(points[asking][own], p=1, distance_upper_bound=1, workers=workers)
        return np.minimum(found, 1)[which]

    def positive(self, columns: Columns, doubtful: np.ndarray | bool = True) -> np.ndarray:
        """Rows that are not `doubtful` are known to be wholly in the region."""
        degrees = np.ones(len(self.y))
        for own in (self.y == c for c in range(self.k)):
            degrees[own & doubtful] = self.distances(columns, own & doubtful, ~own)
        return degrees

    def upper(self, c: int) -> np.ndarray:
        return 1 - self.distances(self.everything, np.ones(len(self.y), bool), self.y == c)

    def dependency(self, columns: Columns | None = None) -> float:
        return float(self.positive(self.everything if columns is None else columns).mean())

    def quick_reduct(self) -> list[int]:
        """The columns in the order in which each raised the dependency most."""
        chosen: list[int] = []
        degrees, goal = np.zeros(len(self.y)), self.dependency() - ROUNDING
        while degrees.mean() < goal:
            rest = (c for c in self.everything if c not in chosen)
            tried = ((c, self.positive([*chosen, c], degrees < 1)) for c in rest)  # none can fall
            best, degrees = max(tried, key=lambda each: each[1].mean())
            chosen.append(best)
        return chosen

    def pruned(self, columns: Columns) -> Reduct:
        goal = self.dependency() - ROUNDING
        for column in columns[-2::-1]:
            if self.dependency(rest := without(column, columns)) >= goal:
                columns = rest
        return tuple(sorted(columns))


def _scaled(x: np.ndarray, nominal: bool) -> np.ndarray:
    """Different categories end up at least 1 apart, and so do a missing cell and any other."""
    known = x[~np.isnan(x)]
    spread = 1 if nominal or len(known) < 2 else standard_deviation(known, ddof=1) or 1
    return np.nan_to_num((x - known.min(initial=np.inf)) / spread, nan=-1)
