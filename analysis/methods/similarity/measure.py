"""The similarity of a table's rows, as an estimator. `kernel` has the formulas."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from analysis.methods.common.features import EMPTY, Terms, Weights, as_frame, features_of, known_rows
from analysis.methods.common.steps import OnStep, ignore
from analysis.methods.similarity.kernel import AGGREGATIONS, AVERAGE, Rows, compare
from analysis.methods.similarity.scales import Scale, plan_for, with_contexts
from analysis.methods.terms import propose_terms
from analysis.methods.terms.shapes import is_number
from fuzzyweb.errors import Refusal

MEASURES = ("unified", "geometric", "tversky", "context")
MAX_MATRIX_ROWS = 10_000  # 800 MB of floats
MAX_CELLS = 200_000_000  # 1.6 GB
CHUNK = 4_000_000  # the cells that `nearest` prepares at a time


class Similarity(BaseEstimator):
    """How alike rows are, from 0 to 1, on the columns that both have filled in.

    Parameters
    ----------
    measure : "unified" compares numbers by their difference, which with `kappa` 0 is Gower's
        measure; "geometric" and "tversky" compare their memberships in terms; "context" is
        "unified", with categories compared by the company they keep.
    kappa : 0 or more. The higher, the more a small difference lowers the similarity.
    alpha, beta : for "tversky", the cost of what only the first, or only the second, row has.
    aggregation : over the columns, the weighted "average", the "minimum", "min-max" (min ÷ max),
        or "euclidean-hamming": Euclidean on numbers, ranks and terms, plus Hamming on categories.
    weights : by column. A column with weight 0, or not named, is left out. None weighs all as 1.
    terms : for each fuzzy column, its terms.

    Attributes
    ----------
    scales_ : for each column used, what was learnt about it, proposed terms included.
    unused_ : for each empty column, why it is left out. A constant one counts, as Gower's does.
    """

    def __init__(
        self,
        measure: str = "unified",
        kappa: float = 0,
        alpha: float = 1,
        beta: float = 1,
        aggregation: str = "average",
        weights: Weights = None,
        terms: Terms = None,
    ):
        self.measure = measure
        self.kappa = kappa
        self.alpha = alpha
        self.beta = beta
        self.aggregation = aggregation
        self.weights = weights
        self.terms = terms

    def fit(self, X: Any, y: None = None, *, on_step: OnStep = ignore) -> Self:
        self._check_settings()
        frame = as_frame(X)
        scales, unused = [], {}
        for feature in features_of(frame, self.weights, self.terms):
            on_step()
            if feature.kind == "nominal" and feature.levels:  # it has nothing more to learn
                scales.append(Scale(feature))
                continue
            known = known_rows(feature.read(frame))
            if not len(known):
                unused[feature.name] = EMPTY
                continue
            if feature.kind == "number" and self.measure in ("geometric", "tversky"):
                terms = tuple(propose_terms(frame[feature.name]))
                feature = replace(feature, kind="fuzzy", terms=terms)
            scales.append(Scale.learn(feature, known))
        if not scales:
            raise Refusal("Every chosen column is empty, so there is nothing to compare.", "columns")
        if self.measure == "context":
            scales = with_contexts(scales, frame, on_step)
        return self._lay_out(scales, unused)

    def prepare(self, X: Any, *, on_step: OnStep = ignore) -> Rows:
        """Any rows with the fitted columns, ready for `between`. An unseen category is missing."""
        check_is_fitted(self)
        frame = as_frame(X)
        if len(frame) * self.width_ > MAX_CELLS:
            raise Refusal(
                f"With a column for each term, the table has {len(frame):,} rows × "
                f"{self.width_:,} columns; the limit is {MAX_CELLS:,} cells. "
                "Use fewer rows or columns.",
                "columns",
            )
        values = np.empty((self.width_, len(frame)))
        for scale, at in zip(self.scales_.values(), self.plan_.layout[:, 1], strict=True):
            on_step()
            values[at : at + scale.feature.width] = scale.read(frame).T
        return Rows(values)

    def between(self, a: Rows, b: Rows) -> np.ndarray:
        """The (len a, len b) similarities. Rows with no column in common get 0."""
        self._check_rows(a, b)
        return compare(a, b, self.plan_)

    def matrix(self, X: Any) -> np.ndarray:
        """The similarity of every row to every row."""
        frame = as_frame(X)
        if len(frame) > MAX_MATRIX_ROWS:
            raise Refusal(
                f"A matrix of every pair of rows takes up to {MAX_MATRIX_ROWS:,} rows, and this "
                f"table has {len(frame):,}. Use a sample, or list the rows nearest to one row.",
                "dataset",
            )
        rows = self.prepare(frame)
        square = self.between(rows, rows)
        np.fill_diagonal(square, 1)  # even an empty row is like itself
        return square

    def by_column(self, row: Rows, others: Rows) -> dict[Any, np.ndarray]:
        """Each column's similarity of one row to the others, with NaN where a cell is missing."""
        self._check_rows(row, others)
        whole, result = self.plan_._replace(aggregation=AVERAGE, nothing=np.nan), {}
        for c, name in enumerate(self.scales_):
            alone = whole._replace(layout=whole.layout[c : c + 1], weights=np.ones(1))
            (result[name],) = compare(row, others, alone)
        return result

    def to_row(self, X: Any, row: int, *, on_step: OnStep = ignore) -> np.ndarray:
        """Every row's similarity to the one at position `row`, counted from 0.

        A column that this row has and another lacks counts as unlike, or a nearly empty row would be the
        most like of all.
        """
        frame = as_frame(X)
        if not 0 <= row < len(frame):
            raise Refusal(f"There is no such row: the table has {len(frame):,}.", "row")
        one = self.prepare(frame.iloc[[row]])
        if np.isnan(one.values).all():
            raise Refusal("That row is empty in every chosen column.", "row")
        firsts = self.plan_.layout[:, 1]
        asked = self.plan_.weights * ~np.isnan(one.values[firsts, 0])
        similar, step = np.empty(len(frame)), CHUNK // self.width_ + 1
        for first in range(0, len(frame), step):
            others = self.prepare(frame.iloc[first : first + step], on_step=on_step)
            similar[first : first + step] = self.between(one, others)[0]
            similar[first : first + step] *= 1 - asked @ np.isnan(others.values[firsts]) / asked.sum()
        similar[row] = 1
        return similar

    def nearest(
        self, X: Any, row: int, count: int = 10, *, on_step: OnStep = ignore
    ) -> tuple[np.ndarray, np.ndarray]:
        """The positions and similarities of the other rows most like the one at position `row`."""
        similar = self.to_row(X, row, on_step=on_step)
        best = most_similar(similar, row, count)
        return best, similar[best]

    def to_data(self) -> dict[str, Any]:
        """The fitted measure, ready for JSON."""
        check_is_fitted(self)
        numbers = {name: float(getattr(self, name)) for name in ("kappa", "alpha", "beta")}
        return {
            "settings": {"measure": self.measure, "aggregation": self.aggregation, **numbers},
            "scales": [asdict(scale) for scale in self.scales_.values()],
            "unused": list(self.unused_.items()),  # pairs, since an array's columns are numbers
        }

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        scales = [Scale.from_data(scale) for scale in data["scales"]]
        weights = {scale.feature.name: scale.feature.weight for scale in scales}
        terms = {scale.feature.name: scale.feature.terms for scale in scales if scale.feature.terms}
        similarity = cls(**data["settings"], weights=weights, terms=terms)
        return similarity._lay_out(scales, dict(data["unused"]))

    def _lay_out(self, scales: list[Scale], unused: dict[Any, str]) -> Self:
        self.scales_ = {scale.feature.name: scale for scale in scales}
        self.unused_ = unused
        self.width_ = sum(scale.feature.width for scale in scales)
        self.plan_ = plan_for(scales, self.measure == "tversky")._replace(
            kappa=float(self.kappa),
            alpha=float(self.alpha),
            beta=float(self.beta),
            aggregation=AGGREGATIONS.index(self.aggregation),
        )
        return self

    def _check_settings(self) -> None:
        for name, choices in ("measure", MEASURES), ("aggregation", AGGREGATIONS):
            if getattr(self, name) not in choices:
                raise Refusal(f"The {name} must be one of: {', '.join(choices)}.", name)
        for name in "kappa", "alpha", "beta":
            if not (is_number(value := getattr(self, name)) and value >= 0):
                raise Refusal(f"{name.title()} must be a number, 0 or more.", name)
        if self.alpha == self.beta == 0:
            raise Refusal("Alpha and beta cannot both be 0: no difference would count.", "alpha")

    def _check_rows(self, *rows: Rows) -> None:
        if any(len(each.values) != self.width_ for each in rows):  # the kernel checks no bounds
            raise ValueError("These rows were prepared by another Similarity.")


def most_similar(similar: np.ndarray, row: int, count: int) -> np.ndarray:
    """The positions of the greatest, less `row`. Of equals, the earliest comes first."""
    if count < 1:
        raise Refusal("Ask for at least one similar row.", "count")
    others, count = similar.copy(), min(count, len(similar) - 1)
    others[row] = -1
    cut = np.partition(others, -count)[-count]
    best = np.append(np.flatnonzero(others > cut), np.flatnonzero(others == cut))[:count]
    return best[np.argsort(-others[best], kind="stable")]
