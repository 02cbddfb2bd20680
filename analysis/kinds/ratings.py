"""A column as triangular ratings, for TOPSIS."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.cells import Column
from analysis.methods.terms import Term, triangles
from elicitation.values import read_numbers
from fuzzyweb.text import loose_key

TOP = 10
# Chen's (2000) seven terms, under the words that people use for them.
SCALE = {
    (0, 0, 1): "verypoor vp verybad verylow vl",
    (0, 1, 3): "poor p bad low l",
    (1, 3, 5): "mediumpoor mp mediumlow ml",
    (3, 5, 7): "fair f medium m average moderate",
    (5, 7, 9): "mediumgood mg mediumhigh mh",
    (7, 9, 10): "good g high h",
    (9, 10, 10): "verygood vg excellent veryhigh vh",
}
WORDS = {word: triple for triple, words in SCALE.items() for word in words.split()}


def can_rate(column: Column) -> bool:
    if column["type"] != "nominal":
        return True
    levels = column["levels"]
    is_sex = {loose_key(level) for level in levels} <= {"m", "f"}
    return not is_sex and all(_triple(level) for level in levels)


def ratings_of(
    column: pd.Series, terms: Sequence[Term] | None, *, cost: bool
) -> tuple[np.ndarray, bool]:
    """(rows, 3), and whether they are still costs.

    Words and ranks are mirrored instead, since the lowest start at 0 and a cost is divided by.
    """
    if terms:
        triples = triangles(column, terms)
    elif isinstance(column.dtype, pd.CategoricalDtype):
        levels, ordered = column.cat.categories, column.cat.ordered
        ranks = (np.arange(len(levels))[:, None] + [-1, 0, 1]) / max(len(levels) - 1, 1)
        by_level = TOP * ranks.clip(0, 1) if ordered else list(map(_triple, levels))
        triples = np.array([*by_level, (np.nan,) * 3])[column.cat.codes]
        if cost and (ordered or all(loose_key(level) in WORDS for level in levels)):
            return TOP - triples[:, ::-1], False
    else:
        triples = np.repeat(column.to_numpy(float)[:, None], 3, axis=1)
    if needs_shift(triples, cost=cost):
        return (
            np.nanmax(triples) - triples[:, ::-1] if cost else triples - np.nanmin(triples)
        ), False
    return triples, cost


def needs_shift(values: np.ndarray, *, cost: bool) -> bool:
    """Ratios mean nothing below 0, or of a cost of 0. Such a column counts from its worst value."""
    return bool(np.any(values <= 0 if cost else values < 0))


def _triple(text: str) -> tuple[float, ...] | None:
    numbers = read_numbers(text) or []
    if len(numbers) == 3 and numbers == sorted(numbers):
        return tuple(numbers)
    return WORDS.get(loose_key(text))
