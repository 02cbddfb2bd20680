"""The table of a run's rules."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.urls import reverse

from analysis.kinds.kind import SMALLEST_GROUP, RuleList, View, any_small
from analysis.models import Run
from analysis.reports.blocks import Column, Table


def rules_table(run: Run, view: View, listing: RuleList, note: str) -> Table:
    rules = (run.result or {})["rules"]
    if view.public:
        rules = [rule for rule in rules if not any_small(listing.groups(rule))]
        note += f" Rules with under {SMALLEST_GROUP} rows for or against them are left out."
    page = "" if view.public else reverse("rules", args=[run.pk])
    return Table(
        "rules", "Rules, strongest first", *tabulated(rules, listing.listed), note, most=12, page=page
    )


def tabulated(
    rules: Sequence[dict[str, Any]], measures: Mapping[str, Column]
) -> tuple[list[Column], list[list]]:
    keys = ("number", "text", *measures)
    columns = [Column("No.", "d"), Column("Rule"), *measures.values()]
    return columns, [[rule[key] for key in keys] for rule in rules]
