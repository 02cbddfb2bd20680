"""A decision tree as a classifier, with each leaf as a rule."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from analysis.methods.classifiers.base import Classifier
from analysis.methods.classifiers.decisions import Decisions
from analysis.methods.common.cases import Cases
from analysis.methods.common.features import Feature, Weights
from analysis.methods.common.rules import Condition, Rule, measured
from analysis.methods.common.steps import OnStep
from analysis.methods.rough.cuts import equal_frequency, interval_names
from analysis.methods.trees.growth import grow
from analysis.methods.trees.pruning import prune
from analysis.methods.trees.softening import soften
from analysis.methods.trees.tree import Node
from fuzzyweb.errors import Refusal, check_choice

# For each column on the way to a node: its categories, or its least value and the one above its greatest.
Path = dict[int, Any]

NUMBERS = ("exact", "ordinal", "categorical")
THRESHOLDS = ("crisp", "soft")


class DecisionTree(Classifier):
    """A tree after C4.5 and See5, which splits by gain ratio and is then pruned.

    Parameters
    ----------
    confidence : of the pruning, from 0 to 1. A lower one gives a smaller tree.
    min_cases : a split needs two branches with this many rows.
    thresholds : "crisp", or "soft", under which a row near a cut goes down both branches.
    merge_categories : categories that behave alike share a branch. Otherwise each has its own.
    numbers : "exact"; or cut at their quantiles into `bins`, as "ordinal" or "categorical" values.
    weights : only choose the columns: one with weight 0, or not named, is left out.
    calibrate : turn its scores into probabilities, by what it learns from inner folds.
    """

    STEPS = {
        "leaf": "It takes one path down the tree.",
        "paths": "It takes several paths, for a missing cell or a value near a soft threshold.",
    }

    def __init__(
        self,
        confidence: float = 0.1,
        min_cases: int = 2,
        thresholds: str = "soft",
        merge_categories: bool = True,
        numbers: str = "exact",
        bins: int = 4,
        weights: Weights = None,
        calibrate: bool = True,
    ) -> None:
        self.confidence = confidence
        self.min_cases = min_cases
        self.thresholds = thresholds
        self.merge_categories = merge_categories
        self.numbers = numbers
        self.bins = bins
        self.weights = weights
        self.calibrate = calibrate

    @property
    def spoken(self) -> list[Feature]:
        return self._binned(self.learnt_["cuts"])

    def read(self, X: Any, places: Sequence[int] | None = None) -> np.ndarray:
        values, cuts = super().read(X, places), self.learnt_["cuts"]
        return _in_bins(values, cuts if places is None else [cuts[at] for at in places])

    def matches(self, rules: Sequence[Rule], values: np.ndarray) -> csr_array:
        return super().matches(rules, _in_bins(values, self.learnt_["cuts"]))

    def about(self) -> dict[str, Any]:
        """`tree` lists the nodes, depth first."""
        features, nodes = self.spoken, []

        def visit(node: Node, depth: int, when: str) -> None:
            soft = node.bounds and node.bounds[0] < node.bounds[2] and not features[node.column].levels
            nodes.append(
                {
                    "depth": depth,
                    "when": when,
                    "counts": node.counts,
                    "rule": None if node.children else node.rule + 1,
                    "soft": [features[node.column].name, *node.bounds] if soft else None,
                }
            )
            for child, path in _branches(node, {}):
                visit(child, depth + 1, _conditions(path, features)[0].text(features))

        visit(Node.from_data(self.learnt_["root"]), 0, "All rows")
        named = zip(self.features_, self.learnt_["cuts"], strict=True)
        return {"tree": nodes, "cuts": {f.name: cuts for f, cuts in named if cuts is not None}}

    def _learn(self, cases: Cases, on_step: OnStep) -> tuple[list[Rule], dict[str, Any]]:
        check_choice("thresholds", self.thresholds, THRESHOLDS)
        check_choice("numbers", self.numbers, NUMBERS)
        if not (0 < self.confidence < 1 and self.min_cases >= 1):
            raise Refusal("The confidence must be between 0 and 1, and the least cases 1 or more.")
        cuts = [
            equal_frequency(x[~np.isnan(x)], self.bins)
            if f.kind == "number" and self.numbers != "exact"
            else None
            for f, x in zip(cases.features, cases.values, strict=True)
        ]
        cases = replace(cases, features=self._binned(cuts), values=_in_bins(cases.values, cuts))
        on_step()
        grown = grow(cases, self.min_cases, self.merge_categories)
        root = prune(grown, self.confidence, self.merge_categories)
        if self.thresholds == "soft":
            on_step()
            soften(root, cases.values, cases.y)
        leaves = sorted(_leaves(root, {}), key=lambda leaf: -(max(leaf[0].counts) ** 2) / sum(leaf[0].counts))
        rules: list[Rule] = []
        for leaf, path in leaves:
            leaf.rule = len(rules)
            rules.append(Rule(_conditions(path, cases.features), int(np.argmax(leaf.counts))))
        return measured(rules, cases.values, cases.y, cases.k), {"root": root.to_data(), "cuts": cuts}

    def _decide(self, values: np.ndarray) -> Decisions:
        values = _in_bins(values, self.learnt_["cuts"])
        n, shares = values.shape[1], np.zeros((len(self.rules_), len(self.classes_)))
        parts = [(np.empty(0), np.empty(0, int), np.empty(0, int))]
        for node, rows, weights in Node.from_data(self.learnt_["root"]).walk(values, np.arange(n)):
            if not node.children:
                shares[node.rule] = np.divide(node.counts, sum(node.counts))
                parts.append((weights, rows, np.full(len(rows), node.rule)))
        weights, *places = map(np.concatenate, zip(*parts, strict=True))
        fired = csr_array((weights, tuple(places)), (n, len(self.rules_)))
        steps = np.array(list(self.STEPS), object)[(np.diff(fired.indptr) > 1) * 1]
        return Decisions(fired @ shares, steps, fired)

    def _evidence(self, own: Decisions) -> np.ndarray:
        """A small leaf is less sure than a large one."""
        sizes = own.fired @ np.array([sum(rule.counts) + 1 for rule in self.rules_])
        return own.memberships * sizes[:, None] + 0.5

    def _binned(self, cuts: Sequence[list[float] | None]) -> list[Feature]:
        kind = "nominal" if self.numbers == "categorical" else "ordinal"
        return [
            feature if own is None else replace(feature, kind=kind, levels=tuple(interval_names(own)))
            for feature, own in zip(self.features_, cuts, strict=True)
        ]


def _in_bins(values: np.ndarray, cuts: Sequence[list[float] | None]) -> np.ndarray:
    if any(own is not None for own in cuts):
        values = values.copy()
    for x, own in zip(values, cuts, strict=True):
        if own is not None:
            x[:] = np.where(np.isnan(x), np.nan, np.searchsorted(own, x, "right"))
    return values


def _branches(node: Node, path: Path) -> Iterator[tuple[Node, Path]]:
    ways: Sequence[Any] = node.groups
    if node.bounds:
        (low, high), cut = path.get(node.column, (None, None)), node.bounds[1]
        ways = (low, cut), (cut, high)
    return ((child, path | {node.column: way}) for child, way in zip(node.children, ways, strict=True))


def _leaves(node: Node, path: Path) -> list[tuple[Node, Path]]:
    return [leaf for branch in _branches(node, path) for leaf in _leaves(*branch)] or [(node, path)]


def _conditions(path: Path, features: Sequence[Feature]) -> tuple[Condition, ...]:
    conditions = []
    for column, way in path.items():
        if (feature := features[column]).kind == "number":
            conditions.append(Condition.within(column, *way))
            continue
        if feature.kind == "ordinal":
            way = range(ceil(way[0] or 0), len(feature.levels) if way[1] is None else ceil(way[1]))
        conditions.append(Condition(column, "in", tuple(way)))
    return tuple(conditions)
