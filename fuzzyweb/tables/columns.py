"""Guessing a column's type, and giving it one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from fuzzyweb.errors import Refusal

from .categories import category_keys, in_order, usual_spellings
from .numbers import SPREADSHEET_ERRORS, is_missing, to_numbers
from .shapes import ReadOptions, Table, quoted

MAX_LEVELS = 100
FEW = 10  # values: fewer prove nothing by being all different, and can serve as categories
ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|identifier)$|^id[\W_])|[a-z]I[Dd]$")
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
    type: Literal["number", "nominal", "ignored"]
    reason: str  # why it is ignored
    missing: int
    distinct: int
    examples: list[str]
    levels: list[str]  # empty if there are more than MAX_LEVELS
    not_number: str | None  # the first cell that stops it being a number


class _Column:
    """A column by its distinct values, each indexed by the row where it first occurs."""

    def __init__(self, cells: pd.Series, options: ReadOptions) -> None:
        self.name, self.decimal = str(cells.name), options.decimal or "."
        self.codes, texts = pd.factorize(cells.astype("str").fillna(""))
        # Codes are given in order of appearance, so their running maximum rises at each new one.
        first = np.diff(np.maximum.accumulate(self.codes), prepend=-1) > 0
        self.texts = pd.Series(texts, cells.index[first])
        self.counts = np.bincount(self.codes)
        self.numbers = to_numbers(self.texts, self.decimal)
        self.is_number = ~np.isnan(self.numbers)
        no_number = is_missing(self.texts, options.na_is_missing, numeric=True).to_numpy()
        self.strays = self.texts[~self.is_number & ~no_number]
        self.numeric = self.strays.empty and self.is_number.any()
        self.present = ~is_missing(self.texts, options.na_is_missing, self.numeric).to_numpy()
        self.values = self.texts[self.present]
        self.size = int(self.counts[self.present].sum())
        self.mostly_numeric = 2 * self.counts[self.is_number].sum() > self.size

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


def describe_columns(table: Table) -> list[ColumnGuess]:
    return [_describe(_Column(cells, table.options)) for _, cells in table.cells.items()]


def _describe(column: _Column) -> ColumnGuess:
    levels = column.spellings.drop_duplicates()
    kind, reason = _guess(column, len(levels))
    return ColumnGuess(
        name=column.name,
        type=kind,
        reason=reason,
        missing=len(column.codes) - column.size,
        distinct=len(levels),
        examples=levels.iloc[:5].tolist(),
        levels=in_order(levels, column.decimal) if len(levels) <= MAX_LEVELS else [],
        not_number=column.not_number,
    )


def _guess(column: _Column, distinct: int) -> tuple[Literal["number", "nominal", "ignored"], str]:
    if not distinct:
        return "ignored", "It has no values."
    if ID_NAME.search(column.name) and 2 * distinct > column.size:
        return "ignored", "It looks like an identifier."
    if column.numeric and not column.share(r"0\d+"):  # 007 is a code
        steps = np.diff(column.numbers)
        if distinct == len(column.codes) >= FEW and column.numbers[0] in (0, 1) and all(steps == 1):
            return "ignored", "It numbers the rows."
        return "number", ""
    if column.share(DATE) > 0.8:
        return "ignored", "It holds dates or times."
    if column.has_units:
        return "ignored", f"Its numbers have a unit beside them: {column.not_number}."
    if column.not_number and column.mostly_numeric and distinct > FEW:
        return "ignored", f"It is mostly numbers, but {column.not_number}."
    nearly_unique = column.size >= FEW and distinct > 0.9 * column.size
    if nearly_unique or (distinct > MAX_LEVELS and 2 * distinct > column.size):
        prose = column.share(r"(?s)(\S+\s+){3}.*") > 0.5
        return "ignored", "It holds free text." if prose else "It looks like an identifier."
    return "nominal", ""


def column_notices(cells: pd.DataFrame, options: ReadOptions) -> list[str]:
    """What would otherwise change a column's meaning unseen."""
    notices = []
    for name, texts in cells.items():
        column, subject = _Column(texts, options), f"Column {quoted(name)}"
        errors = column.texts[column.texts.isin(SPREADSHEET_ERRORS)]
        if len(errors):
            notices.append(
                f"{subject} has spreadsheet errors, such as {errors.iloc[0]} in row "
                f"{errors.index[0]}. They count as missing."
            )
        if column.numeric:
            continue
        if column.not_number and (column.mostly_numeric or column.has_units):
            notices.append(
                f"{subject} looks numeric, but {column.not_number}. To use it as numbers, "
                "leave only a number, or nothing, in each cell."
            )
        elif len(column.values) <= 10 * MAX_LEVELS:
            notices += _spelling_notices(column, subject)
    return notices


def _spelling_notices(column: _Column, subject: str) -> list[str]:
    notices = []
    merged = column.values[column.values != column.spellings]
    if len(merged):
        row = merged.index[0]
        notices.append(
            f"{subject} has spellings that differ only in case or spacing: {quoted(merged[row])} "
            f"in row {row} counts as {quoted(column.spellings[row])}."
        )
    levels = column.spellings.drop_duplicates()
    twins = levels[levels.str.endswith(".") & levels.str.removesuffix(".").isin(levels)]
    if len(twins):
        notices.append(
            f"{subject} has both {quoted(twins.iloc[0][:-1])} and, in row {twins.index[0]}, "
            f"{quoted(twins.iloc[0])}. They count as two categories."
        )
    return notices


def typed_column(
    cells: pd.Series,
    type: Literal["number", "nominal", "ordinal"],
    options: ReadOptions,
    levels: Sequence[str] | None = None,
) -> pd.Series:
    """Text cells as floats with NaN, or as a Categorical, which is ordered if ordinal.

    `options` is the table's, as resolved. `levels` gives the categories and their order.
    """
    column = _Column(cells, options)
    if type == "number":
        if column.not_number:
            message = f"Column {quoted(column.name)} cannot be a number: {column.not_number}."
            raise Refusal(message, "file")
        return pd.Series(column.numbers[column.codes], cells.index, name=cells.name)

    if levels is None:
        levels = in_order(column.spellings.drop_duplicates(), column.decimal)
    named = pd.Series(levels, dtype="str")
    keys = category_keys(named)
    named, keys = named[~keys.duplicated()], keys.drop_duplicates()
    positions = np.where(
        column.present, pd.Index(keys).get_indexer(category_keys(column.texts)), -1
    )
    unknown = column.texts[column.present & (positions < 0)]
    if len(unknown):
        raise Refusal(
            f"Row {unknown.index[0]} of {quoted(column.name)} holds {quoted(unknown.iloc[0])}, "
            "which is not one of the column's categories.",
            "file",
        )
    values = pd.Categorical.from_codes(positions[column.codes], named, ordered=type == "ordinal")
    return pd.Series(values, cells.index, name=cells.name)
