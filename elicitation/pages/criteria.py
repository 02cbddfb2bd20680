from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from elicitation.design import outline
from elicitation.design.hierarchy import Hierarchy
from elicitation.design.outline import Node
from elicitation.models import Study
from elicitation.pages.forms import CriteriaForm
from elicitation.services.access import get_study
from elicitation.services.criteria import answered_items_missing_from, answered_items_moved_by
from elicitation.services.experts import turnout
from elicitation.services.studies import update_study
from fuzzyweb.errors import Refusal
from fuzzyweb.text import counted
from fuzzyweb.web.forms import posted, refusals_on


def edit(request: HttpRequest, id: UUID) -> HttpResponse:
    study = get_study(request, id)
    if request.htmx:  # type: ignore[attr-defined]
        return render(request, "studies/_tree.html", tree_context(request.POST))
    form = CriteriaForm(posted(request), study)
    questions: dict[str, Any] = {}
    if form.is_valid():
        with refusals_on(form):
            lists = form.cleaned_data["criteria"], form.cleaned_data["alternatives"]
            if not (questions := _open_questions(study, *lists, request.POST)):
                update_study(study, **form.edits)
                messages.success(request, "The criteria are saved.")
                _say_who_must_answer(request, study)
                return redirect("criteria", id)
    tree = tree_context({field.name: field.value() for field in form})
    return render(request, "studies/criteria.html", {"study": study, "form": form} | questions | tree)


def tree_context(typed: Mapping[str, Any]) -> dict[str, Any]:
    """What the lists would make, as they are being typed."""
    try:
        criteria, alternatives = (outline.parse(typed.get(k, "")) for k in ("criteria", "alternatives"))
        outline.check(criteria, alternatives)
    except Refusal as refusal:
        return {"tree_problem": str(refusal)}
    hierarchy = Hierarchy.drafted(criteria, alternatives)
    questions = typed.get("questions", Study.Questions.AUTO)
    return {
        "nodes": criteria,
        "alternatives": alternatives,
        "question_count": hierarchy.question_count(questions),
        "every_pair": hierarchy.question_count(Study.Questions.ALL),
        "minutes": hierarchy.minutes(questions),
        "may_stop_early": questions == Study.Questions.UNTIL_STABLE,
    }


def _open_questions(
    study: Study, criteria: list[Node], alternatives: list[Node], replies: Mapping[str, Any]
) -> dict[str, Any]:
    """What the analyst must still confirm, before answers stop counting. Renamings are applied."""
    outline.check(criteria, alternatives)
    current = Hierarchy.of(study)
    new = {
        is_alternative: {node.name: node for node, _ in outline.walk(nodes) if not current.has(node.name)}
        for is_alternative, nodes in ((False, criteria), (True, alternatives))
    }
    leaving: list[dict[str, Any]] = [
        {
            "item": item,
            "answers": count,
            "new_names": list(new[item.is_alternative]),
            "reply": replies.get(f"became-{item.pk}"),
        }
        for item, count in answered_items_missing_from(study, criteria + alternatives)
    ]
    for entry in leaving:
        item = entry["item"]
        if node := new[item.is_alternative].get(entry["reply"]):
            if node.was:
                raise Refusal(f"“{node.was}” and “{item}” cannot both become “{node.name}”.")
            node.was = item.name
    moving = answered_items_moved_by(study, criteria, alternatives)
    unanswered = any(entry["reply"] is None for entry in leaving)
    if unanswered or any(f"move-{item.pk}" not in replies for item, _ in moving):
        return {"leaving": leaving, "moving": moving}
    return {}


def _say_who_must_answer(request: HttpRequest, study: Study) -> None:
    if unfinished := turnout(study).submitted_with_gaps:
        messages.warning(
            request,
            f"{counted(unfinished, 'expert')} who had submitted must now answer more, and the ranking "
            "waits until someone has. The Panel tab shows who, and can remind them.",
        )
