"""New cases through a finished run's model: one that is typed, or a file of them."""

import re
from typing import Any
from uuid import UUID

from django import forms
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import render

from analysis.kinds import KINDS
from analysis.kinds.classifier.report.finding import event_in_words
from analysis.kinds.classifier.threshold import chosen_cutoff
from analysis.kinds.common.frames import Data
from analysis.models import Run
from analysis.reports.blocks import Column
from analysis.services import predictions
from analysis.services.runs import own_run
from elicitation.models import Role
from fuzzyweb.errors import Refusal
from fuzzyweb.text import share_text
from fuzzyweb.web.forms import FileForm, posted, refusals_on


def predict(request: HttpRequest, id: UUID) -> HttpResponseBase:
    run = own_run(request, id, Role.VIEWER)
    if not KINDS[run.kind].predict or not run.result:
        raise Http404
    data, is_file = Data(run), "upload" in request.POST
    upload = FileForm(request.POST if is_file else None, request.FILES or None)
    case = forms.Form(None if is_file else posted(request))
    columns = {column["name"]: column for column in getattr(run.dataset, "columns", [])}
    for at, name in enumerate(data.weights):
        case.fields[str(at)] = _cell_field(name, data.columns[name]["type"], columns.get(name, {}))
    title = KINDS[run.kind].links["predict"]
    context: dict[str, Any] = {"study": run.study, "run": run, "case": case, "upload": upload}
    needed = predictions.needed_columns(run)
    context["needed"] = [field for field in case if field.label in needed]
    context["optional"] = [field for field in case if field.label not in needed]
    context |= {"title": title, "verb": title.split()[0]}
    if upload.is_valid():
        with refusals_on(upload, "file"):
            return predictions.predict_file(run, upload.cleaned_data["file"])
    if case.is_valid():
        with refusals_on(case):
            row = dict(zip(data.weights, case.cleaned_data.values(), strict=True))
            context |= _answer(run, row)
    return render(request, "runs/predict.html", context)


def _answer(run: Run, row: dict[str, str]) -> dict[str, Any]:
    if not any(row.values()):
        raise Refusal("Fill in at least one value.")
    try:
        found = predictions.predict_typed(run, [row])
    except Refusal as refusal:  # it names the column, beside which it belongs
        fields = (str(at) for at, name in enumerate(row) if f"“{name}”" in str(refusal))
        raise Refusal(_without_row(str(refusal)), next(fields, None)) from None
    names = list(found.labels or found.memberships)
    place = list(found.memberships).index(str(found.values[0]))
    [answer], cutoff = predictions.described(found), chosen_cutoff(run)
    return {
        "found": answer | {"name": found.name, "label": names[place]},
        "shares": [
            (n, share, share_text(share)) for n, share in zip(names, found.memberships.iloc[0], strict=True)
        ],
        "path": "path" in answer and _in_figures(answer["path"]),
        "risk": cutoff
        and {
            "of": event_in_words(run),
            "is": share_text(answer["risk"]),
            "threshold": f"{100 * cutoff.risk:g}%",
        },
    }


def _in_figures(path: dict[str, Any]) -> dict[str, Any]:
    share, points = Column("", ".1%").show, Column("", "+.1f").show
    moves = [m | {"change": points(100 * m["change"]), "risk": share(m["risk"])} for m in path["moves"]]
    return path | {"start": share(path["start"]), "moves": moves}


def _without_row(problem: str) -> str:
    """The case is read as a table of one row, which whoever typed it never sees."""
    problem = re.sub(r"^Column .* cannot be a number: row 1 holds (“.*”)", r"\1 is not a number", problem)
    return re.sub(r"^(In )?[Rr]ow 1 of ", r"\1", problem)


def _cell_field(name: str, kind: str, column: dict[str, Any]) -> forms.Field:
    if kind in ("nominal", "ordinal") and column.get("levels"):
        choices = [("", "Unknown"), *((level, level) for level in column["levels"])]
        return forms.ChoiceField(label=name, choices=choices, required=False)
    example = {"placeholder": "".join(f"such as {text}" for text in column.get("examples", [])[:1])}
    return forms.CharField(label=name, required=False, widget=forms.TextInput(example))
