"""What can be done with a finished clustering: rename and compare."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from analysis.kinds.clustering.compare import comparison_report
from analysis.models import Run
from analysis.pages.run_settings import menu_entry
from analysis.reports.html import render_blocks
from analysis.services import downloads, runs
from analysis.services.runs import own_run
from fuzzyweb.jobs.models import Status
from fuzzyweb.web.edits import EditForm
from fuzzyweb.web.forms import posted, refusals_as_messages


def rename(request: HttpRequest, id: UUID) -> HttpResponse:
    run = _clustering(request, id)
    form = EditForm(posted(request))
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


def compare(request: HttpRequest, id: UUID) -> HttpResponse:
    run = _clustering(request, id)
    others = runs.listed_runs(run.study).filter(kind=run.kind, dataset=run.dataset, status=Status.DONE)
    others = others.exclude(pk=run.pk)
    other = next((each for each in others if request.GET.get("with", str(each.pk)) == str(each.pk)), None)
    menu = [(each, menu_entry(each)) for each in others]
    context: dict[str, Any] = {"study": run.study, "run": run, "others": menu, "other": other}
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
