"""What stands before each of an expert's pages."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from elicitation.asking import wording
from elicitation.asking.questionnaire import Questionnaire
from elicitation.design.scales import Answer, Scale
from elicitation.models import Expert, Study
from elicitation.services import answers

View = Callable[..., HttpResponse]


def public(view: View) -> View:
    """The link is the credential and no cookie is, so a forged request would gain nothing."""
    return login_not_required(csrf_exempt(never_cache(view)))


def by_link(view: View) -> View:
    """Turn the token into its expert, speak the study's language, and stop at a closed round."""

    @wraps(view)
    def page(request: HttpRequest, token: str, **arguments: Any) -> HttpResponse:
        expert = Expert.objects.select_related("study").filter(token=token).first()
        if expert is None:
            return render(request, "expert/unknown_link.html", status=404)
        with translation.override(expert.study.language):
            try:
                if expert.study.is_open:
                    return view(request, expert, **arguments)
            except answers.RoundClosed:
                pass
            except Expert.DoesNotExist, Study.DoesNotExist:
                return render(request, "expert/unknown_link.html", status=404)
            return closed(request, expert)

    return public(page)


def answering(view: View) -> View:
    """Like `by_link`, for an expert who has been welcomed. The view gets their questionnaire."""

    @wraps(view)
    def page(request: HttpRequest, expert: Expert, **arguments: Any) -> HttpResponse:
        response = answers.current_response(expert)
        if response is None or answers.needs_consent(expert):
            unsaved = "?unsaved" if request.method == "POST" else ""
            return redirect(reverse("welcome", args=[expert.token]) + unsaved)
        if request.POST.get("round", str(response.round)) != str(response.round):
            raise answers.RoundClosed("A page of an earlier round was still open.")
        return view(request, Questionnaire.of(expert.study, response), **arguments)

    return by_link(page)


def closed(request: HttpRequest, expert: Expert) -> HttpResponse:
    refused = request.method == "POST"
    context = {"study": expert.study, "token": expert.token, "refused": refused}
    return render(request, "expert/closed.html", context, status=409 if refused else 200)


def frame(paper: Questionnaire, request: HttpRequest) -> dict[str, Any]:
    """What every page shows around its content: progress, and the answer just saved."""
    context: dict[str, Any] = {"study": paper.study, "paper": paper, "token": paper.response.expert.token}
    if pair := paper.hierarchy.pair_at(request.GET.get("saved", "")):
        answer = paper.sections[pair.group.key].answer(pair)
        context |= {"saved": pair, "saved_sentence": answer and wording.about(pair, answer)}
    return context


def choice_name(step: int, scale: Scale) -> str:
    """A button's value. It holds the label, so a page from before a change of scale is not misread."""
    return f"{step}:{scale.steps[step].label}"


def chosen(name: str | None, scale: Scale) -> Answer | None:
    return next((a for step, a in scale.steps.items() if choice_name(step, scale) == name), None)
