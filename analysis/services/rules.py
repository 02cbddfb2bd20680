"""A run's rules: sorted, filtered, and with the rows behind each."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from django.http import FileResponse, Http404, HttpResponse
from rest_framework import serializers

from analysis.cell_files import load_rows, load_text
from analysis.kinds import KINDS
from analysis.kinds.common.rule_report import tabulated
from analysis.kinds.kind import RuleList
from analysis.models import Run
from analysis.services.downloads import results_file
from fuzzyweb.errors import Refusal
from fuzzyweb.text import name_key
from fuzzyweb.web import downloads
from fuzzyweb.web.rest import Number, Strict, validated

Rule = dict[str, Any]


class RuleQuery(Strict):
    contains = serializers.CharField(default="", help_text="Words that the rule must have, in any order.")
    then = serializers.CharField(default="", help_text="What it must conclude.")
    sort = serializers.CharField(
        default="number", help_text="number, conditions or a measure. With a minus, greatest first."
    )
    inverse = serializers.BooleanField(default=False, help_text="From each class to its reasons.")
    min_support = Number(default=0)
    min_certainty = Number(default=0)
    min_coverage = Number(default=0)
    min_confidence = Number(default=0)
    min_lift = Number(default=0)


def listing_of(run: Run) -> RuleList:
    listing = KINDS[run.kind].rules
    if listing is None or not run.result:
        raise Http404("This run has no rules.")
    return listing(run)


def find_rules(run: Run, query: Mapping[str, Any]) -> list[Rule]:
    listing = listing_of(run)
    asked = validated(
        RuleQuery, {name: value for name, value in query.items() if value != "" and name != "page"}
    )
    key, words = asked["sort"].removeprefix("-"), name_key(asked["contains"]).split()
    if key not in (keys := ("number", "conditions", *listing.measures)):
        raise Refusal(f"Sort by one of: {', '.join(keys)}.", "sort")
    rules = (run.result or {})["rules"]
    if asked["inverse"] and listing.inverse:
        rules = list(map(listing.inverse, rules))
    least = {name: asked[f"min_{name}"] for name in listing.measures if asked.get(f"min_{name}")}
    kept = (
        rule
        for rule in rules
        if asked["then"] in ("", rule["then"])
        and all(rule[name] >= value for name, value in least.items())
        and all(word in name_key(rule["text"]) for word in words)
    )
    return sorted(kept, key=lambda rule: rule[key] or 0, reverse=key != asked["sort"])


def rules_file(run: Run, query: Mapping[str, Any], extension: str) -> HttpResponse:
    columns, rows = tabulated(find_rules(run, query), listing_of(run).measures)
    return downloads.table_file(f"{run} rules", extension, [c.name for c in columns], rows)


def rule_of(run: Run, number: int, *, inverse: bool = False) -> Rule:
    listing, rules = listing_of(run), (run.result or {})["rules"]
    if not 1 <= number <= len(rules) or (inverse and not listing.inverse):
        raise Http404("This run has no such rule.")
    return listing.inverse(rules[number - 1]) if inverse and listing.inverse else rules[number - 1]


def rows_behind(run: Run, number: int, *, inverse: bool = False) -> pd.DataFrame:
    """By row number: whether, or how far, the rule holds for each row that it matches."""
    return listing_of(run).behind(run, rule_of(run, number, inverse=inverse)["number"] - 1, inverse)


def cells_of(run: Run, rows: pd.Index) -> pd.DataFrame:
    return load_rows(run.inputs["data"]["cells"], rows)


def rows_file(run: Run, number: int, *, inverse: bool = False) -> FileResponse:
    rows = rows_behind(run, number, inverse=inverse)
    cells = load_text(run.inputs["data"]["cells"])
    return results_file(f"{run} rule {number}", rows.assign(row=rows.index), cells.loc[rows.index])
