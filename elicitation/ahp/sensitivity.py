"""How the alternatives' order depends on one criterion's weight, the others keeping their ratios."""

from typing import NamedTuple

import numpy as np


class Tipping(NamedTuple):
    weight: float  # of the criterion, at which the winner changes
    winner: int


def score_lines(parts: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """(leaves, 2, alternatives): the scores with each leaf's weight at 0 and at 1.

    `parts` (leaves, alternatives) is what each leaf adds to each score at its present `weights`.
    Between the two ends a score runs in a straight line.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        others = (parts.sum(axis=0) - parts) / (1 - weights[:, None])
        return np.stack([others, parts / weights[:, None]], axis=1)


def tipping_point(line: np.ndarray, weight: float) -> Tipping | None:
    """The nearest weight at which another alternative overtakes the winner, for one leaf."""
    winner = np.argmax(line[0] + weight * (line[1] - line[0]))
    at_0, at_1 = line[:, [winner]] - line
    overtakes = np.flatnonzero(np.minimum(at_0, at_1) < -1e-12)
    if not len(overtakes):
        return None
    crossings = at_0[overtakes] / (at_0[overtakes] - at_1[overtakes])
    nearest = np.abs(crossings - weight).argmin()
    return Tipping(float(crossings[nearest]), int(overtakes[nearest]))
