"""Which answers conflict with the rest, and what would fit instead (Saaty 2003)."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from elicitation.ahp.connectivity import is_connected
from elicitation.ahp.eigen import harker_weights, ratios


class Conflict(NamedTuple):
    i: int
    j: int
    implied: float  # how far i outweighs j, by all the other answers
    via: int | None  # the third item whose two answers most contradict this one


def conflicts(middle: np.ndarray) -> Iterator[Conflict]:
    """The answers of one connected matrix (n, n) that others contradict, worst first."""
    errors = np.abs(np.log(middle / ratios(harker_weights(middle))))
    rows, columns = np.nonzero(np.triu(errors > 1e-6, 1))
    for place in np.argsort(-errors[rows, columns].round(9), kind="stable"):
        i, j = int(rows[place]), int(columns[place])
        others = middle.copy()
        others[i, j] = others[j, i] = np.nan
        if is_connected(others):
            weights = harker_weights(others)
            implied = float(weights[i] / weights[j])
            yield Conflict(i, j, implied, _witness(others, i, j, implied > middle[i, j]))


def _witness(others: np.ndarray, i: int, j: int, too_low: bool) -> int | None:
    detours = np.log(others[i] * others[:, j]) * (1 if too_low else -1)
    return None if np.isnan(detours).all() else int(np.nanargmax(detours))
