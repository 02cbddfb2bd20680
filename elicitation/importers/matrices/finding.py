"""Finding the matrices on a sheet: by names that run along the top and down the side, or by reciprocals."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

import numpy as np
from xlsxwriter.utility import xl_cell_to_rowcol

from elicitation.importers.matrices.block import Block, sheet_key
from elicitation.importers.matrices.grid import Grid
from elicitation.importers.matrices.ticks import ticked_blocks
from elicitation.importers.reading import File, Source
from elicitation.limits import ITEMS_IN_A_GROUP
from fuzzyweb.errors import Refusal
from fuzzyweb.text import loose_key

RANGE = re.compile(r"(.*?)\$?([A-Z]{1,3})\$?([1-9]\d{0,6}):\$?([A-Z]{1,3})\$?([1-9]\d{0,6})", re.I)
LONGEST_SEARCHED = 2_000  # rows. A longer sheet is searched further only if it starts with matrices.
SLIP = 0.15  # by which a rounded reciprocal may miss

_key = lru_cache(maxsize=4096)(loose_key)


def blocks_in(files: Sequence[File], source: Source) -> list[Block]:
    """In reading order, with the analyst's corrections and the ranges that they picked."""
    grids = {sheet_key(file, sheet): Grid(file, sheet, source) for file in files for sheet in file.sheets}
    found = {place: _blocks_on(grid) for place, grid in grids.items()}
    known = {block.key: block for blocks in found.values() for block in blocks}
    for key, correction in source.options.blocks.items():
        if key not in known:
            place, known[key] = _picked(key, grids)
            found[place] = [b for b in found[place] if not b.area.overlaps(known[key].area)] + [known[key]]
            correction = correction | {"use": correction.get("use") or "answers"}
        known[key].correction = correction
    return [block for blocks in found.values() for block in sorted(blocks, key=lambda block: block.area)]


def _blocks_on(grid: Grid) -> list[Block]:
    blocks: list[Block] = []
    for row in range(grid.height):
        if row > LONGEST_SEARCHED and not blocks:
            break
        for column in range(grid.width):
            if not grid.taken[row, column] and (
                block := _named(grid, row, column)
                or _unnamed(grid, row, column)
                or _triangle(grid, row, column)
            ):
                blocks.append(block)
    blocks += ticked_blocks(grid)
    others = (
        text for texts, taken in zip(grid.rows, grid.taken, strict=True) for text in np.array(texts)[~taken]
    )
    is_bare = bool(blocks) and all(grid.is_name(text) for text in others if text)
    for block in blocks:
        block.is_alone = is_bare
    return blocks


def _named(grid: Grid, top: int, left: int) -> Block | None:
    """The matrix whose values start here, if the same names stand above them and beside them."""
    if not (top and left and grid.rows[top][left - 1]):
        return None
    for header, stride in ((top - 1, 3), (top - 2, 3), (top - 1, 1), (top - 2, 1)):
        if header < 0 or not any(grid.rows[header][left : left + stride]):
            continue
        if header == top - 2 and not _holds_no_values(grid, top - 1, left):  # such as l, m, u
            continue
        above, beside = _names_above(grid, header, left, stride), _names_beside(grid, top, left - 1)
        n = _shared_names(above, beside)
        if n == 1 and not (grid.middle(top, left, stride) == 1 and _extends(grid, [top], left, stride)):
            continue
        if n and (all(map(grid.is_name, above[:n])) or _are_numbered(grid, above[:n], top, left)):
            keys = list(map(_key, beside[:n]))
            rows = [top + keys.index(_key(name)) for name in above[:n]]
            while len(rows) < len(beside) and _extends(grid, rows, left, stride):  # past a misspelt name
                rows.append(top + len(rows))
            if rows[1:] and any(
                not np.isnan(grid.middle(r, left + j * stride, stride))
                for r in rows
                for j in range(len(rows))
            ):
                block = grid.block(rows, left, stride, [grid.at(row, left - 1) for row in rows], header)
                block.fault = _missing_line(grid, block, header, top, left, stride)
                return block
    return None


def _holds_no_values(grid: Grid, row: int, left: int) -> bool:
    return all(
        np.isnan(grid.middle(row, at)) or grid.is_name(grid.at(row, at)) for at in range(left, left + 3)
    )


def _names_above(grid: Grid, row: int, left: int, stride: int) -> list[str]:
    """Up to the first gap or repeat. Three columns may share one name, or be `Cost l`, `Cost m`, `Cost u`."""
    names: dict[str, str] = {}
    for start in range(left, grid.width, stride):
        texts = [text for text in grid.rows[row][start : start + stride] if text]
        shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*texts, strict=False))
        name = "".join(letters[0] for letters in shared).strip(" _-.([:")
        if len(set(texts)) > 1 and not all(len(text) - len(name) < 9 for text in texts):
            break
        if not name or _key(name) in names or len(names) > ITEMS_IN_A_GROUP:
            break
        names[_key(name)] = name
    return list(names.values())


def _names_beside(grid: Grid, top: int, column: int) -> list[str]:
    names: dict[str, str] = {}
    for row in range(top, min(top + ITEMS_IN_A_GROUP + 1, grid.height)):
        if not (name := grid.rows[row][column]) or _key(name) in names:
            break
        names[_key(name)] = name
    return list(names.values())


def _shared_names(above: list[str], beside: list[str]) -> int:
    """How many of the first are the same, in any order."""
    left_over: set[str] = set()
    found = 0
    for count, pair in enumerate(zip(above, beside, strict=False), 1):
        for name in pair:
            left_over ^= {_key(name)}
        found = found if left_over else count
    return found


def _are_numbered(grid: Grid, names: list[str], top: int, left: int) -> bool:
    counted = [str(number) for number in range(1, len(names) + 1)]
    return names == counted and not grid.has_number_beside(top, left, -1, -1) and grid.middle(top, left) == 1


def _extends(grid: Grid, rows: Sequence[int], left: int, stride: int) -> bool:
    """Whether the next row and column meet in a 1, and give each pair once or as reciprocals."""
    row, column = max(rows) + 1, left + len(rows) * stride
    if row >= grid.height or column + stride > grid.width:
        return False
    if grid.middle(row, column, stride) != 1 or grid.taken[row, column]:
        return False
    pairs = [((own, column), (row, left + at * stride)) for at, own in enumerate(rows)]
    values = np.array([[grid.middle(*cell, stride) for cell in pair] for pair in pairs])
    blanks = np.array([[grid.is_blank(*cell, stride) for cell in pair] for pair in pairs])
    if np.all((blanks & (values[:, ::-1] > 0)).any(axis=1)):
        return True
    products = values.prod(axis=1)
    return bool(not np.isnan(products).any() and np.mean(np.abs(products - 1) < SLIP) >= 0.6)


def _missing_line(
    grid: Grid, block: Block, header: int, top: int, left: int, stride: int
) -> tuple[str, str] | None:
    """A further row or column of what look like judgements, and not like sums or ranks, has lost its twin."""
    n, middles = len(block.names), block.matrix[..., 1]
    column, row = left + n * stride, top + n
    lines = {
        ("column", "row", header, column): [grid.middle(top + i, column, stride) for i in range(n)],
        ("row", "column", row, left - 1): [grid.middle(row, left + j * stride, stride) for j in range(n)],
    }
    given = np.nan_to_num(block.values[..., 1])
    derived = [
        given.sum(axis=0),
        given.sum(axis=1),
        middles.prod(axis=1),
        middles.max(axis=0),
        middles.max(axis=1),
    ]
    derived += [middles.min(axis=0), middles.min(axis=1), np.ones(n), middles.prod(axis=1) ** (1 / n)]
    for (line, twin, *place), values in lines.items():
        name, strengths = grid.at(*place), np.maximum(values, np.reciprocal(values))
        are_judgements = np.all((np.abs(strengths - strengths.round()) < 1e-9) & (strengths <= 9))
        is_derived = sorted(values) == list(range(1, n + 1)) or abs(sum(values) - 1) < 1e-9
        is_derived = is_derived or any(np.allclose(values, each, rtol=0.02) for each in derived)
        if grid.is_name(name) and are_judgements and not is_derived:
            return grid.place(*place), f"the {line} “{name}” has no {twin} of that name"
    return None


def _unnamed(grid: Grid, top: int, left: int) -> Block | None:
    """A reciprocal block whose two sides do not repeat the same names. One of them may have some."""
    for stride in (3, 1):
        if not grid.rows[top][left] or grid.middle(top, left, stride) != 1:
            continue
        if grid.has_number_beside(top, left, -1, 0) and grid.has_number_beside(top, left, 0, -1):
            continue  # it lies within a table of numbers, where a few reciprocals may meet by chance
        rows = [top]
        while len(rows) <= ITEMS_IN_A_GROUP and _extends(grid, rows, left, stride):
            rows.append(top + len(rows))
        n = len(rows)
        middles = np.array([[grid.middle(row, left + j * stride, stride) for j in range(n)] for row in rows])
        below = grid.has_number_beside(rows[-1], left, 1, 0)
        if below and grid.has_number_beside(rows[-1], left, 1, -1):
            continue  # the table goes on, with a column before the block's
        is_isolated = not (below or grid.has_number_beside(top, left + n * stride - 1, 0, 1))
        # A table of other numbers has its ones by chance, but no fraction to mirror each whole number.
        products = (middles * middles.T)[np.maximum(middles, middles.T) > 1]
        is_triangle = np.isnan(middles).sum() == n * (n - 1) // 2 and np.nanmax(np.abs(np.log(middles))) > 0
        is_mirrored = len(products) > 0 and np.mean(np.abs(products - 1) < SLIP) > 0.7
        if n > 1 and (is_isolated or (n > 2 and is_mirrored)) and (is_mirrored or (is_triangle and n > 2)):
            return _with_any_names(grid, rows, left, stride)
    return None


def _triangle(grid: Grid, top: int, left: int) -> Block | None:
    """One side of an empty diagonal, under a row of names."""
    if not (top and grid.rows[top][left] in ("", "0") and grid.is_name(grid.at(top - 1, left))):
        return None
    n = 0 if grid.is_name(grid.at(top - 1, left - 1)) else len(_names_above(grid, top - 1, left, 1))
    if n < 3 or top + n > grid.height or grid.has_number_beside(top + n - 1, left, 1, 0):
        return None
    given = np.array([[grid.middle(top + i, left + j) > 0 for j in range(n)] for i in range(n)])
    lower = np.tri(n, k=-1, dtype=bool)
    if np.array_equal(given, lower) or np.array_equal(given, lower.T):
        return _with_any_names(grid, list(range(top, top + n)), left, 1)
    return None


def _with_any_names(grid: Grid, rows: list[int], left: int, stride: int) -> Block:
    n, top = len(rows), rows[0]
    beside = _names_beside(grid, top, left - 1)[:n] if left else []
    above = _names_above(grid, top - 1, left, stride)[:n] if top else []
    sides = [names for names in (beside, above) if len(names) == n and all(map(grid.is_name, names))]
    sides.sort(key=lambda names: not all(map(grid.source.hierarchy.find, names)))
    return grid.block(rows, left, stride, sides[0] if sides else [], top - 1 if above in sides else None)


def _picked(key: str, grids: dict[str, Grid]) -> tuple[str, Block]:
    """The block at a range such as `Sheet1!B2:D4`, which may take in its names."""
    parts = RANGE.fullmatch(key.strip())
    place = parts and (parts[1] or next(iter(grids)))
    if not parts or place not in grids:
        raise Refusal(f"“{key}” is not a range of this file, such as {next(iter(grids))}B2:D4.", "blocks")
    grid = grids[place]
    (top, left), (bottom, right) = (xl_cell_to_rowcol((parts[at] + parts[at + 1]).upper()) for at in (2, 4))
    rows = [at for at, number in enumerate(grid.row_numbers) if top < number <= bottom + 1]
    columns = [at for at, number in enumerate(grid.column_numbers) if left <= number <= right]
    for own_rows, own_columns in _with_or_without_names(grid, rows, columns):
        stride, rest = divmod(len(own_columns), len(own_rows))
        if 1 < len(own_rows) <= ITEMS_IN_A_GROUP and stride in (1, 3) and not rest:
            return place, _with_any_names(grid, own_rows, own_columns[0], stride)
    raise Refusal(
        f"The range {key} is no matrix: it needs as many columns as rows, or three for each.", "blocks"
    )


def _with_or_without_names(
    grid: Grid, rows: list[int], columns: list[int]
) -> Iterator[tuple[list[int], list[int]]]:
    if len(rows) > 1 and len(columns) > 1:
        has_header = math.isnan(grid.middle(rows[0], columns[0])) and grid.is_name(
            grid.at(rows[0], columns[1])
        )
        has_side = grid.is_name(grid.at(rows[-1], columns[0]))
        yield rows[has_header:], columns[has_side:]
