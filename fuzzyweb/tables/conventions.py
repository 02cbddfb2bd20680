"""What holds for a whole table: its decimal mark, and whether NA means missing."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from .numbers import is_among, is_missing, matches, to_numbers
from .progress import Progress, reported
from .shapes import ReadOptions, quoted

MARK_NAMES = {".": "point", ",": "comma"}


def settle(
    cells: pd.DataFrame, options: ReadOptions, own_mark: str | None, progress: Progress
) -> tuple[ReadOptions, list[str]]:
    """`options` with `decimal` and `na_is_missing` decided, and notices of what was guessed.

    `own_mark` is the mark in a workbook's own numbers, which no text may outvote.
    """
    votes = {mark: int(mark == own_mark) for mark in ".,"}
    doubtful: tuple[str, int, str] | None = None
    na_among_numbers, na_among_words = False, []
    for name, column in reported(cells.items(), cells.shape[1], progress):
        values = pd.Series(column.array.unique(), copy=False)
        has_na = is_among(values, "NA").any()
        values = values[~is_missing(values, na_is_missing=True, numeric=True)]
        point = to_numbers(values, ".")
        # Only a value with a mark in it can read differently.
        marked = matches(pa.array(values), "[.,．，]")
        comma = point.copy()
        if marked.any():
            comma[marked] = to_numbers(values[marked], ",")
        by_point, by_comma = ~np.isnan(point), ~np.isnan(comma)
        if 2 * (by_point | by_comma).sum() <= len(values):
            na_among_words += [name] if has_na and len(values) else []
            continue
        na_among_numbers |= bool(has_na)
        votes["."] += int((by_point & ~by_comma).sum())
        votes[","] += int((by_comma & ~by_point).sum())
        either = by_point & by_comma & (point != comma)
        if either.any() and not doubtful:
            text = values.iloc[either.argmax()]
            doubtful = (name, (column == text).idxmax(), text)

    notices = []
    if options.decimal is None:
        decimal = own_mark or _likelier_mark(votes, options)
        options = replace(options, decimal=decimal)
        if doubtful and bool(votes["."]) == bool(votes[","]):
            name, row, text = doubtful
            number = to_numbers(pd.Series([text], dtype="str"), decimal)[0]
            notices.append(
                f"{quoted(text)} in row {row} of {quoted(name)} can be read two ways. It was read "
                f"as {number:.15g}, with a decimal {MARK_NAMES[decimal]}. "
                "If that is wrong, set the decimal mark."
            )
        elif decimal == options.delimiter:
            notices.append("Commas within numbers were read as decimal marks: 1,5 is 1.5.")
    if options.na_is_missing is None:
        options = replace(options, na_is_missing=na_among_numbers)
        if na_among_words and not na_among_numbers:
            notices.append(
                f"“NA” in {quoted(na_among_words[0])} was read as a category, since it never "
                "occurs among numbers. If it means missing, say so in the reading options."
            )
    return options, notices


def _likelier_mark(votes: dict[str, int], options: ReadOptions) -> str:
    if votes["."] != votes[","]:
        return max(votes, key=votes.__getitem__)
    # Spreadsheets separate with semicolons where the comma is the decimal mark.
    return "," if options.delimiter == ";" else "."
