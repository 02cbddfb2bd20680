"""Criteria that columns may stand for, though their names differ. The analyst confirms each."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

LEAST_LIKENESS = 0.8


def suggested_links(columns: Sequence[str], criteria: Sequence[str]) -> dict[str, str]:
    """For each column that is clearly likest to one criterion, that criterion. None is given twice."""
    own_words = {name: _words(name) for name in (*columns, *criteria)}
    scored = [
        (likeness, column, criterion)
        for column in columns
        for criterion in criteria
        if (likeness := _likeness(own_words[column], own_words[criterion])) >= LEAST_LIKENESS
    ]
    return {
        column: criterion
        for likeness, column, criterion in scored
        if sum(other >= likeness for other, c, k in scored if c == column or k == criterion) == 1
    }


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def _likeness(column: list[str], criterion: list[str]) -> float:
    """From 0 to 1. A column may abbreviate a criterion's words, or add one of its own, such as a unit."""
    if not (column and criterion):
        return 0
    if len(criterion) > 1 and column == ["".join(word[0] for word in criterion)]:
        return 0.85
    if len(column) > len(criterion) + 2:
        return 0
    found = sum(any(_stands_for(short, word) for short in column) for word in criterion)
    return found / len(criterion) - 0.08 * max(len(column) - found, 0)


def _stands_for(short: str, word: str) -> bool:
    if short[0] != word[0] or short.isdigit():
        return short == word
    is_cut = min(len(short), len(word)) >= 3 and (word.startswith(short) or short.startswith(word))
    return short == word or is_cut or SequenceMatcher(None, short, word).ratio() >= 0.85
