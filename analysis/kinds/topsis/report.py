from collections.abc import Iterator

from analysis.kinds.common.feature_report import data_sentence, feature_blocks
from analysis.kinds.common.frames import row_label
from analysis.kinds.common.row_report import as_figure, number_columns
from analysis.kinds.kind import View
from analysis.models import Run
from analysis.reports import charts, sources
from analysis.reports.blocks import Block, Chart, Column, Finding, Heading, Method, Table
from fuzzyweb.text import counted, listed

CHARTED_ROWS = 15
NARROW_LEAD = 0.01
IDEALS = {
    "observed": "each weighted column’s greatest and least value",
    "absolute": "the ideal (1, 1, 1) and the anti-ideal (0, 0, 0)",
}


def report(run: Run, view: View) -> list[Block]:
    assert run.result
    rows, count = run.result["rows"], run.result["ranked"]
    labels = {row_label(row): row for row in rows}
    bars = {label: [row["closeness"]] for label, row in list(labels.items())[:CHARTED_ROWS]}
    costs = [f["column"] for f in run.result["features"] if f["column"] in run.params["costs"]]
    text = (
        f"{data_sentence(run, own_units=True)} They were ranked by fuzzy TOPSIS (Chen 2000), "
        f"with less being better in {listed(costs, 30) or 'no column'}. "
        "Each column was divided by its best value and multiplied by its fuzzy weight, and closeness "
        "is d⁻/(d⁺ + d⁻), from the vertex distances to "
        f"{IDEALS[run.params.get('ideals', 'absolute')]}. Ratings in words were put on Chen’s "
        "seven-term scale, and ordered categories "
        "spread evenly over the same range."
    )
    return [
        _finding(labels, count, len(run.result["features"]), view),
        Chart("best", "The best rows", charts.stacked_bars(bars, [""], "Closeness", ".3f"), private=True),
        *_leaders(run, labels, costs),
        Table(
            "rows",
            "Ranked rows",
            [Column("Rank", ",d"), Column("Row"), Column("Closeness", ".4f")],
            [[row["rank"], label, row["closeness"]] for label, row in labels.items()],
            "Closeness only compares these rows with each other. rows.csv ranks every row.",
            private=True,
        ),
        Heading("Columns and criteria"),
        *feature_blocks(run),
        Method(text, run.params, [sources.CHEN]),
    ]


def _leaders(run: Run, labels: dict[str, dict], costs: list[str]) -> Iterator[Table]:
    """A result that was stored without cells has no such table."""
    if leaders := {label: row["cells"] for label, row in labels.items() if "cells" in row}:
        columns = [Column("Column"), Column("Weight", ".1%"), Column("Better")]
        columns += map(Column, leaders)
        rows = [
            [
                feature["column"],
                feature["weight"],
                "Less" if feature["column"] in costs else "More",
                *(cells[feature["column"]] or None for cells in leaders.values()),
            ]
            for feature in sorted(run.inputs["features"], key=lambda feature: -feature["weight"])
        ]
        numbers, title = number_columns(run), "The best rows, side by side"
        figures = [
            [name, *(as_figure(run, cell) if name in numbers else cell for cell in rest)]
            for name, *rest in rows
        ]
        yield Table("leaders", title, columns, rows, figures=(columns, figures), private=True)


def _finding(labels: dict[str, dict], count: int, columns: int, view: View) -> Finding:
    if view.public or count < 2:
        return Finding(
            f"{counted(count, 'row')} could be ranked.", ["They are not shown here."] * view.public
        )
    (first, best), (second, next_best) = list(labels.items())[:2]
    if len(tied := [label for label, row in labels.items() if row["rank"] == 1]) > 1:
        return Finding(f"{listed(tied, 4)} tie for first place of {count:,}.", weak=True)
    if best["rated"] < columns:
        caution = f"It has only {best['rated']} of the {columns} ratings; the rest are assumed alike."
        return Finding(f"{first} may be the best of {count:,}, ahead of {second}.", [caution], weak=True)
    narrow = next_best["closeness"] > (1 - NARROW_LEAD) * best["closeness"]
    detail = f"Its closeness is {best['closeness']:.3f}, against {next_best['closeness']:.3f} for {second}."
    return Finding(f"{first} is the best of {count:,}{', but only just' * narrow}.", [detail], narrow)
