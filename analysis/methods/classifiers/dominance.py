"""A classifier of “at least” and “at most” rules, for classes and columns that have an order."""

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import Tags

from analysis.methods.classifiers.base import Classifier, strongest_first
from analysis.methods.classifiers.decisions import Decisions
from analysis.methods.common.cases import Cases
from analysis.methods.common.features import Weights
from analysis.methods.common.rules import Condition, Matcher, Rule, measured, without_redundant
from analysis.methods.common.steps import OnStep
from analysis.methods.rough.directions import check_order, costs_among
from analysis.methods.rough.domlem import consistent_rows, domlem
from analysis.methods.rough.relations import check_beta

MOST_ROWS = 10_000  # that rules are drawn from, since every pair of them is compared


class DominanceRules(Classifier):
    """The rules that match set a floor and a ceiling on the class.

    The classes are numbers or an ordered Categorical. A NumPy array's are sorted, whatever they are.

    Parameters
    ----------
    gains, costs : the columns in which more, or less, is better. The data decide the rest.
    beta : the share of errors that a rule may make.
    min_support : rules that hold for fewer rows are dropped.
    weights : only choose the columns: one with weight 0, or not named, is left out.
    random_state : the seed of the sample, for a table of over 10,000 rows.
    calibrate : turn its scores into probabilities, by what it learns from inner folds.
    """

    STEPS = {
        "agreement": "The rules that match leave one class.",
        "range": "The rules leave several classes; this is the commonest among rows left like that.",
        "strength": "The rules conflict; certainty × support settles it.",
        "default": "No rule matches; this is the commonest class among rows that match none.",
    }

    def __init__(
        self,
        gains: Collection[Any] = (),
        costs: Collection[Any] = (),
        beta: float = 0.0,
        min_support: int = 1,
        weights: Weights = None,
        random_state: int = 0,
        calibrate: bool = True,
    ) -> None:
        self.gains = gains
        self.costs = costs
        self.beta = beta
        self.min_support = min_support
        self.weights = weights
        self.random_state = random_state
        self.calibrate = calibrate

    def cases_of(self, X: Any, y: Any, **outcome: Any) -> Cases:
        if isinstance(y, pd.Series | pd.Categorical | list) and np.ndim(y) == 1:
            check_order(y)
        return super().cases_of(X, y, **outcome)

    def about(self) -> dict[str, Any]:
        costs = zip(self.features_, self.learnt_["costs"], strict=True)
        names = [feature.name for feature, cost in costs if cost and feature.kind != "nominal"]
        return {"costs": names, "sampled": self.learnt_["sampled"]}

    def _learn(self, cases: Cases, on_step: OnStep) -> tuple[list[Rule], dict[str, Any]]:
        check_beta(self.beta)
        costs, sample = (
            costs_among(cases, self.gains, self.costs),
            cases.sample(MOST_ROWS, self.random_state),
        )
        rules = [rule for sign in "≥≤" for rule in self._induce(sample, costs, sign, on_step)]
        rules = measured(rules, cases.values, cases.y, cases.k)
        rules = strongest_first([rule for rule in rules if rule.support >= self.min_support])
        floor, ceiling, _ = _bounds(rules, sample.values, cases.k)
        left = np.zeros((cases.k,) * 3, int)
        np.add.at(left, (floor, ceiling, sample.y), 1)
        return rules, {
            "costs": costs.tolist(),
            "left": [[*place, int(left[tuple(place)])] for place in np.argwhere(left).tolist()],
            "sampled": MOST_ROWS if len(cases.y) > MOST_ROWS else None,
        }

    def _induce(self, cases: Cases, costs: np.ndarray, sign: str, on_step: OnStep) -> Iterator[Rule]:
        """From the narrowest union outwards. A row that a stronger rule covers needs no weaker one."""
        falling = costs != (sign == "≤")  # the columns in which a rule's conditions say ≤
        points, ranks = [], np.full(cases.values.shape, -1, np.int32)
        for x, row, falls in zip(cases.values, ranks, falling, strict=True):
            known = ~np.isnan(x)
            distinct, row[known] = np.unique(-x[known] if falls else x[known], return_inverse=True)
            points.append(0 - distinct if falls else distinct)

        def condition(column: int, rank: int) -> Condition:
            plain = cases.features[column].kind == "nominal"
            if plain and not rank:
                return Condition(column, "known")
            return Condition(
                column, "=" if plain else "≥≤"[falling[column].item()], float(points[column][rank])
            )

        stronger: list[Rule] = []
        for then in range(cases.k - 1, 0, -1) if sign == "≥" else range(cases.k - 1):
            inside = cases.y >= then if sign == "≥" else cases.y <= then
            goal = consistent_rows(ranks, inside, self.beta)
            goal[Matcher(stronger).by_rule(cases.values).indices] = False
            found = []
            for least in domlem(ranks, inside, goal, self.beta):
                on_step()
                when = (condition(c, rank) for c, rank in enumerate(least.tolist()) if rank >= 0)
                found.append(Rule(tuple(when), then, sign))
            stronger += without_redundant(found, cases.values.compress(goal, axis=1))
        return iter(stronger)

    def _decide(self, values: np.ndarray) -> Decisions:
        k = len(self.classes_)
        floor, ceiling, fired = _bounds(self.rules_, values, k)
        left = np.zeros((k,) * 3) + self.sizes_ / self.sizes_.sum()
        for *place, count in self.learnt_["left"]:
            left[tuple(place)] += count
        low, high = np.sort([floor, ceiling], axis=0)[..., None]
        between, conflict = (low <= np.arange(k)) & (np.arange(k) <= high), floor > ceiling
        backing = [[r.allows(c) * r.certainty * r.support for c in range(k)] for r in self.rules_]
        votes = fired @ np.reshape(backing, (-1, k))
        scores = between * np.where(conflict[:, None], votes, left[floor, ceiling])
        cases = [conflict, floor == ceiling, np.diff(fired.indptr) > 0]
        steps = np.select(cases, ["strength", "agreement", "range"], "default").astype(object)
        return Decisions(scores, steps, fired)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # on classes that have no order
        return tags


def _bounds(rules: list[Rule], values: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray, Any]:
    """Each row's highest “at least” and lowest “at most”, and the (n, rules) matches."""
    matches, n = Matcher(rules).by_rule(values), values.shape[1]
    spans = np.reshape([(r.then, k - 1) if r.sign == "≥" else (0, r.then) for r in rules], (-1, 2)).astype(
        int
    )
    floor, ceiling, (which, rows) = np.zeros(n, int), np.full(n, k - 1), matches.tocoo().coords
    np.maximum.at(floor, rows, spans[which, 0])
    np.minimum.at(ceiling, rows, spans[which, 1])
    return floor, ceiling, matches.T.tocsr().astype(float)
