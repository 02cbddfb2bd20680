"""Which parts of a study a submitted response lacks. The Panel, reminders and rankings all ask here."""

from itertools import batched

from django.db.models import QuerySet

from elicitation.asking.questionnaire import questionnaires
from elicitation.models import Response, Study
from elicitation.services.changes import editing

EXPERTS_AT_ONCE = 200


def submitted_responses(study: Study, round: int) -> QuerySet[Response]:
    """With their `lacking_groups` up to date, which any change to a response or the criteria clears."""
    submitted = Response.objects.filter(expert__study=study, round=round).exclude(submitted_at=None)
    unknown = list(submitted.filter(lacking_groups__isnull=True).values_list("expert", flat=True))
    for experts in batched(unknown, EXPERTS_AT_ONCE, strict=False):
        with editing(study):
            alike: dict[tuple[int, ...], list[int]] = {}
            for paper in questionnaires(study, experts, round).values():
                alike.setdefault(tuple(group.key for group in paper.lacking), []).append(paper.response.pk)
            for keys, responses in alike.items():
                Response.objects.filter(pk__in=responses).update(lacking_groups=list(keys))
    return submitted


def finished_responses(study: Study) -> QuerySet[Response]:
    """This round's that are submitted, and lack no part."""
    return submitted_responses(study, study.round).filter(lacking_groups=[])
