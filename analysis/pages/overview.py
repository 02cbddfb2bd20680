"""Where a study stands, and what to do next."""

from dataclasses import dataclass
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from analysis.kinds.ranking.report.finding import headline
from analysis.services import rankings
from elicitation.hierarchy import Hierarchy
from elicitation.services.access import get_study
from elicitation.services.experts import turnout
from fuzzyweb.text import counted, listed


@dataclass(frozen=True)
class Step:
    title: str
    page: str
    state: str  # empty while there is nothing
    advice: str
    action: str


def overview(request: HttpRequest, id: UUID) -> HttpResponse:
    study = get_study(request, id)
    hierarchy, panel, ranking = Hierarchy.of(study), turnout(study), rankings.latest(study)
    size = counted(len(hierarchy.criteria), "criterion", "criteria")
    questions = counted(hierarchy.question_count(study.questions), "question")
    analyses = study.runs.exclude(kind="ranking").count()
    steps = [
        Step(
            "Criteria",
            "criteria",
            f"{size}, which make {questions}." if hierarchy.groups else "",
            "List what the experts should compare.",
            "List the criteria",
        ),
        Step(
            "Panel",
            "panel",
            f"{panel.finished:,} of {counted(panel.invited, 'expert')} finished."
            if panel.invited
            else "",
            "Add experts and send each their link, or import answers that you already have.",
            "Add experts",
        ),
        Step(
            "Ranking",
            "ranking",
            headline(ranking.result) if ranking and ranking.result else "",
            "It appears as soon as the first expert submits.",
            "Watch the ranking",
        ),
        Step(
            "Data",
            "data",
            listed(study.datasets.values_list("name", flat=True), most=4),
            "Upload a table whose columns are the criteria.",
            "Upload data",
        ),
        Step(
            "Analyses",
            "analyses",
            counted(analyses, "analysis", "analyses") + "." if analyses else "",
            "Find groups in the data, on the columns that the panel ranks highest.",
            "Start an analysis",
        ),
    ]
    # What comes after the last thing done: a study may skip the panel and have only data.
    done = [place for place, step in enumerate(steps) if step.state]
    following = steps[done[-1] + 1 :] if done else steps
    context = {"study": study, "steps": steps, "next": following[0] if following else None}
    return render(request, "studies/overview.html", context)
