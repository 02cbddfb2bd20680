"""The one way to a study. Everything else is reached through it."""

from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import models
from django.db.models import Case, OuterRef, Q, Subquery, Value, When
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from elicitation.models import Member, Role, Study
from fuzzyweb.accounts.services import analyst


def visible_studies(request: HttpRequest | Request) -> models.QuerySet[Study]:
    """Each with the caller's `role` in it."""
    return _with_role(Study.objects.all(), request, "")


def get_study(request: HttpRequest | Request, pk: UUID, needs: Role | None = None) -> Study:
    """Another's study is as absent as one that never was.

    By default, looking `needs` a viewer, and any other request an editor.
    """
    study = get_object_or_404(visible_studies(request), pk=pk)
    _check(request, study, needs)
    return study


def get_part[Part: models.Model](
    request: HttpRequest | Request, parts: models.QuerySet[Part], pk: UUID, needs: Role | None = None
) -> Part:
    """An expert, dataset, run or anything else that belongs to a study."""
    mine = _with_role(parts.select_related("study"), request, "study__", "callers_role")
    part = get_object_or_404(mine, pk=pk)
    study = part.study  # type: ignore[attr-defined]
    study.role = part.callers_role  # type: ignore[attr-defined]
    _check(request, study, needs)
    return part


def _with_role[Part: models.Model](
    rows: models.QuerySet[Part], request: HttpRequest | Request, path: str, name: str = "role"
) -> models.QuerySet[Part]:
    user = analyst(request)
    own, places = Q(**{f"{path}owner": user}), Member.objects.filter(user=user).order_by()
    as_member = Subquery(places.filter(study=OuterRef(f"{path}pk")).values("role"))
    rows = rows.filter(own | Q(**{f"{path}pk__in": places.values("study")}))
    return rows.annotate(**{name: Case(When(own, then=Value(Role.OWNER.value)), default=as_member)})


def _check(request: HttpRequest | Request, study: Study, needs: Role | None) -> None:
    needs = needs or (Role.VIEWER if request.method in SAFE_METHODS else Role.EDITOR)
    if Role.values.index(study.role) < Role.values.index(needs):
        who = "the study’s owner" if needs == Role.OWNER else "an editor"
        raise PermissionDenied(f"Only {who} can do this, and your role is {study.role}.")
