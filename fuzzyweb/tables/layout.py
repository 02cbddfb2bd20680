"""The one header rule: where a table lies in a sheet, and what its columns are called."""

from itertools import groupby
from typing import NamedTuple

import pandas as pd

from fuzzyweb.errors import Refusal

from . import baskets
from .limits import SPARE_ROWS
from .not_cases import Cases, further_headers, headings, repeated_headers, summaries_and_notes
from .numbers import look_like_numbers
from .shapes import Declared, Sheet, excerpt, quoted, rows_of

MOST_NAMED_ROWS = 4  # in notices


class Layout(NamedTuple):
    cells: pd.DataFrame
    header_row: int
    notices: list[str]  # of what was changed
    declared: dict[str, Declared]


def lay_out(sheet: Sheet, header_row: int | None) -> Layout:
    filled = sheet.filled
    rows = sheet.cells.index[filled.any(axis=1)]
    subject = f"Sheet “{sheet.name}”" if sheet.name else "The file"
    if rows.empty:
        raise Refusal(f"{subject} is empty.", "file")
    notices = []
    if sheet.declared:
        header_row = 1
    elif header_row is None and baskets.holds_baskets(sheet):
        return Layout(baskets.as_flags(sheet), 0, [baskets.NOTICE], {})
    elif header_row is None:
        header_row = _find_header(excerpt(sheet.cells, rows[:SPARE_ROWS]))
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
    declared, repeats = dict(enumerate(sheet.declared)), []
    if header_row and not declared:
        header, declared, further = _whole_header(sheet, header, rows)
        notices += [
            f"Row {row} looks like a row of units or a further header, and is not a case." for row in further
        ]
        rows = rows[len(further) :]
        if rows.empty:
            raise Refusal(f"{subject} has a header but no rows below it.", "file")
        repeats = repeated_headers(sheet.cells, [header_row, *further], rows[:-1])
    left_out = dict.fromkeys(repeats, "the header again")
    left_out |= summaries_and_notes(sheet.cells, rows.drop(repeats) if repeats else rows)
    left_out |= {row: "a heading" for row in headings(sheet.cells, filled.loc[rows]) if row not in left_out}
    for row in sorted(left_out)[:MOST_NAMED_ROWS]:
        notices.append(f"Row {row} looks like {left_out[row]}, and was left out.")
    if len(left_out) > MOST_NAMED_ROWS:
        notices.append(
            f"So were {len(left_out) - MOST_NAMED_ROWS} more such rows, as far as row {max(left_out)}."
        )
    rows = rows[~rows.isin(left_out)] if left_out else rows
    filled = filled.loc[rows]
    if sheet.lengths is not None and header_row:
        notices += _check_lengths(sheet.lengths, header, filled)

    header = header[(header != "") | filled.any()]
    names, renamed = _names(header)
    cells = rows_of(sheet.cells, rows)[header.index].set_axis(names, axis=1)
    by_name = {name: declared[at] for at, name in zip(header.index, names, strict=True) if at in declared}
    return Layout(cells, header_row, notices + (renamed if header_row else []), by_name)


def _whole_header(
    sheet: Sheet, header: pd.Series, rows: pd.Index
) -> tuple[pd.Series, dict[int, Declared], list[int]]:
    """The columns' names, what further rows of the header say of them, and those rows."""
    top = excerpt(sheet.cells, rows[:SPARE_ROWS])
    if len(top) > 1 and _is_subheader(top.iloc[0], header, top.iloc[1:]):
        names, descriptions = _joined(header, top.iloc[0])
        further = [rows[0], *further_headers(sheet.cells, header, rows[1:])]
        return names, {at: Declared(text) for at, text in descriptions.items()}, further
    further = further_headers(sheet.cells, header, rows)
    return header, {at: Declared(text) for at, text in top.iloc[0].items()} if further else {}, further


def _is_subheader(row: pd.Series, header: pd.Series, below: pd.DataFrame) -> bool:
    """Whether it names the columns that a merged cell of the header spans."""
    named = header != ""
    spanned = ~named & named.cummax() & ((row != "") | (below != "").any())
    if not spanned.any() or named.sum() < 2 or (row[spanned] == "").any():
        return False
    cases = Cases(below)
    leaves_a_gap = (named & (row == "") & cases.always_filled).any()
    is_new = not cases.has_seen(row) and not look_like_numbers(row).any()
    return bool(
        len(cases.words_over_figures(row[:].where(spanned, "")))
        or (leaves_a_gap and (is_new or spanned.sum() > 1))
    )


def _joined(upper: pd.Series, lower: pd.Series) -> tuple[pd.Series, dict[int, str]]:
    """A name for each column, and both rows' words as its description."""
    names, descriptions, repeated = upper.copy(), {}, lower.duplicated(keep=False)
    for _, spanned in groupby(upper.index, key=(upper != "").cumsum().get):
        columns = list(spanned)
        group = upper[columns[0]]
        for at in (at for at in columns if lower[at]):
            descriptions[at] = f"{group}: {lower[at]}" if group else lower[at]
            if group and sum(lower[columns] != "") == 1:
                names[at] = group
            else:
                names[at] = descriptions[at] if repeated[at] else lower[at]
    return names, descriptions


def _find_header(top: pd.DataFrame) -> int:
    """Its first row, where it has two."""
    row = _row_of_names(top)
    if row - 1 in top.index and len(below := top.loc[row + 1 :]):
        upper, names = top.loc[row - 1], top.loc[row]
        used = (below != "").any()
        is_needed = ((names == "") & (upper != "") & used).any() or names[names != ""].duplicated().any()
        if is_needed and _is_subheader(names, upper, below):
            return row - 1
    return row


def _row_of_names(top: pd.DataFrame) -> int:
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
