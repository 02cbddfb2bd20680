"""Are the clusters real? Compare their silhouette with that of two kinds of copy of the table.

Shuffling each column destroys the links between columns: to beat it, they must go together.
One cloud (see `cloud`) keeps those links: to beat that too, the groups must lie apart.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from analysis.methods.clustering.rows import distinct_rows
from analysis.methods.clustering.silhouette import silhouettes_of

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

    @property
    def shuffled_silhouette(self) -> float:
        return float(np.mean(self.shuffled))

    @property
    def cloud_silhouette(self) -> float | None:
        return float(np.mean(self.clouds)) if self.clouds else None

    @property
    def verdict(self) -> Verdict:
        linked = self._margin(self.shuffled)
        apart = self._margin(self.clouds) if self.clouds else np.inf
        if linked < WEAK:
            return "none"
        if apart < WEAKLY_APART:
            return "continuum"
        return "real" if linked >= REAL and apart >= APART else "weak"

    def _margin(self, copies: list[float]) -> float:
        """The gap to these copies, less what luck alone can give a table of this size and kind."""
        chance = max(0.7 / np.sqrt(self.rows), 4 * np.std(copies, ddof=1))
        return float(self.silhouette - np.mean(copies) - chance)


def weigh(
    X: np.ndarray,
    shuffled: list[np.ndarray],
    clouds: list[np.ndarray],
    tried: list[int],
    cluster: Callable[[np.ndarray, int], np.ndarray],
) -> list[Evidence]:
    """The evidence for each k tried, under any method `cluster(X, k)` that gives labels."""

    def scores(table: np.ndarray) -> list[float]:
        possible = len(distinct_rows(table, max(tried)))  # a copy can have more equal rows than X
        labellings = [cluster(table, min(k, possible)) for k in tried]
        return [float(values.mean()) for values in silhouettes_of(table, labellings)]

    own, unlinked, whole = scores(X), list(map(scores, shuffled)), list(map(scores, clouds))
    return [
        Evidence(k, own[i], [each[i] for each in unlinked], [each[i] for each in whole], len(X))
        for i, k in enumerate(tried)
    ]


def choose(candidates: list[Evidence]) -> Evidence:
    """Of those with the best verdict, the widest gap; the fewest, if no groups lie apart."""
    best = min((each.verdict for each in candidates), key=get_args(Verdict).index)
    equals = [each for each in candidates if each.verdict == best]
    if best in ("real", "weak"):
        return max(equals, key=lambda each: each.silhouette - each.shuffled_silhouette)
    return min(equals, key=lambda each: each.k)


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
