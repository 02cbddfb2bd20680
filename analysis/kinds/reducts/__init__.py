"""The fewest columns that decide an outcome, by rough sets."""

from analysis.kinds.kind import Kind
from analysis.kinds.reducts.compute import compute
from analysis.kinds.reducts.params import ReductsParams, freeze
from analysis.kinds.reducts.report import report

REDUCTS = Kind(
    question="Find the columns that suffice",
    summary="See which few columns decide an outcome as well as all do, and which rows contradict.",
    params=ReductsParams,
    freeze=freeze,
    compute=compute,
    report=report,
)
