"""The one number rule, and the spellings of a missing cell."""

import re
from functools import cache, lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

SPREADSHEET_ERRORS = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"]
MISSING = ["", "?", "N/A", "n/a", "NaN", "nan", "NULL", "null", *SPREADSHEET_ERRORS]
# Among words these can be categories, as in a test result of + or -.
MISSING_AMONG_NUMBERS = ["-", "--", "–", "—", ".", "..", "...", "…"]


def _pattern(decimal: str, thousands: str) -> str:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+)"
    number = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    return rf"^[-+−]?(?:[$€£¥] ?{number}|{number}(?: ?[$€£¥%])?)$"


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
ONE_NUMBER = re.compile(r"[$€£¥]?\d(?:[\d.,'’]*\d)?(?: ?[$€£¥%])?")
PLAIN = {".": r"-?\d+(?:\.\d+)?", ",": r"-?\d+"}  # these Arrow can cast as they stand


def to_numbers(texts: pd.Series, decimal: str) -> np.ndarray:
    """Each text as a float, or NaN where it is not a finite number."""
    text = pa.array(texts, pa.large_string())
    numbers = np.full(len(text), np.nan)
    plain = matches(text, f"^{PLAIN[decimal]}$")
    if plain.any():
        numbers[plain] = text.filter(plain).cast(pa.float64())
    rest = ~plain  # of which only those with a digit need the slower rule
    if rest.any():
        rest[rest] = matches(text.filter(rest), r"\p{Nd}")
    if rest.any():
        numbers[rest] = _by_the_whole_rule(text.filter(rest), decimal)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def all_plain(texts: pd.Series, decimal: str) -> bool:
    """Whether every text is empty or a number with no ornament."""
    return bool(matches(pa.array(texts), f"^(?:{PLAIN[decimal]})?$").all())


def matches(text: pa.Array, pattern: str) -> np.ndarray:
    return np.array(pc.match_substring_regex(text, pattern), dtype=bool)


def _by_the_whole_rule(text: pa.Array, decimal: str) -> np.ndarray:
    if not pc.all(pc.string_is_ascii(text), min_count=0).as_py():
        # Full-width digits and no-break spaces become plain. Superscripts must not: 10² is not 102.
        text = pc.replace_substring_regex(text, r"\p{No}", "x")
        text = pc.utf8_normalize(text, "NFKC")
    text = pc.if_else(pc.match_substring_regex(text, PATTERNS[decimal]), text, None)
    percent = pc.ends_with(text, "%")
    ornament = rf"[^-−\deE{decimal}]"
    if pc.any(pc.match_substring_regex(text, ornament)).as_py():  # matching is far cheaper
        text = pc.replace_substring_regex(text, ornament, "")
    text = pc.replace_substring(pc.replace_substring(text, "−", "-"), ",", ".")
    return np.asarray(pc.divide(text.cast(pa.float64()), pc.if_else(percent, 100.0, 1.0)))


def look_like_numbers(texts: pd.Series) -> np.ndarray:
    """Whether each text is a number with one decimal mark or the other."""
    return ~(np.isnan(to_numbers(texts, ".")) & np.isnan(to_numbers(texts, ",")))


@lru_cache(maxsize=4096)
def parse_number(text: str, decimal: str | None = None) -> float | None:
    """One cell as a number. With no `decimal` given, its last point or comma is the mark."""
    decimal = decimal or ("," if text.rfind(",") > text.rfind(".") else ".")
    number = to_numbers(pd.Series([text.strip()], dtype="str"), decimal)[0]
    return None if np.isnan(number) else float(number)


def with_plain_numbers(texts: pd.Series, decimal: str) -> pd.Series:
    """Each number written plainly, whether it fills its cell or ends an interval such as `$1,200-$1,500`."""
    codes, distinct = pd.factorize(texts)
    cells = pd.Series(distinct, dtype="str")
    numbers = to_numbers(cells, decimal)

    def plainly(found: re.Match[str]) -> str:
        number = parse_number(found[0], decimal)
        return found[0] if number is None else f"{number:.15g}"

    def of_interval(text: str) -> str:
        is_percent = re.fullmatch(r"([\d.,]+)( ?(?:-|–|to) ?[\d.,]+ ?%)", text)  # 10-20% is 10% to 20%
        return ONE_NUMBER.sub(plainly, f"{is_percent[1]}%{is_percent[2]}" if is_percent else text)

    plain = pd.Series(pa.array(numbers).cast(pa.large_string()), dtype="str")
    others = np.isnan(numbers)
    plain[others] = [of_interval(text) for text in cells[others]]
    return pd.Series(plain.array.take(codes), texts.index, name=texts.name)


def is_missing(texts: pd.Series, na_is_missing: bool | None, numeric: bool = False) -> np.ndarray:
    marks = MISSING + (["NA"] if na_is_missing else []) + (MISSING_AMONG_NUMBERS if numeric else [])
    return is_among(texts, *marks)


def is_among(texts: pd.Series, *marks: str) -> np.ndarray:
    """`Series.isin`, less a cost for each call that tells over thousands of columns."""
    return np.asarray(pc.is_in(pa.array(texts, pa.large_string()), _as_array(marks)))


@cache
def _as_array(marks: tuple[str, ...]) -> pa.Array:
    return pa.array(marks, pa.large_string())
