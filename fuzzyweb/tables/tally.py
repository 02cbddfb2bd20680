"""A column reduced to its distinct values, so that each is parsed once."""

import re
from functools import cached_property

import numpy as np
import pandas as pd

from .categories import usual_spellings
from .numbers import is_missing, look_like_numbers, to_numbers
from .shapes import ReadOptions, quoted

FEW = 10  # values: fewer prove nothing by being all different, and can serve as categories


class Tally:
    """`texts` are the distinct cells, each indexed by the row where it first occurs.

    `values` are those that are not missing, and `size` is how many rows hold one.
    """

    def __init__(self, cells: pd.Series, options: ReadOptions) -> None:
        self.name, self.decimal = str(cells.name), options.decimal or "."
        self.codes, texts = pd.factorize(cells.astype("str").fillna(""))
        # Codes are given in order of appearance, so their running maximum rises at each new one.
        first = np.diff(np.maximum.accumulate(self.codes), prepend=-1) > 0
        self.texts = pd.Series(texts, cells.index[first])
        self.counts = np.bincount(self.codes)
        self.numbers = to_numbers(self.texts, self.decimal)
        is_number = ~np.isnan(self.numbers)
        no_number = is_missing(self.texts, options.na_is_missing, numeric=True).to_numpy()
        self.strays = self.texts[~is_number & ~no_number]
        self.numeric = self.strays.empty and is_number.any()
        self.present = ~is_missing(self.texts, options.na_is_missing, self.numeric).to_numpy()
        self.values = self.texts[self.present]
        self.size = int(self.counts[self.present].sum())

    @property
    def mostly_numeric(self) -> bool:
        return bool(2 * self.counts[look_like_numbers(self.texts)].sum() > self.size)

    @cached_property
    def spellings(self) -> pd.Series:
        if self.numeric:
            return self.values
        return usual_spellings(self.values, self.counts[self.present])

    @property
    def not_number(self) -> str | None:
        if self.strays.empty:
            return None
        return f"row {self.strays.index[0]} holds {quoted(self.strays.iloc[0])}"

    @property
    def has_units(self) -> bool:
        """Whether the values are many numbers, all with one unit, such as "39.1 mm"."""
        if len(self.values) <= FEW or not self.strays.str.match(r"-?\d").all():
            return False
        units = self.strays.str.replace(r"^-?[\d.,]+ ?", "", regex=True)
        return units.nunique() == 1 and bool(re.fullmatch(r"\D+\d?", units.iloc[0]))

    def share(self, pattern: str) -> float:
        matches = self.values.str.fullmatch(pattern).to_numpy()
        return self.counts[self.present][matches].sum() / self.size
