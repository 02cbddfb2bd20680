"""Charts of a classifier's risks."""

from collections.abc import Sequence

from analysis.reports.blocks import Design
from analysis.reports.charts.parts import ACCENT, GREY, TIP, Spec, quantity


def calibration(groups: Sequence[Sequence[float]]) -> Design:
    """A dot for each (risk stated, share that came true, rows), beside the line on which they are equal."""
    points = [
        {"x": said, "y": true, "tip": f"{rows:,.0f} rows: {said:.1%} stated, {true:.1%} came true"}
        for said, true, rows in groups
    ]
    top = min(1.0, 1.1 * max(max(said, true) for said, true, _ in groups))

    def design(width: int) -> Spec:
        place = {
            "x": quantity("x", "Stated", ".0%", width, domain=[0, top], nice=False),
            "y": quantity("y", "Came true", ".0%", width, domain=[0, top], nice=False),
        }
        equal = {"type": "line", "color": GREY, "strokeDash": [4, 3], "strokeWidth": 1.5, "aria": False}
        dots = {"type": "point", "filled": True, "size": 90, "opacity": 1, "color": ACCENT}
        return {
            "height": 260,
            "layer": [
                {
                    "data": {"values": [{"x": 0, "y": 0}, {"x": top, "y": top}]},
                    "mark": equal,
                    "encoding": place,
                },
                {"data": {"values": points}, "mark": dots, "encoding": place | TIP},
            ],
        }

    return design
