"""The values that an unknown cell is likely to have, given the rest of its row.

A model is asked about several completions of the row, and its answers are averaged. So a rule that
might apply counts for as much as it is likely to, and is never taken to have failed.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.special import softmax, xlogy

from analysis.methods.common.cases import Cases

COMPLETIONS = 24
MOST_ROWS = 5_000
SHARES = np.array([0.05, 0.25, 0.5, 0.75, 0.95])  # the quantiles, in each class, that stand for a number
GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly, which makes a few draws do the work of many


@dataclass(frozen=True)
class Profiles:
    """How each column's values are spread in each class."""

    points: list[np.ndarray]  # for each column, the values that stand for it, in order
    counts: list[np.ndarray]  # (k, points) for each column
    sizes: np.ndarray  # of the classes
    had_gaps: np.ndarray  # by column
    most_gaps: int  # in one row

    @classmethod
    def of(cls, cases: Cases) -> Self:
        gaps, sample = np.isnan(cases.values), cases.sample(MOST_ROWS, 0)
        members = [sample.y == c for c in range(cases.k)]
        typical = np.hstack([_typical(sample.values[:, rows]) for rows in members if rows.any()])
        points, counts = [], []
        for feature, x, own in zip(cases.features, sample.values, typical, strict=True):
            own = np.arange(len(feature.levels), dtype=float) if feature.levels else np.unique(own)
            own, known = own[~np.isnan(own)], ~np.isnan(x)
            cells = np.bincount(
                sample.y[known] * len(own) + _nearest(own, x[known]), None, cases.k * len(own)
            )
            points.append(own)
            counts.append(cells.reshape(cases.k, -1))
        return cls(points, counts, cases.sizes, gaps.any(axis=1), int(gaps.sum(axis=0).max()))

    def completions(self, values: np.ndarray, unknown: np.ndarray) -> np.ndarray:
        """(d, n × COMPLETIONS): each row's copies side by side, with its `unknown` cells filled in."""
        turns = np.arange(COMPLETIONS) + 0.5
        chances = self._class_chances(np.where(unknown, np.nan, values)).cumsum(axis=1)
        classes = (chances[:, None, :-1] < turns[:, None] / COMPLETIONS).sum(axis=2)
        completed = np.repeat(values[..., None], COMPLETIONS, axis=2)
        for column in np.flatnonzero(unknown.any(axis=1)):
            if self.counts[column].any():
                rows, reached = unknown[column], _shares(self.counts[column], 0.01).cumsum(axis=1)
                # Each column takes the draws in its own order, so that columns do not rise together.
                draws = np.random.default_rng(column).permutation(turns * GOLDEN % 1)
                drawn = self.points[column][(reached[:, None, :-1] < draws[:, None]).sum(axis=2)]
                completed[column, rows] = drawn[classes[rows], np.arange(COMPLETIONS)]
        return completed.reshape(len(values), -1)

    def to_data(self) -> dict[str, Any]:
        by_column = {name: [each.tolist() for each in getattr(self, name)] for name in ("points", "counts")}
        whole = {"sizes": self.sizes.tolist(), "had_gaps": self.had_gaps.tolist()}
        return by_column | whole | {"most_gaps": self.most_gaps}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        points, counts = (list(map(np.array, data[name])) for name in ("points", "counts"))
        return cls(points, counts, np.array(data["sizes"]), np.array(data["had_gaps"]), data["most_gaps"])

    @cached_property
    def _trust(self) -> np.ndarray:
        """For each column, from 0 to 1: how far its tie to the classes exceeds what chance gives."""
        trust = np.zeros(len(self.counts))
        for column, counts in enumerate(self.counts):
            if counts.any():
                expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
                statistic = 2 * (xlogy(counts, counts) - xlogy(counts, expected)).sum()
                by_chance = 2 * (counts.shape[0] - 1) * max(counts.shape[1] - 1, 1)
                trust[column] = 1 - by_chance / max(statistic, by_chance)
        return trust

    def _class_chances(self, values: np.ndarray) -> np.ndarray:
        """(n, k) by naive Bayes, damped because columns that repeat each other are counted twice."""
        logs, voices = np.zeros((values.shape[1], len(self.sizes))), np.zeros(values.shape[1])
        for column in np.flatnonzero(self._trust):
            known, table = ~np.isnan(values[column]), np.log(_shares(self.counts[column], 1))
            logs[known] += self._trust[column] * table.T[_nearest(self.points[column], values[column, known])]
            voices[known] += self._trust[column]
        damping = np.sqrt(np.maximum(voices / 4, 1))
        return softmax(logs / damping[:, None] + np.log(self.sizes + 1e-9), axis=1)


def _typical(values: np.ndarray) -> np.ndarray:
    """(d, SHARES) of the known values. NaN sorts last."""
    places = np.outer(np.maximum((~np.isnan(values)).sum(axis=1) - 1, 0), SHARES).round().astype(int)
    return np.take_along_axis(np.sort(values, axis=1), places, axis=1)


def _nearest(points: np.ndarray, x: np.ndarray) -> np.ndarray:
    return np.searchsorted(points[:-1] / 2 + points[1:] / 2, x)


def _shares(counts: np.ndarray, borrowed: float) -> np.ndarray:
    """Within each class, after it has borrowed this many rows from the spread of all."""
    everyone = counts.sum(axis=0) + 0.5
    smoothed = counts + borrowed * everyone / everyone.sum()
    return smoothed / smoothed.sum(axis=1, keepdims=True)
