"""Guessing a column's type, and giving it one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from fuzzyweb.errors import Refusal

from .categories import category_keys, in_order
from .progress import Progress, reported, unwatched
from .shapes import Declared, ReadOptions, Table, quoted
from .tally import FEW, Tally

MAX_LEVELS = 100
ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|ident|identifier)(\W*(no|number))?\W*$|^id[\W_]|^(u?subj|pat|pt|case|user|subject|patient|record)id$)|[a-z]I[Dd]$"
)
# These say little alone, and count only where the cells bear them out.
NUMBERING_NAME = re.compile(
    r"(?i)^(column 1|#|no?\.?|n[rº°]\.?|num(ber)?|obs|row|_?index|s\.? ?no\.?|serial)$"
)
PHONE_NAME = re.compile(r"(?i)phone|^tel|mobile|^fax")
CODE_NAME = re.compile(r"(?i)zip|post|code|c[oó]d|^plz$|fips")
PHONE = r"\+?[\d(][\d() .-]{7,}\d"
ADDRESS = r"\d{1,3}(\.\d{1,3}){3}|[^@\s]+@[^@\s]+\.\w+"  # of a computer, or for e-mail
TIME = r"\d{1,2}:\d\d(:\d\d(\.\d+)?)?( ?[AaPp][Mm])?( ?(Z|UTC|[-+]\d\d:?\d\d))?"
MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d|\d{4})"
    rf"|\d\d?[- ]{MONTH}[- ]\d{{2,4}}|{MONTH} \d\d?, \d{{4}}"
)
DATE = rf"(({DAY})(,?[T ]{TIME})?|{TIME})"


@dataclass(frozen=True)
class ColumnGuess:
    name: str
    type: Literal["number", "nominal", "ordinal", "ignored"]
    reason: str  # why it is ignored
    missing: int
    distinct: int
    examples: list[str]
    levels: list[str]  # empty if there are more than MAX_LEVELS
    not_number: str | None  # the first cell that stops it being a number
    description: str = ""  # such as a survey's question
    in_file_order: bool = False  # the file itself gave the order of the levels


def describe_columns(table: Table, *, progress: Progress = unwatched) -> list[ColumnGuess]:
    columns = reported(table.cells.items(), table.cells.shape[1], progress)
    guesses = (_describe(Tally(cells, table.options)) for _, cells in columns)
    return [_as_declared(guess, table.declared.get(guess.name, Declared())) for guess in guesses]


def _as_declared(guess: ColumnGuess, declared: Declared) -> ColumnGuess:
    guess = replace(guess, description=declared.description[:500])
    if not (declared.levels and guess.levels):
        return guess
    places = {level.strip().casefold(): at for at, level in enumerate(declared.levels)}
    levels = sorted(guess.levels, key=lambda level: places.get(level.casefold(), len(places)))
    kind: Literal["ordinal", "nominal"] = "ordinal" if declared.is_ordered else "nominal"
    return replace(guess, type=kind, reason="", levels=levels, in_file_order=True)


def _describe(column: Tally) -> ColumnGuess:
    levels = column.levels
    kind, reason = _guess(column, len(levels))
    return ColumnGuess(
        name=column.name,
        type=kind,
        reason=reason,
        missing=len(column.codes) - column.size,
        distinct=len(levels),
        examples=levels.array[:5].tolist(),
        levels=in_order(levels, column.decimal) if len(levels) <= MAX_LEVELS else [],
        not_number=column.not_number,
    )


def _guess(column: Tally, distinct: int) -> tuple[Literal["number", "nominal", "ignored"], str]:
    if not distinct:
        return "ignored", "It has no values."
    if ID_NAME.search(column.name) and (2 * distinct > column.size or distinct > 2):
        return "ignored", "It looks like an identifier."
    if _holds_phone_numbers(column, distinct):
        return "ignored", "It looks like an identifier, such as a phone number."
    if column.numeric and _numbers_the_rows(column, distinct):
        return "ignored", "It numbers the rows."
    if column.numeric and not _holds_codes(column, distinct):
        return "number", ""
    if column.share(DATE) > 0.8:
        return "ignored", "It holds dates or times."
    if column.share(ADDRESS) > 0.8:
        return "ignored", "It looks like an identifier."
    if column.has_units:
        return "ignored", f"Its numbers have a unit beside them: {column.not_number}."
    if column.not_number and column.mostly_numeric and distinct > FEW:
        return "ignored", f"It is mostly numbers, but {column.not_number}."
    nearly_unique = column.size >= FEW and distinct > 0.9 * column.size
    if nearly_unique or (distinct > MAX_LEVELS and 2 * distinct > column.size):
        prose = column.share(r"(?s)(\S+\s+){3}.*") > 0.5
        return "ignored", "It holds free text." if prose else "It looks like an identifier."
    return "nominal", ""


def _numbers_the_rows(column: Tally, distinct: int) -> bool:
    if not (distinct == len(column.codes) > 2 and column.share(r"\d+") == 1):
        return False
    steps = np.diff(column.numbers)
    if NUMBERING_NAME.match(column.name):  # some rows may have been deleted
        return bool(np.all(steps > 0) and np.median(steps) == 1)
    return bool(distinct >= FEW and column.numbers[0] in (0, 1) and np.all(steps == 1))


def _holds_phone_numbers(column: Tally, distinct: int) -> bool:
    """Or other long numbers of one length, which no amount is for row after row."""
    sample = column.values.head(200)
    if not sample.str.fullmatch(PHONE).mean() > 0.9 or column.share(DATE) > 0.8:
        return False
    digits = sample.str.replace(r"\D", "", regex=True)
    is_decimal = column.numeric and sample.str.contains(r"[.,]").any()
    is_uniform = digits.str.len().nunique() == 1 and len(digits.iloc[0]) >= 9 and distinct >= FEW
    return not is_decimal and bool(
        PHONE_NAME.search(column.name) or (is_uniform and digits.str.endswith("00").mean() < 0.5)
    )


def _holds_codes(column: Tally, distinct: int) -> bool:
    """007 is a code, unless many values are padded so, as the amounts of a fixed-width export are."""
    padded = column.share(r"0\d+")
    return bool(padded and (padded < 0.5 or distinct <= 2 * FEW or CODE_NAME.search(column.name)))


def typed_column(
    cells: pd.Series,
    type: Literal["number", "nominal", "ordinal"],
    options: ReadOptions,
    levels: Sequence[str] | None = None,
) -> pd.Series:
    """Text cells as floats with NaN, or as a Categorical, which is ordered if ordinal.

    `options` is the table's, as resolved. `levels` gives the categories and their order.
    """
    column = Tally(cells, options)
    if type == "number":
        if column.not_number:
            message = f"Column {quoted(column.name)} cannot be a number: {column.not_number}."
            raise Refusal(message, "file")
        return pd.Series(column.numbers[column.codes], cells.index, name=cells.name, copy=False)

    if levels is None:
        levels = in_order(column.levels, column.decimal)
    named = pd.Series(levels, dtype="str")
    keys = category_keys(named)
    named, keys = named[~keys.duplicated()], keys.drop_duplicates()
    positions = np.where(column.present, pd.Index(keys).get_indexer(category_keys(column.texts)), -1)
    unknown = column.texts[column.present & (positions < 0)]
    if len(unknown):
        raise Refusal(
            f"Row {unknown.index[0]} of {quoted(column.name)} holds {quoted(unknown.iloc[0])}, "
            "which is not one of the column's categories.",
            "file",
        )
    distinct = pd.Categorical.from_codes(positions, named, ordered=type == "ordinal")
    return pd.Series(distinct.take(column.codes), cells.index, name=cells.name, copy=False)
