"""A finished run's report and files: for its analyst, and for whoever has its shared link."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from analysis.kinds import KINDS, report_of
from analysis.kinds.kind import View
from analysis.kinds.ranking.report.privacy import pseudonym
from analysis.models import Run
from analysis.reports.html import render_blocks
from analysis.services import downloads, sharing
from analysis.services.runs import listed_runs, own_run
from fuzzyweb.web.forms import refusals_as_messages

PUBLIC = View(public=True)
LISTED_EXPERTS = 200


def view_of(request: HttpRequest) -> View:
    return View(pseudonyms="pseudonyms" in request.GET, steps=request.GET.get("steps", ""))


def report_context(run: Run, view: View) -> dict[str, Any]:
    chosen = {"pseudonyms": view.pseudonyms and "1", "steps": view.steps}
    query = urlencode({name: value for name, value in chosen.items() if value})
    query = query and f"?{query}"

    def address(slug: str, extension: str) -> str:
        return reverse("run-block", args=[run.pk, slug, extension]) + query

    experts = (run.result or {}).get("experts", [])[:LISTED_EXPERTS]
    names = [pseudonym(n) if view.pseudonyms else e["name"] for n, e in enumerate(experts, 1)]
    report = render_blocks(report_of(run, view), address)
    links = KINDS[run.kind].links
    parts = listed_runs(run.study).filter(pk__in=[part["id"] for part in (run.result or {}).get("runs", [])])
    return {
        "parts": parts.reverse(),
        "report": report,
        "view": view,
        "query": query,
        "expert_names": names,
        "links": links,
    }


def report_file(request: HttpRequest, id: UUID, extension: str) -> HttpResponse:
    return downloads.report_file(own_run(request, id), view_of(request), extension)


def block_file(request: HttpRequest, id: UUID, slug: str, extension: str) -> HttpResponse:
    return downloads.block_file(own_run(request, id), view_of(request), slug, extension)


def rows(request: HttpRequest, id: UUID) -> HttpResponseBase:
    return downloads.rows_file(own_run(request, id))


@require_POST
def share(request: HttpRequest, id: UUID) -> HttpResponse:
    run = own_run(request, id)
    with refusals_as_messages(request):
        sharing.set_shared(run, shared="revoke" not in request.POST)
        if not run.share_token:
            messages.success(request, "The link no longer works.")
    return redirect(run)


def by_shared_link(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    def page(request: HttpRequest, token: str, **arguments: str) -> HttpResponse:
        run = get_object_or_404(Run.objects.defer("inputs", "model"), share_token=token)
        if sharing.why_not_shareable(run):
            return render(request, "runs/withheld.html", {"pending": run.pending}, status=404)
        return view(request, run, **arguments)

    return login_not_required(never_cache(page))


@by_shared_link
def shared_report(request: HttpRequest, run: Run) -> HttpResponse:
    def address(slug: str, extension: str) -> str:
        return reverse("shared-block", args=[run.share_token, slug, extension])

    report = render_blocks(report_of(run, PUBLIC), address)
    return render(request, "runs/shared.html", {"run": run, "report": report})


@by_shared_link
def shared_file(request: HttpRequest, run: Run, extension: str) -> HttpResponse:
    return downloads.report_file(run, PUBLIC, extension)


@by_shared_link
def shared_block(request: HttpRequest, run: Run, slug: str, extension: str) -> HttpResponse:
    return downloads.block_file(run, PUBLIC, slug, extension)
