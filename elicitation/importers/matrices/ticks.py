"""A paper questionnaire: a row for each pair, with its items at the two ends and one box ticked between."""

import re
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from elicitation.importers.matrices.block import Area, Block, Cell
from elicitation.importers.matrices.grid import Grid
from elicitation.importers.reading import plain_name

# By the number of boxes, what those from the middle outwards mean, where no header has numbers.
USUAL = {9: [1, 3, 5, 7, 9], 17: [1, 2, 3, 4, 5, 6, 7, 8, 9]}
MARK = re.compile(r"[xXvVoO1-9]|[^\w\s-]")
LONGEST = 2_000  # rows


def ticked_blocks(grid: Grid) -> Iterator[Block]:
    """This goes by the sheet's own columns, since one that nobody ticked still counts."""
    if grid.height > LONGEST or grid.sheet.cells.shape[1] < 7:
        return
    ticks = [_tick_in(grid, row) for row in range(grid.height)]
    for ends, run in groupby(range(grid.height), key=lambda row: (tick := ticks[row]) and (tick[0], tick[2])):
        rows = list(run)
        if ends and (block := _block(grid, rows, *ends, [tick[1] for row in rows if (tick := ticks[row])])):
            yield block


def _tick_in(grid: Grid, row: int) -> tuple[int, int, int] | None:
    """The columns of a name, a lone short mark, and another name."""
    filled = [at for at, text in enumerate(grid.rows[row]) if text and not grid.taken[row, at]]
    for left, mark, right in zip(filled, filled[1:], filled[2:], strict=False):
        boxes = grid.column_numbers[right] - grid.column_numbers[left] - 1
        is_pair = grid.is_name(grid.at(row, left)) and grid.is_name(grid.at(row, right))
        if is_pair and boxes >= 5 and boxes % 2 and MARK.fullmatch(grid.at(row, mark)):
            return left, mark, right
    return None


def _block(grid: Grid, rows: list[int], left: int, right: int, marks: list[int]) -> Block | None:
    pairs = [(plain_name(grid.at(row, left)), plain_name(grid.at(row, right))) for row in rows]
    names = list(dict.fromkeys(name for pair in pairs for name in pair))
    first, last = grid.column_numbers[left] + 1, grid.column_numbers[right] - 1
    strengths = _strengths(grid, rows[0], first, last)
    if not strengths or len(pairs) < len(names) - 1 or len(set(pairs)) < len(pairs):
        return None
    cells, values = {}, np.full((len(names), len(names), 3), np.nan)
    for row, mark, (a, b) in zip(rows, marks, pairs, strict=True):
        step = grid.column_numbers[mark] - (first + last) // 2
        at = (names.index(b), names.index(a)) if step > 0 else (names.index(a), names.index(b))
        cells[at], values[at] = Cell(f"{strengths[abs(step)]:g}", grid.place(row, mark)), strengths[abs(step)]
    captions = grid.captions(rows[0], left, right + 1, has_corner=False)
    captions += grid.captions(rows[0] - 1, left, right + 1, has_corner=False)[1:] if not captions[1:] else []
    area: Area = grid.take(rows[0], left, rows[-1] + 1, right + 1)
    return Block(grid.file, grid.sheet, area, names, cells, values, captions)


def _strengths(grid: Grid, top: int, first: int, last: int) -> list[float]:
    """From the nearest row above that reads such as 9 7 5 3 1 3 5 7 9."""
    for row in range(top - 1, -1, -1):
        texts = grid.sheet.cells.loc[grid.row_numbers[row], first:last]
        numbers = [max(value := grid.value(text.lstrip("-−"))[1], 1 / value) for text in texts]
        if np.allclose(numbers, numbers[::-1], rtol=0.02) and numbers[len(numbers) // 2] == 1 < numbers[0]:
            return numbers[len(numbers) // 2 :]
    return [*USUAL.get(last - first + 1, ())]
