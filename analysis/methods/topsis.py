"""Fuzzy TOPSIS (Chen 2000): rank rows by how close they come to the ideal."""

import numpy as np
from numpy.typing import ArrayLike

from fuzzyweb.errors import Refusal


def fuzzy_topsis(
    ratings: ArrayLike, weights: ArrayLike, costs: ArrayLike | None = None
) -> np.ndarray:
    """Each row's closeness, from 0 to 1.

    `ratings` is (rows, columns, 3), `weights` (columns, 3), and `costs` marks the columns in which
    less is better. A missing rating (NaN) is taken to be as good as the row's others, on average
    by weight; a row with none has the closeness NaN.
    """
    x, w = np.array(ratings, dtype=float), np.asarray(weights, dtype=float)
    is_cost = np.zeros(len(w), dtype=bool) if costs is None else np.asarray(costs, dtype=bool)
    if (x < 0).any() or (x[:, is_cost] == 0).any():
        raise Refusal("Ratings cannot be negative, and costs must be above 0.")
    x[:, is_cost] = 1 / x[:, is_cost, ::-1]
    best = np.fmax.reduce(x[..., 2], axis=0)
    x /= np.where(best > 0, best, 1)[:, None]  # for a cost, this is min l · (1/u, 1/m, 1/l)

    known = ~np.isnan(x[..., 1])
    x[~known] = 0
    with np.errstate(invalid="ignore"):
        usual = np.einsum("rcb,c->rb", x, w[:, 1]) / (known @ w[:, 1])[:, None]
    x[~known] = usual[np.nonzero(~known)[0]]

    x *= w
    from_worst = _vertex_distance(x)  # the anti-ideal is (0, 0, 0) in every column
    x -= 1  # and the ideal (1, 1, 1)
    return from_worst / (from_worst + _vertex_distance(x))


def _vertex_distance(differences: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("rcb,rcb->rc", differences, differences) / 3).sum(axis=1)
