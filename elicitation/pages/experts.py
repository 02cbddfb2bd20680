"""One expert, as the analyst sees them."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from elicitation.asking.questionnaire import questionnaires
from elicitation.models import Expert, Role
from elicitation.services import experts, standing
from elicitation.services.access import get_part
from fuzzyweb.web.edits import EditForm
from fuzzyweb.web.forms import ask_first, posted, refusals_on


class ExpertForm(EditForm):
    name = forms.CharField()
    email = forms.EmailField(label="E-mail", required=False, max_length=254)
    group = forms.CharField(required=False, help_text="Such as a profession or a site.")
    weight = forms.FloatField(help_text="An expert of weight 2 counts as two of weight 1.")
    excluded = forms.BooleanField(
        required=False, label="Leave out of the ranking", help_text="Their answers are kept."
    )


def detail(request: HttpRequest, id: UUID) -> HttpResponse:
    expert = get_part(request, Expert.objects.all(), id)
    study, title = expert.study, expert.name
    form = ExpertForm(posted(request), initial=vars(expert).copy())
    if form.is_valid():
        with refusals_on(form):
            experts.update_expert(expert, **form.edits)
            messages.success(request, f"“{expert}” is saved.")
            return redirect("panel", study.pk)
    paper = questionnaires(study, [expert.pk]).get(expert.pk)
    context = {
        "study": study,
        "expert": expert,
        "title": title,
        "form": form,
        "standing": standing.standings_of(study, [paper])[0] if paper else standing.Standing(),
        "answers": list(standing.given_answers(paper)) if paper else [],
    }
    return render(request, "panel/expert.html", context)


def change_link(request: HttpRequest, id: UUID, *, renew: bool) -> HttpResponse:
    expert = get_part(request, Expert.objects.all(), id, Role.EDITOR)
    if request.method == "POST":
        experts.set_link(expert, enabled=renew)
        messages.success(request, "This is the new link." if renew else "The link is revoked.")
        return redirect("expert", id)
    button = "Make a new link" if renew else "Revoke the link"
    loss = f"Any link that {expert} has now will stop working. Their answers are kept."
    return ask_first(request, f"{button}?", loss, button, reverse("expert", args=[id]))


def erase(request: HttpRequest, id: UUID) -> HttpResponse:
    expert = get_part(request, Expert.objects.all(), id, Role.EDITOR)
    if request.method == "POST":
        experts.erase_expert(expert)
        messages.success(request, "The expert is erased.")
        return redirect("panel", expert.study_id)
    loss = (
        "Their name, consent, answers and comments in every round will be gone for good. Each "
        "stored ranking that counted them is computed again without them, and so is each analysis that "
        "used one, so their figures will change. To keep the answers but not count them, leave the "
        "expert out instead."
    )
    back = reverse("expert", args=[id])
    return ask_first(request, f"Erase {expert}?", loss, "Erase the expert", back)
