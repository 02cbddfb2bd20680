"""How well the risks of unseen rows rank them, and how true they are."""

from collections.abc import Iterator
from typing import Any

from analysis.kinds.classifier.report.finding import event_in_words, reference_name
from analysis.kinds.classifier.threshold import Cutoff, chosen_cutoff, cutoffs_of
from analysis.kinds.common.survival_report import survival_blocks
from analysis.kinds.kind import any_small
from analysis.methods.classifiers.measures import nearest_threshold
from analysis.models import Run
from analysis.reports import charts
from analysis.reports.blocks import Block, Chart, Column, Table

Result = dict[str, Any]

# Each measure's name, its format, and what it means.
MEASURES = {
    "concordance": ("Concordance", ".3f", "How often, of two rows, the one with the higher risk fails first"),
    "auc": ("AUC", ".3f", "How often a row of a class gets a higher risk of it than a row of another"),
    "brier_skill": ("Brier skill", ".3f", "The share of the squared error of guessing that is saved"),
    "calibration_error": ("Calibration error", ".1%", "The mean gap between a stated risk and what happened"),
    "accuracy": ("Accuracy", ".1%", "How often the likeliest class is the true one"),
}
ROUND_RISKS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9)
CUTOFF_COLUMNS = {
    "risk": "Flag from",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "flagged": "Rows flagged",
    "precision": "Event, if flagged",
    "missed": "Event, if not",
}


def blocks(run: Run, tested: Result) -> Iterator[Block]:
    if "auc" not in tested:
        return
    yield _measures(run, tested)
    of = f"risk of {event_in_words(run)}" if "thresholds" in tested else "probability of the class decided"
    yield Chart(
        "calibration",
        "Do the risks come true?",
        charts.calibration(tested["calibration"]),
        f"Unseen rows, in groups by their {of}. On the dashed line, a risk is exactly right.",
        private=any_small([rows for *_, rows in tested["calibration"]]),
    )
    if chosen := chosen_cutoff(run):
        yield from _cutoffs(run, chosen)


def survival(run: Run, tested: Result) -> Iterator[Block]:
    if curves := tested.get("survival"):
        names = dict(enumerate(curves["groups"]))
        yield from survival_blocks(curves, names, "risk group", run.params["target"], run.params["time"])


def _measures(run: Run, tested: Result) -> Table:
    guessing = {"concordance": 0.5, "auc": 0.5, "brier_skill": 0.0, "accuracy": tested["baseline"]}
    sides, keys = (tested, tested["reference"], guessing), [key for key in MEASURES if key in tested]
    names = ["This model", reference_name(tested), "Guessing"]
    figures = [[MEASURES[key][0], *(side.get(key) for side in sides)] for key in keys]
    rows = [
        [name, *map(Column("", MEASURES[key][1]).show, values)]
        for key, (name, *values) in zip(keys, figures, strict=True)
    ]
    note = " ".join(f"{MEASURES[key][0]}: {MEASURES[key][2].lower()}." for key in keys)
    if "concordance" in tested:
        note += f" All but the first are for {event_in_words(run)}."
    return Table(
        "measures",
        "Beside a plain regression",
        [Column("Measure"), *(Column(name, "s") for name in names)],
        rows,
        note,
        figures=([Column("Measure"), *(Column(name, ".3f") for name in names)], figures),
    )


def _cutoffs(run: Run, chosen: Cutoff) -> Iterator[Block]:
    cutoffs = cutoffs_of(run)
    telling = [each for each in cutoffs if 0 < each.flagged < 1]
    paths = {
        name: [(each.risk, getattr(each, name.lower())) for each in telling or cutoffs]
        for name in ("Sensitivity", "Specificity")
    }
    # A step in these figures can be a single row.
    yield Chart(
        "thresholds",
        "Where to draw the line",
        charts.lines(paths, ("Flag from a risk of", "Share"), (".0%", ".0%"), mark_at=chosen.risk),
        f"Sensitivity is the share of the rows with {event_in_words(run)} that are flagged, and "
        "specificity the share of the others that are not. The dashed line is the threshold in use.",
        private=True,
    )
    shown = {chosen} | {cutoffs[nearest_threshold(risk)] for risk in ROUND_RISKS} & set(telling)
    yield Table(
        "cutoffs",
        "What each threshold does",
        [Column(name, ".1%") for name in CUTOFF_COLUMNS.values()],
        [
            [getattr(each, key) for key in CUTOFF_COLUMNS]
            for each in sorted(shown, key=lambda each: each.risk)
        ],
        private=True,
        folded=True,
    )
