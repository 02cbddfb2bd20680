"""Clusters in the data's own units, ready for JSON. What cannot be known is None."""

from typing import Any

import numpy as np
import pandas as pd

from analysis.methods.columns import as_codes, as_numbers, column_type, level_names
from analysis.methods.steps import OnStep, ignore


def centre_values(column: pd.Series, labels: np.ndarray, pull: np.ndarray) -> list[Any]:
    """Each cluster's mean, weighted by `pull` (n, k), or its members' commonest category."""
    if column_type(column) == "number":
        values = as_numbers(column)
        known = ~np.isnan(values)
        sums, weights = np.where(known, values, 0) @ pull, known.astype(float) @ pull
        return [float(s / w) if w else None for s, w in zip(sums, weights, strict=True)]
    levels, counts = _count(column, labels, pull.shape[1])
    return [levels[row.argmax()] if row.any() else None for row in counts]


def profiles(
    frame: pd.DataFrame, labels: np.ndarray, k: int, *, on_step: OnStep = ignore
) -> dict[str, dict[str, Any]]:
    """For each column, its `type`, a summary `overall`, and one for each of the k `clusters`.

    A number's summary is {n, mean, median, q1, q3, difference}, where n counts known cells and
    difference is the distance from the overall mean in standard deviations. A category's is
    {n, counts, shares}, in the order of the column's `levels`.
    """
    labels = np.asarray(labels)
    members = [np.flatnonzero(labels == cluster) for cluster in range(k)]
    result = {}
    for name, column in frame.items():
        on_step()
        profile: dict[str, Any] = {"type": column_type(column)}
        if profile["type"] == "number":
            summaries = _numbers(as_numbers(column), members)
        else:
            profile["levels"], counts = _count(column, labels, k)
            summaries = [_shares(row) for row in [counts.sum(axis=0), *counts]]
        result[name] = profile | {"overall": summaries[0], "clusters": summaries[1:]}
    return result


def _numbers(values: np.ndarray, members: list[np.ndarray]) -> list[dict[str, Any]]:
    whole = values[np.isfinite(values)]
    mean, sd = (whole.mean(), whole.std()) if len(whole) else (0, 0)
    varies = len(whole) and np.ptp(whole) > 0  # a constant's sd can be a rounding error

    def summary(group: np.ndarray) -> dict[str, Any]:
        group = group[np.isfinite(group)]
        if not len(group):
            return {"n": 0} | dict.fromkeys(["mean", "median", "q1", "q3", "difference"])
        q1, median, q3 = np.quantile(group, [0.25, 0.5, 0.75]).tolist()
        return {
            "n": len(group),
            "mean": float(group.mean()),
            "median": median,
            "q1": q1,
            "q3": q3,
            "difference": float((group.mean() - mean) / sd) if varies else 0.0,
        }

    return [summary(whole), *(summary(values[rows]) for rows in members)]


def _shares(counts: np.ndarray) -> dict[str, Any]:
    n = int(counts.sum())
    shares = (counts / n).tolist() if n else [None] * len(counts)
    return {"n": n, "counts": counts.tolist(), "shares": shares}


def _count(column: pd.Series, labels: np.ndarray, k: int) -> tuple[list[str], np.ndarray]:
    """The column's levels, and the (k, levels) table of rows in each cluster and level."""
    codes, levels = as_codes(column)
    cells = (labels * len(levels) + codes)[codes >= 0]
    counts = np.bincount(cells, minlength=k * len(levels)).reshape(k, len(levels))
    return level_names(levels), counts
