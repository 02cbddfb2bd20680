"""A study's log of who changed what. Experts' own answers are not in it: they have their own record."""

from collections.abc import Iterable

from elicitation.models import Study
from fuzzyweb.accounts.services import acting
from fuzzyweb.text import listed


def record(study: Study, what: str) -> None:
    """If an analyst's request is doing it."""
    if user := acting.get():
        study.changes.create(who=user.username, what=what)


def in_words(fields: Iterable[str]) -> str:
    return listed(sorted(name.replace("_", " ") for name in fields), 20)
