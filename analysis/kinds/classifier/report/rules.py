"""A classifier's rules, and for fuzzy ones how far each moves the risk."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from analysis.kinds.classifier.report.finding import event_in_words
from analysis.kinds.classifier.rules import listing_of
from analysis.kinds.common.rule_report import rules_table
from analysis.kinds.kind import View, any_small
from analysis.models import Run
from analysis.reports import charts
from analysis.reports.blocks import Block, Chart, Heading
from fuzzyweb.text import counted, share_text

Result = dict[str, Any]

DRAWN = 12
MEASURES = (
    "Support is the rows that a rule is right about. Certainty is their share of the rows that it matches, "
    "and coverage their share of its class. Those are from the rows that it was learnt on."
)
UNSEEN = " “Unseen” is the certainty of its counterparts in the folds on held-out rows, with a 95% interval."
NOTES = {
    "tree": " Each rule is a leaf. A row that lacks one of its cells is not counted.",
    "minmax": " Each rule is a box, less the sides that keep out no known row.",
}


def blocks(run: Run, result: Result, view: View) -> Iterator[Block]:
    method = run.params["method"]
    if not result["rules"]:
        return
    private = method == "minmax"  # a box's sides are single rows' values
    yield Heading("Rules", private=private)
    if method == "fuzzy-rules":
        yield from _fuzzy(run, result, view)
        return
    table = rules_table(run, view, listing_of(run), _note(run, result))
    if result.get("pruned"):
        table = replace(table, title="Rules: the first that matches decides")
    yield replace(table, private=private)


def _note(run: Run, result: Result) -> str:
    note = MEASURES + (UNSEEN if "unseen" in listing_of(run).measures else "")
    if run.inputs["target"].get("horizon") is not None:
        note += f" The classes stand for whether {event_in_words(run)}."
    if result.get("pruned") and (left := sum(rest := result["unmatched"])) and not any_small(rest):
        name = result["target"]["classes"][rest.index(max(rest))]
        note += (
            f" Of the {counted(left, 'row')} that match no rule, {share_text(max(rest) / left)} are “{name}”."
        )
    return note + NOTES.get(run.params["method"], "")


def _fuzzy(run: Run, result: Result, view: View) -> Iterator[Block]:
    classes = result["target"]["classes"]
    if len(classes) == 2:
        start = result["start"][classes.index(result["target"]["event"])]
        chance = f"chance of {event_in_words(run)}"
        note = f"Where no rule applies, the {chance} is {share_text(start)}. "
    else:
        chance, note = "chance of the rule’s class", ""
    note += (
        "Every rule that applies has its effect, and one that applies in part has part of it. “Without” and "
        f"“With” are the mean {chance} in the rows that meet the rule."
    )
    table = rules_table(run, view, listing_of(run), note)
    yield replace(table, most=len(result["rules"]))
    listed = {number for number, *_ in table.rows[:DRAWN]}
    rows = {
        f"{rule['number']}. {rule['in_brief']}": [rule["risk_without"], rule["risk_with"]]
        for rule in result["rules"]
        if rule["number"] in listed
    }
    if rows:
        design = charts.dots(rows, ["Without the rule", "With it"], chance[0].upper() + chance[1:], ".0%")
        yield Chart("effects", "How far each rule moves the chance", design)
