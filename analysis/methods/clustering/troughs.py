"""Do two clusters lie apart? Between true groups, rows thin out; between slices of one cloud, they do not.

The rows of a pair are placed on a line from one centre to the other, and those near the middle are
counted against those near each end. A row never helps to draw the line that it is placed on.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from analysis.methods.clustering.describe import as_plain
from analysis.methods.clustering.rows import column_means
from analysis.methods.common.columns import as_numbers, column_type
from analysis.methods.common.features import Terms

FOLDS = 4
EM_ROUNDS = 25
KEPT = 0.6  # of each cluster's rows, that must stay on its side for the line to be about these clusters
MOST_CELLS = 100_000  # of a pair's rows. A wider table gives a sample of them.
MOST_COLUMNS = 40  # that set a pair apart best. More would only add noise.
WINDOW = 0.3  # of the distance between the centres
MIDDLES = (-0.12, 0.0, 0.12)  # the thinnest place lies nearer to the smaller or the tighter group
# How deep a trough must be, as the rows in it for each at an end. Yes-or-no columns that all follow one
# scale pile rows up at both ends of it, so theirs must be deeper.
SHALLOWEST, SHALLOWEST_IN_FLAGS = 1.0, 0.5


@dataclass(frozen=True)
class Points:
    """A table as numbers, with NaN for a missing cell."""

    values: np.ndarray  # (n, d), in which a category is its code
    steps: np.ndarray  # (d,) the usual distance between two neighbouring values
    nominal: np.ndarray  # (d,) whether it holds categories with no order, or has only two values

    @classmethod
    def of(cls, frame: pd.DataFrame, terms: Terms) -> Points:
        columns, steps, nominal = [], [], []
        for _, column in frame.items():
            plain = as_plain(column, terms)
            x = as_numbers(plain) if column_type(plain) == "number" else _codes(plain)
            levels = np.unique(x[~np.isnan(x)])
            nominal.append(column_type(plain) == "nominal" or len(levels) <= 2)
            columns.append(np.where(np.isnan(x), x, levels.searchsorted(x)) if nominal[-1] else x)
            steps.append(1.0 if nominal[-1] else float(np.median(np.diff(levels))))
        return cls(np.column_stack(columns), np.array(steps), np.array(nominal))

    @cached_property
    def spreads(self) -> np.ndarray:
        return np.sqrt(column_means((self.values - column_means(self.values)) ** 2)) + self.steps / 4


def weakest_trough(points: Points, labels: np.ndarray, clusters: np.ndarray) -> float:
    """Among the pairs of these clusters, the least thinning of the rows between, in standard errors.

    It is 0 as soon as one pair has no trough, so the nearest pairs go first.
    """
    scaled = (points.values - column_means(points.values)) / points.spreads
    centres = {c: column_means(scaled[labels == c]) for c in clusters}
    found = []
    for a, b in sorted(
        combinations(clusters, 2), key=lambda ab: np.sum((centres[ab[0]] - centres[ab[1]]) ** 2)
    ):
        found.append(_trough(points, labels, a, b))
        if found[-1] <= 0:
            return 0.0
    return min(found, default=0.0)


def _trough(points: Points, labels: np.ndarray, a: int, b: int) -> float:
    rng = np.random.default_rng(0)
    rows = np.concatenate([rng.permutation(np.flatnonzero(labels == c)) for c in (a, b)])
    rows = rows[:: 1 + len(rows) // max(MOST_CELLS // len(points.steps), 300)]
    X, second, folds = points.values[rows], labels[rows] == b, np.arange(len(rows)) % FOLDS
    if min(second.sum(), (~second).sum()) < FOLDS:
        return 0.0
    # Numbers and flags are tried apart. A flag that only marks the upper half of a scale would pull the
    # scale's two halves away from each other.
    found = 0.0
    for flags in np.unique(points.nominal):
        own, steps = X[:, points.nominal == flags], points.steps[points.nominal == flags]
        places = np.empty((3, len(rows)))
        for test in (folds == fold for fold in range(FOLDS)):
            cells = _as_flags(own, second, ~test) if flags else own
            for row, line in zip(places, _lines(cells[~test], second[~test], steps), strict=True):
                # A row is spread over the largest step that one cell can take, or each level would be a peak.
                blur = np.abs(line.weights * steps).max() * rng.uniform(-0.5, 0.5, test.sum())
                row[test] = line.places(cells[test], blur)
        found = max(found, *(_thinning(row, SHALLOWEST_IN_FLAGS if flags else SHALLOWEST) for row in places))
    return found


class Line(NamedTuple):
    """The two centres lie on it at −½ and ½."""

    middle: np.ndarray  # (d,)
    weights: np.ndarray
    shares: np.ndarray  # each column's, of the distance between the centres

    def places(self, X: np.ndarray, blur: np.ndarray | float = 0) -> np.ndarray:
        """NaN for a row whose cells cover under half of the line."""
        covered = ~np.isnan(X) @ self.shares
        return (np.nan_to_num(X - self.middle) @ self.weights + blur) / np.where(
            covered > 0.5, covered, np.nan
        )


def _lines(X: np.ndarray, second: np.ndarray, steps: np.ndarray) -> list[Line]:
    """One that takes the columns as unrelated; Fisher's, which allows for long groups; and that after EM.

    A method that works by distance cuts across a slanting gap, and EM lets the line turn to face it.
    """
    plain, fishers = _two_lines(X, second, steps)
    moved = _as_two_normals(X[:, fishers.weights != 0], second, steps[fishers.weights != 0])
    if min(np.mean(moved[second]), np.mean(~moved[~second])) < KEPT:
        return [plain, fishers, fishers]
    return [plain, fishers, _two_lines(X, moved, steps)[1]]


def _as_two_normals(X: np.ndarray, second: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """The sides after some rounds of EM, for a mixture of two normal groups of one shape."""
    Z = np.nan_to_num(X - column_means(X))
    total = Z.T @ Z / len(Z)
    solved = np.linalg.solve(total + np.diag(steps**2 / 12 + total.diagonal() * Z.shape[1] / len(Z) / 4), Z.T)
    belongs = second.astype(float)
    for _ in range(EM_ROUNDS):
        share = np.clip(belongs.mean(), 0.01, 0.99)
        gap = (belongs - share) @ Z / (len(Z) * share * (1 - share))
        along = gap @ solved
        length = (belongs - share) @ along / (len(Z) * share * (1 - share))
        within = max(1 - share * (1 - share) * length, 1e-3)
        belongs = expit((along - (0.5 - share) * length) / within + logit(share))
    return belongs > 0.5


def _two_lines(X: np.ndarray, second: np.ndarray, steps: np.ndarray) -> list[Line]:
    cells, side, known = np.nan_to_num(X), np.eye(2)[second * 1], ~np.isnan(X)
    counts = side.T @ known
    centres = side.T @ cells / np.maximum(counts, 1)
    within, gaps = (cells - side @ centres) * known, (centres[1] - centres[0]) * counts.all(axis=0)
    spreads = np.sqrt((within**2).sum(axis=0) / np.maximum(known.sum(axis=0), 1) + steps**2 / 12)
    spreads[spreads == 0] = np.inf  # such a column can say nothing of the line
    own = np.argsort(-np.abs(gaps / spreads))[:MOST_COLUMNS]
    within, apart = within[:, own] / spreads[own], (gaps / spreads)[own]
    chance = (1 / np.maximum(counts[:, own], 1)).sum(axis=0)  # the squared gap of a column of noise
    links = within.T @ within / len(X) + np.diag((steps / spreads)[own] ** 2 / 12 + 2 * len(own) / len(X))
    lines = []
    for direction in apart**3 / (apart**2 + 2 * chance), np.linalg.solve(links, apart):
        weights = np.zeros(X.shape[1])
        weights[own] = direction / spreads[own] / (direction @ apart + 1e-12)
        lines.append(Line(centres.mean(axis=0), weights, weights * gaps))
    return lines


def _as_flags(X: np.ndarray, second: np.ndarray, train: np.ndarray) -> np.ndarray:
    """A category becomes whether it is commoner in the second cluster."""
    X = X.copy()
    pulls = train * np.where(second, 1 / np.sum(second & train), -1 / np.sum(~second & train))
    for column in np.flatnonzero(np.fmax.reduce(X, axis=0) > 1):
        known = ~np.isnan(X[:, column])
        codes = X[known, column].astype(int)
        X[known, column] = (np.bincount(codes, pulls[known]) > 0)[codes]
    return X


def _thinning(places: np.ndarray, depth: float) -> float:
    """The z of a binomial test that the middle holds under `depth` times the rows of the emptier end."""
    counts = (np.abs(places[:, None] - [-0.5, 0.5, *MIDDLES]) < WINDOW / 2).sum(axis=0)
    end, middle = counts[:2].min(), counts[2:].min()
    return float((depth * end - middle) / np.sqrt(depth * (end + middle) or 1))


def _codes(column: pd.Series) -> np.ndarray:
    codes = column.cat.codes.to_numpy() if column_type(column) == "ordinal" else pd.factorize(column)[0]
    return np.where(codes < 0, np.nan, codes)
