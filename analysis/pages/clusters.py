"""What can be done with a finished clustering: rename, assign new rows, compare."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse

from analysis.kinds.clustering.compare import comparison_report
from analysis.kinds.clustering.traits import cluster_names
from analysis.kinds.frames import Data
from analysis.models import Run
from analysis.reports.html import render_blocks
from analysis.services import downloads, predictions, runs
from analysis.services.runs import own_run
from fuzzyweb.forms import FileForm, posted, refusals_as_messages, refusals_on
from fuzzyweb.jobs.models import Status


def rename(request: HttpRequest, id: UUID) -> HttpResponse:
    run = _clustering(request, id)
    form = forms.Form(posted(request))
    for at, cluster in enumerate((run.result or {})["clusters"]):
        form.fields[str(at)] = forms.CharField(
            label=f"Cluster {at + 1} ({cluster['size']:,} rows)",
            required=False,
            max_length=runs.NAME_LENGTH,
            initial=run.names[at] if run.names else "",
            widget=forms.TextInput({"placeholder": cluster["name"]}),
        )
    if form.is_valid():
        runs.rename_clusters(run, list(form.cleaned_data.values()))
        return redirect(run)
    return render(request, "runs/rename.html", {"study": run.study, "run": run, "form": form})


def assign(request: HttpRequest, id: UUID) -> HttpResponseBase:
    run = _clustering(request, id)
    data, is_file = Data(run), "upload" in request.POST
    upload = FileForm(request.POST if is_file else None, request.FILES or None)
    case = forms.Form(None if is_file else posted(request))
    columns = {column["name"]: column for column in getattr(run.dataset, "columns", [])}
    for at, name in enumerate(data.weights):
        case.fields[str(at)] = _cell_field(name, data.columns[name]["type"], columns.get(name, {}))
    context: dict[str, Any] = {"study": run.study, "run": run, "case": case, "upload": upload}
    if upload.is_valid():
        with refusals_on(upload, "file"):
            return predictions.predict_file(run, upload.cleaned_data["file"])
    if case.is_valid():
        with refusals_on(case):
            row = dict(zip(data.weights, case.cleaned_data.values(), strict=True))
            [found] = predictions.predict_rows(run, [row])
            names = cluster_names(run)
            context["found"] = found | {"name": names[found["value"] - 1]}
            context["shares"] = list(zip(names, found["memberships"].values(), strict=True))
    return render(request, "runs/assign.html", context)


def compare(request: HttpRequest, id: UUID) -> HttpResponse:
    run = _clustering(request, id)
    others = runs.listed_runs(run.study).filter(
        kind=run.kind, dataset=run.dataset, status=Status.DONE
    )
    others = others.exclude(pk=run.pk)
    other = next(
        (each for each in others if request.GET.get("with", str(each.pk)) == str(each.pk)), None
    )
    context: dict[str, Any] = {"study": run.study, "run": run, "others": others, "other": other}
    if other:
        with refusals_as_messages(request):
            blocks = comparison_report(run, other)
            if "file" in request.GET:
                return downloads.one_block(blocks, *request.GET["file"].partition(".")[::2])
            here = f"{reverse('compare-runs', args=[id])}?with={other.pk}"
            context["report"] = render_blocks(blocks, lambda *file: f"{here}&file={'.'.join(file)}")
    return render(request, "runs/compare.html", context)


def _clustering(request: HttpRequest, id: UUID) -> Run:
    run = own_run(request, id)
    if run.kind != "clustering" or run.status != Status.DONE:
        raise Http404
    return run


def _cell_field(name: str, kind: str, column: dict[str, Any]) -> forms.Field:
    if kind in ("nominal", "ordinal") and column.get("levels"):
        choices = [("", "Unknown"), *((level, level) for level in column["levels"])]
        return forms.ChoiceField(label=name, choices=choices, required=False)
    example = {"placeholder": "".join(f"such as {text}" for text in column.get("examples", [])[:1])}
    return forms.CharField(label=name, required=False, widget=forms.TextInput(example))
