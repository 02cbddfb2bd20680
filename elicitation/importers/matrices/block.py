"""One matrix on a sheet, and what it is taken for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from xlsxwriter.utility import xl_range

from elicitation import ahp
from elicitation.importers.reading import Correction, File
from fuzzyweb.tables import Sheet
from fuzzyweb.text import loose_key


class Cell(NamedTuple):
    text: str
    place: str


class Area(NamedTuple):
    """Rows as the user counts them, and columns from 0. Both ends are included."""

    top: int
    left: int
    bottom: int
    right: int

    def overlaps(self, other: Area) -> bool:
        in_rows = self.top <= other.bottom and other.top <= self.bottom
        return in_rows and self.left <= other.right and other.left <= self.right


@dataclass(eq=False)
class Block:
    file: File
    sheet: Sheet
    area: Area  # of its values, without the names
    names: list[str]  # empty until they are known
    cells: dict[tuple[int, int], Cell]
    values: np.ndarray  # (n, n, 3), with NaN where a cell holds no value
    captions: list[str] = field(default_factory=list)  # its corner, then the lines above it, nearest first
    beside: str = ""  # the header just past its last column
    fault: tuple[str, str] | None = None  # a place, and why it cannot be read as it stands
    is_alone: bool = False  # its sheet holds nothing but matrices and their captions

    correction: Correction = field(default_factory=Correction)
    ignored_as: str = ""  # what it is, if it is not someone's answers
    expert: str = ""
    under: str = ""
    has_own_names: bool = True

    @property
    def key(self) -> str:
        top, left, bottom, right = self.area
        return sheet_key(self.file, self.sheet) + xl_range(top - 1, left, bottom - 1, right)

    @property
    def is_used(self) -> bool:
        use = self.correction.get("use")
        return use == "answers" if use else not self.ignored_as

    @property
    def subject(self) -> frozenset[str]:
        # Case matters for lone letters, since criteria a, b, c may stand beside options A, B, C.
        return frozenset(name if len(name) == 1 else loose_key(name) for name in self.names)

    @cached_property
    def matrix(self) -> np.ndarray:
        """Reciprocal, with the upper triangle where both are given."""
        mirrored = 1 / self.values.swapaxes(0, 1)[..., ::-1]
        is_upper = np.triu(np.ones(self.values.shape[:2], bool))[..., None]
        first, second = np.where(is_upper, self.values, mirrored), np.where(is_upper, mirrored, self.values)
        return np.where(
            np.eye(len(first), dtype=bool)[..., None], 1, np.where(np.isnan(first), second, first)
        )

    @property
    def is_fuzzy(self) -> bool:
        return bool(np.any(self.matrix[..., 0] < self.matrix[..., 2]))

    def in_order_of(self, other: Block) -> np.ndarray:
        """Its matrix, with the items in the order that another block of its subject has them."""
        keys = list(map(loose_key, self.names))
        order = (
            [keys.index(loose_key(name)) for name in other.names]
            if self.names != other.names
            else slice(None)
        )
        return self.matrix[order][:, order]

    def weights(self) -> dict[str, float]:
        """Empty unless its answers connect all its items."""
        if ahp.joining_pair(self.matrix[..., 1]):
            return {}
        return dict(zip(self.names, ahp.centroid_weights(ahp.lambda_max(self.matrix)).tolist(), strict=True))

    def judged_cells(self) -> Iterator[tuple[tuple[int, int], Cell]]:
        """Less each that is only the rounded reciprocal of its mirror image, as 0.1 is of 7."""
        for (i, j), cell in self.cells.items():
            digits = re.fullmatch(r"0?[.,](\d+)", cell.text)
            own, mirror = self.values[i, j, 1], self.values[j, i, 1]
            if not (digits and mirror > 1 and abs(own - 1 / mirror) < 0.7 * 10.0 ** -len(digits[1])):
                yield (i, j), cell


def sheet_key(file: File, sheet: Sheet) -> str:
    """What stands before a range, as in a spreadsheet's formula."""
    return file.prefix + (f"{sheet.name}!" if sheet.name else "")
