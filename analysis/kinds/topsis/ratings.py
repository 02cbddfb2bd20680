"""A column as triangular ratings, for TOPSIS."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.cells import Column
from analysis.methods.terms import Term, triangles
from elicitation.design.values import read_numbers
from fuzzyweb.errors import Refusal
from fuzzyweb.text import loose_key

TOP = 10
# Chen's (2000) seven terms and one above them, under the words that people use. A slash joins spellings.
SCALE = {
    (0, 0, 1): "verypoor/vp verybad verylow/vl",
    (0, 1, 3): "poor/p bad low/l unsatisfactory",
    (1, 3, 5): "mediumpoor/mp mediumlow/ml",
    (3, 5, 7): "fair/f medium/m average moderate satisfactory",
    (5, 7, 9): "mediumgood/mg mediumhigh/mh",
    (7, 9, 10): "good/g high/h",
    (9, 10, 10): "verygood/vg veryhigh/vh",
    (10, 10, 10): "excellent",
}
SPELLINGS = {
    spelling: word for words in SCALE.values() for word in words.split() for spelling in word.split("/")
}
WORDS = {spelling: triple for triple, words in SCALE.items() for spelling in words.replace("/", " ").split()}


class Ratings(NamedTuple):
    triples: np.ndarray  # (rows, 3), or (rows, 1) for crisp numbers
    cost: bool = False  # less is still better
    shifted: bool = False  # counted from the worst value


def can_rate(column: Column) -> bool:
    if column["type"] != "nominal":
        return True
    levels = column["levels"]
    is_sex = {loose_key(level) for level in levels} <= {"m", "f"}
    return not is_sex and all(_triple(level) for level in levels)


def check_distinct(column: Column) -> None:
    """Whoever wrote two words in one column meant two things, and only they know which is higher."""
    first: dict[tuple[int, ...], str] = {}
    for level in column["levels"] if column["type"] == "nominal" else ():
        if (key := loose_key(level)) in WORDS:
            other = first.setdefault(WORDS[key], level)
            if SPELLINGS[loose_key(other)] != SPELLINGS[key]:
                problem = f"In “{column['name']}”, “{other}” and “{level}” would get the same rating."
                raise Refusal(f"{problem} Make it an ordered category on the dataset’s page.", "columns")


def ratings_of(column: pd.Series, terms: Sequence[Term] | None, *, cost: bool) -> Ratings:
    """Costs in words or ranks are mirrored, since the lowest start at 0 and a cost is divided by."""
    if terms:
        triples = triangles(column, terms)
    elif isinstance(column.dtype, pd.CategoricalDtype):
        levels, ordered = column.cat.categories, column.cat.ordered
        ranks = (np.arange(len(levels))[:, None] + [-1, 0, 1]) / max(len(levels) - 1, 1)
        by_level = TOP * ranks.clip(0, 1) if ordered else list(map(_triple, levels))
        triples = np.array([*by_level, (np.nan,) * 3])[column.cat.codes]
        if cost and (ordered or all(loose_key(level) in WORDS for level in levels)):
            return Ratings(TOP - triples[:, ::-1])
    else:
        triples = column.to_numpy(float)[:, None]
    if np.any(triples <= 0 if cost else triples < 0):  # where ratios mean nothing
        triples = np.nanmax(triples) - triples[:, ::-1] if cost else triples - np.nanmin(triples)
        return Ratings(triples, shifted=True)
    return Ratings(triples, cost)


def _triple(text: str) -> tuple[float, ...] | None:
    numbers = read_numbers(text) or []
    if len(numbers) == 3 and numbers == sorted(numbers):
        return tuple(numbers)
    return WORDS.get(loose_key(text))
