"""The classifiers, by the names that runs know them by."""

from analysis.methods.classifiers.base import Classifier
from analysis.methods.classifiers.dominance import DominanceRules
from analysis.methods.classifiers.fuzzy_rules import FuzzyRules
from analysis.methods.classifiers.membership import MembershipClassifier
from analysis.methods.classifiers.minmax import FuzzyMinMax
from analysis.methods.classifiers.rough_rules import RoughRules
from analysis.methods.classifiers.tree import DecisionTree

CLASSIFIERS: dict[str, type[Classifier]] = {
    "fuzzy-rules": FuzzyRules,
    "rules": RoughRules,
    "dominance": DominanceRules,
    "tree": DecisionTree,
    "membership": MembershipClassifier,
    "minmax": FuzzyMinMax,
}
