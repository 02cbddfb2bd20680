"""A table of numbers, categories and fuzzy cells as one matrix, where a weight means what it says."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from analysis.methods.common.columns import standard_deviation
from analysis.methods.common.features import EMPTY, Feature, Terms, Weights, as_frame, features_of, known_rows
from analysis.methods.common.steps import OnStep, ignore
from fuzzyweb.errors import Refusal, check_choice

SCALINGS = ("variance", "range", "none")
MAX_CELLS = 200_000_000  # 1.6 GB of floats


@dataclass(frozen=True)
class Block:
    """A feature's columns of the matrix: (value − origin) × factor, or one for each of `hot`."""

    feature: Feature
    factor: float
    origin: float = 0.0
    hot: tuple[float, ...] = ()

    @property
    def width(self) -> int:
        return len(self.hot) or self.feature.width

    def write(self, values: np.ndarray, out: np.ndarray) -> None:
        if self.hot:
            for place, value in enumerate(self.hot):
                out[:, place] = (values[:, 0] == value) * self.factor
            out[~np.isin(values[:, 0], self.hot)] = np.nan
        else:
            out[:] = (values - self.origin) * self.factor


class Encoder(TransformerMixin, BaseEstimator):
    """Turn a data frame into a float matrix, with NaN for missing cells and unseen categories.

    A column with terms is its memberships in them, a numeric column a number, an ordered
    Categorical a rank, and any other is one-hot. Each column's block is scaled, then multiplied
    by √weight.

    Parameters
    ----------
    weights : by column. A column with weight 0, or not named, is left out. None weighs all as 1.
    scaling : "variance" gives each block a variance of 1 (less for a lopsided category);
        "range" makes each column's greatest difference 1; "none" leaves numbers as they are.
    terms : for each fuzzy column, its terms.

    Attributes
    ----------
    blocks_ : for each column used, its slice of the matrix's columns.
    unused_ : for each constant or empty column, why it contributes nothing.
    """

    def __init__(self, weights: Weights = None, scaling: str = "variance", terms: Terms = None):
        self.weights = weights
        self.scaling = scaling
        self.terms = terms

    def fit(self, X: Any, y: None = None, *, on_step: OnStep = ignore) -> Self:
        frame = as_frame(X)
        check_choice("scaling", self.scaling, SCALINGS)
        blocks, unused = [], {}
        for feature in features_of(frame, self.weights, self.terms):
            on_step()
            known = known_rows(feature.read(frame))
            if not len(known):
                unused[feature.name] = EMPTY
            # Dividing by a smaller spread than these would overflow.
            elif np.ptp(known, axis=0).max() < (1e-100 if feature.kind == "fuzzy" else 1e-300):
                unused[feature.name] = "it has only one value"
            else:
                blocks.append(_learn(feature, known, self.scaling))
        if not blocks:
            raise Refusal("No chosen column varies, so the rows cannot be told apart.", "columns")
        return self._lay_out(blocks, unused)

    def check_size(self, rows: int) -> None:
        if rows * self.width_ > MAX_CELLS:
            raise Refusal(
                f"With a column for each category, the table has {rows:,} rows × "
                f"{self.width_:,} columns; the limit is {MAX_CELLS:,} cells. Leave out the "
                "columns with the most categories, or use fewer rows.",
                "columns",
            )

    def transform(self, X: Any, *, on_step: OnStep = ignore) -> np.ndarray:
        check_is_fitted(self)
        frame = as_frame(X)
        self.check_size(len(frame))
        matrix = np.empty((len(frame), self.width_), order="F")  # the order the kernel reads
        for name, block in self.encodings_.items():
            on_step()
            block.write(block.feature.read(frame), matrix[:, self.blocks_[name]])
        return matrix

    def to_data(self) -> dict[str, Any]:
        """The fitted encoder, ready for JSON."""
        check_is_fitted(self)
        return {
            "scaling": self.scaling,
            "blocks": [asdict(block) for block in self.encodings_.values()],
            "unused": list(self.unused_.items()),  # pairs, since an array's columns are numbers
        }

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        blocks = [
            Block(Feature.from_data(b["feature"]), b["factor"], b["origin"], tuple(b["hot"]))
            for b in data["blocks"]
        ]
        weights = {block.feature.name: block.feature.weight for block in blocks}
        terms = {block.feature.name: block.feature.terms for block in blocks if block.feature.terms}
        return cls(weights, data["scaling"], terms)._lay_out(blocks, dict(data["unused"]))

    def _lay_out(self, blocks: list[Block], unused: dict[str, str]) -> Self:
        self.encodings_ = {block.feature.name: block for block in blocks}
        self.blocks_: dict[str, slice] = {}
        self.unused_ = unused
        self.width_ = 0
        for name, block in self.encodings_.items():
            self.blocks_[name] = slice(self.width_, self.width_ + block.width)
            self.width_ += block.width
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        return tags


def _learn(feature: Feature, known: np.ndarray, scaling: str) -> Block:
    root, low, high = feature.weight**0.5, float(known.min()), float(known.max())
    if feature.kind == "fuzzy":
        return Block(feature, root / _fuzzy_spread(known, scaling))
    if feature.kind == "nominal":
        feature.check_levels()
        return _one_hot(feature, known, scaling)
    if scaling == "none":
        return Block(feature, root)
    if scaling == "range":
        return Block(feature, root / (high - low), low)
    if ((known == low) | (known == high)).all():
        return _one_hot(feature, known, scaling)
    return Block(feature, root / standard_deviation(known), float(known.mean()))


def _one_hot(feature: Feature, known: np.ndarray, scaling: str) -> Block:
    values, counts = np.unique(known, return_counts=True)
    variance = 1 - float(np.sum((counts / len(known)) ** 2))
    # Without the floor, a rare flag is stretched until it becomes a cluster of its own.
    # In the other scalings, dividing by √2 puts two different categories 1 apart.
    divisor = max(variance, 0.5) if scaling == "variance" else 2
    return Block(feature, (feature.weight / divisor) ** 0.5, hot=tuple(values.tolist()))


def _fuzzy_spread(known: np.ndarray, scaling: str) -> float:
    if scaling != "variance":
        return 2**0.5  # as for categories: cells wholly in two different terms are 1 apart
    variance = float(known.var(axis=0).sum())
    others = known[(known != known[0]).any(axis=1)]
    if (others == others[0]).all():  # two values make a flag, which has a one-hot flag's floor
        variance = max(variance, float(np.sum((others[0] - known[0]) ** 2)) / 4)
    return variance**0.5
