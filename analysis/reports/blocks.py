"""What a report is made of. All text is plain text, which each renderer escapes for itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

# A Vega-Lite specification, for a given width in pixels.
Design = Callable[[int], dict[str, Any]]


@dataclass(frozen=True)
class Finding:
    headline: str
    details: Sequence[str] = ()
    weak: bool = False


@dataclass(frozen=True)
class Notices:
    texts: Sequence[str]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Column:
    name: str
    format: str = ""  # as for `format`; a column that has one is set as figures

    def show(self, value: Any) -> str:
        if value is None:
            return "–"
        text = format(value, self.format)
        return text.replace("-", "−") if self.format and not isinstance(value, str) else text


@dataclass(frozen=True)
class Table:
    slug: str
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Any]]  # real numbers, text or None
    note: str = ""

    @property
    def header(self) -> list[str]:
        return [column.name for column in self.columns]


@dataclass(frozen=True)
class Chart:
    slug: str
    title: str
    design: Design
    note: str = ""


@dataclass(frozen=True)
class Method:
    text: str
    params: Mapping[str, Any]
    sources: Sequence[str]

    @property
    def settings(self) -> list[tuple[str, Any]]:
        """Those that were set, less the ids, which mean nothing to a reader."""
        named = {k: v for k, v in self.params.items() if k not in ("dataset", "ranking")}
        return sorted((name, _words(value)) for name, value in named.items() if value is not None)


def _words(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name}: {_words(each)}" for name, each in value.items())
    return ", ".join(map(_words, value)) if isinstance(value, list) else str(value)


Block = Finding | Notices | Heading | Text | Table | Chart | Method
