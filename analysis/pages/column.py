"""One column's own page: its profile, and the settings that give its cells their meaning."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from analysis.cells import Column
from analysis.methods.terms import SHAPES, Term, check_terms
from analysis.models import Dataset
from analysis.models.dataset import TYPES
from analysis.pages import histogram
from analysis.services import columns
from elicitation.services.access import get_part
from fuzzyweb.errors import Refusal
from fuzzyweb.tables import parse_number
from fuzzyweb.web.edits import EditForm
from fuzzyweb.web.forms import LinesField, posted, refusals_on

Draft = dict[str, Any]  # a term as it is typed: its name, its shape, and its params as text


class TermsWidget(forms.Widget):
    """The page lays out the boxes itself. This gathers them, and words them for a conflict."""

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[Draft]:
        named = zip(data.getlist("term"), data.getlist("term-shape"), strict=False)
        return [
            {"name": name, "shape": shape, "params": data.getlist(f"params-{at}")}
            for at, (name, shape) in enumerate(named)
        ]

    def value_omitted_from_data(self, data: Any, files: Any, name: str) -> bool:
        return "term" not in data

    def format_value(self, value: list[Draft] | None) -> str:
        return "\n".join(
            f"{t['name']}: {t['shape']} {', '.join(map(_text, t['params']))}" for t in value or ()
        )


class ColumnForm(EditForm):
    type = forms.ChoiceField(choices=TYPES.items(), help_text="Save a new type to see its own settings.")
    missing_codes = LinesField(
        label="Codes that mean missing", help_text="One a line, such as 999 or unknown."
    )
    log = forms.BooleanField(
        required=False,
        label="Take the logarithm",
        help_text="For amounts with a long tail. Models see the logarithm; reports keep your units.",
    )
    levels = LinesField(label="Order", help_text="One a line, from the lowest to the highest.", rows=8)
    terms = forms.Field(required=False, widget=TermsWidget)

    def __init__(self, data: Any, column: Column, *, asks_order: bool) -> None:
        super().__init__(data, initial=column)
        self.asks_order = asks_order
        for name, its_type in (("log", "number"), ("levels", "ordinal"), ("terms", "fuzzy")):
            if its_type != ("ordinal" if asks_order else column["type"]):
                del self.fields[name]
        if asks_order:
            del self.fields["type"]

    @property
    def edits(self) -> dict[str, Any]:
        ordered = {"type": "ordinal", "levels": self.cleaned_data["levels"]} if self.asks_order else {}
        return super().edits | ordered


class ProposalForm(forms.Form):
    shape = forms.ChoiceField(choices=[(shape, shape.title()) for shape in SHAPES], required=False)
    names = forms.CharField(required=False, label="Terms, lowest first", help_text="Separated by commas.")


def edit(request: HttpRequest, id: UUID, number: int) -> HttpResponse:
    dataset = get_part(request, Dataset.objects.all(), id)
    if not 0 < number <= len(dataset.columns):
        raise Http404
    column = dataset.columns[number - 1]
    if request.POST.get("column", column["name"]) != column["name"]:
        messages.error(
            request, "The file has been read again since, and its columns have moved. Nothing was saved."
        )
        return redirect(dataset)
    form = ColumnForm(posted(request), column, asks_order="order" in request.GET and bool(column["levels"]))
    drafts = (form["terms"].value() or []) if "terms" in form.fields else []
    initial = {"shape": drafts and drafts[0]["shape"], "names": ", ".join(t["name"] for t in drafts)}
    proposal = ProposalForm(request.POST if "propose" in request.POST else None, initial=initial)
    terms: list[Term] = []
    with refusals_on(form):
        if proposal.is_valid():
            names = [name.strip() for name in proposal.cleaned_data["names"].split(",") if name.strip()]
            drafts = list(
                map(vars, columns.proposed_terms(dataset, column, proposal.cleaned_data["shape"], names))
            )
        terms = _read_terms(drafts)
        if "save" in request.POST and form.is_valid():
            change = form.edits | {"name": column["name"]}
            if "terms" in change:
                change["terms"] = [vars(term) | {"params": list(term.params)} for term in terms]
            try:
                columns.change_columns(dataset, [change])
            except columns.OrderUnknown:
                columns.change_columns(dataset, [change | {"type": column["type"]}])
                return redirect(f"{request.path}?order")
            messages.success(request, f"“{column['name']}” is saved.")
            return redirect("column", id, number)
    profile = column["profile"]
    context = {
        "study": dataset.study,
        "dataset": dataset,
        "column": column,
        "form": form,
        "proposal": proposal,
        "summary": histogram.summary(profile),
        "plot": "span" in profile and histogram.over_terms(profile, terms),
        "levels": [
            (level, count, f"{100 * count / max(*profile['counts'], 1):.1f}")
            for level, count in zip(profile.get("levels", []), profile.get("counts", []), strict=False)
        ],
        "terms": [
            draft
            | {"fields": list(zip(SHAPES.get(draft["shape"], ()), map(_text, draft["params"]), strict=False))}
            for draft in drafts
        ],
    }
    return render(request, "data/column.html", context)


def _read_terms(drafts: list[Draft]) -> list[Term]:
    terms = []
    for draft in drafts:
        read = (parse_number(p) if isinstance(p, str) else p for p in draft["params"])
        numbers = tuple(number for number in read if number is not None)
        if len(numbers) < len(draft["params"]):
            raise Refusal(f"Every box of “{draft['name']}” needs a number.")
        terms.append(Term(draft["name"].strip(), draft["shape"], numbers))
    if terms:
        check_terms(terms)
    return terms


def _text(param: float | str) -> str:
    return param if isinstance(param, str) else f"{param:.10g}"
