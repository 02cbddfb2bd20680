from collections.abc import Iterator
from typing import Any

from analysis.kinds.clustering.finding import Result, finding, traits
from analysis.kinds.feature_report import feature_blocks, weights_sentence
from analysis.kinds.kind import View
from analysis.methods.clustering.job import EVIDENCE_ROWS, MAP_ROWS
from analysis.models import Run
from analysis.reports import charts, sources
from analysis.reports.blocks import Block, Chart, Column, Heading, Method, Table, Text
from analysis.reports.numbers import in_own_units
from fuzzyweb.text import counted

MOST_LEVELS = 8
INDICES = {
    "silhouette": ("Silhouette", "From −1 to 1: how much nearer rows are to their own cluster."),
    "shuffled_silhouette": ("Silhouette, shuffled", "The same with no link between the columns."),
    "cloud_silhouette": ("Silhouette, one cloud", "The same for one cloud of like correlations."),
    "fuzzy_silhouette": ("Fuzzy silhouette", "The silhouette, with ambiguous rows counting less."),
    "partition_coefficient": ("Partition coefficient", "From 1/k, wholly fuzzy, to 1, crisp."),
    "partition_entropy": ("Partition entropy", "From 0, crisp, to ln k, wholly fuzzy."),
    "xie_beni": ("Xie–Beni", "Spread within clusters over distance between them. Lower is better."),
}


def report(run: Run, view: View) -> list[Block]:
    result = run.result
    assert result
    names = [f"Cluster {number}" for number in range(1, result["k"] + 1)]
    return [
        finding(result, run.params["label"]),
        _map(result, names, run.inputs["data"]["rows"]),
        _sizes(result, names),
        Heading("What the clusters are like"),
        *_profiles(result, names),
        *_against_label(result, names, run.params["label"]),
        Heading("Are the clusters real?"),
        *_evidence(result, run.inputs["data"]["rows"]),
        Heading("Columns and criteria"),
        *feature_blocks(run, {Column("Variance explained", ".0%"): result["explained"]}),
        _method(run, result),
    ]


def _map(result: Result, names: list[str], rows: int) -> Chart:
    plane = result["map"]
    points = [
        {"x": x, "y": y, "group": names[cluster - 1], "name": f"Row {row}"}
        for row, cluster, (x, y) in zip(plane["row"], plane["cluster"], plane["xy"], strict=True)
    ]
    titles = [
        f"Component {i} ({share:.0%} of variance)" for i, share in enumerate(plane["variance"], 1)
    ]
    sample = f" It shows a random {len(points):,} of the {rows:,} rows." if rows > MAP_ROWS else ""
    note = f"Rows that are alike lie close together, on the first two principal components.{sample}"
    return Chart("map", "A map of the rows", charts.scatter(points, names, *titles), note)


def _sizes(result: Result, names: list[str]) -> Table:
    total = sum(cluster["size"] for cluster in result["clusters"])
    return Table(
        "clusters",
        "The clusters",
        [
            *(Column("Cluster"), Column("Rows", ",d"), Column("Share", ".0%")),
            *(Column("What sets it apart"), Column("Silhouette", ".2f")),
        ],
        [
            [names[at], c["size"], c["size"] / total, traits(result, at), c["silhouette"]]
            for at, c in enumerate(result["clusters"])
        ],
    )


def _profiles(result: Result, names: list[str]) -> Iterator[Block]:
    rows: list[list[Any]] = []
    differences = {}
    for feature in result["features"]:  # in order of weight, which a stored mapping does not keep
        name = feature["column"]
        profile = result["profiles"][name]
        summaries = [*profile["clusters"], profile["overall"]]
        if profile["type"] == "number":
            differences[name] = [own["difference"] for own in profile["clusters"]]
            rows.append([name, *map(_quartiles, summaries)])
            continue
        counts = profile["overall"]["counts"]
        for at in sorted(sorted(range(len(counts)), key=lambda at: -counts[at])[:MOST_LEVELS]):
            cells = (s["n"] and f"{s['counts'][at]:,} ({s['shares'][at]:.0%})" for s in summaries)
            rows.append([f"{name}: {profile['levels'][at]}", *(cell or None for cell in cells)])
    if differences:
        axis = "Standard deviations from the overall mean"
        yield Chart(
            "profiles-chart",
            "How the numbers differ",
            charts.dots(differences, names, axis, ".2f", reach=1),
        )
    yield Table(
        "profiles",
        "Each cluster’s profile",
        [Column("Column"), *(Column(name, "s") for name in [*names, "All rows"])],
        rows,
        "Numbers as median (lower to upper quartile), in the data’s own units. Categories as rows "
        f"(share), for the {MOST_LEVELS} commonest at most. Missing cells are left out.",
    )


def _quartiles(summary: Result) -> str | None:
    if not summary["n"]:
        return None
    median, q1, q3 = in_own_units([summary[name] for name in ("median", "q1", "q3")])
    return f"{median} ({q1} to {q3})"


def _against_label(result: Result, names: list[str], label: str | None) -> Iterator[Block]:
    if external := result["external"]:
        yield Table(
            "confusion",
            f"Clusters against {label}",
            [Column("Cluster"), *(Column(str(name), ",d") for name in external["classes"])],
            [[name, *counts] for name, counts in zip(names, external["confusion"], strict=False)],
            f"Accuracy {external['accuracy']:.1%} under the best matching, adjusted Rand index "
            f"{external['ari']:.2f}, normalised mutual information {external['nmi']:.2f}.",
        )


def _evidence(result: Result, rows: int) -> Iterator[Block]:
    yield Text(
        "Any table can be cut into groups. So each column was also shuffled by itself, which keeps "
        "its values and breaks its links to the others, and that table was clustered in the same "
        "way. So was one smooth cloud with the same correlations. Groups are real only as far as "
        "they beat both."
    )
    if len(tried := result["candidates"]) > 1:
        pairs = {f"{c['k']} clusters": [c["silhouette"], c["shuffled_silhouette"]] for c in tried}
        chart = charts.dots(pairs, ["Your data", "Shuffled"], "Silhouette", ".2f")
        note = "The widest gap that beats chance is chosen. If none does, the fewest clusters are."
        yield Chart("choice-of-k", "How the number of clusters was chosen", chart, note)
    sampled = result["silhouette_rows"]
    yield Table(
        "indices",
        "Validity indices",
        [Column("Index"), Column("Value", ".2f"), Column("How to read it")],
        [[name, result["indices"].get(key), meaning] for key, (name, meaning) in INDICES.items()],
        f"Silhouettes are from a random {sampled:,} rows." if rows > EVIDENCE_ROWS else "",
    )


def _method(run: Run, result: Result) -> Method:
    params, data = run.params, run.inputs["data"]
    scaled = {
        "variance": "scaled to unit variance, and ",
        "range": "scaled to unit range, and ",
        "none": "",
    }[params["scaling"]]
    fuzziness = "as given" if params["m"] else "below the collapse bound of Yu et al. 2004"
    text = (
        f"The {counted(data['rows'], 'row')} of “{data['name']}” were clustered on "
        f"{counted(len(result['features']), 'column')} by fuzzy c-means (Bezdek 1981), with "
        f"k = {result['k']} and m = {result['m']:.3g} ({fuzziness}), keeping the best of ten "
        f"k-means++ starts. {weights_sentence(run)} Categories were one-hot encoded; each column "
        f"was {scaled}multiplied by the square root of its weight. Rows with missing cells were "
        "compared on the cells that they have. The silhouette (Rousseeuw 1987) was set against "
        "that of the same data with each column shuffled, and that of a single cloud with the same "
        "correlations."
    )
    return Method(text, params, [sources.BEZDEK, sources.ROUSSEEUW, sources.YU])
