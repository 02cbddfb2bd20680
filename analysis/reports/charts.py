"""Chart designs, in Vega-Lite. Users' text goes in as data, never as a field or an expression.

A mark's `tip` becomes its tooltip.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from analysis.reports.blocks import Design

ACCENT = "#12857c"
# Okabe and Ito's colours, which stay apart for the colour-blind, on light and dark alike.
COLOURS = ["#0f80c4", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#8a8a8a", "#b8ad00"]
SHAPES = ["circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-right"]
ROW = 30
MOST_ROWS = 30
TIP = {"description": {"field": "tip"}}


def fuzzy_weights(ranked: Sequence[Mapping[str, Any]]) -> Design:
    """A triangle for each `{name, weight, fuzzy}`, one below the other."""
    shown = ranked[:MOST_ROWS]
    corners = [
        {
            "name": entry["name"],
            "place": place,
            "corner": corner,
            "x": x,
            "lift": 0.72 if corner == 1 else 0,
            "tip": "{}: {:.1%} (lower {:.3f}, middle {:.3f}, upper {:.3f})".format(
                entry["name"], entry["weight"], *entry["fuzzy"]
            ),
        }
        for place, entry in enumerate(shown)
        for corner, x in enumerate(entry["fuzzy"])
    ]
    title = "Weight" if len(shown) == len(ranked) else f"Weight (the first {len(shown)})"

    def design(width: int) -> dict[str, Any]:
        x = _quantity("x", title, ".0%", width) | {"scale": {"zero": True}}
        y = {
            "type": "quantitative",
            "axis": None,
            "scale": {"domain": [len(shown), 0], "nice": False},
        }
        first = [{"filter": "datum.corner == 0"}]
        return {
            "height": ROW * len(shown),
            "data": {"values": corners},
            "transform": [
                {"calculate": "datum.place + 0.86", "as": "base"},
                {"calculate": "datum.base - datum.lift", "as": "y"},
            ],
            "layer": [
                {
                    "transform": first,
                    "mark": {"type": "rule", "color": "#8a8a8a", "opacity": 0.35, "aria": False},
                    "encoding": {"x": x, "x2": {"datum": 0}, "y": y | {"field": "base"}},
                },
                {
                    "mark": {
                        "type": "line",
                        "interpolate": "linear-closed",
                        "fill": ACCENT,
                        "fillOpacity": 0.3,
                        "stroke": ACCENT,
                        "strokeJoin": "round",
                    },
                    "encoding": {
                        "x": x,
                        "y": y | {"field": "y"},
                        "detail": {"field": "place"},
                        "order": {"field": "corner"},
                        **TIP,
                    },
                },
                {
                    "transform": first,
                    "mark": {
                        "type": "text",
                        "align": "right",
                        "dx": -8,
                        "dy": -7,
                        "limit": width / 3,
                        "aria": False,
                    },
                    "encoding": {
                        "x": {"value": 0},
                        "y": y | {"field": "base"},
                        "text": {"field": "name"},
                    },
                },
            ],
        }

    return design


def dots(
    rows: Mapping[str, Sequence[float | None]], series: Sequence[str], title: str, digits: str
) -> Design:
    """For each row, a dot for each series."""
    points = [
        {
            "name": name,
            "place": place,
            "group": group,
            "x": x,
            "tip": f"{name}, {group}: {x:{digits}}",
        }
        for place, (name, values) in enumerate(list(rows.items())[:MOST_ROWS])
        for group, x in zip(series, values, strict=True)
        if x is not None
    ]
    title += f" (the first {MOST_ROWS})" if len(rows) > MOST_ROWS else ""
    return lambda width: {
        "height": ROW * min(len(rows), MOST_ROWS),
        "data": {"values": points},
        "mark": {"type": "point", "filled": True, "size": 110, "opacity": 0.9},
        "encoding": {
            "x": _quantity("x", title, digits, width),
            "y": _names(width),
            **_groups(series, width),
            **TIP,
        },
    }


def scatter(
    points: Sequence[Mapping[str, Any]], groups: Sequence[str], x_title: str, y_title: str
) -> Design:
    """Points `{x, y, group, name}`."""
    values = [{**point, "tip": f"{point['name']}, {point['group']}"} for point in points]
    return lambda width: {
        "height": min(width * 0.8, 380),
        "data": {"values": values},
        "mark": {"type": "point", "filled": True, "opacity": 0.75, "size": width / 18},
        "encoding": {
            "x": _quantity("x", x_title, "~g", width),
            "y": _quantity("y", y_title, "~g", width),
            **_groups(groups, width),
            **TIP,
        },
    }


def _quantity(field: str, title: str, digits: str, width: int) -> dict[str, Any]:
    axis = {"title": title, "format": digits, "tickCount": width // 90}
    return {"field": field, "type": "quantitative", "axis": axis}


def _names(width: int) -> dict[str, Any]:
    axis = {"title": None, "labelLimit": width / 3, "grid": True}
    return {"field": "name", "sort": {"field": "place", "op": "min"}, "axis": axis}


def _groups(names: Sequence[str], width: int) -> dict[str, Any]:
    """Colour and shape together, so that neither has to carry the meaning alone."""
    legend = {"title": None, "orient": "top", "columns": width // 120, "symbolLimit": 24}
    return {
        channel: {"field": "group", "scale": {"domain": names, "range": marks}, "legend": legend}
        for channel, marks in (("color", COLOURS), ("shape", SHAPES))
    }
