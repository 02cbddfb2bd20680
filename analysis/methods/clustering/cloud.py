"""Copies of a table as one cloud: its columns go together as they did, but it has no groups.

The numbers come from a Gaussian copula, and each keeps its own shape, such as a skew, less any
second peak. A plain Gaussian would make a skewed cloud look like groups, and the columns' own
values would bring their gaps along and hide true groups.
"""

from collections.abc import Iterable

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import ndtri
from scipy.stats import rankdata

from analysis.methods.clustering.rows import column_means
from analysis.methods.common.steps import OnStep, ignore

PEAKS_TRIED = 21
CORRECTIONS = 3


def cloud_copies(
    X: np.ndarray, blocks: Iterable[slice], count: int, rng: np.random.RandomState, on_step: OnStep = ignore
) -> list[np.ndarray]:
    """`count` clouds like X, with its missing cells; none unless it has two numbers or ranks."""
    blocks = list(blocks)
    numbers = [block.start for block in blocks if block.stop - block.start == 1]
    categories = [block for block in blocks if block.start not in numbers]
    if len(numbers) < 2:
        return []
    known, scores = ~np.isnan(X[:, numbers]), _normal_scores(X[:, numbers])
    shapes = [one_peaked(X[has, j], rng) for j, has in zip(numbers, known.T, strict=True)]
    ordered = [_normal_scores(shape) for shape in shapes]
    copies = [X.copy() for _ in range(count)]
    for copy in copies:
        on_step()
        copy[:, numbers], drawn = _draw(shapes, ordered, known, scores.T @ scores, rng)
        for block in categories:
            # A row takes the category of the real row that ranks the same on what predicts it.
            rows = np.flatnonzero(~np.isnan(X[:, block.start]))
            axis = _predictor(scores[rows], X[rows, block])
            to, source = (rows[np.argsort(each[rows] @ axis)] for each in (drawn, scores))
            copy[to, block] = X[source, block]
    return copies


def one_peaked(values: np.ndarray, rng: np.random.RandomState) -> np.ndarray:
    """The values in order, moved so that their density rises to one peak and then falls.

    That is so when the spaces between them shrink and then grow (Grenander 1956).
    """
    levels = np.unique(values)
    if len(levels) < 3:
        return np.sort(values)
    # Counts and ratings are spread over their unit, or each level would be a peak.
    unit = max(np.diff(levels).min(), 1e-9 * np.ptp(levels))
    spread = np.sort(values + unit * rng.uniform(-0.5, 0.5, len(values)))
    spaces = np.diff(spread)

    def peaking_at(i: int) -> np.ndarray:
        before = isotonic_regression(spaces[:i], increasing=False).x
        return np.cumsum(np.concatenate([spread[:1], before, isotonic_regression(spaces[i:]).x]))

    peaks = np.unique(np.linspace(1, len(spaces) - 1, PEAKS_TRIED, dtype=int))
    best = min(map(peaking_at, peaks), key=lambda moved: np.var(moved - spread))
    best = spread.mean() + (best - best.mean()) * spread.std() / (best.std() or 1)  # keeps its weight
    return levels[0] + unit * np.rint((best - levels[0]) / unit)


def _draw(
    shapes: list[np.ndarray],
    ordered: list[np.ndarray],
    known: np.ndarray,
    wanted: np.ndarray,
    rng: np.random.RandomState,
) -> tuple[np.ndarray, np.ndarray]:
    """Each column's values in an order that gives the wanted correlations, and their scores.

    `ordered` holds the scores of `shapes`. Ties and missing cells weaken a correlation, so each
    round asks for what the last one lacked.
    """
    noise = rng.standard_normal(known.shape)
    left, _, right = np.linalg.svd(noise - noise.mean(axis=0), full_matrices=False)
    noise = left @ right  # columns with no chance correlation of their own
    table, scores, asked = np.full(known.shape, np.nan), np.zeros(known.shape), wanted
    for _ in range(1 + CORRECTIONS):
        sizes, axes = np.linalg.eigh(asked)
        latent = noise @ (axes * np.sqrt(sizes.clip(0))) @ axes.T
        for j, has in enumerate(known.T):
            rows = np.flatnonzero(has)[np.argsort(latent[has, j])]
            table[rows, j], scores[rows, j] = shapes[j], ordered[j]
        asked = asked + wanted - scores.T @ scores
    return table, scores


def _normal_scores(X: np.ndarray) -> np.ndarray:
    """Each column's ranks as normal quantiles, centred and of length 1; 0 for a missing cell."""
    known = ~np.isnan(X)
    z = ndtri(rankdata(X, axis=0, nan_policy="omit") / (known.sum(axis=0) + 1))
    z = np.where(known, z - column_means(z), 0)
    return z / np.linalg.norm(z, axis=0).clip(1e-9)


def _predictor(scores: np.ndarray, one_hot: np.ndarray) -> np.ndarray:
    """The combination of the scores that says most about a category."""
    slopes = np.linalg.lstsq(scores, one_hot - column_means(one_hot), rcond=None)[0]
    fitted = scores @ slopes
    return slopes @ np.linalg.eigh(fitted.T @ fitted)[1][:, -1]
