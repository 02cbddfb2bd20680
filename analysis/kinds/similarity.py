"""The rows that are most like one row, and why."""

import re
from typing import Any

import numpy as np
import pandas as pd
from rest_framework import serializers

from analysis.kinds.feature_report import data_sentence, feature_blocks
from analysis.kinds.features import freeze_features
from analysis.kinds.frames import Data, row_label
from analysis.kinds.kind import Kind, Outcome, View, plain
from analysis.kinds.measures import MeasureParams, measure_sentence, similarity_of
from analysis.models import Run
from analysis.reports import charts, sources
from analysis.reports.blocks import Block, Chart, Column, Finding, Heading, Method, Table
from fuzzyweb.errors import Refusal
from fuzzyweb.jobs.worker import Progress
from fuzzyweb.text import counted, listed, quoted

Result = dict[str, Any]

ALIKE, UNLIKE = 0.95, 0.8
MOST_CHARTED = 16


class SimilarityParams(MeasureParams):
    row = serializers.IntegerField(
        default=1,
        min_value=1,
        label="Like which row?",
        help_text="Rows count from 1, below the header.",
        style={"primary": True},
    )
    count = serializers.IntegerField(
        default=10,
        min_value=1,
        max_value=100,
        label="How many",
        help_text="The nearest rows to list.",
    )


def freeze(run: Run) -> None:
    dataset = freeze_features(run)
    row, run.params["measure"] = run.params["row"], run.params["measure"] or "unified"
    if row > dataset.rows:
        raise Refusal(f"“{dataset}” has only {counted(dataset.rows, 'row')}.", "row")
    if not Data(run).kept[row - 1]:
        raise Refusal(f"The filter leaves row {row} out.", "row")
    if run.inputs["data"]["kept"] < 2:
        raise Refusal("There is no other row to compare it with.", "row")
    run.title = f"Rows like row {row} of {dataset}"


def compute(run: Run, progress: Progress) -> Outcome:
    data, params = Data(run), run.params
    progress(0.1, "Loading the columns")
    frame = data.features()
    progress(0.5, "Comparing the rows")
    measure = similarity_of(params, weights=data.weights, terms=data.terms(frame)).fit(frame)
    at = frame.index.get_loc(params["row"])
    places, scores = measure.nearest(frame, at, len(frame) - 1)
    nearest = frame.iloc[places[: params["count"]]]
    parts = measure.by_column(measure.prepare(frame.iloc[[at]]), measure.prepare(nearest))
    case, *others = data.show([params["row"], *nearest.index], list(frame))
    why = plain(np.column_stack(list(parts.values())))
    result = {
        "features": run.inputs["features"],
        "selection": run.inputs["selection"],
        "case": case,
        "typical_similarity": float(np.median(scores)),
        "neighbours": [
            row | {"similarity": float(score), "by_column": dict(zip(parts, own, strict=True))}
            for row, score, own in zip(others, scores, why, strict=False)
        ],
    }
    similarity = pd.Series(scores, frame.index[places]).reindex(frame.index, fill_value=1.0)
    notices = [f"“{name}” played no part: {reason}." for name, reason in measure.unused_.items()]
    if constant := [name for name, column in frame.items() if column.nunique() == 1]:
        notices.append(
            f"Every row is the same in {quoted(constant)}, which raises every similarity."
        )
    return Outcome(result, notices, similarity.to_frame("similarity"))


def report(run: Run, view: View) -> list[Block]:
    result = run.result
    assert result
    names = [feature["column"] for feature in result["features"]]
    neighbours = {row_label(row): row for row in result["neighbours"]}
    why = {
        label: [row["by_column"].get(name) for name in names] for label, row in neighbours.items()
    }
    case = [
        row_label(result["case"]),
        None,
        *(result["case"]["cells"][name] or None for name in names),
    ]
    text = f"{data_sentence(run)} {measure_sentence(run.params)} Missing cells were passed over."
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
        Table(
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
        ),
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
        Method(text, run.params, [sources.GOWER] if run.params["measure"] == "unified" else []),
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


SIMILARITY = Kind(
    question="Find similar cases",
    summary="List the rows that are most like one row, and see why, column by column.",
    params=SimilarityParams,
    freeze=freeze,
    compute=compute,
    report=report,
)
