"""Hands the panel's submitted answers to whatever ranks them."""

from django.db.models import QuerySet

from elicitation.ahp.panel import Comparison, Panel
from elicitation.design.hierarchy import Hierarchy
from elicitation.models import Judgement, Response, Study
from elicitation.services.gaps import submitted_responses


def counted_responses(study: Study, round: int | None = None) -> QuerySet[Response]:
    """The submitted responses of experts who are not left out, in one round or in all."""
    responses = Response.objects.filter(expert__study=study, expert__excluded=False)
    responses = responses.exclude(submitted_at=None)
    return responses.filter(round=round) if round else responses


def latest_answered_round(study: Study) -> int | None:
    return counted_responses(study).order_by("-round").values_list("round", flat=True).first()


def snapshot(study: Study, round: int) -> Panel:
    """The revision is read first, so a change made meanwhile shows the snapshot as outdated."""
    study.refresh_from_db()
    hierarchy = Hierarchy.of(study)
    counted = submitted_responses(study, round).filter(expert__excluded=False)
    responses = list(counted.select_related("expert").order_by("expert__position"))
    seats = {response.pk: (seat, response.skipped_groups) for seat, response in enumerate(responses)}
    places = {item.pk: place for place, item in enumerate(hierarchy.criteria)}
    comparisons = {
        key: Comparison(
            under=places.get(key),
            of_alternatives=group.of_alternatives,
            items=[places.get(item.pk, place) for place, item in enumerate(group.items)],
            answers=[],
        )
        for key, group in hierarchy.groups.items()
    }
    judgements = Judgement.objects.filter(response__in=counted).exclude(middle=None)
    rows = judgements.values_list("response", "under", "a", "b", "low", "middle", "high")
    for response, under, a, b, *value in rows:
        if response in seats and (group := hierarchy.group_of(under, a, b)):
            seat, skipped = seats[response]
            if group.key not in skipped:
                row = [seat, group.places[a], group.places[b], *value]
                comparisons[group.key]["answers"].append(row)
    return {
        "goal": study.goal or study.name,
        "round": round,
        "revision": study.revision,
        "criteria": [
            {"key": item.pk, "name": item.name, "parent": places.get(item.parent_id or 0)}
            for item in hierarchy.criteria
        ],
        "alternatives": [item.name for item in hierarchy.alternatives],
        "experts": [
            {
                "id": str(response.expert_id),
                "name": response.expert.name,
                "weight": response.expert.weight,
                "group": response.expert.group,
                "lacks": [
                    g.name for key, g in hierarchy.groups.items() if key in (response.lacking_groups or ())
                ],
            }
            for response in responses
        ],
        "comparisons": list(comparisons.values()),
    }
