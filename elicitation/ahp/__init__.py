"""The fuzzy analytic hierarchy process, on arrays. Nothing here imports Django.

A judgement is a triangular number (l, m, u). A matrix of them has the shape (n, n, 3), with NaN
for a missing pair, and any leading axes are a batch. docs/methods/weights.md has the formulas.
"""

from elicitation.ahp.connectivity import components, is_connected, joining_pair
from elicitation.ahp.consensus import kendall_w, s_star
from elicitation.ahp.consistency import ACCEPTABLE_CR, Consistency, consistency
from elicitation.ahp.fuzzy import centroid_weights, from_pairs, from_upper, ranks, reciprocal
from elicitation.ahp.panel import Panel
from elicitation.ahp.questions import has_settled, question_order, short_set_size
from elicitation.ahp.repair import Conflict, conflicts
from elicitation.ahp.rivals import buckley, extent_analysis, fuzzy_llsm
from elicitation.ahp.weighing import Weighing
from elicitation.ahp.weights import ALPHAS, alpha_cuts, lambda_max, worked_steps

METHOD_NAMES = {
    "lambda-max": "Lambda-Max",
    "geometric-mean": "Geometric mean",
    "llsm": "Fuzzy LLSM",
    "extent": "Extent analysis",
}

__all__ = [
    "ACCEPTABLE_CR",
    "ALPHAS",
    "METHOD_NAMES",
    "Conflict",
    "Consistency",
    "Panel",
    "Weighing",
    "alpha_cuts",
    "buckley",
    "centroid_weights",
    "components",
    "conflicts",
    "consistency",
    "extent_analysis",
    "from_pairs",
    "from_upper",
    "fuzzy_llsm",
    "has_settled",
    "is_connected",
    "joining_pair",
    "kendall_w",
    "lambda_max",
    "question_order",
    "ranks",
    "reciprocal",
    "s_star",
    "short_set_size",
    "worked_steps",
]
