"""How firmly the rows of a sample belong to their clusters. Results are ready for JSON."""

from typing import Any

import numpy as np

from analysis.methods.clustering.rows import cross_table
from analysis.methods.clustering.spaces import Space
from analysis.methods.common.steps import OnStep

RESAMPLES = 20
PLOTTED = 200
TYPICAL = 3
AMBIGUOUS = 10


def stability(
    space: Space, table: np.ndarray, labels: np.ndarray, k: int, rng: np.random.RandomState, on_step: OnStep
) -> list[float]:
    """Each cluster's mean Jaccard similarity to its best match in a resample (Hennig 2007).

    A row drawn twice counts once. A resample that misses a cluster does not count for it.
    """
    total, seen = np.zeros(k), np.zeros(k)
    for _ in range(RESAMPLES):
        rows = np.unique(rng.randint(len(labels), size=len(labels)))
        again = space.trials(space.part(table, rows), [k], on_step)[0] if rows[1:].size else [0]
        both = cross_table(labels[rows], np.asarray(again), (k, int(np.max(again)) + 1))
        either = both.sum(axis=1, keepdims=True) + both.sum(axis=0) - both
        total += (both / np.maximum(either, 1)).max(axis=1)
        seen += both.any(axis=1)
    return (total / np.maximum(seen, 1)).tolist()


def silhouette_plot(values: np.ndarray, labels: np.ndarray, k: int) -> list[list[float]]:
    """Each cluster's values from high to low, thinned evenly to about 200 in all."""
    plot = []
    for cluster in range(k):
        own = np.sort(values[labels == cluster])[::-1]
        count = min(len(own), max(round(len(own) * PLOTTED / len(values)), 1))
        plot.append(own[((np.arange(count) + 0.5) * len(own) / max(count, 1)).astype(int)].tolist())
    return plot


def typical(
    rows: np.ndarray, labels: np.ndarray, means: np.ndarray, gaps: np.ndarray, k: int
) -> list[list[int]]:
    """Of each cluster's rows with the fewest `gaps`, those nearest on average to its others."""
    order = np.lexsort((means[np.arange(len(rows)), labels], gaps))
    return [rows[order[labels[order] == cluster][:TYPICAL]].tolist() for cluster in range(k)]


def ambiguous(
    rows: np.ndarray, labels: np.ndarray, closeness: np.ndarray, margins: np.ndarray | None = None
) -> list[dict[str, Any]]:
    """The rows with the least margin over their rival, the closest of the other clusters.

    `closeness` is (n, k). Unless `margins` are given, they are the differences in closeness.
    """
    own = np.equal.outer(labels, np.arange(closeness.shape[1]))
    others = np.where(own, -np.inf, closeness)
    if margins is None:
        margins = closeness[own] - others.max(axis=1)
    # A row alone in its cluster, or with no rival, has no margin.
    judged = np.flatnonzero(np.isfinite(closeness[own]) & np.isfinite(others.max(axis=1)))
    return [
        {
            "row": int(rows[at]),
            "cluster": int(labels[at]),
            "rival": int(others[at].argmax()),
            "margin": float(margins[at]),
        }
        for at in judged[np.argsort(margins[judged], kind="stable")[:AMBIGUOUS]]
    ]
