from uuid import UUID

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from elicitation.models import Role
from elicitation.pages.criteria import tree_context
from elicitation.pages.forms import NewStudyForm, SettingsForm
from elicitation.services import studies
from elicitation.services.access import get_study, visible_studies
from fuzzyweb.accounts.services import analyst
from fuzzyweb.text import counted
from fuzzyweb.web.forms import ask_first, posted, refusals_on


def index(request: HttpRequest) -> HttpResponse:
    mine = (
        visible_studies(request)
        .select_related("owner")
        .annotate(panel_size=Count("experts"))
        .order_by("-created_at")
    )
    return render(request, "studies/index.html", {"studies": mine})


def create(request: HttpRequest) -> HttpResponse:
    if request.htmx:  # type: ignore[attr-defined]
        return render(request, "studies/_tree.html", tree_context(request.POST))
    form = NewStudyForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            return redirect(studies.create_study(analyst(request), **form.cleaned_data))
    return render(request, "studies/new.html", {"form": form} | tree_context(request.POST))


def edit_settings(request: HttpRequest, id: UUID) -> HttpResponse:
    study = get_study(request, id, Role.EDITOR)
    # The form writes into its instance as it validates, so it gets one of its own.
    form = SettingsForm(posted(request), instance=get_study(request, id))
    if form.is_valid():
        studies.update_study(study, **form.edits)
        messages.success(request, "The settings are saved.")
        return redirect("settings", id)
    return render(request, "studies/settings.html", {"study": study, "form": form})


@require_POST
def copy(request: HttpRequest, id: UUID) -> HttpResponse:
    study = studies.copy_as_template(get_study(request, id), analyst(request))
    messages.success(request, "This is the copy. It has the criteria and settings, and no panel.")
    return redirect("settings", study.pk)


def delete(request: HttpRequest, id: UUID) -> HttpResponse:
    study = get_study(request, id, Role.OWNER)
    if request.method == "POST":
        studies.delete_study(study)
        messages.success(request, f"“{study}” is deleted.")
        return redirect("studies")
    loss = (
        f"Its criteria, its {counted(study.experts.count(), 'expert')} with their answers, and "
        "all its datasets and reports will be gone for good."
    )
    back = reverse("settings", args=[id])
    return ask_first(request, f"Delete “{study}”?", loss, "Delete the study", back)
