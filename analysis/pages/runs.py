from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from rest_framework.exceptions import ValidationError

from analysis.kinds import KINDS, draft_run
from analysis.models import Run
from analysis.pages.reports import report_context, view_of
from analysis.pages.run_form import RunForm
from analysis.pages.run_settings import unusual
from analysis.pages.suspects import SuspectsForm
from analysis.pages.waiting import waited_for
from analysis.services import runs
from analysis.services.runs import own_run
from elicitation.models import Role, Study
from elicitation.services.access import get_study
from fuzzyweb.errors import Refusal
from fuzzyweb.jobs.models import Status
from fuzzyweb.jobs.queues import hold_up
from fuzzyweb.web.edits import EditForm
from fuzzyweb.web.forms import ask_first, posted, refusals_as_messages

RUNS_A_PAGE = 25


class TitleForm(EditForm):
    title = forms.CharField(max_length=200)


def index(request: HttpRequest, id: UUID) -> HttpResponse:
    study = get_study(request, id)
    asked_for = runs.listed_runs(study).filter(automatic=False)
    page = Paginator(asked_for, RUNS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "study": study,
        "kinds": dict(sorted(KINDS.items(), key=lambda entry: entry[0] == "ranking")),
        "page": page,
        "reports": [(run, unusual(run)) for run in page],
    }
    return render(request, "runs/index.html", context)


def create(request: HttpRequest, id: UUID, kind: str) -> HttpResponse:
    study = get_study(request, id, Role.EDITOR)
    if kind not in KINDS:
        raise Http404
    dataset = request.POST.get("dataset") or request.GET.get("dataset")
    earlier = None if request.method == "POST" else _earlier(request, study, kind)
    form = RunForm(posted(request), study, KINDS[kind], earlier.params.get("dataset") if earlier else dataset)
    if earlier:
        form.start_from(earlier)
        for name in form.fields.keys() & request.GET.keys():  # a report may suggest what to change
            form.fields[name].initial = request.GET[name]
    context: dict[str, Any] = {"study": study, "kind": KINDS[kind], "form": form}
    if form.is_valid() and "start" in request.POST:
        with form.showing_errors():
            params = form.params()
            if params.get("target"):
                questions = SuspectsForm(request.POST, draft_run(study, kind, params))
                if questions.suspects and not questions.is_valid():
                    return render(request, "runs/suspects.html", context | {"questions": questions})
                params = questions.applied_to(params)
            return redirect(runs.start_run(study, kind, params))
    elif form.dataset and "dataset" in form.fields:
        try:
            context["inputs"] = draft_run(study, kind, form.params()).inputs
        except Refusal as refusal:
            context["problem"] = str(refusal)
        except ValidationError as error:
            context["problem"] = form.first_problem(error)
    return render(request, "runs/new.html", context)


def detail(request: HttpRequest, id: UUID) -> HttpResponse:
    run = own_run(request, id)
    form = TitleForm(posted(request), initial={"title": run.title})
    if form.is_valid():
        runs.retitle(run, form.edits.get("title", ""))
        return redirect(run)
    if waited_for(request, run):
        run = own_run(request, id)
    context: dict[str, Any] = {
        "study": run.study,
        "run": run,
        "form": form,
        "hold_up": hold_up(run),
        "settings": unusual(run),
    }
    if run.status == Status.DONE:
        context |= report_context(run, view_of(request))
    return render(request, "runs/detail.html", context)


@require_POST
def stop(request: HttpRequest, id: UUID) -> HttpResponse:
    run = own_run(request, id)
    runs.cancel_run(run)
    return redirect(run)


@require_POST
def repeat(request: HttpRequest, id: UUID) -> HttpResponse:
    run = own_run(request, id)
    with refusals_as_messages(request):
        return redirect(runs.repeat_run(run))
    return redirect(run)


def delete(request: HttpRequest, id: UUID) -> HttpResponse:
    run = own_run(request, id, Role.EDITOR)
    if request.method == "POST":
        runs.delete_run(run)
        messages.success(request, f"“{run}” is deleted.")
        return redirect("analyses", run.study_id)
    loss = "This report will be gone for good. The judgements and the data stay."
    return ask_first(request, f"Delete “{run}”?", loss, "Delete", run.get_absolute_url())


def _earlier(request: HttpRequest, study: Study, kind: str) -> Run | None:
    """The run whose settings are to be changed, if it is still there."""
    try:
        return runs.listed_runs(study).filter(kind=kind, pk=UUID(request.GET["like"])).first()
    except KeyError, ValueError:
        return None
