"""Telling the user what could otherwise be misread unseen."""

import pandas as pd

from .numbers import SPREADSHEET_ERRORS, all_plain, is_among
from .progress import Progress, reported
from .shapes import ReadOptions, Sheet, quoted
from .tally import FEW, Tally

MAX_SPELLINGS = 1_000  # a column with more is not one of categories


def text_notices(cells: pd.DataFrame, sheet: Sheet, options: ReadOptions) -> list[str]:
    """Guesses about a text file that only its author can check."""
    notices = []
    if sheet.encoding and not options.encoding and not sheet.encoding.lower().startswith("utf"):
        columns = (column[~column.str.isascii()] for _, column in sheet.cells.items())
        accented = next((column for column in columns if len(column)), None)
        if accented is not None:
            notices.append(
                f"The file was read as {sheet.encoding} text. If {quoted(accented.iloc[0])} in "
                f"row {accented.index[0]} is misspelt, choose another encoding."
            )
    if sheet.delimiter and not options.delimiter:
        joined = [name for name in cells if ";" in name and sheet.delimiter == ","]
        if cells.shape[1] == 1:
            notices.append("Only one column was found. If there are more, choose the separator.")
        elif joined:
            notices.append(
                f"The columns were split at commas, and one is called {quoted(joined[0])}. "
                "If that is wrong, choose the semicolon as the separator."
            )
    return notices


def column_notices(cells: pd.DataFrame, options: ReadOptions, progress: Progress) -> list[str]:
    notices = []
    for name, texts in reported(cells.items(), cells.shape[1], progress):
        if len(padded := texts.head(FEW)[texts.head(FEW).str.fullmatch(r"0\d+")]) > FEW / 2:
            notices.append(
                f"Column {quoted(name)} has numbers with zeros in front, such as {padded.iloc[0]}. Check "
                "its type: a number if they are amounts, and a category if they are codes."
            )
        if all_plain(texts, options.decimal or "."):  # far quicker than a tally of measurements
            continue
        column, subject = Tally(texts, options), f"Column {quoted(name)}"
        if (is_error := is_among(column.texts, *SPREADSHEET_ERRORS)).any():
            errors = column.texts[is_error]
            notices.append(
                f"{subject} has spreadsheet errors, such as {errors.iloc[0]} in row "
                f"{errors.index[0]}. They count as missing."
            )
        if column.numeric:
            continue
        if column.not_number and (column.mostly_numeric or column.has_units):
            notices.append(
                f"{subject} looks numeric, but {column.not_number}. To use it as numbers, "
                f"leave in each cell nothing or a number such as 12{column.decimal}5."
            )
        elif len(column.values) <= MAX_SPELLINGS:
            notices += _spelling_notices(column, subject)
    return notices


def _spelling_notices(column: Tally, subject: str) -> list[str]:
    notices = []
    if len(column.levels) < len(column.values):
        merged = column.values[column.values != column.spellings]
        row = merged.index[0]
        notices.append(
            f"{subject} has spellings that differ only in case or spacing: {quoted(merged[row])} "
            f"in row {row} counts as {quoted(column.spellings[row])}."
        )
    rows = dict(zip(column.levels.tolist(), column.levels.index, strict=True))
    twin = next((level for level in rows if level.endswith(".") and level[:-1] in rows), None)
    if twin:
        notices.append(
            f"{subject} has both {quoted(twin[:-1])} and, in row {rows[twin]}, "
            f"{quoted(twin)}. They count as two categories."
        )
    return notices
