"""The two spaces in which a job can work, behind one face.

A method, its silhouettes and both kinds of copy all use the same space. A sample's `table` is its
encoded rows in one, and the distances between its rows in the other.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from analysis.methods.clustering import trees
from analysis.methods.clustering.cmeans import TRIAL_TOL, FuzzyCMeans
from analysis.methods.clustering.exemplars import SimilarityClusterer, cluster_distances, square_distances
from analysis.methods.clustering.fcmax import memberships_from
from analysis.methods.clustering.model import centre_memberships, centre_model, exemplar_model
from analysis.methods.clustering.rows import distinct_rows, sample_frame
from analysis.methods.clustering.validity import xie_beni
from analysis.methods.common.encoding import Encoder
from analysis.methods.common.steps import OnStep
from analysis.methods.similarity import Similarity

FITTED_CELLS = 100_000_000  # 800 MB; beyond it, centres are fitted to a sample
TRIAL_STARTS = 3  # of k-medoids and FCMax, on the table and on its copies alike


@dataclass(frozen=True, eq=False)
class Fit:
    """A method's answer for all rows."""

    memberships: np.ndarray  # (n, k), with the largest cluster first
    model: dict[str, Any]
    rows: int  # how many were fitted
    m: float | None  # None for a crisp method
    xie_beni: float | None = None
    n_iter: int = 0
    converged: bool = True
    collapsed: bool = False
    dendrogram: dict[str, Any] | None = None
    set_aside: int = 0  # outliers, which joined the clusters after those were found


@dataclass(frozen=True)
class Encoded:
    """Euclidean distance between encoded rows: fuzzy c-means and k-means."""

    method: FuzzyCMeans
    encoder: Encoder
    precomputed = False

    def table(self, frame: pd.DataFrame) -> np.ndarray:
        return self.encoder.transform(frame)

    def cells(self, frame: pd.DataFrame) -> int:
        return len(frame) * self.encoder.width_

    def part(self, table: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return table[rows]

    def trials(self, table: np.ndarray, ks: Sequence[int], on_step: OnStep) -> list[np.ndarray]:
        possible = len(distinct_rows(table, max(ks)))  # a copy can have more equal rows
        if possible < 2:
            return [np.zeros(len(table), dtype=int) for _ in ks]
        trial = clone(self.method).set_params(tol=TRIAL_TOL)
        return [trial.set_params(n_clusters=min(k, possible)).fit(table, on_step=on_step).labels_ for k in ks]

    def fit(self, frame: pd.DataFrame, rows: np.ndarray, k: int, on_step: OnStep) -> Fit:
        found, fitted = clone(self.method).set_params(n_clusters=k), frame
        if len(frame) > (most := max(FITTED_CELLS // self.encoder.width_, len(rows))):
            rng = np.random.RandomState(found.random_state)
            fitted = frame.iloc[sample_frame(frame, most, k, rng)]
        found.fit(self.encoder.transform(fitted, on_step=on_step), on_step=on_step)
        centres, memberships = found.cluster_centers_, found.memberships_
        if fitted is not frame:
            blocks = centre_memberships(self.encoder, centres, found.m_, frame, on_step)
            memberships = np.vstack(list(blocks))
        order, m = largest_first(memberships), found.m_ if found.m_ > 1 else None
        return Fit(
            memberships[:, order],
            centre_model(self.encoder, centres[order], m),
            len(fitted),
            m,
            xie_beni(found.objective_, centres, len(fitted)),
            found.n_iter_,
            found.converged_,
            found.collapsed_,
        )


@dataclass(frozen=True)
class Compared:
    """1 − similarity: FCMax, k-medoids, hierarchical and indiscernibility."""

    method: SimilarityClusterer
    similarity: Similarity
    precomputed = True

    def table(self, frame: pd.DataFrame) -> np.ndarray:
        return square_distances(self.similarity, frame)

    def cells(self, frame: pd.DataFrame) -> int:
        return len(frame) ** 2

    def part(self, table: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return table[np.ix_(rows, rows)]

    def trials(self, table: np.ndarray, ks: Sequence[int], on_step: OnStep) -> list[np.ndarray]:
        trial = clone(self.method)
        if "n_init" in trial.get_params():
            trial.set_params(n_init=TRIAL_STARTS)
        return trial.labellings(table, [min(k, len(table)) for k in ks], on_step)

    def fit(self, frame: pd.DataFrame, rows: np.ndarray, k: int, on_step: OnStep) -> Fit:
        D, found = self.table(frame.iloc[rows]), clone(self.method).set_params(n_clusters=k)
        found.fit_distances(D, on_step)
        exemplars, labels = frame.iloc[rows[found.exemplars_]], found.exemplar_labels_
        m, blocks, objective = getattr(found, "m", None), [], 0.0
        for d in cluster_distances(self.similarity, exemplars, labels, frame, on_step):
            blocks.append(memberships_from(d, m))
            objective += float((blocks[-1] ** m * d**2).sum()) if m else 0
        memberships = np.vstack(blocks)
        order = largest_first(memberships)
        numbers = np.argsort(order)
        apart = D[np.ix_(found.exemplars_, found.exemplars_)]
        return Fit(
            memberships[:, order],
            exemplar_model(self.similarity, exemplars, numbers[labels], m),
            len(rows),
            m and float(m),
            m and xie_beni(objective, apart, len(frame), precomputed=True),
            getattr(found, "n_iter_", 0),
            getattr(found, "converged_", True),
            dendrogram=trees.dendrogram(found, numbers) if hasattr(found, "tree_") else None,
            set_aside=getattr(found, "set_aside_", 0),
        )


Space = Encoded | Compared


def largest_first(memberships: np.ndarray) -> np.ndarray:
    """The clusters in order of size, where a row that several share equally falls to the first."""
    top = memberships == memberships.max(axis=1, keepdims=True)
    sizes, free, order = top.sum(axis=0), np.ones(len(top), dtype=bool), []
    for _ in range(top.shape[1]):
        order.append(largest := sizes.argmax())
        sizes -= top[free & top[:, largest]].sum(axis=0)
        sizes[largest] = -1
        free &= ~top[:, largest]
    return np.array(order)
