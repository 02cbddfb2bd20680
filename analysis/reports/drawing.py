"""Charts as SVG and PNG, made on the server so that pages need no script to show them."""

import json
import re
from functools import lru_cache
from typing import Any

import vl_convert

from analysis.reports import charts
from analysis.reports.blocks import Chart, Design

WIDE, PRINTED, NARROW = 720, 620, 320
INK, FAINT = "#3b4448", "#dfe3e4"
STYLE = {
    "font": "Inter, Liberation Sans, Arial, sans-serif",
    "view": {"stroke": None},
    "title": {"anchor": "start", "fontSize": 15, "offset": 12},
    "text": {"fontSize": 12, "color": INK},
    "legend": {"labelFontSize": 12, "labelColor": INK, "symbolOpacity": 1, "columnPadding": 24},
    "axis": {
        "labelFontSize": 12,
        "titleFontSize": 12,
        "titleFontWeight": 400,
        "titlePadding": 8,
        "labelPadding": 6,
        "labelColor": INK,
        "titleColor": INK,
        "gridColor": FAINT,
        "domain": False,
        "ticks": False,
    },
}
# Vega escapes attributes as it does text, so a label can move from one to the other as it is.
LABELLED_MARK = re.compile(r'<path aria-label="([^"]*)" role="[^"]*" aria-roledescription="[^"]*"([^>]*)/>')
ARIA = re.compile(r' (?:role|aria-[a-z]+)="[^"]*"')
TAG = re.compile(r"<[^>]+>")
# Vega looks names up in plain JavaScript objects, each of which inherits these.
INHERITED = re.compile(
    r'"(constructor|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|to(?:Locale)?String|valueOf|__\w+__)"'
)
DISGUISE = "\u2060"  # an invisible character, which makes such a name an ordinary one
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def inline_svg(design: Design, width: int) -> str:
    """For a page, whose style sheet recolours the text. The figure around it has the name."""
    svg = LABELLED_MARK.sub(r"<path\2><title>\1</title></path>", _svg(design, width, background=None))
    return TAG.sub(lambda tag: ARIA.sub("", tag[0]), svg)


def as_file(chart: Chart, extension: str) -> bytes:
    svg = _svg(chart.design, WIDE, title=chart.title, background="white", padding=12)
    return vl_convert.svg_to_png(svg, scale=3) if extension == "png" else svg.encode()


def for_print(chart: Chart) -> str:
    return _svg(chart.design, PRINTED, background=None)


def warm_up() -> None:
    """Start the renderer. Only ever after the fork: it hangs in the child of one that has run."""
    inline_svg(charts.dots({"": [0]}, [""], "", ".0f"), WIDE)


def _svg(design: Design, width: int, **frame: Any) -> str:
    fit = {"width": width, "autosize": {"type": "fit-x", "contains": "padding"}}
    style: dict[str, Any] = dict(STYLE)
    if width <= NARROW:  # from the plot's left edge, a legend would run off the right
        style["legend"] = style["legend"] | {"layout": {"top": {"anchor": "end"}}}
    return _render(json.dumps(design(width) | fit | frame | {"config": style}))


@lru_cache(maxsize=256)
def _render(spec: str) -> str:
    svg = vl_convert.vegalite_to_svg(INHERITED.sub(rf'"\1{DISGUISE}"', spec), allowed_base_urls=[])
    return NOT_IN_XML.sub("", svg.replace(DISGUISE, ""))
