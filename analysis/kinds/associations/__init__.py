"""Which categories and terms go together."""

from analysis.kinds.associations.compute import RULES, compute
from analysis.kinds.associations.params import AssociationParams, freeze
from analysis.kinds.associations.report import report
from analysis.kinds.kind import Kind

ASSOCIATIONS = Kind(
    question="Find what goes together",
    summary="Mine rules such as “if age is high, then risk is high”, over categories and fuzzy terms.",
    params=AssociationParams,
    freeze=freeze,
    compute=compute,
    report=report,
    rules=lambda run: RULES,
)
