"""What a column means, read from its dtype."""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
import pandas as pd


def column_type(column: pd.Series) -> Literal["number", "ordinal", "nominal"]:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return "ordinal" if column.dtype.ordered else "nominal"
    return "number" if pd.api.types.is_any_real_numeric_dtype(column.dtype) else "nominal"


def as_numbers(column: pd.Series) -> np.ndarray:
    return column.to_numpy(dtype=float, na_value=np.nan)


def as_codes(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Each cell's position among the levels (−1 if missing), and the levels that occur."""
    codes, levels = pd.factorize(column, sort=True)
    return codes, pd.Index(np.asarray(levels))


def without_unused(categories: pd.Series) -> pd.Series:
    """Counting first is far quicker than pandas' own search, and most often settles it."""
    all_occur = categories.value_counts(sort=False).all()
    return categories if all_occur else categories.cat.remove_unused_categories()


def level_names(levels: Iterable[object]) -> list[str]:
    """Levels as text. A whole number reads the same whether or not its column has gaps."""
    return [str(int(level) if isinstance(level, float) and level.is_integer() else level) for level in levels]


def known_in_order(numbers: np.ndarray) -> np.ndarray:
    """Sorted, less those that are missing or infinite."""
    ordered = np.sort(numbers)
    return ordered[ordered.searchsorted(-np.inf, "right") : ordered.searchsorted(np.inf)]


def quantiles(ordered: np.ndarray, shares: Sequence[float]) -> list[float]:
    """`np.quantile` of sorted numbers. Sorting is several times quicker than its selection."""
    places = np.multiply(shares, len(ordered) - 1)
    below, above = ordered[np.floor(places).astype(int)], ordered[np.ceil(places).astype(int)]
    return (below + (above - below) * (places % 1)).tolist()


def standard_deviation(known: np.ndarray, ddof: int = 0) -> float:
    """Also of numbers so small that their squares would round to 0."""
    unit = np.ldexp(1.0, np.frexp(np.abs(known).max())[1])  # a power of two, which divides exactly
    return float((known / unit).std(ddof=ddof) * unit)
