"""Clusters in the data's own units, ready for JSON. What cannot be known is None."""

from typing import Any

import numpy as np
import pandas as pd

from analysis.methods.clustering.rows import cross_table
from analysis.methods.common.columns import (
    as_codes,
    as_numbers,
    column_type,
    known_in_order,
    level_names,
    quantiles,
    standard_deviation,
)
from analysis.methods.common.features import Terms
from analysis.methods.common.steps import OnStep, ignore
from analysis.methods.terms import typical_values

MOST_LEVELS = 30


def as_plain(column: pd.Series, terms: Terms) -> pd.Series:
    """A fuzzy column as one number for each cell, and any other column as it is."""
    if terms and column.name in terms:
        return pd.Series(typical_values(column, terms[column.name]), column.index)
    return column


def centres(
    frame: pd.DataFrame, labels: np.ndarray, pull: np.ndarray, terms: Terms, on_step: OnStep
) -> list[dict[str, Any]]:
    """For each cluster, the `centre_values` by column."""
    values = []
    for _, column in frame.items():
        on_step()
        values.append(centre_values(as_plain(column, terms), labels, pull))
    return [dict(zip(frame, centre, strict=True)) for centre in zip(*values, strict=True)]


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
    frame: pd.DataFrame, labels: np.ndarray, k: int, terms: Terms = None, *, on_step: OnStep = ignore
) -> dict[str, dict[str, Any]]:
    """For each column, its `type`, a summary `overall`, and one for each of the k `clusters`.

    A number's summary is {n, mean, median, q1, q3, difference}, where n counts known cells and
    difference is the distance from the overall mean in standard deviations. A category's is
    {n, counts, shares}, in the order of the column's `levels`: at most the 30 commonest, and then
    "Other". A fuzzy column is summarised as a number.
    """
    labels = np.asarray(labels)
    members = [np.flatnonzero(labels == cluster) for cluster in range(k)]
    result = {}
    for name, column in frame.items():
        on_step()
        column = as_plain(column, terms)
        profile: dict[str, Any] = {"type": column_type(column)}
        if profile["type"] == "number":
            summaries = _numbers(as_numbers(column), members)
        else:
            profile["levels"], counts = _commonest(*_count(column, labels, k))
            summaries = [_shares(row) for row in [counts.sum(axis=0), *counts]]
        result[name] = profile | {"overall": summaries[0], "clusters": summaries[1:]}
    return result


def _numbers(values: np.ndarray, members: list[np.ndarray]) -> list[dict[str, Any]]:
    whole, *groups = (known_in_order(part) for part in (values, *map(values.take, members)))
    mean, sd = (whole.mean(), standard_deviation(whole)) if len(whole) else (0, 0)
    varies = len(whole) and whole[-1] > whole[0]  # a constant's sd can be a rounding error

    def summary(group: np.ndarray) -> dict[str, Any]:
        if not len(group):
            return {"n": 0} | dict.fromkeys(["mean", "median", "q1", "q3", "difference"])
        own, (q1, median, q3) = float(group.mean()), quantiles(group, [0.25, 0.5, 0.75])
        return {
            "n": len(group),
            "mean": own,
            "median": median,
            "q1": q1,
            "q3": q3,
            "difference": float((own - mean) / sd) if varies else 0.0,
        }

    return list(map(summary, [whole, *groups]))


def _shares(counts: np.ndarray) -> dict[str, Any]:
    n = int(counts.sum())
    shares = (counts / n).tolist() if n else [None] * len(counts)
    return {"n": n, "counts": counts.tolist(), "shares": shares}


def _count(column: pd.Series, labels: np.ndarray, k: int) -> tuple[list[str], np.ndarray]:
    """The column's levels, and the (k, levels) table of rows in each cluster and level."""
    codes, levels = as_codes(column)
    known = codes >= 0
    return level_names(levels), cross_table(labels[known], codes[known], (k, len(levels)))


def _commonest(levels: list[str], counts: np.ndarray) -> tuple[list[str], np.ndarray]:
    """The commonest levels in their own order. The rest, and any level called so, are "Other"."""
    if len(levels) <= MOST_LEVELS:
        return levels, counts
    order = np.argsort(-counts.sum(axis=0), kind="stable")[: MOST_LEVELS + 1]
    kept = sorted([place for place in order if levels[place] != "Other"][:MOST_LEVELS])
    rest = counts.sum(axis=1) - counts[:, kept].sum(axis=1)
    return [*(levels[place] for place in kept), "Other"], np.column_stack([counts[:, kept], rest])
