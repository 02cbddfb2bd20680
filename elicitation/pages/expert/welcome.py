from secrets import token_hex
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from elicitation.asking.questionnaire import Questionnaire
from elicitation.design.hierarchy import Hierarchy
from elicitation.models import Expert, Study
from elicitation.pages.expert.visit import by_link, public
from elicitation.services import answers, experts, rounds
from fuzzyweb.web.forms import posted, refusals_on
from fuzzyweb.web.rates import address_of

COOKIE = "fuzzyweb-device"
COOKIE_SECONDS = 30 * 24 * 3600


class StartForm(forms.Form):
    name = forms.CharField(label=_("Your name"), max_length=150)
    consent = forms.BooleanField(label=_("I agree"))

    def __init__(self, data: Any, *, asks_name: bool, asks_consent: bool) -> None:
        super().__init__(data)
        for field, asked in (("name", asks_name), ("consent", asks_consent)):
            if not asked:
                del self.fields[field]


@by_link
def welcome(request: HttpRequest, expert: Expert) -> HttpResponse:
    study = expert.study
    form = StartForm(posted(request), asks_name=False, asks_consent=answers.needs_consent(expert))
    if form.is_valid():
        answers.start(expert, consent=study.consent)
        return redirect("resume", expert.token)
    response = answers.current_response(expert)
    paper = response and Questionnaire.of(study, response)
    context = {"form": form, "token": expert.token, "paper": paper}
    return render(request, "expert/welcome.html", _introduction(study) | context)


@public
def join(request: HttpRequest, token: str) -> HttpResponse:
    """The open link. The same name from the same device leads back to the same answers."""
    study = Study.objects.filter(open_token=token).first()
    if study is None:
        return render(request, "expert/unknown_link.html", status=404)
    with translation.override(study.language):
        if not study.is_open:
            return render(request, "expert/closed.html", {"study": study})
        # The form repeats the cookie, so that a double tap counts once in a browser that keeps none.
        device = request.COOKIES.get(COOKIE) or slugify(request.POST.get("device", "")[:64]) or token_hex()
        form = StartForm(posted(request), asks_name=True, asks_consent=bool(study.consent))
        reply: HttpResponse | None = None
        if form.is_valid():
            with refusals_on(form):
                expert = experts.join(study, form.cleaned_data["name"], device, address_of(request))
                if expert.token is None:
                    return render(request, "expert/unknown_link.html", status=404)
                answers.start(expert, consent=study.consent)
                reply = redirect("resume", expert.token)
        own = {"form": form, "device": device, "comments": None, "briefing": None}
        reply = reply or render(request, "expert/welcome.html", _introduction(study) | own)
        reply.set_cookie(COOKIE, device, max_age=COOKIE_SECONDS, path="/join/", httponly=True, samesite="Lax")
        return reply


def _introduction(study: Study) -> dict[str, Any]:
    hierarchy = Hierarchy.of(study)
    return {
        "study": study,
        "nodes": hierarchy.outline(),
        "alternatives": hierarchy.alternatives_outline(),
        "question_count": hierarchy.question_count(study.questions),
        "minutes": hierarchy.minutes(study.questions),
        "comments": rounds.last_comments(study),
        "briefing": rounds.current_briefing(study),
    }
