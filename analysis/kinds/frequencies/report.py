from typing import Any

import numpy as np

from analysis.kinds.common.memberships import FITTING, FITTING_SOURCES, SHAPES, membership_blocks
from analysis.kinds.kind import View
from analysis.models import Run
from analysis.reports.blocks import Block, Column, Finding, Method, Table
from fuzzyweb.text import counted, listed

POOR_FIT = 0.15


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
                "By the greatest membership, times the class’s size.",
            )
        ]
        * (len(entry["classes"]) > 1),
        *membership_blocks(run),
        Method(text, {"shape": shape}, FITTING_SOURCES[shape]),
    ]


def _finding(result: dict[str, Any], shape: str) -> Finding:
    [entry] = result["memberships"]
    errors = {fit: np.mean([own["fits"][fit]["error"] for own in entry["classes"]]) for fit in SHAPES}
    each = listed(f"{SHAPES[fit].lower()} {error:.3f}" for fit, error in errors.items())
    details = [f"The mean fitting errors are {each}."]
    if len(entry["classes"]) == 1:
        name, peak = entry["classes"][0]["class"], entry["terms"][0]["params"][0]
        headline = f"Membership in {name} peaks at {entry['column']} = {peak:,.12g}."
    else:
        spans = ("{class} from {from:,.12g} to {to:,.12g}".format(**span) for span in result["ranges"])
        headline = f"By {entry['column']}, the class is {listed(spans, 5)}."
        named = {span["class"] for span in result["ranges"]}
        if unnamed := [own["class"] for own in entry["classes"] if own["class"] not in named]:
            details.insert(0, f"Nowhere the commonest: {listed(unnamed)}.")
        details.insert(0, f"That puts {result['fit']:.0%} of the table’s own counts in their class.")
    return Finding(headline, details, weak=bool(errors[shape] > POOR_FIT))
