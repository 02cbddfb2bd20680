"""Which columns make the clusters, and where the rows lie."""

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.tree import DecisionTreeClassifier

from analysis.methods.clustering.rows import filled
from analysis.methods.columns import as_codes, as_numbers, column_type

RESTATED = 0.9


def explained_share(block: np.ndarray, labels: np.ndarray) -> float:
    """The share of an encoded column's variance that lies between the clusters (η²)."""
    known = ~np.isnan(block[:, 0])
    labels = labels[known]
    sizes = np.maximum(np.bincount(labels), 1)
    between = total = 0.0
    for column in block.T:
        z = column[known]
        z -= z.mean()
        between += (np.bincount(labels, z) ** 2 / sizes).sum()
        total += (z**2).sum()
    return float(min(between / total, 1)) if total else 0.0


def restated_column(frame: pd.DataFrame, labels: np.ndarray) -> str | None:
    """The column that best reproduces the clusters by itself, if any does.

    It must avoid nine in ten of the errors made by putting every row in the largest cluster.
    Of equally good columns, the first wins.
    """
    errors = {name: _errors(column, labels) for name, column in frame.items()}
    best = min(errors, key=errors.__getitem__)
    baseline = len(labels) - np.bincount(labels).max()
    return best if baseline and 1 - errors[best] / baseline >= RESTATED else None


def _errors(column: pd.Series, labels: np.ndarray) -> int:
    """The rows misplaced by giving a cluster to each category, or to each of k ranges."""
    if column_type(column) == "number":
        ranks = pd.Series(as_numbers(column)).rank().to_numpy()[:, None]  # trees use float32
        tree = DecisionTreeClassifier(max_leaf_nodes=max(len(set(labels)), 2), random_state=0)
        groups = tree.fit(ranks, labels).apply(ranks)
    else:
        groups = as_codes(column)[0] + 1
        if groups.max() > len(labels) / 2:  # an identifier reproduces anything
            return len(labels)
    counts = np.zeros((groups.max() + 1, labels.max() + 1), dtype=int)
    np.add.at(counts, (groups, labels), 1)
    return int(len(labels) - counts.max(axis=1).sum())


def principal_map(X: np.ndarray) -> tuple[np.ndarray, tuple[float, float]]:
    """The rows on their first two principal components, and each one's share of the variance."""
    points = np.column_stack([filled(X), np.zeros(len(X))])  # one column still gets two axes
    if not np.ptp(points, axis=0).any():
        return np.zeros((len(X), 2)), (0.0, 0.0)
    pca = PCA(2, random_state=0)
    xy = pca.fit_transform(points - points.mean(axis=0))
    first, second = pca.explained_variance_ratio_.tolist()
    return xy, (first, second)
