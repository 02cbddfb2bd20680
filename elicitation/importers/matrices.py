"""Comparison matrices, one to a sheet or stacked, and whose each one is."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from elicitation.importers.grid import Grid, Matrix
from elicitation.importers.reading import Reading, Source, Statement, plain_name, refuse
from fuzzyweb.tables import Sheet
from fuzzyweb.text import loose_key, quoted

# Words in a corner, a title or a tab that name no expert.
NOBODY = re.compile(r"|criteri(a|on)|factors?|items?|goal|matrix|alternatives?|(sheet|tabelle)\d+")
TITLE = re.compile(r"ahp|survey|matrix|comparison|pairwise|^source")
EXPERT_PREFIX = re.compile(r"^(expert|respondent|name)\s*:\s*", re.IGNORECASE)


def read(sheets: Sequence[Sheet], source: Source) -> Reading | None:
    matrices = [matrix for sheet in sheets for matrix in Grid(sheet, source).matrices()]
    if not matrices:
        return None
    reading = Reading("matrices", sheets={matrix.sheet.name for matrix in matrices})
    reading.note_unread(sheets)
    if beside := dict.fromkeys(matrix.beside for matrix in matrices if matrix.beside):
        reading.notices.append(f"Columns beside a matrix that were not read: {quoted(beside)}.")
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


def _experts(matrices: Sequence[Matrix], source: Source) -> list[str]:
    """Each matrix's expert: from tabs, titles or corners, whichever tells the matrices apart."""

    def named(text: str) -> str:
        key = loose_key(text)
        generic = NOBODY.fullmatch(key) or TITLE.search(key) or source.hierarchy.find(text)
        return "" if generic else plain_name(EXPERT_PREFIX.sub("", text))

    subjects = [(matrix.under, frozenset(map(loose_key, matrix.names))) for matrix in matrices]
    tabs = [named(matrix.sheet.name) for matrix in matrices]
    candidates = [[source.options.expert] * len(matrices)]
    if len({matrix.sheet.name for matrix in matrices}) > 1:
        candidates.append(tabs)
    for line in range(4):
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
