"""A decision tree, drawn as an outline, which stays legible however wide the tree or narrow the page."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any

from analysis.reports.blocks import Design
from analysis.reports.charts.parts import GREY, TIP, Spec, series

ROW = 40
BAR = 26  # pixels, of the classes' shares at a node


def tree(nodes: Sequence[Mapping[str, Any]], classes: Sequence[str]) -> Design:
    """Nodes `{depth, when, detail, counts}`, depth first. Each has a bar of its classes' shares."""
    deepest = max(node["depth"] for node in nodes)

    def design(width: int) -> Spec:
        indent, parents = min(26, 0.35 * width / (deepest or 1)), {}
        bars, labels, lines = [], [], []
        for at, node in enumerate(nodes):
            x, y = node["depth"] * indent, at * ROW + 12
            ends = pairwise(
                accumulate((BAR * n / sum(node["counts"]) for n in node["counts"]), initial=x)
            )
            bars += [
                {
                    "group": name,
                    "x": start,
                    "x2": stop,
                    "y": y - 6,
                    "y2": y + 6,
                    "tip": f"{name}: {count:,.0f}",
                }
                for name, count, (start, stop) in zip(classes, node["counts"], ends, strict=True)
                if count
            ]
            labels.append(
                {"x": x + BAR + 8, "y": y, "room": width - x - BAR - 20, **node, "counts": None}
            )
            parents[node["depth"]] = x + 4, y + 6
            if node["depth"]:
                left, top = parents[node["depth"] - 1]
                lines += [
                    {"x": left, "y": top, "x2": left, "y2": y},
                    {"x": left, "y": y, "x2": x, "y2": y},
                ]
        place = {
            name: {"field": name, "type": "quantitative", "scale": None, "axis": None}
            for name in "xy"
        }
        span = place | {name: {"field": name} for name in ("x2", "y2")}
        text = {"type": "text", "align": "left", "limit": {"expr": "datum.room"}, "aria": False}
        return {
            "height": ROW * len(nodes),
            "layer": [
                {
                    "data": {"values": lines},
                    "mark": {"type": "rule", "color": GREY, "aria": False},
                    "encoding": span,
                },
                {
                    "data": {"values": bars},
                    "mark": {"type": "rect"},
                    "encoding": span | series(classes, width) | TIP,
                },
                {
                    "data": {"values": labels},
                    "mark": text | {"fontWeight": 600},
                    "encoding": place | {"text": {"field": "when"}},
                },
                {
                    "data": {"values": labels},
                    "mark": text | {"dy": 15, "fontSize": 11},
                    "encoding": place | {"text": {"field": "detail"}},
                },
            ],
        }

    return design
