"""Judgements as a table, which imports again as it is."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

from django.http import HttpResponse

from elicitation.asking.questionnaire import questionnaires
from elicitation.design.values import write_value
from elicitation.models import Study
from elicitation.services.standing import given_answers
from fuzzyweb.web.downloads import table_file

HEADER = ["expert", "a", "b", "value", "under", "label", "first_value", "comment", "round"]
EXPERTS_AT_ONCE = 200


def judgements_file(study: Study, extension: str) -> HttpResponse:
    return table_file(f"{study.name} judgements", extension, HEADER, _rows(study))


def _rows(study: Study) -> Iterator[list[Any]]:
    """Every submitted answer of every round.

    The weightier item is `a`, so no value is a fraction that a spreadsheet would make a date of.
    """
    written = cache(write_value)
    for round in range(1, study.round + 1):
        everyone = iter(study.experts.all())
        while experts := list(islice(everyone, EXPERTS_AT_ONCE)):
            papers = questionnaires(study, [expert.pk for expert in experts], round)
            for expert in experts:
                paper = papers.get(expert.pk)
                for given in given_answers(paper) if paper and paper.response.submitted_at else ():
                    first = write_value(given.first, bare=False) if given.first else ""
                    yield [
                        *(expert.name, given.pair.a.name, given.pair.b.name),
                        *(written(given.answer), given.under, given.answer.label),
                        *(first, given.comment, round),
                    ]
