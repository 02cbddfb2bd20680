"""The kinds of run. A new one is a folder that defines a `Kind`, and a line here."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.http import Http404

from analysis.kinds.agreement import AGREEMENT
from analysis.kinds.associations import ASSOCIATIONS
from analysis.kinds.classifier import CLASSIFIER
from analysis.kinds.clustering import CLUSTERING
from analysis.kinds.common.anonymity import fewest_experts
from analysis.kinds.comparison import COMPARISON
from analysis.kinds.frequencies import FREQUENCIES
from analysis.kinds.kind import SMALLEST_GROUP, Kind, View
from analysis.kinds.ranking import RANKING
from analysis.kinds.reducts import REDUCTS
from analysis.kinds.similarity import SIMILARITY
from analysis.kinds.study_report import CHAIN, STUDY_REPORT
from analysis.kinds.topsis import TOPSIS
from analysis.models import Run
from analysis.reports.blocks import Block, Notices
from elicitation.models import Study
from fuzzyweb import __version__
from fuzzyweb.jobs.models import Status

KINDS: dict[str, Kind] = {
    "ranking": RANKING,
    "chain": CHAIN,
    "agreement": AGREEMENT,
    "clustering": CLUSTERING,
    "classifier": CLASSIFIER,
    "reducts": REDUCTS,
    "associations": ASSOCIATIONS,
    "comparison": COMPARISON,
    "similarity": SIMILARITY,
    "topsis": TOPSIS,
    "frequencies": FREQUENCIES,
    "report": STUDY_REPORT,
}


def draft_run(study: Study, kind: str, params: Mapping[str, Any]) -> Run:
    """Check the parameters and freeze the inputs, into a run that is not saved."""
    serializer = KINDS[kind].params(data=params)
    serializer.is_valid(raise_exception=True)
    run = Run(study=study, kind=kind, params=dict(serializer.data), version=__version__)
    KINDS[kind].freeze(run)
    run.title = run.title[:200]
    return run


def report_of(run: Run, view: View) -> list[Block]:
    if run.status != Status.DONE:
        raise Http404(f"This run is {run.status}, so it has no report.")
    if view.public and (experts := fewest_experts(run)) is not None and experts < SMALLEST_GROUP:
        view = replace(view, spreads=False)
    finding, *rest = KINDS[run.kind].report(run, view)
    if run.notices and not view.steps:
        rest.insert(0, Notices(run.notices, private=bool(run.dataset_id)))  # may quote rows
    blocks = [block for block in (finding, *rest) if not (view.public and block.private)]
    return [block for block in blocks if view.spreads or not block.spread]
