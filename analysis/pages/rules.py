"""Browsing a run's rules, and the rows behind one."""

from typing import Any
from uuid import UUID

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render

from analysis.kinds.kind import RuleList
from analysis.models import Run
from analysis.services import rules
from analysis.services.runs import own_run

A_PAGE = 50
SHOWN_COLUMNS = 30


class RuleFilter(forms.Form):
    contains = forms.CharField(label="With the words", required=False)

    def __init__(self, data: Any, run: Run, listing: RuleList) -> None:
        super().__init__(data)
        ends = sorted({rule["then"] for rule in (run.result or {})["rules"]})
        choices = [("", "Anything"), *zip(ends, ends, strict=True)]
        self.fields["then"] = forms.ChoiceField(label="Concluding", choices=choices, required=False)
        self.shares = [f"min_{key}" for key, c in listing.measures.items() if c.format.endswith("%")]
        for key, column in listing.listed.items():
            if (name := f"min_{key}") in rules.RuleQuery().fields:
                label = f"Least {column.name.lower()}{', %' * (name in self.shares)}"
                self.fields[name] = forms.FloatField(label=label, min_value=0, required=False)
        if listing.inverse and "coverage" in listing.listed:
            self.fields["inverse"] = forms.BooleanField(label="Inverse rules", required=False)
        orders = [f"{sign}{key}" for key in ("number", "conditions", *listing.measures) for sign in ("", "-")]
        self.fields["sort"] = forms.ChoiceField(
            choices=list(zip(orders, orders, strict=True)), required=False, widget=forms.HiddenInput
        )

    def query(self) -> dict[str, Any]:
        """Of the fields that are valid."""
        self.is_valid()
        given = {name: value for name, value in self.cleaned_data.items() if value}
        return {name: value / 100 if name in self.shares else value for name, value in given.items()}


def index(request: HttpRequest, id: UUID, extension: str = "") -> HttpResponse:
    run = own_run(request, id)
    listing = rules.listing_of(run)
    form = RuleFilter(request.GET, run, listing)
    if extension:
        return rules.rules_file(run, form.query(), extension)
    page = Paginator(rules.find_rules(run, form.query()), A_PAGE).get_page(request.GET.get("page"))
    order = form.query().get("sort", "number")
    headings = [
        ("number", "No."),
        ("conditions", "Rule"),
        *((k, c.name) for k, c in listing.listed.items()),
    ]
    context = {
        "study": run.study,
        "run": run,
        "form": form,
        "page": page,
        "headings": [_heading(key, name, order, falling=key in listing.measures) for key, name in headings],
        "rules": [(rule, _figures(rule, listing)) for rule in page],
    }
    return render(request, "runs/rules.html", context)


def detail(request: HttpRequest, id: UUID, number: int) -> HttpResponse:
    run = own_run(request, id)
    inverse = bool(request.GET.get("inverse"))
    rule, behind = (
        rules.rule_of(run, number, inverse=inverse),
        rules.rows_behind(run, number, inverse=inverse),
    )
    page = Paginator(behind.index, A_PAGE).get_page(request.GET.get("page"))
    cells = rules.cells_of(run, page.object_list)
    names = sorted(cells, key=lambda name: name not in rule["text"])[:SHOWN_COLUMNS]
    degrees = behind.loc[cells.index].reindex(columns=["meets", "holds"], fill_value=1).astype(float)
    context = {
        "study": run.study,
        "run": run,
        "rule": rule,
        "figures": _figures(rule, rules.listing_of(run)),
        "page": page,
        "names": names,
        "fuzzy": "meets" in behind and behind["meets"].min() < 1,
        "rows": list(
            zip(
                cells.index, degrees["meets"], degrees["holds"], cells[names].to_numpy().tolist(), strict=True
            )
        ),
    }
    return render(request, "runs/rule.html", context)


def rows(request: HttpRequest, id: UUID, number: int) -> HttpResponseBase:
    return rules.rows_file(own_run(request, id), number, inverse=bool(request.GET.get("inverse")))


def _figures(rule: rules.Rule, listing: RuleList) -> list[tuple[str, str]]:
    return [(column.name, column.show(rule[key])) for key, column in listing.listed.items()]


def _heading(key: str, name: str, order: str, *, falling: bool) -> dict[str, Any]:
    """A first click puts the best first, and a second reverses that."""
    state = {key: "ascending", f"-{key}": "descending"}.get(order)
    falls = falling if state is None else state == "ascending"
    return {"name": name, "state": state, "sort": "-" * falls + key, "figure": falling}
