"""A table of numbers and categories as one matrix, in which a weight means what it says."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from analysis.methods.columns import as_numbers, column_type
from analysis.methods.steps import OnStep, ignore
from fuzzyweb.errors import Refusal

SCALINGS = ("variance", "range", "none")
MAX_LEVELS = 200
MAX_CELLS = 200_000_000  # 1.6 GB of floats
MAX_NUMBER = 1e100  # squares and their sums must not overflow


@dataclass(frozen=True)
class Scaled:
    """A number, or a rank among `levels`, as one column."""

    origin: float
    factor: float
    levels: pd.Index | None = None
    width = 1

    def write(self, column: pd.Series, out: np.ndarray) -> None:
        out[:, 0] = (_magnitudes(column, self.levels) - self.origin) * self.factor


@dataclass(frozen=True)
class OneHot:
    """A category as one column for each level. An unseen level is equally far from them all."""

    levels: pd.Index
    factor: float

    @property
    def width(self) -> int:
        return len(self.levels)

    def write(self, column: pd.Series, out: np.ndarray) -> None:
        codes = _positions(column, self.levels)
        for level in range(self.width):
            out[:, level] = (codes == level) * self.factor
        out[column.isna().to_numpy()] = np.nan


class Encoder(TransformerMixin, BaseEstimator):
    """Turn a data frame into a float matrix, with NaN for missing cells.

    A numeric column is a number, an ordered Categorical a rank, and any other is one-hot.
    Each column's block is scaled, then multiplied by √weight.

    Parameters
    ----------
    weights : by column. A column with weight 0, or not named, is left out. None weighs all as 1.
    scaling : "variance" gives each block a variance of 1 (less for a lopsided category);
        "range" makes each column's greatest difference 1; "none" leaves numbers as they are.

    Attributes
    ----------
    blocks_ : for each column used, its slice of the matrix's columns.
    unused_ : for each constant or empty column, why it contributes nothing.
    """

    def __init__(self, weights: Mapping[str, float] | None = None, scaling: str = "variance"):
        self.weights = weights
        self.scaling = scaling

    def fit(self, X: Any, y: None = None, *, on_step: OnStep = ignore) -> Self:
        frame = pd.DataFrame(X)
        if self.scaling not in SCALINGS:
            raise Refusal(f"The scaling must be one of: {', '.join(SCALINGS)}.", "scaling")
        self.encodings_: dict[str, Scaled | OneHot] = {}
        self.blocks_: dict[str, slice] = {}
        self.unused_: dict[str, str] = {}
        self.width_ = 0
        for name, weight in _positive_weights(frame, self.weights).items():
            on_step()
            known = frame[name].dropna()
            if known.empty:
                self.unused_[name] = "every cell is empty"
            elif (known == known.iloc[0]).all():
                self.unused_[name] = "it has only one value"
            else:
                self.encodings_[name] = encoding = _learn(known, weight, self.scaling)
                self.blocks_[name] = slice(self.width_, self.width_ + encoding.width)
                self.width_ += encoding.width
        if not self.blocks_:
            raise Refusal("No chosen column varies, so the rows cannot be told apart.", "columns")
        return self

    def transform(self, X: Any, *, on_step: OnStep = ignore) -> np.ndarray:
        check_is_fitted(self)
        frame = pd.DataFrame(X)
        if len(frame) * self.width_ > MAX_CELLS:
            raise Refusal(
                f"With a column for each category, the table has {len(frame):,} rows × "
                f"{self.width_:,} columns; the limit is {MAX_CELLS:,} cells. Leave out the "
                "columns with the most categories, or use fewer rows.",
                "columns",
            )
        matrix = np.empty((len(frame), self.width_), order="F")  # the order the kernel reads
        for name, encoding in self.encodings_.items():
            on_step()
            if name not in frame:
                raise Refusal(f"The table has no column “{name}”.", "columns")
            encoding.write(frame[name], matrix[:, self.blocks_[name]])
        return matrix

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        return tags


def _positive_weights(frame: pd.DataFrame, weights: Mapping[str, float] | None) -> dict[str, float]:
    if frame.columns.has_duplicates:
        twice = frame.columns[frame.columns.duplicated()][0]
        raise Refusal(f"Two columns are called “{twice}”.", "columns")
    if weights is None:
        return dict.fromkeys(frame.columns, 1.0)
    for name, weight in weights.items():
        if name not in frame:
            raise Refusal(f"“{name}” has a weight, but the table has no such column.", "weights")
        if not (isinstance(weight, Real) and 0 <= weight < MAX_NUMBER):
            raise Refusal(f"The weight of “{name}” must be a number, 0 or more.", "weights")
    if not any(weights.values()):
        raise Refusal("At least one column needs a weight above 0.", "weights")
    return {name: weights[name] for name in frame if weights.get(name)}


def _learn(known: pd.Series, weight: float, scaling: str) -> Scaled | OneHot:
    kind = column_type(known)
    if kind == "nominal":
        return _one_hot(known, weight, scaling)
    levels = known.cat.categories if kind == "ordinal" else None
    values = _magnitudes(known, levels)
    low, high = values.min(), values.max()
    if scaling == "none":
        return Scaled(0, np.sqrt(weight), levels)
    if scaling == "range":
        return Scaled(low, np.sqrt(weight) / (high - low), levels)
    if ((values == low) | (values == high)).all():
        return _one_hot(known, weight, scaling)
    return Scaled(values.mean(), np.sqrt(weight) / values.std(), levels)


def _one_hot(known: pd.Series, weight: float, scaling: str) -> OneHot:
    codes, levels = pd.factorize(known)
    if len(levels) > MAX_LEVELS:
        raise Refusal(
            f"“{known.name}” has {len(levels):,} different categories; the limit is "
            f"{MAX_LEVELS}. If it is an identifier or free text, leave it out.",
            "columns",
        )
    variance = 1 - np.sum((np.bincount(codes) / len(codes)) ** 2)
    # Without the floor, a rare flag is stretched until it becomes a cluster of its own.
    # In the other scalings, dividing by √2 puts two different categories 1 apart.
    divisor = max(variance, 0.5) if scaling == "variance" else 2
    return OneHot(pd.Index(np.asarray(levels)), np.sqrt(weight / divisor))


def _positions(column: pd.Series, levels: pd.Index) -> np.ndarray:
    """Each cell's position among the levels, or −1. Looks up each distinct value only once."""
    codes, seen = pd.factorize(column)
    return np.append(levels.get_indexer(np.asarray(seen)), -1)[codes]


def _magnitudes(column: pd.Series, levels: pd.Index | None) -> np.ndarray:
    if levels is not None:
        ranks = _positions(column, levels)
        return np.where(ranks < 0, np.nan, ranks)
    values = as_numbers(column)
    if (np.abs(values) > MAX_NUMBER).any():
        raise Refusal(f"“{column.name}” holds a number that is infinite or too large.", "columns")
    return values
