from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from analysis.kinds.common.feature_report import data_sentence, feature_blocks
from analysis.kinds.common.folds import folds_sentence
from analysis.kinds.common.leaks import led_by_giveaways, precautions
from analysis.kinds.comparison.candidates import BASELINE, CONFIDENCES, LEAST_CASES
from analysis.kinds.kind import View
from analysis.methods.classifiers.comparison import CHANCE
from analysis.models import Run
from analysis.reports import charts, sources
from analysis.reports.blocks import Block, Chart, Column, Finding, Heading, Method, Table
from fuzzyweb.text import counted, in_words, quoted

Result = dict[str, Any]

FEW_DATASETS = 5
WIDE = 0.1  # a gap that is not called nothing, even if chance could give it
FIGURES = {
    "concordance": Column("Concordance", ".3f"),
    "auc": Column("AUC", ".3f"),
    "brier_skill": Column("Brier skill", ".3f"),
    "calibration_error": Column("Calibration error", ".1%"),
    "accuracy": Column("Accuracy", ".1%"),
    "balanced_accuracy": Column("Balanced accuracy", ".1%"),
    "rules": Column("Rules", ",.1f"),
}


class Measure(NamedTuple):
    """What the candidates are ranked by."""

    key: str
    name: str  # as it stands within a sentence
    column: Column
    by_guessing: float

    @classmethod
    def of(cls, result: Result) -> Measure:
        key = result.get("measure", "accuracy")  # a run that stored no probabilities has no other
        by_guessing = result["baseline"] if key == "accuracy" else 0.5
        return cls(key, "AUC" if key == "auc" else key, FIGURES[key], by_guessing)


def report(run: Run, view: View) -> list[Block]:
    assert run.result
    result, several, measure = run.result, len(run.result["datasets"]) > 1, Measure.of(run.result)
    ranked = sorted(result["families"], key=lambda family: -family[measure.key])
    spans = {family["name"]: [family[measure.key], *family["interval"]] for family in ranked}
    note = "With 95% intervals. The dashed line is for always naming the largest class."
    reference = [result["reference"] | {"name": _reference_name(measure)}] if "reference" in result else []
    return [
        _finding(run, result, ranked),
        Chart(
            "accuracy",
            f"{measure.column.name} on unseen rows",
            charts.intervals(spans, measure.column.name, measure.column.format, measure.by_guessing),
            note,
        ),
        Table(
            "candidates",
            "Each candidate’s figures",
            *_figures("Candidate", [*ranked, *reference]),
            "Rules are the mean over the folds’ models: a tree’s leaves, or a network’s boxes.",
        ),
        *_size_chart(result),
        Heading("Are the differences real?"),
        _tests(result),
        *(_grid(result) if run.params["preset"] == "olson" else ()),
        *(_by_dataset(result) if several else ()),
        Heading("Columns and criteria"),
        *feature_blocks(run),
        _method(run, result, several),
    ]


def _finding(run: Run, result: Result, ranked: list[Result]) -> Finding:
    (best, *rest), (key, name, column, by_guessing) = ranked, Measure.of(result)
    real = {(test["a"], test["b"]) for test in result["tests"] if test["p"] < CHANCE}
    level = [best, *(family for family in rest if (best["name"], family["name"]) not in real)]
    details = [
        *precautions(run),
        f"On unseen rows, the {name} of “{best['name']}” is {column.show(best[key])}, and that of always "
        f"naming the largest class {column.show(by_guessing)}.",
    ]
    if reference := result.get("reference"):
        details.append(f"{_reference_name(Measure.of(result))} reaches {column.show(reference[key])}.")
    if len(level) == 1:
        headline = f"“{best['name']}” has a higher {name} than the rest."
    elif best[key] - level[-1][key] > WIDE:
        headline = f"“{best['name']}” is well ahead, but there is too little evidence to call that real."
    elif len(level) == len(ranked):
        headline = f"There is no real difference in {name} between the {in_words(len(level))}."
    else:
        top = quoted(family["name"] for family in level)
        headline = f"At the top, there is no real difference between {top}."
        details.append(f"Clearly behind the best: {quoted(f['name'] for f in rest if f not in level)}.")
    sized = [family for family in level if family["rules"]]
    if len(sized) > 1:
        simplest = min(sized, key=lambda family: family["rules"])
        details.append(
            f"Of the best, “{simplest['name']}” has the fewest rules: {simplest['rules']:,.1f} on average."
        )
    useless = not any(b == BASELINE for _, b in real)
    details += ["None is shown to beat the largest class."] * useless
    if 1 < (count := len(result["datasets"])) < FEW_DATASETS:
        details.append(f"A test across only {count} datasets can show little.")
    return led_by_giveaways(run, Finding(headline, details, weak=useless))


def _reference_name(measure: Measure) -> str:
    return "Cox regression" if measure.key == "concordance" else "Logistic regression"


def _figures(heading: str, entries: list[Result]) -> tuple[list[Column], list[list[Any]]]:
    keys = [key for key in FIGURES if key in entries[0]]
    rows = [[e["name"], *(e[key] or None if key == "rules" else e[key] for key in keys)] for e in entries]
    return [Column(heading), *(FIGURES[key] for key in keys)], rows


def _size_chart(result: Result) -> Iterator[Block]:
    key, _, column, _ = Measure.of(result)
    points = [
        {"x": each["rules"], "y": each[key], "name": each["name"], "group": each["family"]}
        for each in result["candidates"]
        if each["rules"]
    ]
    if len(points) > 1:
        groups = list(dict.fromkeys(point["group"] for point in points))
        design = charts.scatter(points, groups, "Rules", column.name)
        title = f"{column.name} against the number of rules"
        yield Chart("size", title, design, "Higher and further left is better.")


def _tests(result: Result) -> Table:
    rows = [
        [
            t["a"],
            t["b"],
            *(100 * min(max(x, -1), 1) for x in (t["difference"], *t["interval"])),
            t["p"],
            "Real"
            if t["p"] < CHANCE
            else "Too little evidence"
            if t["difference"] > WIDE
            else "No real difference",
        ]
        for t in result["tests"]
    ]
    points = (Column(name, "+.1f") for name in ("Points", "From", "To"))
    columns = [Column("Ahead"), Column("Behind"), *points, Column("p", "p"), Column("Verdict")]
    note = (
        f"Points are hundredths of {Measure.of(result).name}. The 95% interval is for that pair alone, "
        "while p allows for the number of pairs."
    )
    return Table("tests", "Each pair, on the same rows", columns, rows, note)


def _grid(result: Result) -> Iterator[Block]:
    yield Heading("The grid")
    for key, title, values, digits in (
        ("confidence", "Confidence", CONFIDENCES, ".0%"),
        ("min_cases", "Least cases", LEAST_CASES, "d"),
    ):
        rows = [
            [
                family["name"],
                *(
                    _mean(result, figure, family=family["name"], **{key: value})
                    for figure in ("rules", "error")
                    for value in values
                ),
            ]
            for family in result["families"]
        ]
        columns = [
            Column(f"{figure} at {value:{digits}}", style)
            for figure, style in (("Rules", ".1f"), ("Error", ".1%"))
            for value in values
        ]
        yield Table(
            key.replace("_", "-"),
            f"Rules and test error by {title.lower()}",
            [Column("Treatment"), *columns],
            rows,
        )
    yield Table(
        "grid",
        "Every tree of the grid",
        *_figures("Treatment, confidence, least cases", result["candidates"]),
        most=60,
        folded=True,
    )


def _mean(result: Result, figure: str, **where: Any) -> float:
    own = [each for each in result["candidates"] if where.items() <= each.items()]
    return float(np.mean([each["rules"] if figure == "rules" else 1 - each["accuracy"] for each in own]))


def _by_dataset(result: Result) -> Iterator[Block]:
    key, _, column, _ = Measure.of(result)
    names, members = (
        [f["name"] for f in result["families"]],
        np.array([c["family"] for c in result["candidates"]]),
    )
    rows = [
        [
            t["name"],
            t["target"],
            t["rows"],
            t["baseline"] if key == "accuracy" else 0.5,
            *(float(np.mean(t[key], where=members == name)) for name in names),
        ]
        for t in result["datasets"]
    ]
    columns = [
        Column("Dataset"),
        Column("Outcome"),
        Column("Rows", ",d"),
        *(Column(n, column.format) for n in (BASELINE, *names)),
    ]
    yield Table("datasets", f"{column.name} on each dataset", columns, rows)


def _method(run: Run, result: Result, several: bool) -> Method:
    text = [
        data_sentence(run),
        folds_sentence(run, result["datasets"][0]["folds"]),
        "Every candidate had the same folds.",
    ]
    if (repeats := run.params["repeats"]) > 1:
        text.append(f"That was repeated {counted(repeats, 'time')}, with other folds.")
    if run.params["preset"] == "olson":
        text.append(
            "The grid is that of Olson, Moshkovich and Mechitov (2007), as reconstructed: fuzzy means "
            "soft thresholds, ordinal cuts each number at its quartiles, and categorical leaves those "
            "intervals unordered. Each treatment is judged by the mean of its twelve trees."
        )
    across = "the datasets" if several else "the folds, with Nadeau and Bengio’s correction"
    text.append(f"Each pair was given a paired t-test across {across}, and p was adjusted by Holm’s method.")
    params = {name: value for name, value in run.params.items() if name != "datasets"}
    return Method(" ".join(text), params, [*[sources.NADEAU_BENGIO] * (not several), sources.HOLM])
