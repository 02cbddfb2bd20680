"""How long each row was followed, and what that lets us know of the event by a horizon."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from analysis.methods.common.columns import as_numbers, column_type
from analysis.methods.common.rules import number_text
from analysis.methods.rough.cuts import roundest
from fuzzyweb.errors import Refusal


@dataclass(frozen=True)
class FollowUp:
    time: np.ndarray  # until the event, or until the row was last seen without it
    horizon: float  # the time by which risks are given

    @classmethod
    def of(cls, time: Any, happened: np.ndarray, horizon: float | None = None) -> Self:
        """By default the horizon is a round number near the median time, or later if events come late."""
        column = pd.Series(time)
        name = f"“{column.name}”" if column.name else "The time"
        if column_type(column) != "number" or len(column) != len(happened):
            raise Refusal(f"{name} must hold a number for each row.", "time")
        times = as_numbers(column)
        if (faulty := ~np.isfinite(times) | (times < 0)).any():
            raise Refusal(f"{name} must be 0 or more, and is not in row {column.index[faulty][0]}.", "time")
        first, last = times[happened].min(), times.max()
        if first >= last:
            raise Refusal(f"By {name}, no row was followed for longer than the first event.", "time")
        if horizon is None:
            middle = max(np.median(times), np.quantile(times[happened], 0.25))
            middle = min(middle, times[times < last].max())
            horizon = roundest(float(middle), float(min(middle / 10, middle - first, (last - middle) / 2)))
        if not first <= horizon < last:
            span = f"from the first event, at {number_text(first)}, to before {number_text(last)}"
            raise Refusal(f"The horizon must lie within the follow-up: {span}.", "horizon")
        return cls(times, float(horizon))

    def take(self, rows: np.ndarray | slice) -> FollowUp:
        return FollowUp(self.time[rows], self.horizon)

    def weights(self, happened: np.ndarray) -> np.ndarray:
        """One over the chance of still being followed, or 0 for a row lost before its outcome was known.

        The rows that are known then stand for those that were lost (Graf et al. 1999).
        """
        early = self.time <= self.horizon
        losses, lost = np.unique(self.time[early & ~happened], return_counts=True)
        later = len(self.time) - np.searchsorted(np.sort(self.time), losses, "right")
        followed = np.append(1, np.cumprod(later / (later + lost)))
        chances = followed[np.where(early, np.searchsorted(losses, self.time), -1)]
        return np.divide(1, chances, out=np.zeros(len(chances)), where=happened | ~early)
