"""Fuzzy TOPSIS (Chen 2000): rank rows by how close they come to the ideal."""

import numpy as np
from numpy.typing import ArrayLike

from fuzzyweb.errors import Refusal, check_choice

IDEALS = ("observed", "absolute")


def fuzzy_topsis(
    ratings: ArrayLike, weights: ArrayLike, costs: ArrayLike | None = None, ideals: str = "observed"
) -> np.ndarray:
    """Each row's closeness, from 0 to 1. A row that is no worse in any column is never less close.

    Parameters
    ----------
    ratings : (rows, columns, 3). A missing one (NaN) is taken to stand as high in its column as the
        row's others do in theirs, on average by weight. A row with none has the closeness NaN.
    weights : (columns, 3).
    costs : marks the columns in which less is better.
    ideals : "observed" are each weighted column's greatest and least value; "absolute" are 1 and 0.
    """
    check_choice("ideals", ideals, IDEALS)
    x, w = np.moveaxis(np.asarray(ratings, dtype=float), 0, -1), np.asarray(weights, dtype=float)
    is_cost = np.zeros(len(w), dtype=bool) if costs is None else np.asarray(costs, dtype=bool)
    usual = _standing(x, w[:, 1], is_cost) if np.isnan(x[:, 1]).any() else None
    w = w / max(w.max(), 1)  # above 1, a better rating would overshoot the absolute ideal
    from_best, from_worst = np.zeros((2, x.shape[-1]))
    for column, weight, cost in zip(x, w, is_cost, strict=True):
        own = _as_benefit(column, cost=cost)
        if np.isnan(own[1]).all():
            continue
        if usual is not None:
            low, high = np.nanmin(own, axis=1, keepdims=True), np.nanmax(own, axis=1, keepdims=True)
            own = np.where(np.isnan(own), low + usual * (high - low), own)
        own *= weight[:, None]
        best, worst = (1, 0) if ideals == "absolute" else (np.nanmax(own[2]), np.nanmin(own[0]))
        from_best += _vertex_distance(own - best)
        from_worst += _vertex_distance(own - worst)
    total = from_best + from_worst
    closeness = np.divide(from_worst, total, out=np.full(len(total), 0.5), where=total != 0)
    return np.where(np.isnan(x[:, 1]).all(axis=0), np.nan, closeness)


def _as_benefit(column: np.ndarray, *, cost: bool) -> np.ndarray:
    """(3, rows) up to 1. A cost becomes its least lower value × (1/u, 1/m, 1/l)."""
    least = np.fmin.reduce(column[0])
    if least < 0 or (cost and least == 0):
        raise Refusal("Ratings cannot be negative, and costs must be above 0.")
    return least / column[::-1] if cost else column / (np.fmax.reduce(column[2]) or 1)


def _standing(x: np.ndarray, weights: np.ndarray, is_cost: np.ndarray) -> np.ndarray:
    """For each row, its mean place between the worst (0) and the best (1) of the columns that it has."""
    sums, totals = np.zeros((2, x.shape[-1]))
    for column, weight, cost in zip(x, weights, is_cost, strict=True):
        middles = _as_benefit(column, cost=cost)[1]
        if (low := np.fmin.reduce(middles)) < (high := np.fmax.reduce(middles)):
            sums += weight * np.nan_to_num((middles - low) / (high - low))
            totals += weight * ~np.isnan(middles)
    return np.divide(sums, totals, out=np.full(len(sums), 0.5), where=totals > 0)


def _vertex_distance(differences: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("br,br->r", differences, differences) / 3)
