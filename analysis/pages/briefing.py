from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from analysis.services import briefings
from analysis.services.runs import own_run
from elicitation.models import Role
from fuzzyweb.errors import Refusal


def brief(request: HttpRequest, id: UUID) -> HttpResponse:
    run = own_run(request, id, Role.EDITOR)
    context: dict[str, Any] = {"study": run.study, "run": run}
    try:
        context["briefing"] = briefings.briefing_of(run)
        if request.method == "POST":
            briefings.set_briefing(run, shown="withdraw" not in request.POST)
            return redirect("brief-experts", id)
    except Refusal as refusal:
        context["problem"] = str(refusal)
    return render(request, "runs/briefing.html", context)
