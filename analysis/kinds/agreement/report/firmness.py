"""Which rows keep their cluster under other weights."""

from collections.abc import Iterator
from typing import Any

from analysis.kinds.common.frames import row_label
from analysis.kinds.kind import any_small
from analysis.reports import charts
from analysis.reports.blocks import Block, Chart, Column, Heading, Table, Text
from fuzzyweb.text import counted, share_text


def blocks(found: dict[str, Any]) -> Iterator[Block]:
    yield Heading("Does the experts’ disagreement matter?")
    yield Text(
        f"The rows were clustered on the top {counted(found['criteria'], 'criterion', 'criteria')}, "
        f"and again under the weights of {found['draws']} panels like it. {share_text(found['firm'])} "
        "keep their cluster in nine of ten. rows.csv has each row’s share."
    )
    bars = {f"Cluster {number}": counts for number, counts in enumerate(found["clusters"], 1)}
    design = charts.stacked_bars(bars, ["Keep it", "Mostly keep it", "Mostly move"], "Rows", ",d")
    note = "These clusters are this test’s own, and may be numbered unlike another run’s."
    small = any_small(found["clusters"])
    yield Chart("firmness", "Rows that keep their cluster", design, note, private=small)
    yield Table(
        "weightings",
        "The clusters under other ways of weighting",
        [Column("Weighting"), Column("Rows that stay", ".1%"), Column("ARI", ".2f")],
        [[each["name"], each["same"], each["ari"]] for each in found["methods"]],
    )
    if found["loosest"]:
        yield Table(
            "loosest",
            "The rows that move most",
            [Column("Row"), Column("Cluster", "d"), Column("Keeps it in", ".0%")],
            [[row_label(row), row["cluster"], row["keeps"]] for row in found["loosest"]],
            private=True,
            folded=True,
        )
