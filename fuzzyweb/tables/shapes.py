"""What the reader takes and gives."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from xlsxwriter.utility import xl_col_to_name

from fuzzyweb.errors import Refusal

# Besides spaces: the NULs of fixed-width exports, a DOS end-of-file mark and invisible marks.
PADDING = " \t\n\r\v\f\0\x1a\xa0\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. `None` means detect."""

    encoding: str | None = None
    delimiter: str | None = None
    sheet: str | None = None
    header_row: int | None = None  # as the user counts rows; 0 if there is no header
    decimal: str | None = None
    na_is_missing: bool | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise Refusal("The decimal mark must be a point or a comma.", "file")
        if self.delimiter not in (None, *",;\t| :^~"):
            raise Refusal("The separator must be a tab, a space or one of , ; | : ^ ~", "file")
        if self.header_row is not None and self.header_row < 0:
            raise Refusal("The header row cannot be negative.", "file")


@dataclass(frozen=True)
class Declared:
    """What a file says of a column, besides its name."""

    description: str = ""
    levels: Sequence[str] = ()  # its categories, in the file's order
    is_ordered: bool = False


@dataclass(frozen=True, eq=False)
class Sheet:
    """A raw grid of trimmed text, by the user's row number and the 0-based column position."""

    name: str
    cells: pd.DataFrame
    encoding: str | None = None
    delimiter: str | None = None
    # The mark that a workbook's own numbers were written out with, if any needed one.
    decimal: str | None = None
    # A text file's rows may differ in length, which padding them into a grid would hide.
    lengths: pd.Series | None = None
    declared: Sequence[Declared] = ()  # by column, in a format whose first row is known to be the header

    @cached_property
    def filled(self) -> pd.DataFrame:
        """Which cells hold something. It is one block, so work along its rows is quick."""
        columns = (pc.binary_length(pa.array(cells)) for _, cells in self.cells.items())
        block = np.array([np.asarray(lengths) > 0 for lengths in columns], dtype=bool)
        block = block.reshape(self.cells.shape[::-1])
        return pd.DataFrame(block.T, self.cells.index, self.cells.columns, copy=False)

    def place(self, row: int, column: int) -> str:
        if not self.name:
            return f"row {row}, column {column + 1}"
        return f"cell {xl_col_to_name(column)}{row} of sheet “{self.name}”"


@dataclass(frozen=True, eq=False)
class Table:
    """Trimmed text under unique column names, by the user's row number."""

    cells: pd.DataFrame
    options: ReadOptions
    sheets: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    declared: dict[str, Declared] = field(default_factory=dict)


def grid(columns: Iterable[pa.Array | pa.ChunkedArray]) -> pd.DataFrame:
    """Columns of text as the cells of a `Sheet`."""
    trimmed = (pc.utf8_trim(column, PADDING) for column in columns)
    cells = pd.DataFrame({at: pd.array(column, dtype="str") for at, column in enumerate(trimmed)}, copy=False)
    cells.index += 1
    return cells


def rows_of(cells: pd.DataFrame, rows: pd.Index) -> pd.DataFrame:
    """A run of rows with no gap is sliced, which copies nothing."""
    unbroken = rows[-1] - rows[0] + 1 == len(rows)
    return cells.loc[rows[0] : rows[-1]] if unbroken else cells.loc[rows]


def excerpt(cells: pd.DataFrame, rows: pd.Index) -> pd.DataFrame:
    """A few rows as one block of objects, on which pandas does not loop over the columns."""
    return pd.DataFrame(rows_of(cells, rows).to_numpy(object), rows, cells.columns, dtype=object)


def quoted(text: str) -> str:
    """A cell as a message shows it."""
    return f"“{text}”" if len(text) <= 60 else f"“{text[:59]}…”"
