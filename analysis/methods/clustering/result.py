"""What a clustering job finds."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from analysis.methods.clustering.evidence import Verdict


@dataclass(frozen=True, eq=False)
class Clustering:
    """Clusters are numbered from 0, largest first. Every field but the arrays is ready for JSON.

    Rows are positions in the frame. `typical`, `ambiguous`, `stability`, the silhouettes and the
    verdict come from the same sample, of `silhouette_rows` rows.
    """

    k: int
    m: float | None  # None for a crisp method
    collapsed: bool  # two centres coincide
    n_iter: int  # 0 for a method that does not iterate
    converged: bool
    fitted_rows: int  # the others were assigned afterwards
    set_aside: int  # of those, the outliers that played no part in finding the clusters
    labels: np.ndarray  # (n,)
    memberships: np.ndarray  # (n, k)
    centres: list[dict[str, Any]]  # in the data's own units
    silhouettes: list[float | None]  # None for a cluster with no row among those measured
    silhouette_plot: list[list[float]]
    stability: list[float]
    indices: dict[str, float | None]
    silhouette_rows: int
    explained: dict[str, float]  # the share of each column's variance
    candidates: list[dict[str, float | None]]  # each k tried, with its three silhouettes and its trough
    verdict: Verdict
    other_k: int | None  # a k at which a group splits further, or at which the groups would be real
    only_outliers: bool  # all clusters but one are a few stray rows, so the verdict is "none"
    restates: str | None  # a column that alone reproduces the clusters, whether real or not
    typical: list[list[int]]
    ambiguous: list[dict[str, Any]]  # row, cluster, rival, margin
    dendrogram: dict[str, Any] | None  # links, leaves, cut
    threshold: float | None  # where the tree was cut
    map_rows: np.ndarray
    map_xy: np.ndarray
    map_variance: tuple[float, float]
    unused: dict[str, str]  # why a column contributed nothing
    model: dict[str, Any]  # for `assign`
