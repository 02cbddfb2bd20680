"""A report as part of a page."""

from collections.abc import Callable, Sequence
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from analysis.reports import drawing
from analysis.reports.blocks import Block, Chart, Table

MOST_ROWS, MOST_COLUMNS = 50, 30


def render_blocks(blocks: Sequence[Block], file_address: Callable[[str, str], str]) -> SafeString:
    """`file_address(slug, extension)` is where a table or chart downloads from."""
    parts = []
    for block in blocks:
        context: dict[str, Any] = {"item": block}
        if isinstance(block, Table):
            context |= _table(block)
            context["files"] = {kind: file_address(block.slug, kind) for kind in ("csv", "xlsx")}
        elif isinstance(block, Chart):
            for name, width in (("wide", drawing.WIDE), ("narrow", drawing.NARROW)):
                context[name] = mark_safe(drawing.inline_svg(block.design, width))
            context["files"] = {kind: file_address(block.slug, kind) for kind in ("svg", "png")}
        parts.append(render_to_string(f"report/{type(block).__name__.lower()}.html", context))
    return mark_safe("".join(parts))


def _table(table: Table) -> dict[str, Any]:
    columns = table.columns[:MOST_COLUMNS]
    rows = [
        [
            (column.show(value), bool(column.format))
            for column, value in zip(columns, row, strict=False)
        ]
        for row in table.rows[:MOST_ROWS]
    ]
    cut = len(rows) < len(table.rows) or len(columns) < len(table.columns)
    return {"columns": columns, "rows": rows, "cut": cut}
