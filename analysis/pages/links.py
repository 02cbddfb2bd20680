"""Every link that leads into a study, in one place."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from analysis.services import sharing
from elicitation.models import Role
from elicitation.services.access import get_study
from elicitation.services.studies import set_open_link


def index(request: HttpRequest, id: UUID) -> HttpResponse:
    study = get_study(request, id, Role.EDITOR)
    if request.method == "POST":
        revoked = request.POST.get("revoke")
        if revoked == "open-link":
            set_open_link(study, enabled=False)
        for run in sharing.shared_runs(study):
            if revoked == str(run.pk):
                sharing.set_shared(run, shared=False)
        messages.success(request, "The link no longer works.")
        return redirect("links", id)
    links = sharing.live_links(study)
    reports = [(run, sharing.why_not_shareable(run)) for run in links.reports]
    return render(request, "studies/links.html", {"study": study, "links": links, "reports": reports})
