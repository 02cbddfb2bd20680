"""Indices of a fuzzy partition, and its agreement with known classes."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import pdist
from scipy.special import entr
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from analysis.methods.columns import as_codes, level_names


def partition_coefficient(memberships: np.ndarray) -> float:
    """Σu²/n: from 1/k, when every row is shared equally, to 1, when none is shared."""
    return float(np.einsum("ij,ij->", memberships, memberships) / len(memberships))


def partition_entropy(memberships: np.ndarray) -> float:
    """−Σu·ln u/n: from 0, when no row is shared, to ln k."""
    return float(sum(entr(u).sum() for u in memberships.T) / len(memberships))


def xie_beni(objective: float, centres: np.ndarray, n_rows: int) -> float | None:
    """J/(n × the least squared distance between centres). None if two centres are equal."""
    separation = pdist(centres, "sqeuclidean").min()
    return float(objective / (n_rows * separation)) if separation > 0 else None


def compare_with_labels(labels: np.ndarray, truth: pd.Series) -> dict[str, Any]:
    """How well the clusters match known classes, over the rows whose class is known.

    `accuracy` pairs clusters with classes one to one, as well as possible. `confusion` has a
    row for each cluster and a column for each of `classes`. With no class known, the three
    scores are None.
    """
    codes, classes = as_codes(truth)
    confusion = np.zeros((np.max(labels) + 1, len(classes)), dtype=int)
    labels, codes = np.asarray(labels)[codes >= 0], codes[codes >= 0]
    np.add.at(confusion, (labels, codes), 1)
    table = {"classes": level_names(classes), "confusion": confusion.tolist()}
    if not len(codes):
        return {"accuracy": None, "ari": None, "nmi": None, **table}
    return {
        "accuracy": float(confusion[linear_sum_assignment(-confusion)].sum() / len(codes)),
        "ari": float(adjusted_rand_score(codes, labels)),
        "nmi": float(normalized_mutual_info_score(codes, labels)),
        **table,
    }
