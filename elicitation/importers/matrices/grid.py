"""A sheet's filled rows and columns, and what each cell is worth as a judgement."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from elicitation.importers.matrices.block import Area, Block, Cell
from elicitation.importers.reading import UNANSWERED, File, Source, plain_name
from fuzzyweb.errors import Refusal
from fuzzyweb.tables import Sheet

NO_VALUE = (np.nan,) * 3
CAPTION_LINES = 3


class Grid:
    def __init__(self, file: File, sheet: Sheet, source: Source) -> None:
        self.file, self.sheet, self.source = file, sheet, source
        filled = sheet.cells.loc[sheet.filled.any(axis=1), sheet.filled.any()]
        self.row_numbers, self.column_numbers = filled.index.tolist(), filled.columns.tolist()
        self.rows: list[list[str]] = filled.to_numpy().tolist()
        self.height, self.width = filled.shape
        self.taken = np.zeros(filled.shape, bool)  # by the values of a block
        self.value = cache(self._value)

    def at(self, row: int, column: int) -> str:
        return self.rows[row][column] if 0 <= row < self.height and 0 <= column < self.width else ""

    def text(self, row: int, column: int, stride: int = 1) -> str:
        """Of one judgement, which takes three columns where `stride` is 3."""
        texts = (self.at(row, at) for at in range(column, column + stride))
        # A 0 fills the triangle that nobody answered, and -3 stands for 1/3.
        return "; ".join(re.sub(r"^[-−](?=[2-9]$)", "1/", text) for text in texts if text not in ("", "0"))

    def middle(self, row: int, column: int, stride: int = 1) -> float:
        return self.value(self.text(row, column, stride))[1]

    def is_blank(self, row: int, column: int, stride: int = 1) -> bool:
        return self.text(row, column, stride).casefold() in UNANSWERED

    def has_number_beside(self, row: int, column: int, down: int, across: int) -> bool:
        """Whether the neighbouring cell, with no empty row or column between, has one of no block."""
        there = row + down, column + across
        if not re.match(r"[-−]?[\d.,]", self.at(*there)) or self.taken[there]:
            return False
        rows, columns = self.row_numbers, self.column_numbers
        return (rows[there[0]] - rows[row], columns[there[1]] - columns[column]) == (down, across)

    def is_name(self, text: str) -> bool:
        """Criterion E is not short for Equal, and a year may be a name."""
        if np.isnan(self.value(text)[1]):
            return bool(re.search(r"[^\W\d]|^\d{4}$", text)) and text.casefold() not in UNANSWERED
        return len(text) <= 2 and text.isalpha()

    def place(self, row: int, column: int) -> str:
        place = self.sheet.place(self.row_numbers[row], self.column_numbers[min(column, self.width - 1)])
        return f"{place} of {self.file.name}" if self.file.prefix else place

    def block(
        self, rows: Sequence[int], left: int, stride: int, names: Sequence[str], header: int | None
    ) -> Block:
        """Of the matrix whose items have these rows, in the order of its columns."""
        n, top = len(rows), min(rows)
        right = min(left + n * stride, self.width)
        cells = {
            (i, j): Cell(self.text(row, left + j * stride, stride), self.place(row, left + j * stride))
            for i, row in enumerate(rows)
            for j in range(n)
        }
        for i in range(n):
            if cells[i, i].text.casefold() in ("x", "*"):
                cells[i, i] = cells[i, i]._replace(text="")
        values = np.reshape([self.value(cell.text) for cell in cells.values()], (n, n, 3))
        area = self.take(top, left, max(rows) + 1, right)
        captions = self.captions(
            top if header is None else header, left, right, has_corner=header is not None
        )
        beside = "" if header is None else self.at(header, right)
        return Block(
            self.file, self.sheet, area, list(map(plain_name, names)), cells, values, captions, beside
        )

    def take(self, top: int, left: int, stop_row: int, stop_column: int) -> Area:
        self.taken[top:stop_row, left:stop_column] = True
        rows, columns = self.row_numbers, self.column_numbers
        return Area(rows[top], columns[left], rows[stop_row - 1], columns[stop_column - 1])

    def captions(self, top: int, left: int, right: int, *, has_corner: bool) -> list[str]:
        """The corner, and each short line above the block. A line's words may stand a little to the left."""
        start = max(left - 3, 0)
        while self.taken[top : top + 2, start : max(left - 1, 0)].any():  # a neighbour's captions are its own
            start += 1

        def words_in(row: int) -> list[str]:
            """Less those of a list that runs down beside the block."""
            is_listed = (
                at < left - 1 and all(self.at(row - up, at) for up in (1, 2)) for at in range(start, right)
            )
            texts = zip(self.rows[row][start:right], is_listed, strict=True)
            return [text for text, in_a_list in texts if text and not in_a_list]

        corners = [
            self.at(top, at)
            for at in range(left - 1, start - 1, -1)
            if at == left - 1 or not self.at(top + 1, at)
        ]
        found = [next(filter(self.is_name, corners), "") if has_corner else ""]
        for row in range(top - 1, max(top - 1 - CAPTION_LINES, -1), -1):
            texts = words_in(row)
            if self.taken[row, start:right].any() or len(texts) > 3:
                break
            if texts and self.is_name(texts[0]):
                found.append(": ".join(text.rstrip(":") for text in texts) if texts[1:] else texts[0])
        return found

    def _value(self, text: str) -> tuple[float, float, float]:
        try:
            return self.source.value(text).value if text else NO_VALUE
        except Refusal:
            return NO_VALUE
