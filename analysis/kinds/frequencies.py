"""Membership functions from a typed table of frequencies, with no dataset."""

from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from rest_framework import serializers

from analysis.kinds.kind import Kind, Outcome, View
from analysis.kinds.memberships import FITTING, SHAPES, described, membership_blocks
from analysis.methods.rough.cuts import roundest
from analysis.methods.terms import Term
from analysis.methods.terms.exponential import Frequencies
from analysis.methods.terms.reading import interval
from analysis.models import Run
from analysis.reports.blocks import Block, Column, Finding, Method, Table
from fuzzyweb.errors import Refusal
from fuzzyweb.jobs.worker import Progress
from fuzzyweb.rest import Strict
from fuzzyweb.tables import parse_number, read_table
from fuzzyweb.text import counted, listed

MOST_BINS, MOST_CLASSES = 500, 20
STEPS = 20_000  # at which the greatest membership is looked up
POOR_FIT = 0.15


class FrequencyParams(Strict):
    table = serializers.CharField(
        max_length=100_000,
        label="Frequency table",
        help_text="Typed, or pasted from a spreadsheet. Under a header, each line has a bin’s "
        "midpoint or range, and then its frequency in each class.",
        style={
            "primary": True,
            "rows": 9,
            "placeholder": "score, fail, pass\n0-20, 14, 1\n20-40, 31, 6\n40-60, 12, 25",
        },
    )
    shape = serializers.ChoiceField(
        list(SHAPES.items()), default="closed-form", label="Fit", style={"primary": True}
    )


def freeze(run: Run) -> None:
    try:
        table = read_table(run.params["table"].encode())
    except Refusal as refusal:
        raise Refusal(str(refusal), "table") from None
    decimal = table.options.decimal or "."
    (column, bins), *classes = table.cells.items()
    if not (2 <= len(bins) <= MOST_BINS and 1 <= len(classes) <= MOST_CLASSES):
        raise Refusal(
            f"Give 2 to {MOST_BINS} bins, and frequencies for 1 to {MOST_CLASSES} classes.", "table"
        )
    midpoints = np.array([_midpoint(text, row, decimal) for row, text in enumerate(bins, 1)])
    if len(set(midpoints)) < len(midpoints):
        raise Refusal(
            f"Two bins have the midpoint {midpoints[pd.Index(midpoints).duplicated()][0]:g}.",
            "table",
        )
    order = np.argsort(midpoints)
    counts = [[name, _counts(cells, decimal)[order].tolist()] for name, cells in classes]
    run.inputs = {"column": column, "midpoints": midpoints[order].tolist(), "counts": counts}
    run.title, run.notices = f"Membership functions of {column}", list(table.notices)


def compute(run: Run, progress: Progress) -> Outcome:
    midpoints, shape = np.array(run.inputs["midpoints"]), run.params["shape"]
    width = float(np.median(np.diff(midpoints)))
    tables = {
        name: Frequencies(midpoints, np.array(counts), width)
        for name, counts in run.inputs["counts"]
    }
    entry, names = described(run.inputs["column"], tables, shape), list(tables)
    terms = [
        Term(own["class"], "exponential", own["fits"][shape]["params"]) for own in entry["classes"]
    ]
    grid = np.linspace(midpoints[0] - width / 2, midpoints[-1] + width / 2, STEPS + 1)
    winners, ranges, at = _greatest(terms, grid).tolist(), [], 0
    for winner, run_of in groupby(winners):
        start, at = at, at + len(list(run_of))
        ends = (
            roundest(float(grid[min(end, STEPS)]), float(grid[1] - grid[0])) for end in (start, at)
        )
        ranges.append({"class": names[winner], **dict(zip(("from", "to"), ends, strict=True))})
    counts = np.array([table.counts for table in tables.values()])
    right = counts[_greatest(terms, midpoints), range(len(midpoints))].sum() / counts.sum()
    return Outcome({"memberships": [entry], "ranges": ranges, "fit": float(right)})


def report(run: Run, view: View) -> list[Block]:
    assert run.result
    [entry], ranges, shape = run.result["memberships"], run.result["ranges"], run.params["shape"]
    rows = [[each["class"], each["from"], each["to"]] for each in ranges]
    columns = [Column("Class"), Column("From", ",.6g"), Column("To", ",.6g")]
    text = f"The frequencies were typed, in {counted(len(run.inputs['midpoints']), 'bin')}. {FITTING[shape]}"
    return [
        _finding(run.result, shape),
        *[
            Table(
                "ranges",
                f"The class of each {entry['column']}",
                columns,
                rows,
                "By the greatest membership.",
            )
        ]
        * (len(entry["classes"]) > 1),
        *membership_blocks(run),
        Method(text, {"shape": shape}, []),
    ]


def _finding(result: dict[str, Any], shape: str) -> Finding:
    [entry] = result["memberships"]
    errors = {
        fit: np.mean([own["fits"][fit]["error"] for own in entry["classes"]]) for fit in SHAPES
    }
    each = listed(f"{SHAPES[fit].lower()} {error:.3f}" for fit, error in errors.items())
    details = [f"The mean fitting errors are {each}."]
    if len(entry["classes"]) == 1:
        name, peak = entry["classes"][0]["class"], entry["terms"][0]["params"][0]
        headline = f"Membership in {name} peaks at {entry['column']} = {peak:,.6g}."
    else:
        spans = (
            "{class} from {from:,.6g} to {to:,.6g}".format(**span) for span in result["ranges"]
        )
        headline = f"By {entry['column']}, the class is {listed(spans, 5)}."
        details.insert(
            0, f"That puts {result['fit']:.0%} of the table’s own counts in their class."
        )
    return Finding(headline, details, weak=bool(errors[shape] > POOR_FIT))


def _greatest(terms: list[Term], x: np.ndarray) -> np.ndarray:
    """Far from every mode the memberships all round to 0, and the nearest mode is taken."""
    degrees = np.array([term.membership(x) for term in terms])
    return np.where(
        degrees.any(axis=0),
        degrees.argmax(axis=0),
        np.abs([x - t.peak for t in terms]).argmin(axis=0),
    )


def _midpoint(text: str, row: int, decimal: str) -> float:
    number = parse_number(text, decimal)
    ends = (number, number) if number is not None else interval(text.replace(decimal, "."))
    if not ends or not np.all(np.abs(ends) < 1e100):
        raise Refusal(
            f"In row {row}, “{text}” is not a midpoint, or a range with two ends.", "table"
        )
    return sum(ends) / 2


def _counts(cells: pd.Series, decimal: str) -> np.ndarray:
    counts = [parse_number(text, decimal) if text.strip() else 0 for text in cells]
    for row, count in enumerate(counts, 1):
        if count is None or not 0 <= count < 1e100:
            raise Refusal(
                f"In row {row} of “{cells.name}”, “{cells.iloc[row - 1]}” is not a frequency.",
                "table",
            )
    if not any(counts):
        raise Refusal(f"“{cells.name}” has no frequency above 0.", "table")
    return np.array(counts, float)


FREQUENCIES = Kind(
    question="Fit a frequency table",
    summary="Turn typed frequencies into membership functions, and classify by them. It needs no dataset.",
    params=FrequencyParams,
    freeze=freeze,
    compute=compute,
    report=report,
)
