"""What every clusterer shares: its checks on input, and its source of chance."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags, check_random_state

from fuzzyweb.errors import Refusal


class Clusterer(ClusterMixin, BaseEstimator):
    """A scikit-learn clusterer that accepts missing cells."""

    n_clusters: int
    random_state: Any

    def _check_parameters(self) -> None:
        if not (isinstance(self.n_clusters, Integral) and self.n_clusters >= 1):
            raise Refusal("The number of clusters must be a whole number above 0.", "k")
        for name, value in vars(self).items():
            if name in ("n_init", "max_iter", "max_rows") and value < 1:
                raise Refusal(f"{name} must be at least 1.")

    def _generator(self) -> np.random.RandomState:
        # scikit-learn's None means NumPy's global generator, which is not ours to advance.
        seed = self.random_state
        return np.random.RandomState() if seed is None else check_random_state(seed)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def check_fuzzifier(m: Any) -> None:
    if not (isinstance(m, Real) and 1 < float(m) < np.inf):
        raise Refusal("The fuzziness m must be a number greater than 1.", "m")
