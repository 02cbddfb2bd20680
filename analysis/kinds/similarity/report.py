import re
from typing import Any

from analysis.kinds.common.feature_report import data_sentence, feature_blocks
from analysis.kinds.common.frames import row_label
from analysis.kinds.common.measures import MEASURE_SOURCES, measure_sentence
from analysis.kinds.common.row_report import with_figures
from analysis.kinds.kind import View
from analysis.models import Run
from analysis.reports import charts
from analysis.reports.blocks import Block, Chart, Column, Finding, Heading, Method, Table
from fuzzyweb.text import counted, listed

Result = dict[str, Any]

ALIKE, UNLIKE = 0.95, 0.8
MOST_CHARTED = 16


def report(run: Run, view: View) -> list[Block]:
    result = run.result
    assert result
    names = [feature["column"] for feature in result["features"]]
    neighbours = {row_label(row): row for row in result["neighbours"]}
    why = {label: [row["by_column"].get(name) for name in names] for label, row in neighbours.items()}
    case = [row_label(result["case"]), None, *(result["case"]["cells"][name] or None for name in names)]
    nearest = Table(
        "neighbours",
        "The nearest rows",
        [Column("Row"), Column("Similarity", ".1%"), *map(Column, names)],
        [
            case,
            *(
                [label, row["similarity"], *(row["cells"][name] or None for name in names)]
                for label, row in neighbours.items()
            ),
        ],
        "The first is the row that you asked about. rows.csv has every row’s similarity to it.",
        private=True,
    )
    gaps = "A cell that the row has and another lacks counted as unlike."
    text = f"{data_sentence(run)} {measure_sentence(run.params)} {gaps}"
    return [
        Finding("This report is about single rows, which are not shown here.")
        if view.public
        else _finding(result),
        Chart(
            "why-chart",
            "How alike, column by column",
            charts.heat_map(why, names[:MOST_CHARTED], "", ".0%"),
            "100% is the same value. A blank is a missing cell.",
            private=True,
        ),
        with_figures(run, nearest),
        Table(
            "why",
            "How alike, column by column",
            [Column("Row"), *(Column(name, ".0%") for name in names)],
            [[label, *own] for label, own in why.items()],
            private=True,
            folded=True,
        ),
        Heading("Columns and criteria"),
        *feature_blocks(run),
        Method(text, run.params, MEASURE_SOURCES[run.params["measure"]]),
    ]


def _finding(result: Result) -> Finding:
    best, case = result["neighbours"][0], re.sub("^Row", "row", row_label(result["case"]))
    scores = {name: score for name, score in best["by_column"].items() if score is not None}
    alike = [f["column"] for f in result["features"] if scores.get(f["column"], 0) >= ALIKE]
    details = [
        f"They are {best['similarity']:.0%} alike, where a typical row is {result['typical_similarity']:.0%}."
    ]
    if alike:
        details.append(f"They are the same or nearly so in {listed(alike, 6)}.")
    if scores and min(scores.values()) < UNLIKE:
        name = min(scores, key=scores.__getitem__)
        details.append(
            f"They differ most in {name}: {best['cells'][name]} against {result['case']['cells'][name]}."
        )
    few = 2 * len(scores) < len(best["by_column"])
    if few:
        details.append(f"But they have only {counted(len(scores), 'column')} in common.")
    return Finding(f"{row_label(best)} is the most like {case}.", details, weak=few)
