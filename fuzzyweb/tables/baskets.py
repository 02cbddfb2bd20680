"""A file with one basket to a line, which is read as a column of 0 and 1 for each item."""

import numpy as np
import pandas as pd

from .categories import category_keys
from .limits import SPARE_ROWS, check_grid
from .numbers import look_like_numbers
from .shapes import Sheet

NOTICE = (
    "Each line was read as a basket of items, and each item is now a column of 0 and 1. If the file is an "
    "ordinary table, set its header row."
)


def holds_baskets(sheet: Sheet) -> bool:
    """Lines of several lengths, with no gap, repeat or number, whose words turn up in any column."""
    top = _below_titles(sheet).head(5 * SPARE_ROWS).to_numpy(object)
    top = top[(top != "").any(axis=1)]
    filled = top != ""
    lengths = filled.sum(axis=1)
    if len(top) < 4 or np.mean(lengths < lengths.max()) < 0.25 or (filled[:, 1:] > filled[:, :-1]).any():
        return False
    words = category_keys(pd.Series(top[filled], dtype="str"))
    rows, columns = np.nonzero(filled)
    if (
        look_like_numbers(words).mean() > 0.1
        or pd.Series(zip(rows, words, strict=True)).duplicated().mean() > 0.02
    ):
        return False
    roams = (pd.Series(columns).groupby(words).transform("nunique") > 1).to_numpy()
    # A header's names occur nowhere else, and nor do the ids in a first column.
    return bool(roams.mean() > 0.5 and roams[rows == 0].any() and roams[columns == 0].any())


def _below_titles(sheet: Sheet) -> pd.DataFrame:
    """A title is among the first few lines, and an empty line follows it."""
    filled = sheet.filled.head(SPARE_ROWS).any(axis=1)
    gaps = filled.index[~filled]
    return sheet.cells.loc[gaps[-1] :] if len(gaps) and gaps[-1] <= 6 else sheet.cells


def as_flags(sheet: Sheet) -> pd.DataFrame:
    items = pd.concat([column[column != ""] for _, column in _below_titles(sheet).items()])
    items = items.sort_index(kind="stable")
    codes, keys = pd.factorize(category_keys(items))
    rows, numbers = pd.factorize(items.index)
    check_grid(len(numbers), len(keys))
    names = [" ".join(name.split()) for name in items.iloc[np.unique(codes, return_index=True)[1]]]
    flags = np.zeros((len(keys), len(numbers)), np.int8)
    flags[codes, rows] = 1
    digits = pd.array(["0", "1"], dtype="str")
    return pd.DataFrame({name: digits.take(own) for name, own in zip(names, flags, strict=True)}, numbers)
