"""Comparison matrices: the same names along the top and down the side, anywhere on a sheet."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise

from elicitation.importers.reading import Reading, Source, Statement, plain_name, refuse
from elicitation.values import read_value
from fuzzyweb.errors import Refusal
from fuzzyweb.tables import Sheet
from fuzzyweb.text import loose_key

# Words in a corner or on a tab that name no expert.
NOBODY = re.compile(r"|criteri(a|on)|factors?|items?|goal|matrix|alternatives?|(sheet|tabelle)\d+")
EXPERT_PREFIX = re.compile(r"^(expert|respondent|name)\s*:\s*", re.IGNORECASE)

_key = lru_cache(maxsize=4096)(loose_key)


@dataclass
class Matrix:
    sheet: Sheet
    names: list[str]
    cells: dict[tuple[int, int], tuple[str, str]]  # (i, j) → text and place
    titles: list[str]  # the corner, then the lines above it, nearest first
    under: str = ""


def read(sheets: Sequence[Sheet], source: Source) -> Reading | None:
    matrices = [matrix for sheet in sheets for matrix in Grid(sheet, source).matrices()]
    if not matrices:
        return None
    reading = Reading("matrices", sheets={matrix.sheet.name for matrix in matrices})
    reading.note_unread(sheets)
    for matrix in matrices:
        first = source.hierarchy.find(matrix.names[0])
        if first and first.is_alternative:
            captions = [*matrix.titles, matrix.sheet.name]
            matrix.under = next((text for text in captions if source.hierarchy.find(text)), "")
    for matrix, expert in zip(matrices, _experts(matrices, source), strict=True):
        for (i, j), (text, place) in matrix.cells.items():
            answer = source.answer(text, place)
            if answer and i != j:
                a, b = matrix.names[i], matrix.names[j]
                reading.statements.append(Statement(expert, a, b, matrix.under, answer, place))
            elif answer and answer.side:
                raise refuse(place, f"“{matrix.names[i]}” is compared with itself, so must be 1")
    return reading


class Grid:
    """A sheet's filled rows, searched for matrices."""

    def __init__(self, sheet: Sheet, source: Source) -> None:
        self.sheet, self.scale = sheet, source.scale
        self.filled = sheet.cells[(sheet.cells != "").any(axis=1)]
        self.rows: list[list[str]] = self.filled.to_numpy().tolist()

    def matrices(self) -> Iterator[Matrix]:
        ends: dict[int, int] = {}  # by column, the row below the last matrix found there
        for top, (header, first) in enumerate(pairwise(self.rows)):
            for left in range(len(header) - 2):
                # The name below a corner is also the name beside it, and they meet in a 1.
                if first[left] and _key(first[left]) == _key(header[left + 1]):
                    starts = self._starts(top, left)
                    if len(starts) > 1:
                        yield self._matrix(top, left, starts, ends.get(left, 0))
                        ends[left] = top + 1 + len(starts)

    def _starts(self, top: int, left: int) -> list[int]:
        """Where each item's cells start: one column apart, or three for l, m and u in a row."""
        header = self.rows[top]
        stride = 3 if header[left + 2 : left + 4] == ["", ""] else 1
        starts: list[int] = []
        for below, start in enumerate(range(left + 1, len(header), stride), top + 1):
            if below == len(self.rows) or not self._is_name(header[start]):
                break
            name, diagonal = self.rows[below][left], self.rows[below][start]
            if not self._is_name(name) or (self._is_name(diagonal) and len(diagonal) > 2):
                break
            if _key(name) != _key(header[start]):
                # Below and beside a matrix may lie sums and weights, which do not meet in a 1.
                if starts and diagonal in ("1", "Equal", "(1,1,1)", "(1, 1, 1)", "1;1;1"):
                    cause = f"the row is “{name}” but its column is “{header[start]}”"
                    raise refuse(self._place(below, left), f"{cause}. Both need the same order")
                break
            starts.append(start)
        return starts

    def _matrix(self, top: int, left: int, starts: list[int], ceiling: int) -> Matrix:
        stride = starts[1] - starts[0]
        body = self.rows[top + 1 : top + 1 + len(starts)]
        cells = {
            (i, j): ("; ".join(filter(None, row[at : at + stride])), self._place(top + 1 + i, at))
            for i, row in enumerate(body)
            for j, at in enumerate(starts)
        }
        titles = [self.rows[top][left]]
        for line in reversed(self.rows[max(ceiling, top - 3) : top]):
            words = [text.rstrip(":") for text in line[left : starts[-1] + 1] if text]
            if not 0 < len(words) <= 2:
                break
            titles.append(": ".join(words))
        return Matrix(self.sheet, [plain_name(row[left]) for row in body], cells, titles)

    def _is_name(self, text: str) -> bool:
        try:
            read_value(text, self.scale)
        except Refusal:
            return any(character.isalpha() for character in text)
        return len(text) <= 2 and text.isalpha()  # criterion E, rather than short for Equal

    def _place(self, row: int, column: int) -> str:
        return self.sheet.place(self.filled.index[row], self.filled.columns[column])


def _experts(matrices: Sequence[Matrix], source: Source) -> list[str]:
    """Each matrix's expert: from tabs, titles or corners, whichever tells the matrices apart."""

    def named(text: str) -> str:
        generic = NOBODY.fullmatch(loose_key(text)) or source.hierarchy.find(text)
        return "" if generic else plain_name(EXPERT_PREFIX.sub("", text))

    subjects = [(matrix.under, frozenset(map(_key, matrix.names))) for matrix in matrices]
    tabs = [named(matrix.sheet.name) for matrix in matrices]
    candidates = [[source.options.expert] * len(matrices)]
    if len({matrix.sheet.name for matrix in matrices}) > 1:
        candidates.append(tabs)
    for line in (1, 0, 2, 3):
        names = [named("".join(matrix.titles[line : line + 1])) for matrix in matrices]
        # One title may head several groups' matrices.
        names = list(accumulate(names, _own_or_above))
        candidates.append(names)
    for names in [*candidates, tabs]:
        if all(names) and len(set(zip(names, subjects, strict=True))) == len(matrices):
            return names

    seen: Counter[object] = Counter()
    numbered = []
    for subject in subjects:
        seen[subject] += 1
        numbered.append(f"{source.default_expert} {seen[subject]}")
    return numbered if max(seen.values()) > 1 else [source.default_expert] * len(matrices)


def _own_or_above(above: str, own: str) -> str:
    return own or above
