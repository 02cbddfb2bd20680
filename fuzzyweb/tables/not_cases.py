"""Rows that are unlike the cases around them: further headers, summaries, notes and legends."""

import re
from functools import cached_property

import numpy as np
import pandas as pd

from .limits import SPARE_ROWS
from .numbers import is_missing, look_like_numbers, parse_number, to_numbers
from .shapes import excerpt, quoted

TOTAL = re.compile(r"(grand )?(totals?|sum|mean|average|summe|gesamt|totale|totaal):?", re.I)
NOTE = re.compile(r"(notes?|sources?)\b|[*†#©`]", re.I)
DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}\b.*"
MOST_SUMMARIES = 8
LONGEST_SUMMED = 100_000  # rows. Nobody ends a longer table with its sums.


class Cases:
    """What a sample of a table's rows have in common."""

    def __init__(self, sample: pd.DataFrame) -> None:
        self.sample = sample
        texts = pd.Series(sample.to_numpy().ravel(), dtype="str")
        known = _are_known(texts).reshape(sample.shape)
        figures = _are_figures(texts).reshape(sample.shape)
        self.of_figures = figures.sum(axis=0) > 0.8 * np.maximum(known.sum(axis=0), 0.2 * len(sample))
        self.always_filled = (sample != "").mean().to_numpy() > 0.9

    def words_over_figures(self, row: pd.Series) -> pd.Series:
        texts = row[self.of_figures].astype("str")
        return texts[_are_known(texts) & ~_are_figures(texts)]

    def is_unlike(self, row: pd.Series) -> bool:
        gaps = (row == "").to_numpy()[self.always_filled]
        words = len(self.words_over_figures(row))
        has_words = words > 0 and 2 * words >= (row[self.of_figures] != "").sum()
        return bool(has_words or (len(gaps) > 1 and (gaps[0] or gaps.mean() >= 0.5)))

    def is_nearly_bare(self, row: pd.Series) -> bool:
        """Whether it lacks nearly all that every case has, its first cell included."""
        gaps = (row == "").to_numpy()[self.always_filled]
        return bool(len(gaps) >= 5 and gaps[0] and gaps.mean() >= 0.8)

    def has_seen(self, row: pd.Series) -> bool:
        """Whether any of its cells occurs in the same column of the sample."""
        return bool(((self.sample == row) & (row != "")).any(axis=None))


def further_headers(cells: pd.DataFrame, header: pd.Series, rows: pd.Index) -> list[int]:
    """The rows under the header that hold units, questions or a survey tool's ids."""
    top = excerpt(cells, rows[:SPARE_ROWS])
    is_ids = [row.str.startswith('{"ImportId"').any() for _, row in top.head(3).iterrows()]
    if any(is_ids):  # Qualtrics
        return top.index[: is_ids.index(True) + 1].tolist()
    found: list[int] = []
    while len(found) < 3 and len(top) >= 4 and _is_header(top.iloc[0], header, Cases(top.iloc[1:].tail(-1))):
        found.append(top.index[0])
        top = top.iloc[1:]
    return found


def _is_header(row: pd.Series, header: pd.Series, cases: Cases) -> bool:
    if _are_figures(row.astype("str")).any():
        return False
    if row.isin(["", "-", "–"]).all():  # a dash stands for "no unit"
        return True
    words = cases.words_over_figures(row)
    # A case may say "unknown" throughout. A header's words differ, or are units.
    is_plain = len(words) > 1 and (words.nunique() > 1 or not cases.has_seen(row))
    is_marked = words.str.fullmatch(r"\(.*\)|\[.*\]").any() or (
        len(words) and (row == header)[row != ""].any()
    )
    return bool((is_plain or is_marked) and 2 * len(words) >= cases.of_figures.sum())


def repeated_headers(cells: pd.DataFrame, header_rows: list[int], rows: pd.Index) -> list[int]:
    """Tables that were pasted one under another each bring their header."""
    found: list[int] = []
    for number in header_rows:
        header = cells.loc[number]
        named = header.index[header != ""]
        if len(named) > 1 and not look_like_numbers(header).any():
            alike = cells.loc[cells[named[-1]] == header[named[-1]], named]
            is_same = (alike == header[named]).sum(axis=1) >= max(2, len(named) - 1)
            found += [row for row in alike.index[is_same] if row in rows]
    return found


def headings(cells: pd.DataFrame, filled: pd.DataFrame) -> list[int]:
    """Rows with a lone text where the cases have nothing, or a number. A lone name may be a case's."""
    counts = filled.sum(axis=1)
    lone, cases = counts.index[counts == 1], counts.index[counts > 1][:SPARE_ROWS]
    if not 0 < len(lone) <= min(len(counts) / 5, SPARE_ROWS) or counts.median() < 4:
        return []
    usual = Cases(excerpt(cells, cases))
    unnamed = cells.columns[usual.of_figures | ((usual.sample != "").mean().to_numpy() < 0.3)]
    texts = pd.Series([_label(row) for _, row in excerpt(cells, lone).iterrows()], dtype="str")
    is_text = _are_known(texts) & ~_are_figures(texts)
    return lone[is_text & filled.loc[lone, unnamed].any(axis=1).to_numpy()].tolist()


def summaries_and_notes(cells: pd.DataFrame, rows: pd.Index) -> dict[int, str]:
    """What each such row looks like. They stand at the foot, but for a total that heads the table."""
    foot = excerpt(cells, rows[-SPARE_ROWS:])
    cases = Cases(excerpt(cells, rows[: max(min(len(rows) // 2, SPARE_ROWS), 3)]))
    gaps = foot.index[1:][np.diff(foot.index) > 1]
    if len(gaps) >= max(len(foot) / 4, 2):  # the rows are spaced out, so a gap says nothing
        gaps = gaps[:0]
    is_wide, odd = cases.always_filled.sum() > 1, []
    found: list[int] = []
    # A case can be sparse too. So odd rows are left out only from where a gap or a label begins them.
    for number in foot.index[:1:-1]:
        row = foot.loc[number]
        texts = row[row != ""]
        is_prose = (
            is_wide and len(texts) == 1 and (NOTE.match(texts.iloc[0]) or texts.iloc[0].count(" ") >= 5)
        )
        says_so = is_prose or _is_named_total(row, foot) or cases.is_nearly_bare(row)
        if not (says_so or cases.is_unlike(row)):
            break
        odd.append(number)
        if says_so or number in gaps:
            found = odd.copy()
    rest = rows[~rows.isin(found)] if found else rows
    found += _computed_rows(cells, rest, cases)
    if len(rest) > 3 and _is_named_total(cases.sample.iloc[0], cases.sample):
        found.append(rows[0])
    return {row: _description(cells.loc[row]) for row in sorted(found)}


def _is_named_total(row: pd.Series, among: pd.DataFrame) -> bool:
    texts = row[row != ""].astype("str")
    is_unique = (among[texts.index[0]] == texts.iloc[0]).sum() == 1
    return bool(TOTAL.fullmatch(texts.iloc[0]) and is_unique and look_like_numbers(texts).any())


def _computed_rows(cells: pd.DataFrame, rows: pd.Index, cases: Cases) -> list[int]:
    """The last rows, if they hold sums, means and the like of those above, under a label in any language."""
    if not (5 <= len(rows) <= LONGEST_SUMMED and cases.of_figures.any()):
        return []
    table = cells.loc[rows, cells.columns[cases.of_figures][:10]]
    columns = [Figures(column) for _, column in table.items()]
    for start in range(max(len(rows) - MOST_SUMMARIES, 4), len(rows)):
        found = [_statistic_in(columns, start, at) for at in range(start, len(rows))]
        # A case can well be the least or the greatest throughout.
        if all(found) and {"sum", "mean"} & set(found):
            return rows[start:].tolist()
    return []


class Figures:
    def __init__(self, texts: pd.Series) -> None:
        self.texts = texts

    @cached_property
    def numbers(self) -> np.ndarray:
        by_point, by_comma = (to_numbers(self.texts, mark) for mark in ".,")
        return by_point if np.isnan(by_point).sum() <= np.isnan(by_comma).sum() else by_comma

    def statistics_at(self, start: int, at: int) -> set[str] | None:
        """Which statistics of the rows before `start` this cell equals. None if it cannot tell."""
        known, value = self.numbers[:start], self.numbers[at]
        known = known[np.abs(known) < 1e100]
        if np.isnan(value) or len(known) < 4 or not np.ptp(known):
            return None
        decimals = re.search(r"[.,](\d+)$", self.texts.iloc[at])
        # A mean that is rounded like the cases could be one of them.
        is_like_cases = value in known or (not decimals and known.min() <= value <= known.max())
        slack = 0.51 * 10.0 ** -len(decimals[1]) if decimals and len(decimals[1]) > 1 else 0
        candidates = {
            "sum": known.sum() if known.sum() > known.max() else np.nan,
            "rough mean" if is_like_cases else "mean": known.mean(),
            **{"least": known.min(), "greatest": known.max(), "median": np.median(known)},
            **{"deviation": known.std(ddof=1), "spread": known.std(), "count": len(known)},
        }
        return {name for name, own in candidates.items() if abs(own - value) <= slack + 1e-9 * abs(own)}


def _statistic_in(columns: list[Figures], start: int, at: int) -> str:
    found = [own for column in columns if (own := column.statistics_at(start, at)) is not None]
    for name in ("sum", "mean", "least", "greatest", "median", "deviation", "spread", "count"):
        hits = sum(name in own or f"rough {name}" in own for own in found)
        is_enough = hits >= max(2, 0.75 * len(found)) or (name == "sum" and hits == len(found) == 1)
        if is_enough and any(name in own for own in found):
            return name
    return ""


def _label(row: pd.Series) -> str:
    return row[row != ""].iloc[0]


def _description(row: pd.Series) -> str:
    is_summary = any(parse_number(text) is not None for text in row[row != ""].iloc[:20])
    return f"a {'summary' if is_summary else 'note'} ({quoted(_label(row))})"


def _are_known(texts: pd.Series) -> np.ndarray:
    return ~is_missing(texts, na_is_missing=True, numeric=True)


def _are_figures(texts: pd.Series) -> np.ndarray:
    return look_like_numbers(texts) | texts.str.fullmatch(DATE).to_numpy(bool)
