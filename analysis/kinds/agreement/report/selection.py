"""Quality against the number of criteria kept."""

from collections.abc import Iterator
from typing import Any

from analysis.reports import charts
from analysis.reports.blocks import Block, Chart, Column, Heading, Table, Text

Result = dict[str, Any]

LINES = {"panel": "Panel’s order", "weighted": "Panel’s, weighted", "data": "Data’s order"}
SCORES = {
    "concordance": ("Model’s concordance", ".3f"),
    "auc": ("Classifier’s AUC", ".3f"),
    "ari": ("Clusters’ ARI", ".2f"),
    "balanced_accuracy": ("Classifier’s balanced accuracy", ".1%"),
    "cluster_accuracy": ("Clusters’ accuracy", ".1%"),
    "accuracy": ("Classifier’s accuracy", ".1%"),
    "gap": ("Silhouette above chance", ".2f"),
    "silhouette": ("Raw silhouette", ".2f"),
}
NOTES = {
    "ari": " An ARI of 0 is chance, and 1 is the outcome’s own classes.",
    "gap": " Chance is the same table with each column shuffled, which one column cannot beat.",
    "silhouette": " This always favours fewer columns, so choose by the first chart.",
}


def blocks(result: Result) -> Iterator[Block]:
    found = result["selection"]
    lines, sizes = {key: name for key, name in LINES.items() if key in found}, found["sizes"]
    scores = sorted((key for key in SCORES if key in found["panel"]), key=lambda key: key != found["score"])
    yield Heading("Does the selection help?")
    yield Text(_weighing(found))
    for at, key in enumerate(scores):
        (title, digits), (low, middle, high) = SCORES[key], found["random"][key]
        paths = {name: list(zip(sizes, found[line][key], strict=True)) for line, name in lines.items()}
        band = list(zip(sizes, low, high, strict=True))
        design = charts.lines(
            paths, ("Criteria kept", title), ("d", digits), mark_at=found["recommended"], band=band
        )
        as_well = found["chance"][key][0]
        note = f"The grey band holds 90% of random orders; {as_well:.0%} do as well as the panel’s."
        yield Chart(
            key.replace("_", "-"),
            title,
            design,
            note + NOTES.get(key, ""),
            folded=at >= (2 if result["target"] else 1),
        )
        rows = zip(sizes, *(found[line][key] for line in lines), low, middle, high, strict=True)
        columns = [
            Column(name, digits) for name in (*lines.values(), "Random, 5%", "Random, median", "Random, 95%")
        ]
        yield Table(
            f"{key.replace('_', '-')}-figures",
            f"{title}, in figures",
            [Column("Kept", "d"), *columns],
            list(rows),
            folded=True,
        )
    if "stability" in found:
        rows = zip(sizes, found["stability"], strict=True)
        note = "The mean ARI between the clusters and those of resampled rows, under the panel’s weights."
        yield Table(
            "stability",
            "Stability of the clusters",
            [Column("Kept", "d"), Column("Stability", ".2f")],
            list(rows),
            note,
        )


def _weighing(found: Result) -> str:
    """With every criterion kept, where the weights can do most."""
    parts = []
    for key in [found["score"], "ari"] if "data" in found else ["gap"]:
        title, digits = SCORES[key]
        equal, weighted = (Column("", digits).show(found[line][key][-1]) for line in ("panel", "weighted"))
        parts.append(f"{title[0].lower()}{title[1:]} from {equal} to {weighted}")
    return f"With every criterion kept, weighing them takes the {', and the '.join(parts)}."
