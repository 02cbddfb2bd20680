"""Kaplan–Meier curves of named groups, and the test between them."""

from collections.abc import Iterator, Mapping
from typing import Any

from analysis.reports import charts
from analysis.reports.blocks import Block, Chart, Column, Heading, Table, Text


def survival_blocks(
    survival: Mapping[str, Any], names: Mapping[int, str], noun: str, event: str, time: str
) -> Iterator[Block]:
    """`names` are by the places of the curves. `noun` says what they are, such as “cluster”."""
    test, curves = (survival["log_rank"], {name: survival["curves"][at] for at, name in names.items()})
    yield Heading(f"Survival by {noun}")
    if test["p"] is None:
        yield Text("There are too few events for a log-rank test.")
    else:
        p = Column("p", "p").show(test["p"])
        verdict = "differs" if test["p"] < 0.05 else "does not clearly differ"
        yield Text(
            f"The time to “{event}” {verdict} between the {noun}s (log-rank χ² = "
            f"{test['statistic']:.1f}, df = {test['df']}, p {p if '<' in p else '= ' + p})."
        )
    paths = {name: list(zip(c["time"], c["survival"], strict=True)) for name, c in curves.items()}
    design = charts.lines(paths, (time, "Share without the event"), ("g", ".0%"), steps=True)
    # Each step is one row's own time, and the last counts are small.
    yield Chart("survival-chart", "Kaplan–Meier curves", design, private=True)
    left_out = f" {survival['left_out']:,} rows with no time or event are left out." * bool(
        survival["left_out"]
    )
    yield Table(
        "survival",
        "Events, and rows still at risk",
        [
            *(
                Column(noun.capitalize()),
                Column("Rows", ",d"),
                Column("Events", ",d"),
                Column("Median time", ",g"),
            ),
            *(Column(f"At {at:,g}", ",d") for at in survival["risk_times"]),
        ],
        [[name, c["n"], c["events"], c["median"], *c["at_risk"]] for name, c in curves.items()],
        f"There is no median where fewer than half had the event.{left_out}",
        private=True,
    )
