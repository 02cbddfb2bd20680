"""Each criterion, as the panel and the data see it."""

from collections.abc import Iterator
from typing import Any

from analysis.reports import charts
from analysis.reports.blocks import Block, Chart, Column, Heading, Table, Text
from fuzzyweb.text import listed

Result = dict[str, Any]

STANDINGS = {"agreed": "Agreed", "overrated": "Overrated", "overlooked": "Overlooked"}
ALIKE = 0.5  # Cramér's V


def against_data(result: Result, measure: str) -> Iterator[Block]:
    if not result["target"]:
        return
    criteria = result["criteria"]
    rows = {
        c["name"] + {"agreed": "", "overrated": " ▼", "overlooked": " ▲"}[c["standing"]]: (
            c["panel"],
            c["data"],
            c["interval"],
        )
        for c in criteria
    }
    marks = "▼ marks what the panel overrates, and ▲ what it overlooks."
    if all(c["standing"] == "agreed" for c in criteria):
        marks = "No criterion is clearly overrated or overlooked."
    panel = "The panel, with its 90% interval" if any(c["interval"] for c in criteria) else "The panel"
    yield Heading("Panel against data")
    yield Chart(
        "panel-and-data",
        "The panel’s weights beside the data’s importances",
        charts.paired_dots(rows, [panel, "The data"], "Share", ".1%"),
        f"{marks} That goes by rank, since the data’s shares are usually far more uneven.",
    )
    figures = {
        "permutation": "Permutation",
        "significance": "Significance",
        "information": "Information, bits",
    }
    yield Table(
        "criteria",
        "Each criterion",
        [
            Column("Criterion"),
            *(Column(n, ".1%") for n in ("Panel", "From", "To", "Data")),
            Column("Standing"),
            *(Column(name, ".3f") for name in figures.values()),
        ],
        [
            [
                c["name"],
                c["panel"],
                *(c["interval"] or [None] * 2),
                c["data"],
                STANDINGS[c["standing"]],
                *map(c.get, figures),
            ]
            for c in criteria
        ],
        f"Both are shares among the criteria that have a column. The data’s is by {measure.lower()}.",
    )
    if result["uncovered"]:
        yield Table(
            "uncovered",
            "Strong columns that no criterion covers",
            [Column("Column"), Column("Permutation", ".3f")],
            [[entry["column"], entry["permutation"]] for entry in result["uncovered"]],
            "Each may deserve a criterion, unless it is known only once the outcome is.",
        )


def redundancy(result: Result) -> Iterator[Block]:
    matrix = result["redundancy"]
    names = [criterion["name"] for criterion in result["criteria"]][: len(matrix)]
    pairs = sorted(
        ((v, a, b) for a, row in enumerate(matrix) for b, v in enumerate(row) if a < b and v >= ALIKE),
        reverse=True,
    )
    alike = listed((f"{names[a]} with {names[b]} ({v:.2f})" for v, a, b in pairs), 5)
    yield Heading("Do criteria repeat each other?")
    yield Text(
        f"These largely say the same, and so count twice: {alike}."
        if pairs
        else "No two criteria largely say the same."
    )
    rows = {
        name: [None if a == b else v for b, v in enumerate(row)]
        for a, (name, row) in enumerate(zip(names, matrix, strict=True))
    }
    yield Chart(
        "redundancy",
        "How alike the criteria are",
        charts.heat_map(rows, names, "Cramér’s V", ".2f"),
        "From 0, for unrelated, to 1.",
        folded=bool(result["target"]),
    )
