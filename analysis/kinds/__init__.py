"""The kinds of run. A new one is a module that defines a `Kind`, and a line here."""

from django.http import Http404

from analysis.kinds.clustering import CLUSTERING
from analysis.kinds.kind import Kind
from analysis.kinds.ranking import RANKING
from analysis.models import Run
from analysis.reports.blocks import Block, Notices
from fuzzyweb.jobs.models import Status

KINDS: dict[str, Kind] = {
    "ranking": RANKING,
    "clustering": CLUSTERING,
}


def report_of(run: Run) -> list[Block]:
    if run.status != Status.DONE:
        raise Http404(f"This run is {run.status}, so it has no report.")
    finding, *rest = KINDS[run.kind].report(run)
    return [finding, *([Notices(run.notices)] if run.notices else []), *rest]
