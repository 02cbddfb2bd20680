from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from rest_framework.serializers import Serializer

from analysis.models import Run
from analysis.reports.blocks import Block
from fuzzyweb.jobs.worker import Progress


@dataclass(frozen=True)
class Outcome:
    result: dict[str, Any]  # JSON
    notices: list[str] = field(default_factory=list)
    rows: pd.DataFrame | None = None  # results for each row, on the dataset's index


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
    report: Callable[[Run], list[Block]]
