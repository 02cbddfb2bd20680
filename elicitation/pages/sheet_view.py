"""A sheet of an imported file as a template draws it, with the blocks that were found on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from xlsxwriter.utility import xl_col_to_name

from elicitation.importers.matrices import Block
from fuzzyweb.tables import Sheet, parse_number

MOST_ROWS, MOST_COLUMNS = 150, 40
ROWS_OF_A_TABLE = 12  # where it has no blocks
LONGEST_TEXT = 28


class ShownCell(NamedTuple):
    text: str
    style: str = ""
    number: int | None = None  # of the block that starts in it


@dataclass(frozen=True)
class SheetView:
    letters: list[str]
    rows: list[tuple[int, list[ShownCell]]]
    is_cut: bool


def view_of(sheet: Sheet, blocks: Sequence[Block]) -> SheetView:
    """Only the rows that hold something. The blocks are numbered from 1."""
    filled = sheet.cells[sheet.filled.any(axis=1)]
    shown = filled.iloc[: MOST_ROWS if blocks else ROWS_OF_A_TABLE, :MOST_COLUMNS]
    rows = {
        row: [ShownCell(_short(text)) for text in texts]
        for row, texts in zip(shown.index, shown.to_numpy(), strict=True)
    }
    for number, block in enumerate(blocks, 1):
        top, left, bottom, right = block.area
        for row in rows.keys() & range(top, bottom + 1):
            for column in range(left, min(right + 1, MOST_COLUMNS)):
                starts = (row, column) == (top, left)
                style = "answers" if block.is_used else "working"
                rows[row][column] = ShownCell(rows[row][column].text, style, number if starts else None)
    return SheetView(
        list(map(xl_col_to_name, shown.columns)), list(rows.items()), shown.shape != filled.shape
    )


def _short(text: str) -> str:
    if len(text) > 7 and "." in text and (number := parse_number(text)) is not None:
        return f"{number:.4g}"
    return text if len(text) <= LONGEST_TEXT else f"{text[: LONGEST_TEXT - 1]}…"
