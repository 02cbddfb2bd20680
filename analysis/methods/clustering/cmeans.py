"""Fuzzy c-means as a scikit-learn estimator. The iteration itself is in `kernel`."""

from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from analysis.methods.blas import one_blas_thread
from analysis.methods.clustering.fuzzifier import MAX_P, collapsed, default_p
from analysis.methods.clustering.kernel import Sweep, threads
from analysis.methods.clustering.rows import filled, sample_rows
from analysis.methods.clustering.starts import spread_rows
from analysis.methods.columns import column_type
from analysis.methods.encoding import Encoder
from analysis.methods.steps import OnStep, ignore
from fuzzyweb.errors import Refusal

SAMPLE_ROWS = 5_000
TRIAL_TOL = 1e-3  # enough to tell a good start from a bad one


class FuzzyCMeans(ClusterMixin, BaseEstimator):
    """Fuzzy c-means (Bezdek 1981). A row with missing cells is compared on what it has.

    Arrays and numeric frames are clustered as they are. A frame with any other column goes
    through a default `Encoder`, kept as `encoder_`, and the centres are then in its space.

    Parameters
    ----------
    n_clusters : k.
    m : the fuzzifier, above 1. None chooses it from the data, and lowers it if centres coincide.
    init : "k-means++", or the starting centres, of shape (k, d).
    n_init : how many random starts to try, on at most 5,000 rows. The best goes on to all rows.
    max_iter, tol : stop when no centre moves more than tol × the data's standard deviation.

    Attributes
    ----------
    cluster_centers_ (k, d), memberships_ (n, k), labels_ (n,), objective_, m_
    n_iter_, converged_ : of the final fit to all rows.
    collapsed_ : whether two centres coincide.
    """

    def __init__(
        self,
        n_clusters: int = 2,
        m: float | None = None,
        init: Any = "k-means++",
        n_init: int = 10,
        max_iter: int = 300,
        tol: float = 1e-5,
        random_state: Any = None,
    ):
        self.n_clusters = n_clusters
        self.m = m
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    @one_blas_thread()
    def fit(self, X: Any, y: None = None, *, on_step: OnStep = ignore) -> Self:
        """Find the clusters. `on_step` is called between iterations, and may raise to cancel."""
        self._check_parameters()
        mixed = isinstance(X, pd.DataFrame) and any(
            column_type(column) != "number" for _, column in X.items()
        )
        self.encoder_ = Encoder().fit(X) if mixed else None
        X = self._matrix(X, reset=True)
        # scikit-learn's None means NumPy's global generator, which is not ours to advance.
        seed = self.random_state
        rng = np.random.RandomState() if seed is None else check_random_state(seed)
        rows = sample_rows(X, SAMPLE_ROWS, self.n_clusters, rng)
        sample = np.asfortranarray(X if len(rows) == len(X) else X[rows])  # as the kernel reads it
        points = filled(sample)
        starts, variance = self._starts(points, rng), float(points.var(axis=0).sum())

        p = default_p(sample) if self.m is None else 0
        with threads() as pool:
            while True:
                self.m_ = 1 + 1 / p if self.m is None else float(self.m)
                centres = starts[0]
                if len(starts) > 1:
                    trial = Sweep(sample, self.n_clusters, self.m_, pool)
                    still = max(self.tol, TRIAL_TOL) ** 2 * variance
                    ends = [self._descend(trial, start, still, on_step) for start in starts]
                    centres = min(ends, key=lambda end: trial.memberships(end)[1])
                sweep = Sweep(X, self.n_clusters, self.m_, pool)
                centres = self._descend(sweep, centres, self.tol**2 * variance, on_step)
                self.memberships_, self.objective_ = sweep.memberships(centres)
                self.collapsed_ = collapsed(self.memberships_[rows])
                if not self.collapsed_ or self.m is not None or p >= MAX_P:
                    break
                p *= 2
        self.cluster_centers_ = centres
        self.labels_ = self.memberships_.argmax(axis=1)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """The (n, k) memberships. A row with nothing known has 1/k in each cluster."""
        check_is_fitted(self)
        centres = self.cluster_centers_
        with threads() as pool:
            sweep = Sweep(self._matrix(X, reset=False), len(centres), self.m_, pool)
            return sweep.memberships(centres)[0]

    def predict(self, X: Any) -> np.ndarray:
        return self.predict_proba(X).argmax(axis=1)

    def _descend(
        self, sweep: Sweep, centres: np.ndarray, still: float, on_step: OnStep
    ) -> np.ndarray:
        """Iterate until no centre's squared move reaches `still`."""
        centres, self.n_iter_, self.converged_ = centres.copy(), 0, False
        while self.n_iter_ < self.max_iter and not self.converged_:
            on_step()
            done, self.converged_ = sweep.advance(centres, int(self.max_iter) - self.n_iter_, still)
            self.n_iter_ += done
        return centres

    def _starts(self, points: np.ndarray, rng: np.random.RandomState) -> list[np.ndarray]:
        k, width = self.n_clusters, points.shape[1]
        if isinstance(self.init, str) and self.init == "k-means++":
            return list(np.ascontiguousarray(points[spread_rows(points, k, self.n_init, rng)]))
        if np.shape(self.init) == (k, width):
            centres = np.array(self.init, dtype=float, order="C")
            if np.isfinite(centres).all():
                return [centres]
        raise Refusal(f"init must be “k-means++”, or {k} centres of {width} numbers each.")

    def _matrix(self, X: Any, reset: bool) -> np.ndarray:
        if self.encoder_ is not None:
            validate_data(self, X, reset=reset, skip_check_array=True)
            return self.encoder_.transform(X)
        # Checking an array that needs no conversion would take a third of a small fit.
        ready = type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size > 0
        if ready and not np.isinf(X).any():
            return validate_data(self, X, reset=reset, skip_check_array=True)
        return validate_data(self, X, reset=reset, dtype=np.float64, ensure_all_finite="allow-nan")

    def _check_parameters(self) -> None:
        if not (isinstance(self.n_clusters, Integral) and self.n_clusters >= 1):
            raise Refusal("The number of clusters must be a whole number above 0.", "k")
        if self.m is not None and not (isinstance(self.m, Real) and 1 < self.m < np.inf):
            raise Refusal("The fuzziness m must be a number greater than 1.", "m")
        if self.n_init < 1 or self.max_iter < 1 or self.tol < 0:
            raise Refusal("n_init and max_iter must be at least 1, and tol at least 0.")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
