"""How alike two rows are, on numbers, categories and fuzzy cells together."""

from analysis.methods.similarity.kernel import AGGREGATIONS, NOTHING_IN_COMMON, Rows, warm_up
from analysis.methods.similarity.measure import MAX_MATRIX_ROWS, MEASURES, Similarity

__all__ = [
    "AGGREGATIONS",
    "MAX_MATRIX_ROWS",
    "MEASURES",
    "NOTHING_IN_COMMON",
    "Rows",
    "Similarity",
    "warm_up",
]
