"""What every change to a study goes through."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from elicitation.models import Study
from elicitation.signals import panel_changed


@contextmanager
def editing(study: Study) -> Iterator[None]:
    """A transaction that has the study to itself, and sees it as it is now.

    This is why no answer slips into a closed round, and no name or limit is passed by a race.
    """
    with transaction.atomic():
        study.refresh_from_db(from_queryset=Study.objects.select_for_update(no_key=True))
        yield


def announce_change(study: Study) -> None:
    """Say, while `editing`, that rankings made so far are out of date."""
    study.revision += 1
    study.save(update_fields=["revision"])
    panel_changed.send(Study, study=study)
