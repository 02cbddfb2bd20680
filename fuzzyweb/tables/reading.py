"""From a file's bytes to sheets and tables."""

import re
from collections.abc import Iterator
from dataclasses import replace

from fuzzyweb.errors import Refusal

from .conventions import settle
from .delimited import read_delimited
from .formats import format_of, read_declared
from .layout import lay_out
from .limits import SPARE_ROWS, check_bytes, check_rows
from .notices import column_notices, text_notices
from .progress import Progress, stage, unwatched
from .shapes import ReadOptions, Sheet, Table
from .workbooks import Workbook, is_workbook

DETECT = ReadOptions()
MAX_NOTICES = 20


def read_sheets(data: bytes, options: ReadOptions = DETECT) -> list[Sheet]:
    """The raw grid of each visible sheet that holds something, or of `options.sheet` alone."""
    return list(_open(data, options, unwatched)[1])


def read_table(data: bytes, options: ReadOptions = DETECT, *, progress: Progress = unwatched) -> Table:
    """The table in `options.sheet`, or else in the first sheet that is more than a cover page."""
    names, sheets = _open(data, options, stage(progress, 0, 0.5))
    sheet = next(sheets)
    if _is_cover(sheet):
        sheet = next((other for other in sheets if not _is_cover(other)), sheet)
    table = _table(sheet, options, stage(progress, 0.5, 1))
    notices = table.notices
    if len(names) > 1 and options.sheet is None:
        others = ", ".join(f"“{name}”" for name in names if name != sheet.name)
        notices = [f"Sheet “{sheet.name}” was read. The workbook also has {others}.", *notices]
    return replace(table, sheets=names, notices=notices)


def table_from_sheet(sheet: Sheet, options: ReadOptions = DETECT) -> Table:
    return _table(sheet, options, unwatched)


def _table(sheet: Sheet, options: ReadOptions, progress: Progress) -> Table:
    cells, header_row, notices, declared = lay_out(sheet, options.header_row)
    check_rows(len(cells))
    progress(0.1)
    notices = text_notices(cells, sheet, options) + notices
    options = replace(
        options,
        encoding=sheet.encoding,
        delimiter=sheet.delimiter,
        sheet=sheet.name or None,
        header_row=header_row,
    )
    if sheet.declared:  # its numbers were written out with a point
        options = replace(options, decimal=".")
    options, guesses = settle(cells, options, sheet.decimal, stage(progress, 0.1, 0.6))
    notices = guesses + notices + column_notices(cells, options, stage(progress, 0.6, 1))
    if len(notices) > MAX_NOTICES:
        notices[MAX_NOTICES - 1 :] = [f"There are {len(notices) - MAX_NOTICES + 1} more notices."]
    return Table(cells, options, [sheet.name] if sheet.name else [], notices, declared)


def _open(data: bytes, options: ReadOptions, progress: Progress) -> tuple[list[str], Iterator[Sheet]]:
    """The names of a workbook's sheets, and at least one sheet."""
    check_bytes(len(data), "The file is")
    if not data:
        raise Refusal("The file is empty.", "file")
    if kind := format_of(data):
        return [], iter([read_declared(data, kind, options, progress)])
    if not is_workbook(data):
        return [], iter([read_delimited(data, options, progress)])
    book = Workbook(data, options.sheet, options.decimal)
    return book.names, _filled_sheets(book, options, progress)


def _filled_sheets(book: Workbook, options: ReadOptions, progress: Progress) -> Iterator[Sheet]:
    found = False
    for sheet in book.sheets(progress):
        if sheet.filled.any(axis=None):
            found = True
            yield _split_if_delimited(sheet, options)
    if not found:
        subject = f"Sheet “{options.sheet}”" if options.sheet else "The workbook"
        raise Refusal(f"{subject} is empty.", "file")


def _split_if_delimited(sheet: Sheet, options: ReadOptions) -> Sheet:
    """A CSV file that was opened with the wrong separator has each of its lines in one cell."""
    if sheet.cells.shape[1] > 1 or len(lines := sheet.cells[0][sheet.filled[0]].head(SPARE_ROWS)) < 3:
        return sheet
    unquoted = lines.str.replace(r'"[^"]*"', "", regex=True)
    for delimiter in ";\t|,":
        counts = unquoted.str.count(re.escape(delimiter))
        if counts.min() > 0 and counts.nunique() == 1:
            text = "\n".join(sheet.cells[0]).encode()
            split = read_delimited(text, replace(options, encoding="utf-8", delimiter=delimiter), unwatched)
            return replace(split, name=sheet.name, encoding=None)
    return sheet


def _is_cover(sheet: Sheet) -> bool:
    return bool((sheet.filled.sum(axis=1) > 1).sum() < 2)
