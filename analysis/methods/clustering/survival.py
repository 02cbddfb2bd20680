"""Kaplan–Meier curves by cluster, and the log-rank test between them. Results are ready for JSON."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import chi2

from analysis.methods.common.columns import as_numbers
from fuzzyweb.errors import Refusal

MOST_STEPS = 150
RISK_TIMES = 5


def kaplan_meier(time: Any, event: Any, labels: np.ndarray, k: int) -> dict[str, Any]:
    """The survival of each of k clusters. `event` is 1 or true if it happened, 0 if censored.

    A curve's `survival` holds from each `time` until the next, from 0 to its last follow-up. Its
    `median` is None if it never falls to a half, and `at_risk` has a count for each of
    `risk_times`. `left_out` counts the rows with no time or no event.
    """
    times, events = _numbers(time, "time"), _numbers(event, "event")
    known = ~np.isnan(times) & ~np.isnan(events)
    if (times < 0).any() or np.isinf(times).any():
        raise Refusal("A time to the event cannot be negative or infinite.", "time")
    if not np.isin(events[known], (0, 1)).all():
        raise Refusal("An event must be 1 if it happened, and 0 if it did not.", "event")
    if not known.any():
        raise Refusal("No row has both a time and an event.", "time")
    times, happened, labels = times[known], events[known] == 1, np.asarray(labels)[known]
    groups = [(np.sort(times[labels == c]), np.sort(times[(labels == c) & happened])) for c in range(k)]
    risk_times = _round_times(times.max())
    return {
        "curves": [_curve(*group, risk_times) for group in groups],
        "risk_times": risk_times.tolist(),
        "log_rank": _log_rank(groups, np.unique(times[happened])),
        "left_out": int((~known).sum()),
    }


def _curve(times: np.ndarray, deaths: np.ndarray, risk_times: np.ndarray) -> dict[str, Any]:
    """S(t) = Π (1 − events / at risk), over the times of events up to t. Both arrays are sorted."""
    steps, counts = np.unique(deaths, return_counts=True)
    survival = np.cumprod(1 - counts / _at_risk(times, steps))
    # A curve that rests at exactly a half has its median midway along that stretch, as in R.
    reached, passed = steps[survival < 0.5 + 1e-9], steps[survival < 0.5 - 1e-9]
    median = float(np.mean([reached[0], *passed[:1]])) if len(reached) else None

    steps, survival = np.append(0.0, steps), np.append(1.0, survival)
    if len(times) and times[-1] > steps[-1]:
        steps, survival = np.append(steps, times[-1]), np.append(survival, survival[-1])
    shown = _thinned(survival) if len(times) else np.arange(0)
    return {
        "time": steps[shown].tolist(),
        "survival": survival[shown].tolist(),
        "n": len(times),
        "events": len(deaths),
        "median": median,
        "at_risk": _at_risk(times, risk_times).tolist(),
    }


def _thinned(survival: np.ndarray) -> np.ndarray:
    """The steps to draw: the first to reach each of evenly spaced heights, and the last."""
    if len(survival) <= MOST_STEPS:
        return np.arange(len(survival))
    heights = np.linspace(1, survival[-1], MOST_STEPS - 1)
    return np.union1d(np.searchsorted(-survival, -heights), len(survival) - 1)


def _log_rank(groups: list[tuple[np.ndarray, np.ndarray]], steps: np.ndarray) -> dict[str, Any]:
    """(O − E)ᵀ V⁻ (O − E), with the hypergeometric variance V. None if nothing can be compared."""
    risk = np.array([_at_risk(times, steps) for times, _ in groups], dtype=float)
    n = risk.sum(axis=0)
    d = sum(np.searchsorted(each, steps, "right") - each.searchsorted(steps) for _, each in groups)
    share, spread = risk / n, d * (n - d) / np.maximum(n - 1, 1)
    excess = np.array([len(deaths) for _, deaths in groups]) - share @ d
    variance = np.diag(share @ spread) - (share * spread) @ share.T
    sizes, axes = np.linalg.eigh(variance)
    free = sizes > 1e-10 * max(sizes.max(), 1)
    if not free.any():
        return {"statistic": None, "df": 0, "p": None}
    statistic, df = float(((excess @ axes[:, free]) ** 2 / sizes[free]).sum()), int(free.sum())
    return {"statistic": statistic, "df": df, "p": float(chi2.sf(statistic, df))}


def _at_risk(times: np.ndarray, when: np.ndarray) -> np.ndarray:
    return len(times) - np.searchsorted(times, when)


def _round_times(last: float) -> np.ndarray:
    """About five round times from 0 to `last`."""
    if last < 1e-300:
        return np.zeros(1)
    digits = int(np.floor(np.log10(last / RISK_TIMES)))
    steps = np.array([1, 2, 2.5, 5, 10]) * 10.0**digits
    counts = np.floor(last / steps + 1e-9) + 1
    best = np.abs(counts - RISK_TIMES).argmin()
    return np.round(np.arange(counts[best]) * steps[best], 1 - digits)


def _numbers(values: Any, field: str) -> np.ndarray:
    try:
        return as_numbers(pd.Series(values))
    except TypeError, ValueError:
        raise Refusal(f"The {field} column must hold numbers.", field) from None
