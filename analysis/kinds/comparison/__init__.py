"""Classifiers side by side, on the same folds."""

from analysis.kinds.comparison.compute import compute
from analysis.kinds.comparison.params import ComparisonParams, freeze
from analysis.kinds.comparison.report import report
from analysis.kinds.kind import Kind

COMPARISON = Kind(
    question="Compare classifiers",
    summary="Test several models on the same folds, and see whether any is really better, or simpler.",
    params=ComparisonParams,
    freeze=freeze,
    compute=compute,
    report=report,
)
