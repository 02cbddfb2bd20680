"""Chart designs, in Vega-Lite. Users' text goes in as data, never as a field or an expression.

A mark's `tip` becomes its tooltip.
"""

from analysis.reports.charts.clusters import dendrogram, scatter, silhouettes
from analysis.reports.charts.histograms import fitted_curves, histogram
from analysis.reports.charts.lines import lines, rank_shifts
from analysis.reports.charts.risks import calibration
from analysis.reports.charts.rows import dots, fuzzy_weights, heat_map, intervals, paired_dots, stacked_bars
from analysis.reports.charts.trees import tree

__all__ = [
    "calibration",
    "dendrogram",
    "dots",
    "fitted_curves",
    "fuzzy_weights",
    "heat_map",
    "histogram",
    "intervals",
    "lines",
    "paired_dots",
    "rank_shifts",
    "scatter",
    "silhouettes",
    "stacked_bars",
    "tree",
]
