"""What a report is made of. All text is plain text, which each renderer escapes for itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

# A Vega-Lite specification, for a given width in pixels.
Design = Callable[[int], dict[str, Any]]
Rows = Sequence[Sequence[Any]]  # of real numbers, text or None


@dataclass(frozen=True, kw_only=True)
class Block:
    private: bool = False  # it shows single experts or data rows, so a shared link leaves it out
    spread: bool = False  # it shows how far the experts differ
    folded: bool = False  # a page shows it on request

    @property
    def kind(self) -> str:
        return type(self).__name__.lower()


@dataclass(frozen=True)
class Finding(Block):
    headline: str
    details: Sequence[str] = ()
    weak: bool = False
    listed: bool = False  # its details do not read as one paragraph


@dataclass(frozen=True)
class Notices(Block):
    texts: Sequence[str]


@dataclass(frozen=True)
class Heading(Block):
    text: str
    minor: bool = False  # within a chapter of a longer report


@dataclass(frozen=True)
class Text(Block):
    text: str


@dataclass(frozen=True)
class Column:
    name: str
    format: str = ""  # as for `format`, or "p" for a p-value; a column with one is set as figures

    def show(self, value: Any) -> str:
        if value is None:
            return "–"
        if isinstance(value, str):
            return value
        if self.format == "p":
            return "< 0.001" if value < 0.001 else f"{value:.3f}"
        text = format(value, self.format)
        return text.removeprefix("-") if not text.strip("-0.%") else text.replace("-", "−")


@dataclass(frozen=True)
class Table(Block):
    slug: str
    title: str
    columns: Sequence[Column]
    rows: Rows
    note: str = ""
    # Where cells hold several numbers as text: the same content with one number to a cell.
    figures: tuple[Sequence[Column], Rows] | None = None
    most: int = 25  # rows, on a page
    page: str = ""  # the address at which its owner can sort and filter it

    @property
    def header(self) -> list[str]:
        return [column.name for column in self.columns]

    def shown(self, most: int | None = None) -> list[list[str]]:
        """The first rows, as people read them."""
        rows = (zip(self.columns, row, strict=True) for row in self.rows[:most])
        return [[column.show(value) for column, value in row] for row in rows]

    def for_spreadsheets(self) -> Table:
        return replace(self, columns=self.figures[0], rows=self.figures[1]) if self.figures else self


@dataclass(frozen=True)
class Chart(Block):
    slug: str
    title: str
    design: Design
    note: str = ""


@dataclass(frozen=True)
class Method(Block):
    text: str  # blank lines part its paragraphs
    params: Mapping[str, Any]
    sources: Sequence[str]

    @property
    def settings(self) -> list[tuple[str, str]]:
        """The parameters that were set, less the ids, which mean nothing to a reader."""
        return sorted(
            (name.replace("_", " "), _words(value))
            for name, value in self.params.items()
            if name not in ("dataset", "ranking") and value not in (None, [], {}, "")
        )


@dataclass(frozen=True)
class Document:
    """A report, as a file."""

    title: str
    subtitle: str
    blocks: Sequence[Block]


def _words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return ", ".join(f"{name}: {_words(each)}" for name, each in value.items())
    return ", ".join(map(_words, value)) if isinstance(value, list) else str(value)
