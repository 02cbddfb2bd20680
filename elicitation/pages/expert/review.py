from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from elicitation.asking.questionnaire import Questionnaire
from elicitation.asking.review import advice, bars
from elicitation.limits import TEXT_LENGTH
from elicitation.pages.expert.comments import CommentForm
from elicitation.pages.expert.visit import answering, choice_name, chosen, frame
from elicitation.services import answers
from fuzzyweb.errors import Refusal


@answering
def review(request: HttpRequest, paper: Questionnaire) -> HttpResponse:
    comment_form = CommentForm(request.POST, paper.response.comment, TEXT_LENGTH)
    problem = comment_form.problem
    if request.method == "POST" and not problem:
        if comment_form.new_comment is not None:
            answers.save_comment(paper.response, None, comment_form.new_comment)
            comment_form = CommentForm(None, paper.response.comment, TEXT_LENGTH)
        try:
            return _act(request, paper)
        except answers.RoundClosed:
            raise
        except Refusal as refusal:
            problem = str(refusal)
    scale, table = paper.study.labels, paper.study.random_index
    parts = [
        {
            "section": section,
            "bars": bars(section) if section.has_weights else [],
            "advice": [
                (conflict, choice_name(conflict.step, scale))
                for conflict in (advice(section, scale, table) if section.has_weights else [])
            ],
        }
        for section in paper.sections.values()
    ]
    context = {"parts": parts, "problem": problem, "comment_form": comment_form}
    return render(request, "expert/review.html", context | frame(paper, request))


@answering
def thanks(request: HttpRequest, paper: Questionnaire) -> HttpResponse:
    if not paper.response.submitted_at:
        return redirect("review", paper.response.expert.token)
    return render(request, "expert/thanks.html", frame(paper, request))


def _act(request: HttpRequest, paper: Questionnaire) -> HttpResponse:
    response, data = paper.response, request.POST
    token = response.expert.token
    if "submit" in data:
        answers.submit(response)
        return redirect("thanks", token)
    for section in paper.sections.values():
        if data.get("take-up") == str(section.group.key):
            answers.skip_group(response, section.group, skipped=False)
            return redirect("compare", token, section.order[0].slug)
    if pair := paper.hierarchy.pair_at(data.get("pair", "")):
        if answer := chosen(data.get("answer"), paper.study.labels):
            answers.save_answers(response, {pair: answer})
        else:
            answers.keep_answer(response, pair)
        return redirect(f"{request.path}?saved={pair.slug}")
    return redirect("review", token)
