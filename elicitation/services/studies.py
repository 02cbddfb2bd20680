from collections.abc import Iterator
from typing import Any

from django.db import transaction

from elicitation.design.hierarchy import Hierarchy
from elicitation.design.outline import Node
from elicitation.models import Judgement, Study
from elicitation.models.expert import new_token
from elicitation.services import log
from elicitation.services.answers import put_on_scale
from elicitation.services.changes import announce_change, editing
from elicitation.services.criteria import set_items
from fuzzyweb.accounts.models import User

RANKING_SETTINGS = ("scale", "aggregation", "mode", "random_index")
DESIGN = (*RANKING_SETTINGS, "goal", "questions", "asked_by", "welcome", "consent", "language")


@transaction.atomic
def create_study(
    owner: User, criteria: list[Node] | None = None, alternatives: list[Node] | None = None, **settings: Any
) -> Study:
    study = Study.objects.create(owner=owner, **settings)
    log.record(study, "Made the study")
    set_items(study, criteria or [], alternatives or [])
    return study


def update_study(
    study: Study, criteria: list[Node] | None = None, alternatives: list[Node] | None = None, **settings: Any
) -> None:
    with editing(study):
        changed = {name for name, value in settings.items() if getattr(study, name) != value}
        for name in changed:
            setattr(study, name, settings[name])
        study.save()
        for what in _described(study, changed):
            log.record(study, what)
        if "scale" in changed:
            put_on_scale(
                Judgement.objects.filter(response__expert__study=study, response__round=study.round),
                study.labels,
            )
        if changed.intersection(RANKING_SETTINGS):
            announce_change(study)
        if criteria is not None or alternatives is not None:
            set_items(study, criteria, alternatives)


def delete_study(study: Study) -> None:
    with editing(study):
        study.delete()


def copy_as_template(study: Study, owner: User, name: str = "") -> Study:
    """The questions and settings, without experts, answers or data."""
    hierarchy = Hierarchy.of(study)
    return create_study(
        owner,
        hierarchy.outline(),
        hierarchy.alternatives_outline(),
        name=name or f"Copy of {study.name}"[:200],
        **{setting: getattr(study, setting) for setting in DESIGN},
    )


def set_open_link(study: Study, *, enabled: bool) -> None:
    """Enabling always makes a new link. Those who joined keep their private ones either way."""
    update_study(study, open_token=new_token() if enabled else None)


def _described(study: Study, changed: set[str]) -> Iterator[str]:
    if "closed" in changed:
        yield f"{'Closed' if study.closed else 'Reopened'} round {study.round}"
    if "open_token" in changed:
        yield "Made a new open link" if study.open_token else "Turned the open link off"
    if rest := changed - {"closed", "open_token"}:
        yield f"Changed the study’s {log.in_words(rest)}"
