from typing import Any
from uuid import UUID

import segno
from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from elicitation.design.hierarchy import Hierarchy
from elicitation.importers import roster
from elicitation.models import Mailing, Role, Study
from elicitation.services import experts, exports, mail, rounds, standing, studies
from elicitation.services.access import get_study
from fuzzyweb.text import counted
from fuzzyweb.web.edits import EditForm
from fuzzyweb.web.forms import ask_first, posted, refusals_as_messages, refusals_on

EXPERTS_A_PAGE = 25


class RosterForm(forms.Form):
    people = forms.CharField(
        label="Experts to add",
        widget=forms.Textarea({"rows": 3, "placeholder": "Name, e-mail, group, weight"}),
        help_text="One a line, typed or pasted from a spreadsheet. Only the name is needed.",
    )
    after_comma = forms.ChoiceField(
        label="After the first comma comes",
        choices=[("name", "The rest of the name"), ("group", "A group")],
        required=False,
        widget=forms.RadioSelect,
    )


class SameRound(forms.Form):
    """Says which round a page was about, so that an old page cannot act on a later one."""

    round = forms.IntegerField(required=False, widget=forms.HiddenInput)


class DeadlineForm(EditForm):
    deadline = forms.DateTimeField(
        required=False,
        label=f"Deadline ({settings.TIME_ZONE})",
        widget=forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M"),
        error_messages={"invalid": "Give the deadline as a date and a time."},
    )

    def __init__(self, data: Any, study: Study) -> None:
        super().__init__(data, initial={"deadline": study.deadline})


def overview(request: HttpRequest, id: UUID) -> HttpResponse:
    study = get_study(request, id)
    form = RosterForm(posted(request))
    if form.is_valid():
        with refusals_on(form, "people"):
            added = experts.add_experts(
                study, roster.parse(form.cleaned_data["people"], form.cleaned_data["after_comma"])
            )
            messages.success(request, f"Added {counted(len(added), 'expert')}.")
            return redirect("panel", id)
    return _page(request, study, form, DeadlineForm(None, study))


def _page(request: HttpRequest, study: Study, form: RosterForm, deadline_form: DeadlineForm) -> HttpResponse:
    context = {
        "study": study,
        "form": form,
        "deadline_form": deadline_form,
        "same_round": SameRound(initial={"round": study.round}),
        "turnout": experts.turnout(study),
        "has_questions": bool(Hierarchy.of(study).groups),
    }
    return render(request, "panel/overview.html", context | _listing(request, study) | _mail(study))


@require_POST
def send_mail(request: HttpRequest, id: UUID) -> HttpResponse:
    study = get_study(request, id)
    with refusals_as_messages(request):
        reminder = "reminder" in request.POST
        mail.start_mailing(study, Mailing.Kind.REMINDER if reminder else Mailing.Kind.INVITATION)
    return redirect("panel", id)


def open_link(request: HttpRequest, id: UUID) -> HttpResponse:
    """A page to put on the workshop's screen."""
    study = get_study(request, id, Role.EDITOR)
    if request.method == "POST":
        # An older page's "Make an open link" must not replace the one that is on the screen.
        if "disable" in request.POST or not study.open_token:
            studies.set_open_link(study, enabled="disable" not in request.POST)
        return redirect("open-link" if study.open_token else "panel", id)
    code = study.open_link and segno.make_qr(study.open_link).svg_data_uri(scale=8, light="#fff")
    context = {"study": study, "code": code, "turnout": experts.turnout(study)}
    return render(request, "panel/open_link.html", context)


@require_POST
def change_round(request: HttpRequest, id: UUID) -> HttpResponse:
    study = get_study(request, id)
    form = DeadlineForm(request.POST, study)
    if _round_has_passed(request, study):
        return redirect("panel", id)
    if form.is_valid():
        with refusals_on(form, "deadline"):
            if "reopen" in request.POST:
                rounds.reopen(study, **form.edits)
            elif "close" in request.POST:
                studies.update_study(study, closed=True, **form.edits)
            else:
                studies.update_study(study, **form.edits)
                messages.success(request, "The deadline is set." if study.deadline else "No deadline.")
            return redirect("panel", id)
    return _page(request, study, RosterForm(), form)


def _round_has_passed(request: HttpRequest, study: Study) -> bool:
    if request.POST.get("round", str(study.round)) == str(study.round):
        return False
    messages.error(request, f"Round {study.round} has opened since that page was shown, so nothing was done.")
    return True


def next_round(request: HttpRequest, id: UUID) -> HttpResponse:
    study = get_study(request, id, Role.EDITOR)
    if request.method == "POST":
        with refusals_as_messages(request):
            if not _round_has_passed(request, study):
                rounds.open_next_round(study)
                messages.success(request, f"Round {study.round} is open. Everyone keeps their link.")
        return redirect("panel", id)
    effect = (
        f"Round {study.round} closes for good. Each expert then starts from their own answers, "
        "and sees the panel’s spread and comments without names. Only those who submit again "
        "count in the new round’s ranking."
    )
    button, back = f"Open round {study.round + 1}", reverse("panel", args=[id])
    form = SameRound(initial={"round": study.round})
    return ask_first(request, f"{button}?", effect, button, back, harmless=True, form=form)


def export(request: HttpRequest, id: UUID, extension: str) -> HttpResponse:
    return exports.judgements_file(get_study(request, id), extension)


def _listing(request: HttpRequest, study: Study) -> dict[str, Any]:
    wanted = request.GET.get("q", "").replace("\0", "").strip()
    found = study.experts.filter(
        Q(name__icontains=wanted) | Q(email__icontains=wanted) | Q(group__icontains=wanted)
    )
    page = Paginator(found, EXPERTS_A_PAGE).get_page(request.GET.get("page"))
    standings = standing.standings(study, list(page))
    return {"wanted": wanted, "page": page, "rows": [(e, standings[e.pk]) for e in page]}


def _mail(study: Study) -> dict[str, Any]:
    if not settings.SENDS_EMAIL:
        return {}
    due = {kind: mail.recipients(study, kind).count() for kind in Mailing.Kind.values}
    return {"due": due, "mailing": study.mailings.first()}
