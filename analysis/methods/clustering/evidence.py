"""Are the clusters real? Compare them with clusters of the same columns, each one shuffled.

Shuffling keeps every column's own distribution and destroys the links between columns. What
the silhouette loses by it, the gap, is the part that is owed to those links.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from analysis.methods.clustering.rows import distinct_rows
from analysis.methods.clustering.silhouette import silhouette_values

Verdict = Literal["real", "weak", "none"]

WEAK, REAL = 0.04, 0.10  # how far the gap must exceed chance; see docs/clustering.md


@dataclass(frozen=True)
class Evidence:
    k: int
    silhouette: float
    shuffled: list[float]  # the silhouette of each shuffled copy
    rows: int

    @property
    def shuffled_silhouette(self) -> float:
        return float(np.mean(self.shuffled))

    @property
    def margin(self) -> float:
        """The gap, less what luck alone can give a table of this size and kind."""
        chance = max(0.7 / np.sqrt(self.rows), 4 * np.std(self.shuffled, ddof=1))
        return self.silhouette - self.shuffled_silhouette - chance

    @property
    def verdict(self) -> Verdict:
        return "real" if self.margin >= REAL else "weak" if self.margin >= WEAK else "none"


def weigh(
    X: np.ndarray,
    copies: list[np.ndarray],
    k: int,
    cluster: Callable[[np.ndarray, int], np.ndarray],
) -> Evidence:
    """The evidence for k clusters in X, under any method `cluster(X, k)` that gives labels."""

    def silhouette(table: np.ndarray) -> float:
        possible = len(distinct_rows(table, k))  # shuffling a tiny table can make rows equal
        return float(silhouette_values(table, cluster(table, possible)).mean())

    return Evidence(k, silhouette(X), [silhouette(copy) for copy in copies], len(X))


def choose(candidates: list[Evidence]) -> Evidence:
    """The widest gap among those that beat chance. If none does, the fewest clusters."""
    credible = [each for each in candidates if each.verdict != "none"]
    if not credible:
        return min(candidates, key=lambda each: each.k)
    return max(credible, key=lambda each: each.silhouette - each.shuffled_silhouette)


def shuffled_copies(
    X: np.ndarray, blocks: Iterable[slice], rng: np.random.RandomState
) -> list[np.ndarray]:
    """Copies of X with each block's known cells shuffled. A small table is noisier: it gets more.

    Missing cells stay in place, so that cells which go missing together are not taken for groups.
    """
    copies = [X.copy() for _ in range(np.clip(8_000 // len(X), 4, 10))]
    for block in blocks:
        known = np.flatnonzero(~np.isnan(X[:, block.start]))
        for copy in copies:
            copy[known, block] = X[rng.permutation(known), block]
    return copies
