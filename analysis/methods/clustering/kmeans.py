"""k-means, as the limit of fuzzy c-means at m = 1."""

from typing import Any

import numpy as np

from analysis.methods.clustering.cmeans import FuzzyCMeans


class KMeans(FuzzyCMeans):
    """Lloyd's k-means. Unlike scikit-learn's, it takes mixed frames and missing cells.

    The parameters and attributes are those of `FuzzyCMeans`, less m. `objective_` is the sum of
    squared distances. Memberships are 0 or 1, except that equally near centres share a row.
    """

    m = None  # not a parameter here

    def __init__(
        self,
        n_clusters: int = 2,
        init: Any = "k-means++",
        n_init: int = 10,
        max_iter: int = 300,
        tol: float = 1e-5,
        random_state: Any = None,
    ):
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def _fuzzifiers(self, sample: np.ndarray) -> list[float]:
        return [1.0]
