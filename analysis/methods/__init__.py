"""The methods of analysis. They take arrays and data frames, and import no Django."""

import numpy as np

from analysis.methods import similarity
from analysis.methods.associations.mining import Associations
from analysis.methods.classifiers.choices import CLASSIFIERS
from analysis.methods.classifiers.dominance import DominanceRules
from analysis.methods.classifiers.folds import make_folds
from analysis.methods.classifiers.fuzzy_rules import FuzzyRules
from analysis.methods.classifiers.measures import concordance
from analysis.methods.classifiers.membership import MembershipClassifier
from analysis.methods.classifiers.minmax import FuzzyMinMax
from analysis.methods.classifiers.rough_rules import LIU_ZHAI, RoughRules
from analysis.methods.classifiers.tree import DecisionTree
from analysis.methods.classifiers.validation import cross_validate
from analysis.methods.clustering import group_tests, kernel, medoids, survival
from analysis.methods.clustering.choices import METHODS
from analysis.methods.clustering.cmeans import FuzzyCMeans
from analysis.methods.clustering.describe import profiles
from analysis.methods.clustering.fcmax import FCMax
from analysis.methods.clustering.job import find_clusters
from analysis.methods.clustering.kmeans import KMeans
from analysis.methods.clustering.medoids import KMedoids
from analysis.methods.clustering.model import assign
from analysis.methods.clustering.result import Clustering
from analysis.methods.clustering.silhouette import fuzzy_silhouette, silhouette_values
from analysis.methods.clustering.trees import LINKAGES, Hierarchical, Indiscernibility
from analysis.methods.clustering.validity import (
    compare_clusterings,
    compare_with_labels,
    partition_coefficient,
    partition_entropy,
    xie_beni,
)
from analysis.methods.common.encoding import Encoder
from analysis.methods.rough.table import DecisionTable, find_reducts, greedy_reduct
from analysis.methods.similarity import Similarity
from analysis.methods.terms import Term, propose_terms
from analysis.methods.topsis import fuzzy_topsis

__all__ = [
    "CLASSIFIERS",
    "LINKAGES",
    "LIU_ZHAI",
    "METHODS",
    "Associations",
    "Clustering",
    "DecisionTable",
    "DecisionTree",
    "DominanceRules",
    "Encoder",
    "FCMax",
    "FuzzyCMeans",
    "FuzzyMinMax",
    "FuzzyRules",
    "Hierarchical",
    "Indiscernibility",
    "KMeans",
    "KMedoids",
    "MembershipClassifier",
    "RoughRules",
    "Similarity",
    "Term",
    "assign",
    "compare_clusterings",
    "compare_with_labels",
    "cross_validate",
    "find_clusters",
    "find_reducts",
    "fuzzy_silhouette",
    "fuzzy_topsis",
    "greedy_reduct",
    "group_tests",
    "make_folds",
    "partition_coefficient",
    "partition_entropy",
    "profiles",
    "propose_terms",
    "silhouette_values",
    "survival",
    "warm_up",
    "xie_beni",
]


def warm_up() -> None:
    """Compile every kernel, or load it from numba's cache, so that no run has to wait for one."""
    for module in kernel, medoids, similarity:
        module.warm_up()
    X, y = np.arange(24).reshape(-1, 2) / 7, np.arange(12) // 6
    FuzzyCMeans(random_state=0).fit(X)
    for classifier in CLASSIFIERS.values():
        classifier().fit(X, y).predict(X)
    concordance(X[:, 0], np.arange(12.0), y == 1)
    for model in "classic", "dominance":
        DecisionTable(X, y, model=model).reducts()
    Associations(X)
