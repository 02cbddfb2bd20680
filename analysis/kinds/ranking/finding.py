"""A ranking in words."""

from typing import Any

from analysis.reports.blocks import Finding
from elicitation.ahp import ACCEPTABLE_CR
from fuzzyweb.text import counted, listed

Result = dict[str, Any]


def finding(result: Result) -> Finding:
    details = [f"This rests on {counted(result['rounds'][-1]['experts'], 'expert')}."]
    if inconsistent := sum((expert["cr"] or 0) > ACCEPTABLE_CR for expert in result["experts"]):
        details.append(f"{inconsistent:,} gave answers that conflict (CR above 0.10).")
    if result["alternatives"]:
        details.insert(0, f"Among the alternatives, {_lead(result['alternatives'])}")
    return Finding(headline(result), details)


def headline(result: Result) -> str:
    return _lead(result["criteria"])


def _lead(ranked: list[Result]) -> str:
    first = [entry["name"] for entry in ranked if entry["rank"] == 1]
    if len(first) > 1:
        return f"{listed(first)} tie for first place, at {ranked[0]['weight']:.0%} each."
    runner_up = "".join(f", ahead of {e['name']} at {e['weight']:.0%}" for e in ranked[1:2])
    return f"{first[0]} leads with {ranked[0]['weight']:.0%} of the weight{runner_up}."
