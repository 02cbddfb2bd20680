"""Are the clusters real? Compare their silhouette with that of two kinds of copy of the table.

Shuffling each column destroys the links between columns: to beat it, they must go together.
One cloud (see `cloud`) keeps those links: to beat that too, the groups must lie apart.
"""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

Verdict = Literal["real", "weak", "continuum", "none"]  # best first

# How far each gap must exceed chance. `benchmarks/verdicts.py` measures what these let through.
WEAK, REAL = 0.04, 0.10
WEAKLY_APART, APART = 0.01, 0.03


@dataclass(frozen=True)
class Evidence:
    k: int
    silhouette: float
    shuffled: list[float]  # the silhouette of each shuffled copy
    clouds: list[float]  # and of each cloud, if the table has any
    rows: int
    groups: int  # the clusters that are more than a few stray rows

    @property
    def shuffled_silhouette(self) -> float:
        return float(np.mean(self.shuffled))

    @property
    def cloud_silhouette(self) -> float | None:
        return float(np.mean(self.clouds)) if self.clouds else None

    @property
    def only_outliers(self) -> bool:
        """Cutting off a few far rows gives a high silhouette, and finds no groups."""
        return self.groups == 1

    @property
    def verdict(self) -> Verdict:
        linked = self._margin(self.shuffled)
        apart = self._margin(self.clouds) if self.clouds else np.inf
        if linked < WEAK or self.only_outliers:
            return "none"
        if apart < WEAKLY_APART:
            return "continuum"
        return "real" if linked >= REAL and apart >= APART else "weak"

    def _margin(self, copies: list[float]) -> float:
        """The gap to these copies, less what luck alone can give a table of this size and kind."""
        chance = max(0.7 / np.sqrt(self.rows), 4 * np.std(copies, ddof=1))
        return float(self.silhouette - np.mean(copies) - chance)


def groups(labels: np.ndarray) -> int:
    """How many clusters hold 5% of the rows (5 at least, and 30 will do), or a quarter of the largest."""
    sizes = np.bincount(labels)
    return int((sizes >= min(np.clip(len(labels) / 20, 5, 30), sizes.max() / 4)).sum())


def choose(candidates: list[Evidence]) -> Evidence:
    """Of those with the best verdict, the widest gap; the fewest, if no groups lie apart."""
    best = min((each.verdict for each in candidates), key=get_args(Verdict).index)
    # A higher k that only cuts off more stray rows is no new answer.
    equals: dict[int, Evidence] = {}
    for each in sorted(candidates, key=lambda each: each.k):
        if each.verdict == best:
            equals.setdefault(each.groups, each)
    if best in ("real", "weak"):
        return max(equals.values(), key=lambda each: each.silhouette - each.shuffled_silhouette)
    return min(equals.values(), key=lambda each: each.k)
