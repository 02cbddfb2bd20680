"""Charts of lines."""

from collections.abc import Mapping, Sequence
from itertools import islice

from analysis.reports.blocks import Design
from analysis.reports.charts.parts import (
    COLOURS,
    DASHES,
    GREY,
    LINE,
    TIP,
    Spec,
    in_order,
    quantity,
    series,
    two_lines,
    uprights,
)

MOST_SHIFTS = 15


def lines(
    paths: Mapping[str, Sequence[Sequence[float]]],
    titles: tuple[str, str],
    digits: tuple[str, str],
    *,
    mark_at: float | None = None,
    steps: bool = False,
    band: Sequence[Sequence[float]] = (),
    least_span: float = 0,
) -> Design:
    """A line through each path's (x, y), and a dashed upright at `mark_at`. A `band` is (x, low, high).

    The y axis covers at least `least_span`, so that a trifling gap does not fill the chart.
    """
    points = [{"group": name, "tip": name, "x": x, "y": y} for name in paths for x, y in paths[name]]
    top = max((y for path in paths.values() for _, y in path), default=0)
    span = {"domain": {"unionWith": [top - least_span, top]}} if least_span else {}
    shade = {
        "data": {"values": [{"x": x, "y": low, "y2": high} for x, low, high in band]},
        "mark": {"type": "area", "color": GREY, "opacity": 0.25, "aria": False},
        "encoding": {name: {"field": name, "type": "quantitative"} for name in "xy"}
        | {"y2": {"field": "y2"}},
    }
    return lambda width: {
        "height": 240,
        "layer": [
            *[shade] * bool(band),
            {
                "data": {"values": points},
                "mark": {"type": "line", "interpolate": "step-after" if steps else "linear"},
                "encoding": {
                    "x": quantity(
                        "x", titles[0], digits[0], width, **({"zero": False, "nice": False} if band else {})
                    ),
                    "y": quantity("y", titles[1], digits[1], width, zero=steps, **span),
                    **series(list(paths), width, strokeDash=DASHES),
                    **TIP,
                },
            },
            *uprights([] if mark_at is None else [mark_at]),
        ],
    }


def rank_shifts(places: Mapping[str, Sequence[int]], stops: Sequence[str]) -> Design:
    """Each item's rank from stop to stop, with its name where it starts."""
    shown = dict(islice(places.items(), MOST_SHIFTS))
    starts = sorted(shown, key=lambda name: shown[name][0])
    points: list[Spec] = [
        {
            "name": name,
            "place": place,
            "stop": stop,
            "at": at,
            "rank": rank,
            # Tied names go one below the other.
            "row": max(rank, starts.index(name) + 1),
            "tip": f"{name}, {stop}: rank {rank}",
        }
        for place, (name, ranks) in enumerate(shown.items())
        for at, (stop, rank) in enumerate(zip(stops, ranks, strict=True))
    ]
    last = max(max(point["rank"], point["row"]) for point in points)

    def design(width: int) -> Spec:
        axis = {
            "title": "Rank",
            "orient": "right",
            "values": list(range(1, last + 1, 1 + last // 20)),
            "format": "d",
        }
        scale = {"domain": [last + 0.4, 0.6], "nice": False, "zero": False}
        y = {"field": "rank", "type": "quantitative", "axis": axis, "scale": scale}
        path = {
            "x": in_order("stop", "at", labelAngle=-45, labelOverlap=False) | {"scale": {"padding": 0.2}},
            "y": y,
            "color": {"field": "place", "scale": {"range": COLOURS}, "legend": None},
        }
        name = {"type": "text", "align": "right", "dx": -2, "limit": width / 3.5, "aria": False}
        lines, lift = two_lines("datum.name", width / 3.5) if last <= 20 else ("datum.name", "0")
        name |= {"text": {"expr": lines}, "dy": {"expr": lift}, "lineHeight": LINE}
        return {
            "height": 28 * min(last, 20),
            "data": {"values": points},
            "layer": [
                {"mark": {"type": "line", "opacity": 0.8, "aria": False}, "encoding": path},
                {"mark": {"type": "point", "filled": True, "size": 60, "opacity": 1}, "encoding": path | TIP},
                {
                    "transform": [{"filter": "datum.at == 0"}],
                    "mark": name,
                    "encoding": {"x": {"value": 0}, "y": y | {"field": "row"}},
                },
            ],
        }

    return design
