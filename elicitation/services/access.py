"""The one way to a study. Everything else is reached through it."""

from typing import TypeVar
from uuid import UUID

from django.db import models
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from rest_framework.request import Request

from elicitation.models import Study
from fuzzyweb.accounts.services import analyst

Part = TypeVar("Part", bound=models.Model)


def visible_studies(request: HttpRequest | Request) -> models.QuerySet[Study]:
    return Study.objects.filter(owner=analyst(request))


def get_study(request: HttpRequest | Request, pk: UUID) -> Study:
    """Another's study is as absent as one that never was."""
    return get_object_or_404(visible_studies(request), pk=pk)


def get_part(request: HttpRequest | Request, parts: models.QuerySet[Part], pk: UUID) -> Part:
    """An expert, dataset, run or anything else that belongs to a study."""
    mine = parts.filter(study__in=visible_studies(request))
    return get_object_or_404(mine.select_related("study"), pk=pk)
