"""Whether classifiers that were tested on the same folds really differ."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from scipy import stats

CHANCE = 0.05  # below which a p-value makes a difference real


@dataclass(frozen=True)
class Difference:
    mean: float
    interval: tuple[float, float]  # 95%
    p: float


def paired_test(differences: Sequence[float] | np.ndarray, folds: int | None = None) -> Difference:
    """Student's. Differences from `folds` share their training rows: Nadeau & Bengio's correction."""
    n, mean = len(differences), float(np.mean(differences))
    overlap = 1 / (folds - 1) if folds else 0
    error = float(np.sqrt((1 / n + overlap) * np.var(differences, ddof=1)))
    p = 2 * stats.t.sf(abs(mean) / error, n - 1) if error > 1e-12 else abs(mean) < 1e-12
    reach = float(stats.t.ppf(0.975, n - 1)) * error
    return Difference(mean, (mean - reach, mean + reach), float(p))


def pairwise_tests(scores: Mapping[str, np.ndarray], folds: int | None) -> list[dict[str, Any]]:
    """Each pair's difference, the better first, with `p` adjusted for their number by Holm's method.

    The scores are by fold, if `folds` says how many make a whole; or else by dataset.
    """
    ranked = sorted(scores, key=lambda name: -round(float(np.mean(scores[name])), 12))
    found = {(a, b): paired_test(scores[a] - scores[b], folds) for a, b in combinations(ranked, 2)}
    adjusted = holm(np.array([each.p for each in found.values()])).tolist()
    return [
        {"a": a, "b": b, "difference": each.mean, "interval": each.interval, "raw_p": each.p, "p": p}
        for ((a, b), each), p in zip(found.items(), adjusted, strict=True)
    ]


def holm(p: np.ndarray) -> np.ndarray:
    order = np.argsort(p, kind="stable")
    stepped = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(stepped, 1)[np.argsort(order)]
