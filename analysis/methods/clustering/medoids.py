"""k-medoids by FasterPAM (Schubert & Rousseeuw 2021)."""

from typing import Any, Self

import numpy as np

from analysis.methods.clustering.exemplars import MAX_ROWS, SimilarityClusterer
from analysis.methods.clustering.starts import spread
from analysis.methods.compiled import compiled
from analysis.methods.similarity import Similarity
from analysis.methods.steps import OnStep, ignore


class KMedoids(SimilarityClusterer):
    """Choose the k rows, the medoids, to which all rows have the least summed distance.

    Beside those of `SimilarityClusterer`, it has:

    n_init : how many starts to try. The first is PAM's BUILD, and the others are random.
    max_iter : the most passes over the rows, from each start.
    cost_ : the summed distance, over the rows fitted.
    n_iter_, converged_ : of the best start.
    """

    def __init__(
        self,
        n_clusters: int = 2,
        similarity: Similarity | None = None,
        n_init: int = 10,
        max_iter: int = 100,
        max_rows: int = MAX_ROWS,
        random_state: Any = None,
    ):
        self.n_clusters = n_clusters
        self.similarity = similarity
        self.n_init = n_init
        self.max_iter = max_iter
        self.max_rows = max_rows
        self.random_state = random_state

    def fit_distances(self, D: np.ndarray, on_step: OnStep = ignore) -> Self:
        self._check_parameters()
        D, k, ends = np.ascontiguousarray(D, dtype=float), int(self.n_clusters), []
        starts = spread(D.__getitem__, len(D), k, self.n_init, self._generator())
        starts[0] = build(D, k)
        for medoids in starts:
            passes, moved = 0, True
            while moved and passes < self.max_iter:
                on_step()
                passes, moved = passes + 1, self._improve(D, medoids)
            ends.append((float(D[medoids].min(axis=0).sum()), passes, not moved, medoids))
        best = min(ends, key=lambda end: end[0])
        self.cost_, self.n_iter_, self.converged_, self.exemplars_ = best
        self.exemplar_labels_, self.labels_ = np.arange(k), D[self.exemplars_].argmin(axis=0)
        return self

    def _improve(self, D: np.ndarray, medoids: np.ndarray) -> bool:
        """Change the medoids in place, and say whether any moved."""
        return swap_pass(D, medoids)


@compiled
def build(D: np.ndarray, k: int) -> np.ndarray:
    """k medoids, each in turn the row that lowers the cost most (Kaufman & Rousseeuw 1990)."""
    medoids, first = np.empty(k, np.int64), np.full(len(D), np.inf)
    for c in range(k):
        costs = np.zeros(len(D))
        for candidate in range(len(D)):
            d, cost = D[candidate], 0.0
            for row in range(len(D)):
                cost += d[row] if d[row] < first[row] else first[row]
            costs[candidate] = cost
        costs[medoids[:c]] = np.inf
        medoids[c] = costs.argmin()
        first = np.minimum(first, D[medoids[c]])
    return medoids


@compiled
def swap_pass(D: np.ndarray, medoids: np.ndarray) -> bool:
    """Offer each row in turn as a medoid, and make at once any swap that lowers the cost."""
    nearest, first, second = _two_nearest(D, medoids)
    cost, loss, moved = first.sum(), np.empty(len(medoids)), False
    extra = np.empty(len(D))
    for candidate in range(len(D)):
        d, added = D[candidate], 0.0  # the cost with the candidate as one more medoid
        for row in range(len(D)):
            least = d[row] if d[row] < first[row] else first[row]
            added += least
            extra[row] = (d[row] if d[row] < second[row] else second[row]) - least
        loss[:] = 0  # what it would then cost to drop each medoid
        for row in range(len(D)):
            loss[nearest[row]] += extra[row]
        dropped = loss.argmin()
        if added + loss[dropped] < cost * (1 - 1e-12):  # rounding must not pass for a gain
            medoids[dropped], moved = candidate, True
            nearest, first, second = _two_nearest(D, medoids)
            cost = first.sum()
    return moved


@compiled
def _two_nearest(D: np.ndarray, medoids: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's nearest medoid, the distance to it, and the distance to the next."""
    nearest = np.zeros(len(D), np.uint32)
    first, second = np.full(len(D), np.inf), np.full(len(D), np.inf)
    for c, medoid in enumerate(medoids):
        for row, d in enumerate(D[medoid]):
            if d < first[row]:
                nearest[row], first[row], second[row] = c, d, first[row]
            elif d < second[row]:
                second[row] = d
    return nearest, first, second


def warm_up() -> None:
    KMedoids(2, n_init=1, random_state=0).fit_distances(1 - np.eye(3))
