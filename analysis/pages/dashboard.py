"""The panel's ranking, which refreshes itself."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from analysis.kinds.kind import View
from analysis.pages.reports import report_context
from analysis.pages.waiting import waited_for
from analysis.services import rankings
from analysis.services.sharing import shared_runs
from elicitation.services.access import get_study
from elicitation.services.experts import turnout
from fuzzyweb.jobs.queues import hold_up


def dashboard(request: HttpRequest, id: UUID) -> HttpResponse:
    """A poll says what it shows already, and gets only what has changed."""
    study = get_study(request, id)
    ranking, attempt = rankings.latest(study), rankings.newest_attempt(study)
    if not ranking and waited_for(request, attempt):
        study = get_study(request, id)
        ranking, attempt = rankings.latest(study), rankings.newest_attempt(study)
    shown = f"{ranking.pk}-{ranking.attempt}" if ranking else "none"
    if not ranking and attempt and attempt.pending:
        shown = "coming"
    changed = request.GET.get("shown") != shown
    context = {
        "study": study,
        "run": ranking,
        "attempt": attempt,
        "hold_up": attempt and hold_up(attempt),
        "turnout": turnout(study),
        "shared_earlier": sum(run != ranking for run in shared_runs(study).filter(kind="ranking")),
        "shown": shown,
        "changed": changed,
    }
    if ranking and changed:
        context |= report_context(ranking, View())
    polled = "shown" in request.GET
    return render(request, "runs/_live.html" if polled else "runs/dashboard.html", context)
