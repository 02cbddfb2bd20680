"""The classifiers, by the names that runs know them by."""

from analysis.methods.classifiers.base import Classifier
from analysis.methods.classifiers.dominance import DominanceRules
from analysis.methods.classifiers.rough_rules import RoughRules

CLASSIFIERS: dict[str, type[Classifier]] = {"rules": RoughRules, "dominance": DominanceRules}
