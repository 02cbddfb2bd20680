"""Samples of a matrix's rows, where cells may be missing."""

import numpy as np

from fuzzyweb.errors import Refusal


def column_means(X: np.ndarray) -> np.ndarray:
    """The mean of each column's known cells; 0 where it has none."""
    known = ~np.isnan(X)
    return X.sum(axis=0, where=known) / np.maximum(known.sum(axis=0), 1)


def filled(X: np.ndarray) -> np.ndarray:
    """X with each missing cell at its column's mean. For starts and maps, never for a fit."""
    missing = np.isnan(X)
    return np.where(missing, column_means(X), X) if missing.any() else X


def distinct_rows(X: np.ndarray, enough: int) -> np.ndarray:
    """The positions of up to `enough` rows that differ from each other and are not empty."""
    found: dict[bytes, int] = {}
    start, size = 0, min(4 * enough, 10_000)  # nearly always settled by the first few rows
    while start < len(X) and len(found) < enough:
        block = X[start : start + size] + 0.0  # −0 becomes 0
        missing = np.isnan(block)
        block[missing] = np.inf
        rows = np.flatnonzero(~missing.all(axis=1))
        keys = np.ascontiguousarray(block[rows]).view(f"V{8 * X.shape[1]}").ravel().tolist()
        found.update(zip(keys, rows + start, strict=True))
        start, size = start + size, 10_000
    return np.array(list(found.values())[:enough], dtype=int)


def sample_rows(X: np.ndarray, size: int, k: int, rng: np.random.RandomState) -> np.ndarray:
    """The positions of about `size` random rows, none empty, of which at least k differ."""
    distinct = distinct_rows(X, k)
    if len(distinct) < k:
        rows = "1 distinct row" if len(distinct) == 1 else f"{len(distinct):,} distinct rows"
        raise Refusal(f"{k:,} clusters cannot be made from {rows}. Ask for fewer.", "k")
    if len(X) <= size:
        return np.flatnonzero(~_empty(X))
    chosen = np.sort(np.random.default_rng(rng.randint(2**31)).choice(len(X), size, False))
    sample = X[chosen]
    chosen = chosen[~_empty(sample)]
    return chosen if len(distinct_rows(sample, k)) == k else np.union1d(chosen, distinct)


def _empty(X: np.ndarray) -> np.ndarray:
    empty = np.isnan(X[:, 0])
    return np.isnan(X).all(axis=1) if empty.any() else empty
