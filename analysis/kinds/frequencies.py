"""Membership functions from a typed table of frequencies, with no dataset."""

from itertools import groupby
from typing import Any

import numpy as np
from rest_framework import serializers

from analysis.kinds.frequency_table import read_frequencies
from analysis.kinds.kind import Kind, Outcome, View
from analysis.kinds.memberships import FITTING, SHAPES, described, membership_blocks
from analysis.methods.rough.cuts import roundest
from analysis.methods.terms import Term
from analysis.methods.terms.exponential import Frequencies
from analysis.models import Run
from analysis.reports.blocks import Block, Column, Finding, Method, Table
from fuzzyweb.jobs.worker import Progress
from fuzzyweb.rest import Strict
from fuzzyweb.text import counted, listed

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
    run.inputs, run.notices = read_frequencies(run.params["table"])
    run.title = f"Membership functions of {run.inputs['column']}"


def compute(run: Run, progress: Progress) -> Outcome:
    (midpoints, widths), shape = np.array(run.inputs["bins"]).T, run.params["shape"]
    width = float(np.median(widths))
    tables = {
        name: Frequencies(midpoints, np.array(counts), width, widths=widths / width)
        for name, counts in run.inputs["counts"]
    }
    entry, names = described(run.inputs["column"], tables, shape), list(tables)
    terms = [
        Term(own["class"], "exponential", own["fits"][shape]["params"]) for own in entry["classes"]
    ]
    grid = np.linspace(midpoints[0] - widths[0] / 2, midpoints[-1] + widths[-1] / 2, STEPS + 1)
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
    columns = [Column("Class"), Column("From", ",.12g"), Column("To", ",.12g")]
    text = f"The frequencies were typed, in {counted(len(run.inputs['bins']), 'bin')}. {FITTING[shape]}"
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
        headline = f"Membership in {name} peaks at {entry['column']} = {peak:,.12g}."
    else:
        spans = (
            "{class} from {from:,.12g} to {to:,.12g}".format(**span) for span in result["ranges"]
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


FREQUENCIES = Kind(
    question="Fit a frequency table",
    summary="Turn typed frequencies into membership functions, and classify by them. It needs no dataset.",
    params=FrequencyParams,
    freeze=freeze,
    compute=compute,
    report=report,
)
