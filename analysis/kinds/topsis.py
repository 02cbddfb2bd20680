"""A dataset's rows, ranked by the panel's fuzzy weights."""

import numpy as np
import pandas as pd
from rest_framework import serializers

from analysis.kinds.feature_report import data_sentence, feature_blocks
from analysis.kinds.features import ColumnName, DatasetParams, freeze_features
from analysis.kinds.frames import Data, row_label
from analysis.kinds.kind import Kind, Outcome, View
from analysis.kinds.ratings import can_rate, ratings_of
from analysis.methods.topsis import fuzzy_topsis
from analysis.models import Run
from analysis.reports import charts, sources
from analysis.reports.blocks import Block, Chart, Column, Finding, Heading, Method, Table
from analysis.services.columns import find_column
from elicitation.ahp import ranks
from fuzzyweb.jobs.worker import Progress
from fuzzyweb.text import counted, listed, quoted

LISTED_ROWS = 1_000
CHARTED_ROWS = 15
NARROW_LEAD = 0.01


class TopsisParams(DatasetParams):
    costs = serializers.ListField(
        child=ColumnName(),
        default=list,
        label="Less is better in",
        help_text="In the other columns, more is better.",
        style={"primary": True},
    )


def freeze(run: Run) -> None:
    dataset = freeze_features(run, usable=can_rate, unusable="holds neither numbers nor ratings")
    for name in run.params["costs"]:
        find_column(dataset, name, "costs")
    run.title = f"The best rows of {dataset}"


def compute(run: Run, progress: Progress) -> Outcome:
    features, costs = run.inputs["features"], run.params["costs"]
    progress(0.1, "Loading the columns")
    data = Data(run)
    frame = pd.DataFrame({name: data.column(name) for name in data.weights})
    terms = data.terms(frame)
    rated = [
        ratings_of(column, terms.get(name), cost=name in costs) for name, column in frame.items()
    ]
    progress(0.5, "Ranking the rows")
    ratings = np.stack([column.triples for column in rated], axis=1)
    weights = [feature["fuzzy"] for feature in features]
    closeness = fuzzy_topsis(ratings, weights, [column.cost for column in rated])
    known = ~np.isnan(closeness)
    rows = pd.DataFrame(
        {"rank": pd.array([None] * len(frame), "Int64"), "closeness": closeness}, frame.index
    )
    rows.loc[known, "rank"] = ranks(closeness[known]).astype(int)

    best = rows[known].sort_values("rank", kind="stable").head(LISTED_ROWS)
    counts = pd.Series((~np.isnan(ratings[..., 1])).sum(axis=1), frame.index)
    listing = zip(data.show(best.index), best["rank"], best["closeness"], strict=True)
    result = {
        "features": features,
        "selection": run.inputs["selection"],
        "ranked": int(known.sum()),
        "rows": [
            {
                "row": row["row"],
                "name": row["name"],
                "rank": int(rank),
                "closeness": float(value),
                "rated": int(counts[row["row"]]),
            }
            for row, rank, value in listing
        ],
    }
    shifted = [name for name, column in zip(frame, rated, strict=True) if column.shifted]
    notices = []
    if shifted:
        notices.append(f"Counted from the worst value, for reaching 0 or below: {quoted(shifted)}.")
    if gaps := int(counts.between(1, len(features) - 1).sum()):
        notices.append(f"Rows with missing cells, which were rated on their other cells: {gaps:,}.")
    if blank := int((counts == 0).sum()):
        notices.append(f"Rows with no rating at all, which are not ranked: {blank:,}.")
    return Outcome(result, notices, rows)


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
        "is d⁻/(d⁺ + d⁻), from the vertex distances to the ideal (1, 1, 1) and the anti-ideal "
        "(0, 0, 0). Ratings in words were put on Chen’s seven-term scale, and ordered categories "
        "spread evenly over the same range."
    )
    return [
        _finding(labels, count, len(run.result["features"]), view),
        Chart(
            "best",
            "The best rows",
            charts.stacked_bars(bars, [""], "Closeness", ".3f"),
            private=True,
        ),
        Table(
            "rows",
            "Ranked rows",
            [Column("Rank", ",d"), Column("Row"), Column("Closeness", ".4f")],
            [[row["rank"], label, row["closeness"]] for label, row in labels.items()],
            "Compare closeness between rows: with weights that sum to 1, even the best stays far "
            "below 1. rows.csv ranks every row.",
            private=True,
        ),
        Heading("Columns and criteria"),
        *feature_blocks(run),
        Method(text, run.params, [sources.CHEN]),
    ]


def _finding(labels: dict[str, dict], count: int, columns: int, view: View) -> Finding:
    if view.public or count < 2:
        return Finding(
            f"{counted(count, 'row')} could be ranked.", ["They are not shown here."] * view.public
        )
    (first, best), (second, next_best) = list(labels.items())[:2]
    if len(tied := [label for label, row in labels.items() if row["rank"] == 1]) > 1:
        return Finding(f"{listed(tied, 4)} tie for first place of {count:,}.", weak=True)
    if best["rated"] < columns:
        caution = (
            f"It has only {best['rated']} of the {columns} ratings; the rest are assumed alike."
        )
        return Finding(
            f"{first} may be the best of {count:,}, ahead of {second}.", [caution], weak=True
        )
    narrow = next_best["closeness"] > (1 - NARROW_LEAD) * best["closeness"]
    detail = f"Its closeness is {best['closeness']:.3f}, against {next_best['closeness']:.3f} for {second}."
    return Finding(
        f"{first} is the best of {count:,}{', but only just' * narrow}.", [detail], narrow
    )


TOPSIS = Kind(
    question="Rank the rows",
    summary="Find the best cases in a table of numbers or ratings in words, by the panel’s weights.",
    params=TopsisParams,
    freeze=freeze,
    compute=compute,
    report=report,
)
