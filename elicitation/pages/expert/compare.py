"""One pair at a time."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import translation

from elicitation.asking import wording
from elicitation.asking.questionnaire import Questionnaire
from elicitation.design.hierarchy import Pair
from elicitation.models import Response
from elicitation.pages.expert.comments import CommentForm
from elicitation.pages.expert.visit import answering, choice_name, chosen, frame
from elicitation.services import answers, rounds
from elicitation.services.access import get_study

COMMENT_LENGTH = 1_000


@answering
def resume(request: HttpRequest, paper: Questionnaire) -> HttpResponse:
    return redirect(_address(paper, paper.first_open()))


@answering
def compare(request: HttpRequest, paper: Questionnaire, slug: str) -> HttpResponse:
    pair = paper.hierarchy.pair_at(slug)
    if pair is None:  # the criteria have changed
        return redirect(_address(paper, paper.first_open()))
    if request.method == "POST":
        return _act(request, paper, pair)
    return _page(request, paper, pair, back=request.GET.get("then"))


def preview(request: HttpRequest, id: UUID) -> HttpResponse:
    """The expert's view, for the analyst. Nothing is stored."""
    study = get_study(request, id)
    paper = Questionnaire.of(study, Response(expert_id=study.pk, round=1))
    pair = paper.hierarchy.pair_at(request.GET.get("pair", "")) or paper.first_open()
    if pair is None:
        return redirect("criteria", id)
    with translation.override(study.language):
        context = _question(paper, pair) | {"study": study, "paper": paper, "preview": True}
        return render(request, "expert/compare.html", context | {"following": paper.neighbour(pair, 1)})


def _page(request: HttpRequest, paper: Questionnaire, pair: Pair, **more: Any) -> HttpResponse:
    context = _question(paper, pair) | frame(paper, request) | more
    return render(request, "expert/compare.html", context)


def _act(request: HttpRequest, paper: Questionnaire, pair: Pair) -> HttpResponse:
    response, choice = paper.response, request.POST.get("answer")
    stored = paper.sections[pair.group.key].judgements.get(pair.key)
    comment_form = CommentForm(request.POST, stored.comment if stored else "", COMMENT_LENGTH)
    if comment_form.new_comment is not None:
        answers.save_comment(response, pair, comment_form.new_comment)
    answer, saved = chosen(choice, paper.study.labels), ""
    if answer or choice in ("skip", "keep"):
        # Neither a stale tab's Skip nor Keep takes an answer away.
        answers.save_answers(response, {pair: answer or pair.orient(stored.answer if stored else None)})
        saved = f"?saved={pair.slug}"
    elif choice == "skip-group":
        answers.skip_group(response, pair.group)
    elif choice == "stop":
        answers.stop_group(response, pair.group)
    elif not comment_form.problem:  # only the comment was sent, or the scale has changed
        return redirect(request.path)
    paper = Questionnaire.of(paper.study, response)
    if comment_form.problem:
        return _page(request, paper, pair, back=request.POST.get("then"), comment_form=comment_form)
    following = None if request.POST.get("then") == "review" else paper.after(pair)
    return redirect(_address(paper, following) + saved)


def _address(paper: Questionnaire, pair: Pair | None) -> str:
    token = paper.response.expert.token
    return reverse("compare", args=[token, pair.slug]) if pair else reverse("review", args=[token])


def _question(paper: Questionnaire, pair: Pair) -> dict[str, Any]:
    section, scale = paper.sections[pair.group.key], paper.study.labels
    answer, judgement = section.answer(pair), section.judgements.get(pair.key)
    spread = rounds.last_spread(paper.study, pair)
    choices = [
        {
            "name": choice_name(step, scale),
            "side": "a" if step > 0 else "b" if step else "equal",
            "level": abs(step),
            "winner": pair.a if step > 0 else pair.b if step else None,
            "label": wording.strength(option),
            "sentence": wording.about(pair, option),
            "current": bool(answer and option.same_as(answer)),
            "votes": spread.votes[step] if spread else None,
        }
        for step, option in scale.steps.items()
    ]
    is_link = not section.skipped and section.remaining == [pair] and pair == section.joining_pair
    return {
        "pair": pair,
        "rivals": [pair.a, pair.b],
        "group": pair.group,
        "section": section,
        "part": list(paper.sections).index(pair.group.key) + 1,
        "choices": choices,
        "sentence": answer and wording.about(pair, answer),
        "comment_form": CommentForm(None, judgement.comment if judgement else "", COMMENT_LENGTH),
        "previous": paper.neighbour(pair, -1),
        "is_link": is_link,
        "is_last_link": is_link and judgement is not None,
        "spread": spread,
    }
