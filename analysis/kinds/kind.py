from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from rest_framework.serializers import IntegerField, Serializer

from analysis.models import Run
from analysis.reports.blocks import Block, Column
from fuzzyweb.jobs.worker import Progress

SMALLEST_GROUP = 5  # of rows or experts, that a shared report may describe
FEWEST_EXPERTS = 3  # whose mean it may show, though with no measure of their spread


@dataclass(frozen=True)
class View:
    """Who a report is for, and how much of it they want."""

    pseudonyms: bool = False
    public: bool = False  # by a shared link: no private block, and no small group
    spreads: bool = True  # how far the experts differ, which a link hides if they are few
    complete: bool = False  # with its appendix, as a file
    steps: str = ""  # instead of a ranking's report, this expert's worked steps

    @property
    def anonymous(self) -> bool:
        return self.pseudonyms or self.public


@dataclass(frozen=True)
class Outcome:
    result: dict[str, Any]  # JSON
    notices: list[str] = field(default_factory=list)
    rows: pd.DataFrame | None = None  # for each of the dataset's rows, or a ranking's draws
    model: dict[str, Any] = field(default_factory=dict)  # JSON, for `predict`


@dataclass(frozen=True)
class Predictions:
    name: str  # of what is predicted
    values: np.ndarray
    memberships: pd.DataFrame  # with a column for each possible value
    because: Callable[[int], str]  # for the row at a place
    # The same in parts: the `step` that settled it, and the rules `matched` and `conflicting`.
    grounds: Callable[[int], dict[str, Any]] | None = None
    # Of the memberships' columns, where a page should not show their names.
    labels: Sequence[str] = ()
    # How the chance `of` a class came about: its `start`, and the `moves` that rules made.
    path: Callable[[int], dict[str, Any]] | None = None


@dataclass(frozen=True)
class RuleList:
    """How to browse a result's `rules`: each has a `number`, `text`, `then` and these measures."""

    measures: Mapping[str, Column]
    # For a rule's place, and whether its inverse is meant: where it `holds`, by row.
    behind: Callable[[Run, int, bool], pd.DataFrame]
    groups: Callable[[dict[str, Any]], Sequence[float]]  # the counts of rows that a rule reveals
    inverse: Callable[[dict[str, Any]], dict[str, Any]] | None = None
    unlisted: Sequence[str] = ()  # measures that only files and REST have, to keep the table narrow

    @property
    def listed(self) -> dict[str, Column]:
        return {key: column for key, column in self.measures.items() if key not in self.unlisted}


@dataclass(frozen=True)
class Kind:
    question: str  # what the analyst wants, such as "Find groups"
    summary: str
    # The parameters, from which come the form, the validation and the OpenAPI schema.
    params: type[Serializer]
    # In the request: check the run's params against the study, and copy in all that it needs.
    freeze: Callable[[Run], None]
    # In the worker, from the run's params and inputs alone.
    compute: Callable[[Run, Progress], Outcome]
    report: Callable[[Run, View], list[Block]]  # the first is its finding
    predict: Callable[[Run, pd.DataFrame], Predictions] | None = None
    rules: Callable[[Run], RuleList] | None = None
    # Adds to the stored results for each row what the analyst can rename afterwards.
    name_rows: Callable[[Run, pd.DataFrame], pd.DataFrame] | None = None
    # A finished run's further pages: each one's URL name, and the words of its link.
    links: Mapping[str, str] = field(default_factory=dict)


def any_small(counts: Any) -> bool:
    """Whether these counts describe a group too small for a shared report."""
    return bool(np.any((np.asarray(counts) > 0) & (np.asarray(counts) < SMALLEST_GROUP)))


def plain(values: np.ndarray) -> list[Any]:
    """As lists for JSON, which has no NaN."""
    return np.where(np.isnan(values), np.array(None), values).tolist()


def seed_field() -> IntegerField:
    help_text = "The same seed repeats a result."
    return IntegerField(default=0, min_value=0, max_value=2**32 - 1, help_text=help_text)
