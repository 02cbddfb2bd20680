"""A column's histogram, with what was found in it."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from analysis.reports.blocks import Design
from analysis.reports.charts.parts import GREY, TIP, Spec, quantity, series


def histogram(
    counts: Mapping[str, Sequence[float]], span: Sequence[float], title: str, cuts: Sequence[float]
) -> Design:
    """Each group's counts in equal bins, stacked, with an upright at each cut."""
    bars, floor = [], np.zeros(len(next(iter(counts.values()))))
    edges = list(pairwise(np.linspace(span[0], span[1], len(floor) + 1).tolist()))
    for group, own in counts.items():
        bars += [
            {"group": group, "x": x, "x2": x2, "y": y + count, "y2": y}
            | {"tip": f"{x:.4g} to {x2:.4g}{', ' * bool(group)}{group}: {count:,}"}
            for (x, x2), y, count in zip(edges, floor.tolist(), own, strict=True)
            if count
        ]
        floor += own

    def design(width: int) -> Spec:
        x = quantity("x", title, "", width, zero=False, nice=False)
        ends = {"x2": {"field": "x2"}, "y": quantity("y", "Rows", "", width), "y2": {"field": "y2"}}
        return {
            "height": 180,
            "layer": [
                {
                    "data": {"values": bars},
                    "mark": {"type": "rect", "opacity": 0.8},
                    "encoding": {"x": x, **ends, **series(list(counts), width), **TIP},
                },
                {
                    "data": {"values": [{"x": cut} for cut in cuts]},
                    "mark": {
                        "type": "rule",
                        "color": GREY,
                        "strokeWidth": 2,
                        "strokeDash": [4, 3],
                        "aria": False,
                    },
                    "encoding": {"x": x},
                },
            ],
        }

    return design
