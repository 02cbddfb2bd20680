"""How well risks rank the rows, and how true they are. Rows may have weights."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, ndtr

from analysis.methods.common.compiled import compiled

BINS = 10
# Where a threshold may stand: at each tenth of a percent up to 10%, and at each percent from there.
THRESHOLDS = np.append(np.arange(1, 100) / 1000, np.arange(10, 100) / 100)


class Estimate(NamedTuple):
    value: float
    interval: tuple[float, float]  # 95%
    p: float  # for being no better than a half

    @classmethod
    def of_share(cls, value: float, error: float) -> Estimate:
        """The interval is made on the scale of log odds, so that it stays between 0 and 1."""
        if not (0 < value < 1 and error > 0):
            return cls(value, (value, value), float(value <= 0.5))
        reach = 1.96 * error / (value * (1 - value))
        low, high = expit(logit(value) + np.array([-reach, reach])).tolist()
        return cls(value, (low, high), float(ndtr((0.5 - value) / error)))


def auc(risks: np.ndarray, y: np.ndarray, weights: np.ndarray, groups: np.ndarray | None = None) -> Estimate:
    """The chance that a row of a class gets a higher risk of it than a row of another, averaged by class.

    The error is DeLong's, with each group's rows taken together. It is a half if only one class occurs.
    """
    present = np.flatnonzero(np.bincount(y, weights))
    if len(present) < 2:
        return Estimate(0.5, (0, 1), 1)
    each = [_area(risks[:, c], y == c, weights) for c in (present if risks.shape[1] > 2 else [1])]
    influence = np.mean([own for _, own in each], axis=0)
    error = np.linalg.norm(influence if groups is None else np.bincount(groups, influence))
    return Estimate.of_share(float(np.mean([area for area, _ in each])), float(error))


def concordance(risk: np.ndarray, time: np.ndarray, happened: np.ndarray) -> float:
    """Harrell's: of the pairs whose order in time is known, the share whose risks have that order."""
    latest_first = np.lexsort((happened, -time))
    ranks = np.unique(risk, return_inverse=True)[1]
    right, pairs = _concordant(ranks[latest_first], time[latest_first], happened[latest_first])
    return right / pairs if pairs else 0.5


def brier_skill(risks: np.ndarray, y: np.ndarray, weights: np.ndarray) -> float:
    """The share of the squared error that is saved, against giving every row the classes' own shares."""
    truth = y[:, None] == np.arange(risks.shape[1])
    shares = np.average(truth, axis=0, weights=weights)
    error = np.average(((risks - truth) ** 2).sum(axis=1), weights=weights)
    return float(1 - error / (1 - shares @ shares)) if shares.max() < 1 else 0.0


def calibration_error(said: np.ndarray, came_true: np.ndarray, weights: np.ndarray) -> float:
    """The mean gap between what was said and what happened, in ten bins of equal width."""
    bins = np.minimum(said * BINS, BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, weights * (said - came_true))).sum() / weights.sum())


def calibration_curve(said: np.ndarray, came_true: np.ndarray, weights: np.ndarray) -> list[list[float]]:
    """For up to ten groups of about equal size: the mean said, the share that came true, and the rows."""
    count = int(np.clip(len(said) // 25, 2, BINS))
    edges = np.unique(np.quantile(said, np.arange(1, count) / count))
    bins = np.unique(np.searchsorted(edges, said), return_inverse=True)[1]
    means = (np.bincount(bins, weights * each) / np.bincount(bins, weights) for each in (said, came_true))
    return [list(row) for row in zip(*(m.tolist() for m in means), np.bincount(bins).tolist(), strict=True)]


def shares_flagged(risk: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each of the `THRESHOLDS`, the share of these rows whose risk is at it or above."""
    passed = np.bincount(np.searchsorted(THRESHOLDS, risk, "right"), weights, len(THRESHOLDS) + 1)
    return passed[::-1].cumsum()[::-1][1:] / (weights.sum() or 1)


def nearest_threshold(risk: float) -> int:
    """Its place among the `THRESHOLDS`."""
    return int(np.abs(THRESHOLDS - risk).argmin())


def wilson(right: float, rows: float) -> tuple[float, float]:
    """The 95% interval of a share."""
    z2 = 1.959964**2
    middle, reach = right + z2 / 2, np.sqrt(z2 * (right * (rows - right) / rows + z2 / 4))
    return max(float((middle - reach) / (rows + z2)), 0.0), min(float((middle + reach) / (rows + z2)), 1.0)


def _area(risk: np.ndarray, inside: np.ndarray, weights: np.ndarray) -> tuple[float, np.ndarray]:
    """With each row's influence on it. A tie counts as half."""
    ranks = np.unique(risk, return_inverse=True)[1]
    ins, outs = (np.bincount(ranks, weights * side) for side in (inside, ~inside))
    beats = (outs.cumsum() - outs / 2) / outs.sum()
    is_beaten = 1 - (ins.cumsum() - ins / 2) / ins.sum()
    area = float(np.clip(ins @ beats / ins.sum(), 0, 1))
    own = np.where(inside, (beats[ranks] - area) / ins.sum(), (is_beaten[ranks] - area) / outs.sum())
    return area, weights * own


@compiled
def _concordant(ranks: np.ndarray, time: np.ndarray, happened: np.ndarray) -> tuple[float, int]:
    """Each event is set against the rows that outlasted it, which a Fenwick tree counts by rank."""
    tree, tied = np.zeros(len(ranks) + 1, np.int64), np.zeros(len(ranks), np.int64)
    right, pairs, outlasted = 0.0, 0, 0
    for row in range(len(ranks)):
        if not happened[row]:
            continue
        while time[outlasted] > time[row] or not happened[outlasted]:
            tied[ranks[outlasted]] += 1
            node = ranks[outlasted] + 1
            while node < len(tree):
                tree[node] += 1
                node += node & -node
            outlasted += 1
        right, pairs, node = right + tied[ranks[row]] / 2, pairs + outlasted, ranks[row]
        while node:
            right += tree[node]
            node -= node & -node
    return right, pairs
