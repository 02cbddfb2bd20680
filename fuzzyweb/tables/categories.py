"""Which spellings are one category, and the order of categories."""

import re

import numpy as np
import pandas as pd

from .numbers import to_numbers


def category_keys(texts: pd.Series) -> pd.Series:
    """Equal for texts that differ only in letter case or spacing."""
    if not texts.str.isascii().all():
        texts = texts.str.normalize("NFKC").str.casefold()
    # A space between digits matters: 1 1/2 is not 11/2.
    kept = texts.str.lower().str.replace(r"(\d)\s+(\d)", r"\1␣\2", regex=True)
    return kept.str.replace(r"\s+", "", regex=True)


def usual_spellings(values: pd.Series, counts: np.ndarray) -> pd.Series:
    """For each of the distinct `values`, the commonest spelling of its category."""
    by_count = values.iloc[np.argsort(-counts, kind="stable")]
    category, _ = pd.factorize(category_keys(by_count))
    first = np.unique(category, return_index=True)[1]
    return by_count.iloc[first[category]].set_axis(by_count.index).reindex(values.index)


def in_order(levels: pd.Series, decimal: str) -> list[str]:
    """By value if all are numbers; else alphabetically, with "stage 2" before "stage 10"."""
    numbers = to_numbers(levels, decimal)
    if not np.isnan(numbers).any():
        return levels.iloc[np.argsort(numbers, kind="stable")].tolist()
    return sorted(levels, key=lambda text: re.sub(r"\d+", lambda n: n[0].zfill(20), text.lower()))
