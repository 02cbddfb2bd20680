"""The one header rule: where a table lies in a sheet, and what its columns are called."""

import re

import numpy as np
import pandas as pd

from fuzzyweb.errors import Refusal

from .limits import SPARE_ROWS
from .numbers import is_missing, look_like_numbers
from .shapes import Sheet, quoted

TOTAL = re.compile(r"(grand )?(totals?|sum|mean|average|summe|gesamt|totale|totaal):?", re.I)
NOTE = re.compile(r"(notes?|sources?)\b|[*†#©`]", re.I)


def lay_out(sheet: Sheet, header_row: int | None) -> tuple[pd.DataFrame, int, list[str]]:
    """The table's named cells, the number of its header row, and notices of what was changed."""
    filled = sheet.filled
    rows = sheet.cells.index[filled.any(axis=1)]
    subject = f"Sheet “{sheet.name}”" if sheet.name else "The file"
    if rows.empty:
        raise Refusal(f"{subject} is empty.", "file")
    notices = []
    if header_row is None:
        header_row = _find_header(_excerpt(sheet.cells, rows[:SPARE_ROWS]))
        if look_like_numbers(sheet.cells.loc[header_row]).mean() > 0.5:
            notices.append(
                f"Row {header_row} was read as the header, but holds numbers. "
                "If the table has no header, set the header row to 0."
            )
    elif header_row and header_row not in rows:
        raise Refusal(f"Row {header_row} is empty, so it cannot be the header.", "file")
    header = sheet.cells.loc[header_row] if header_row else pd.Series("", sheet.cells.columns)

    above, rows = rows[rows < header_row], rows[rows > header_row]
    if len(above):
        notices.append(f"Row {header_row} is the header; the text above it was skipped.")
    if rows.empty:
        raise Refusal(f"{subject} has a header but no rows below it.", "file")
    for row, what in _not_data(sheet.cells, rows).items():
        notices.append(f"Row {row} looks like {what}, and was left out.")
        rows = rows[rows != row]
    filled = filled.loc[rows]
    if sheet.lengths is not None and header_row:
        notices += _check_lengths(sheet.lengths, header, filled)

    header = header[(header != "") | filled.any()]
    names, renamed = _names(header)
    cells = _rows(sheet.cells, rows)[header.index].set_axis(names, axis=1)
    return cells, header_row, notices + (renamed if header_row else [])


def _rows(cells: pd.DataFrame, rows: pd.Index) -> pd.DataFrame:
    """A run of rows with no gap is sliced, which copies nothing."""
    unbroken = rows[-1] - rows[0] + 1 == len(rows)
    return cells.loc[rows[0] : rows[-1]] if unbroken else cells.loc[rows]


def _excerpt(cells: pd.DataFrame, rows: pd.Index) -> pd.DataFrame:
    """A few rows as one block of objects, on which pandas does not loop over the columns."""
    return pd.DataFrame(_rows(cells, rows).to_numpy(object), rows, cells.columns, dtype=object)


def _find_header(top: pd.DataFrame) -> int:
    """The first row that spans most of the table, unless a fuller row of names follows it."""
    filled = top != ""
    filled = filled.loc[:, filled.sum() > 1]  # a lone cell does not make a column
    if filled.empty:
        return int(top.index[0])
    spans = filled.sum(axis=1)
    # The corner above a column of row labels is often blank.
    spans += (spans > 0) & ~filled.iloc[:, 0] & filled.iloc[:, 1:].all(axis=1)
    first = int((2 * spans > spans.max()).idxmax())
    fuller = spans.index[spans > spans[first]]
    if len(fuller):
        names, below = top.loc[fuller[0]], top.loc[fuller[0] + 1 :]
        recurs = ((below == names) & (below != "")).any(axis=None)
        if len(below) and not recurs and not look_like_numbers(names).any():
            return int(fuller[0])
    return first


def _not_data(cells: pd.DataFrame, rows: pd.Index) -> dict[int, str]:
    """A row of units at the top, and totals and notes at the foot."""
    found = {}
    if _is_units(_excerpt(cells, rows[:SPARE_ROWS])):
        found[rows[0]] = "a row of units"
    foot = _excerpt(cells, rows[-SPARE_ROWS:])
    wide = (foot != "").sum(axis=1).median() > 1
    gaps = foot.index[1:][np.diff(foot.index) > 1]
    for row in foot.index[:0:-1]:
        texts = foot.loc[row][foot.loc[row] != ""]
        label, apart = texts.iloc[0], len(gaps) == 1 and row >= gaps[0]
        unique = (foot[texts.index[0]] == label).sum() == 1
        if TOTAL.fullmatch(label) and unique and look_like_numbers(texts).any():
            found[row] = f"a summary ({quoted(label)})"
        elif wide and len(texts) == 1 and (NOTE.match(label) or (apart and " " in label)):
            found[row] = f"a note ({quoted(label)})"
        else:
            break
    return found


def _is_units(top: pd.DataFrame) -> bool:
    """Whether the first row has no numbers, and short words above most columns of numbers."""
    if len(top) < 4 or look_like_numbers(top.iloc[0]).any():
        return False
    if top.iloc[0].isin(["", "-", "–"]).all():  # a dash stands for "no unit"
        return True
    below = look_like_numbers(top.iloc[1:].stack()).reshape(len(top) - 1, -1)
    units = top.iloc[0][below.mean(axis=0) > 0.5]
    words = units[~is_missing(units, na_is_missing=True, numeric=True)]
    bracketed = words.str.fullmatch(r"\(.*\)|\[.*\]")
    enough = len(words) > 1 or bracketed.any()
    return bool(enough and 2 * len(words) >= len(units) and words.str.len().max() <= 12)


def _check_lengths(lengths: pd.Series, header: pd.Series, filled: pd.DataFrame) -> list[str]:
    expected = lengths[header.name]
    long = filled.index[filled.iloc[:, expected:].any(axis=1)]
    if len(long):
        raise Refusal(
            f"Row {long[0]} has {lengths[long[0]]} cells, but the header in row {header.name} has "
            f"{expected}. Put quotation marks around any cell that holds the separator, "
            "or choose another separator or header row.",
            "file",
        )
    # Some programs leave off the empty cells at the end of a row.
    named = header.index[header != ""][-1] + 1
    short = filled.index[lengths[filled.index] < named]
    if short.empty:
        return []
    others = f", and {len(short) - 1:,} more rows are short" if len(short) > 1 else ""
    return [
        f"Row {short[0]} has only {lengths[short[0]]} of the header's {named} cells{others}. "
        "The cells at the end were read as missing."
    ]


def _names(header: pd.Series) -> tuple[list[str], list[str]]:
    typed = {position: " ".join(text.split()) for position, text in header.items()}
    reserved = {name.casefold() for name in typed.values()}
    names: dict[str, str] = {}
    notices = []
    for position, text in typed.items():
        name = stem = text or f"Column {position + 1}"
        copy = 1
        while name.casefold() in names or (name != text and name.casefold() in reserved):
            copy += 1
            name = f"{stem} ({copy})"
        names[name.casefold()] = name
        if name != text:
            fault = "repeats a name" if text else "has no name"
            notices.append(f"Column {position + 1} {fault}, and is now {quoted(name)}.")
    return list(names.values()), notices
