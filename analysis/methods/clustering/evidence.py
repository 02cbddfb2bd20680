"""Are the clusters real? There are two kinds of evidence, and either can show it.

A trough between every pair of clusters (see `troughs`) shows groups that lie apart, wherever they lie.
Groups that overlap have none, but their silhouette beats that of two kinds of copy of the table.
Shuffling each column destroys the links between columns: to beat it, they must go together.
One cloud (see `cloud`) keeps those links: to beat that too, the rows must gather.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

Verdict = Literal["real", "weak", "continuum", "none"]  # best first

# How far each gap must exceed chance. `benchmarks/verdicts.py` measures what these let through.
WEAK, REAL = 0.04, 0.10
WEAKLY_APART, APART = 0.01, 0.03
# A trough, in standard errors. Several plain ones together are as good as one that is clear.
FAINT, PLAIN, CLEAR = 1.25, 2.0, 3.0


@dataclass(frozen=True)
class Evidence:
    k: int
    silhouette: float
    shuffled: list[float]  # the silhouette of each shuffled copy
    clouds: list[float]  # and of each cloud, if the table has any
    rows: int
    groups: int  # the clusters that are more than a few stray rows
    trough: float  # the weakest between two of those
    clearest: float = 0.0  # the best `trough` at any k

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
        if self.trough >= (CLEAR if self.groups == 2 else PLAIN):
            return "real"
        found = self._by_silhouette()
        return "weak" if self.trough >= PLAIN and found != "real" else found

    def _by_silhouette(self) -> Verdict:
        linked = self._margin(self.shuffled)
        if linked < WEAK or self.only_outliers:
            return "none"
        if self.clouds:
            apart = self._margin(self.clouds)
            gathers, clearly = apart >= WEAKLY_APART, apart >= APART
        else:  # a table of categories has no cloud, so only a trough tells its groups from one scale
            gathers, clearly = self.clearest > 0, self.clearest >= FAINT
        if not gathers:
            return "continuum"
        return "real" if clearly and linked >= REAL else "weak"

    def _margin(self, copies: list[float]) -> float:
        """The gap to these copies, less what luck alone can give a table of this size and kind."""
        chance = max(0.7 / np.sqrt(self.rows), 4 * np.std(copies, ddof=1))
        return float(self.silhouette - np.mean(copies) - chance)


def groups(labels: np.ndarray) -> np.ndarray:
    """The clusters that hold 5% of the rows (5 at least, and 30 will do), or a quarter of the largest."""
    sizes = np.bincount(labels)
    return np.flatnonzero(sizes >= min(np.clip(len(labels) / 20, 5, 30), sizes.max() / 4))


def choose(candidates: list[Evidence]) -> Evidence:
    """Of those with the best verdict, the widest gap, or more groups if those all lie apart.

    If no groups are found at all, it is the fewest.
    """
    best = min((each.verdict for each in candidates), key=get_args(Verdict).index)
    # A higher k that only cuts off more stray rows is no new answer.
    equals: dict[int, Evidence] = {}
    for each in sorted(candidates, key=lambda each: each.k):
        if each.verdict == best:
            equals.setdefault(each.groups, each)
    if best not in ("real", "weak"):
        return min(equals.values(), key=lambda each: each.k)
    widest = max(equals.values(), key=lambda each: each.silhouette - each.shuffled_silhouette)
    apart = [each for each in equals.values() if each.trough >= PLAIN]
    return max([widest, *apart], key=lambda each: each.groups)


def other_k(chosen: Evidence, troughs: Mapping[int, tuple[int, float]]) -> int | None:
    """A k to try next, given each one's number of groups and its trough.

    It is a higher one at which a group splits further; or, if these are not real, one that would be.
    """
    finer = [k for k, (count, trough) in troughs.items() if count > chosen.groups and trough >= FAINT]
    apart = [k for k, (_, trough) in troughs.items() if trough >= PLAIN and k != chosen.k]
    if chosen.verdict != "real":
        return max(apart, default=None)
    return max(set(finer) & set(apart), default=min(finer, default=None))
