"""The kinds of run. A new one is a module that defines a `Kind`, and a line here."""

from django.http import Http404

from analysis.kinds.associations import ASSOCIATIONS
from analysis.kinds.classifier import CLASSIFIER
from analysis.kinds.clustering import CLUSTERING
from analysis.kinds.comparison import COMPARISON
from analysis.kinds.frequencies import FREQUENCIES
from analysis.kinds.kind import Kind, View
from analysis.kinds.ranking import RANKING
from analysis.kinds.reducts import REDUCTS
from analysis.kinds.similarity import SIMILARITY
from analysis.kinds.topsis import TOPSIS
from analysis.models import Run
from analysis.reports.blocks import Block, Notices
from fuzzyweb.jobs.models import Status

KINDS: dict[str, Kind] = {
    "ranking": RANKING,
    "clustering": CLUSTERING,
    "classifier": CLASSIFIER,
    "reducts": REDUCTS,
    "associations": ASSOCIATIONS,
    "comparison": COMPARISON,
    "similarity": SIMILARITY,
    "topsis": TOPSIS,
    "frequencies": FREQUENCIES,
}


def report_of(run: Run, view: View) -> list[Block]:
    if run.status != Status.DONE:
        raise Http404(f"This run is {run.status}, so it has no report.")
    finding, *rest = KINDS[run.kind].report(run, view)
    if run.notices and not view.steps:
        rest.insert(0, Notices(run.notices, private=bool(run.dataset_id)))  # may quote rows
    return [block for block in (finding, *rest) if not (view.public and block.private)]
