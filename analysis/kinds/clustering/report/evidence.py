from collections.abc import Iterator

from analysis.kinds.clustering.report.groups import Names
from analysis.kinds.clustering.traits import Result
from analysis.methods.clustering.job import EVIDENCE_ROWS
from analysis.reports import charts
from analysis.reports.blocks import Block, Chart, Column, Heading, Table, Text

REFERENCES = {"silhouette": "Your data", "shuffled_silhouette": "Shuffled", "cloud_silhouette": "One cloud"}
INDICES = {
    "silhouette": ("Silhouette", "From −1 to 1: how much nearer rows are to their own cluster."),
    "shuffled_silhouette": ("Silhouette, shuffled", "The same with no link between the columns."),
    "cloud_silhouette": ("Silhouette, one cloud", "The same for one cloud of like correlations."),
    "trough": ("Trough", "How far the rows thin out between the nearest two, in standard errors."),
    "stability": ("Stability", "From 0 to 1: how much of each cluster comes back in resamples."),
    "fuzzy_silhouette": ("Fuzzy silhouette", "The silhouette, with ambiguous rows counting less."),
    "partition_coefficient": ("Partition coefficient", "From 1/k, wholly fuzzy, to 1, crisp."),
    "partition_entropy": ("Partition entropy", "From 0, crisp, to ln k, wholly fuzzy."),
    "xie_beni": ("Xie–Beni", "Spread within clusters over distance between them. Lower is better."),
}


def blocks(result: Result, names: Names, rows: int) -> Iterator[Block]:
    yield Heading("Are the clusters real?")
    yield Text(
        "Any table can be cut into groups. They are real if the rows thin out between every two of them, "
        "which is a trough. Groups that overlap are real too, if they are better separated than those of two "
        "kinds of copy: with each column shuffled by itself, and as one smooth cloud."
    )
    if len(tried := result["candidates"]) > 1:
        scores = {f"{c['k']} clusters": [c[key] for key in REFERENCES] for c in tried}
        title = "How the number of clusters was chosen"
        design = charts.dots(scores, list(REFERENCES.values()), "Separation (silhouette)", ".2f")
        note = "The widest gap to the shuffled wins, unless more groups all have troughs between them."
        yield Chart("choice-of-k-chart", title, design, note)
        columns = [
            Column("Tried"),
            *(Column(name, ".2f") for name in REFERENCES.values()),
            Column("Trough", ".1f"),
        ]
        figures = [[k, *own, c.get("trough")] for (k, own), c in zip(scores.items(), tried, strict=True)]
        yield Table("choice-of-k", title, columns, figures, folded=True)
    yield Chart(
        "silhouettes",
        "The silhouette plot",
        charts.silhouettes({name: result["silhouette_plot"][at] for at, name in names.items()}),
        "Rows from the best placed to the worst. One below 0 is nearer to another cluster.",
        private=True,
    )
    indices = result["indices"]
    yield Table(
        "indices",
        "Validity indices",
        [Column("Index"), Column("Value", ".2f"), Column("How to read it")],
        [[name, indices[key], how] for key, (name, how) in INDICES.items() if indices.get(key) is not None],
        f"Silhouettes and stability are from a random {result['silhouette_rows']:,} rows."
        * (rows > EVIDENCE_ROWS),
    )
