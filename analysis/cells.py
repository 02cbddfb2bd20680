"""A column's text as values, under the settings that the analyst gave it.

A column is a mapping: the reader's `ColumnGuess`, with `role`, `profile`, and any of `link` (its
criterion's id), `levels` (an ordinal's order), `terms` (a fuzzy one's), `missing_codes` and `log`.
`declared` has the type and levels that an SPSS file or the like gave it.
`chosen` holds the settings that the analyst gave, as against those guessed. Rows count from 1.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from analysis.methods.common.columns import known_in_order, quantiles
from analysis.methods.terms import Term, typical_values
from fuzzyweb.errors import Refusal
from fuzzyweb.tables import (
    ReadOptions,
    Table,
    describe_columns,
    parse_number,
    typed_column,
    with_plain_numbers,
)

Column = dict[str, Any]

BINS = 24
COMMONEST = 12


def values(cells: pd.Series, column: Column, options: ReadOptions) -> pd.Series:
    """Numbers, categories, or for a fuzzy column either, in the data's own units."""
    cells = without_codes(cells, column, options)
    if column["type"] == "number":
        return typed_column(cells, "number", options)
    if column["type"] == "ordinal":
        return typed_column(cells, "ordinal", options, column["levels"])
    if column["type"] == "fuzzy":
        cells = with_plain_numbers(cells, options.decimal or ".")
    return typed_column(cells, "nominal", options)


def new_values(cells: pd.Series, column: Column, options: ReadOptions) -> pd.Series:
    """The same for rows from elsewhere, whose categories may be spelt otherwise, or be new."""
    if column["type"] not in ("nominal", "ordinal"):
        return values(cells, column, options)
    cells = without_codes(cells, column, options)
    found = typed_column(cells, "nominal", options).cat.categories
    return typed_column(cells, "nominal", options, [*column["levels"], *found])


def for_model(column_values: pd.Series, column: Column) -> pd.Series:
    """The logarithm, if the column asks for it: of 1 + x where its least value is 0."""
    if not is_logged(column):
        return column_values
    shifted = column_values + log_shift(column)
    for row in shifted.index[shifted <= 0][:1]:
        problem = f"Row {row} of “{column['name']}” holds {column_values[row]:g}"
        raise Refusal(f"{problem}, which has no logarithm.", "columns")
    return shifted.apply(np.log)


def is_logged(column: Column) -> bool:
    return bool(column.get("log")) and column["type"] == "number"


def log_shift(column: Column) -> int:
    return int(column["profile"].get("min") == 0)


def terms_of(column: Column) -> list[Term]:
    return [Term(**term) for term in column["terms"]]


def without_codes(cells: pd.Series, column: Column, options: ReadOptions) -> pd.Series:
    for code in column.get("missing_codes", ()):
        cells = cells.mask(_holds_code(cells, code, options), "")
    return cells


def read_codes(typed: Sequence[str], cells: pd.Series, options: ReadOptions) -> list[str]:
    """Missing-value codes, one to an item. One that no cell holds may be several: "-99, 999"."""
    codes: list[str] = []
    for text in typed:
        is_one = _holds_code(cells, text, options).any()
        separator = r";|,\s|,(?!\d)" if options.decimal == "," else r"[;,]"
        codes += [text] if is_one else [part.strip() for part in re.split(separator, text) if part.strip()]
    return codes


def _holds_code(cells: pd.Series, code: str, options: ReadOptions) -> pd.Series:
    """A code that is a number matches that number with zeros after it, and with any kind of minus."""
    found = cells.str.lower() == code.lower()
    number = parse_number(re.sub("^[–—]", "-", code), options.decimal)
    if number is not None:
        whole, _, fraction = np.format_float_positional(abs(number)).partition(".")
        decimals = rf"[.,]{fraction}0*" if fraction else r"(?:[.,]0+)?"
        found |= cells.str.fullmatch(("[-−–]" if number < 0 else "") + whole + decimals)
    return found


def guess(cells: pd.Series, column: Column, options: ReadOptions) -> Column:
    """What the reader makes of the column once its missing-value codes are blank."""
    table = Table(without_codes(cells, column, options).to_frame(), options)
    return {key: value for key, value in asdict(describe_columns(table)[0]).items() if key != "in_file_order"}


def profile(typed: pd.Series, column: Column) -> dict[str, Any]:
    """Of a column's `values`: quartiles and a histogram, or the commonest categories."""
    if column["type"] == "number":
        return _numbers(typed.to_numpy())
    if column["type"] == "fuzzy":
        return _numbers(typical_values(typed, terms_of(column)))
    counts = typed.value_counts(sort=column["type"] == "nominal")
    shown = counts.head(COMMONEST) if column["type"] == "nominal" else counts
    return {"levels": shown.index.tolist(), "counts": shown.tolist()}


def settings_of(column: Mapping[str, Any]) -> Column:
    """What a run must copy to read the column in the same way for ever."""
    kept = {"name", "type", "role", "missing_codes", "log", "terms"}
    kept |= {"levels"} if column["type"] in ("ordinal", "nominal") else set()
    least = {"profile": {"min": column["profile"].get("min")}}
    return {key: value for key, value in column.items() if key in kept} | least


def _numbers(numbers: np.ndarray) -> dict[str, Any]:
    known = known_in_order(numbers)
    if not len(known):
        return {}
    least, q1, median, q3, most = quantiles(known, [0, 0.25, 0.5, 0.75, 1])
    are_few_counts = most - least < BINS and abs(most) < 1e9 and np.array_equal(known, known.round())
    half = 0.5 if are_few_counts else 0  # which gives a bar to each
    bins = int(most - least) + 1 if half else BINS
    margin = half or (0 if most - least > 1e-9 * abs(most) else abs(most) or 1)
    counts, edges = np.histogram(known, bins, (least - margin, most + margin))
    quartiles = {"min": least, "q1": q1, "median": median, "q3": q3, "max": most}
    return quartiles | {"counts": counts.tolist(), "span": [float(edges[0]), float(edges[-1])]}
