"""A classifier of rough-set rules."""

import math
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any, Self

import numpy as np
from sklearn.base import clone

from analysis.methods.classifiers.base import INNER_FOLDS, Classifier, strongest_first
from analysis.methods.classifiers.deciding import STEPS, Judge, surest_first
from analysis.methods.classifiers.decisions import Decisions
from analysis.methods.classifiers.folds import deal
from analysis.methods.common.cases import Cases
from analysis.methods.common.features import Weights
from analysis.methods.common.rules import (
    Matcher,
    Rule,
    decided_counts,
    first_matches,
    measured,
    without_redundant,
)
from analysis.methods.common.steps import OnStep
from analysis.methods.rough.covering import Covering
from analysis.methods.rough.hitting_sets import OutOfStepsError
from analysis.methods.rough.intervals import Cuts, Scale, discretise
from analysis.methods.rough.items import Items
from analysis.methods.rough.lem2 import lem2
from analysis.methods.rough.reducts import Reducer
from analysis.methods.rough.relations import Relation
from analysis.methods.rough.table import indiscernibility, rows_kept
from analysis.methods.rough.value_reduction import all_value_reducts, one_value_reduct_a_row
from fuzzyweb.errors import Refusal, check_choice
from fuzzyweb.text import share_text

INDUCTIONS = {"lem2": lem2, "value-reduction": all_value_reducts}
RULE_SETS = ("both", "certain", "possible")
LIU_ZHAI = {"reduce": True, "induction": "value-reduction", "rule_set": "certain"}
MOST_ROWS = 50_000  # that rules are drawn from: their number, and so the work, grows with the rows
TEXTBOOK_ROWS = 30  # a narrow table with fewer is an example to be worked, and no sample to prune by
TRIED_ROWS = 2_000  # on which exact and pruned rules are set against each other
EXACT_LEEWAY = 2  # exact rules are kept if they take no more than this times as much to write down


class RoughRules(Classifier):
    """Rules from the approximations of the classes.

    Pruned rules are a list, in which the first match decides. Exact ones are judged as by Liu & Zhai.

    Parameters
    ----------
    induction : "lem2" finds few rules that cover the rows; "value-reduction", every minimal
        rule, or if those are too many, one for each row.
    rule_set : "certain" rules cover the lower approximations, and "possible" ones the upper.
        "both" adds possible rules for just the rows that no certain rule can cover.
    reduce : keep only the columns of a reduct first. `RoughRules(**LIU_ZHAI)` is the paper's model.
    beta : the share of errors that a certain rule may make.
    min_support : rules that hold for fewer rows are dropped.
    missing, discretisation, bins, cuts : as for `DecisionTable`.
    weights : by column. They settle conflicts that the data cannot.
    random_state : the seed of the sample, for a table of over 50,000 distinct rows.
    prune : by default, the rules of "lem2" and "both" are pruned unless the table is exact: tiny, a
        full list of combinations, or free of noise. Other rules never are.
    calibrate : turn its scores into probabilities, by what it learns from inner folds.
    """

    STEPS = {
        "first": "The first rule that matches decides.",
        "rest": "No rule matches; this is the commonest class among such rows.",
        **STEPS,
    }

    def __init__(
        self,
        induction: str = "lem2",
        rule_set: str = "both",
        reduce: bool = False,
        beta: float = 0.0,
        min_support: int = 1,
        missing: str = "value",
        discretisation: str = "mdl",
        bins: int = 4,
        cuts: Cuts = None,
        weights: Weights = None,
        random_state: int = 0,
        prune: bool | None = None,
        calibrate: bool = True,
    ) -> None:
        self.induction = induction
        self.rule_set = rule_set
        self.reduce = reduce
        self.beta = beta
        self.min_support = min_support
        self.missing = missing
        self.discretisation = discretisation
        self.bins = bins
        self.cuts = cuts
        self.weights = weights
        self.random_state = random_state
        self.prune = prune
        self.calibrate = calibrate

    def conclusion(self, rule: Rule) -> str:
        if rule.certainty >= 1 - self.beta - 1e-9:
            return super().conclusion(rule)
        return f"{self.target_} may be {self.classes_[rule.then]}"

    def text(self, rule: Rule) -> str:
        possible = rule.certainty < 1 - self.beta - 1e-9
        return f"{super().text(rule)} ({share_text(rule.certainty)})" if possible else super().text(rule)

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        """Rules that were stored before pruning came are exact, and decide by their own counts."""
        unpruned = {"pruned": False, "decided": [[0] * len(data["classes"])] * (len(data["rules"]) + 1)}
        return super().from_data({**data, "learnt": unpruned | data["learnt"]})

    def about(self) -> dict[str, Any]:
        names, learnt = [feature.name for feature in self.features_], self.learnt_
        return {
            "cuts": {n: cuts for n, cuts in zip(names, learnt["cuts"], strict=True) if cuts is not None},
            "gammas": dict(zip(names, learnt["gammas"], strict=True)),
            "reduct": learnt["reduct"] and [names[column] for column in learnt["reduct"]],
            "sampled": learnt["sampled"],
            "one_a_row": learnt["one_a_row"],
            "pruned": learnt["pruned"],
            "unmatched": learnt["decided"][-1],
        }

    def _learn(self, cases: Cases, on_step: OnStep) -> tuple[list[Rule], dict[str, Any]]:
        check_choice("induction", self.induction, INDUCTIONS)
        check_choice("rule_set", self.rule_set, RULE_SETS)
        usual = (self.induction, self.rule_set) == ("lem2", "both")
        if self.prune and not usual:
            raise Refusal("Only the rules of LEM2, certain and possible together, can be pruned.", "prune")
        cases = cases.take(rows_kept(cases, self.missing))
        self.sizes_ = cases.sizes
        scales, codes = discretise(cases, self.discretisation, self.bins, self.cuts, on_step)
        learnt: dict[str, Any] = {
            "cuts": [scale.cuts if scale.points is None else None for scale in scales],
            "gammas": [self._gamma(*column, cases) for column in zip(scales, codes, strict=True)],
            "reduct": None,
            "one_a_row": False,
            "sampled": None,
        }
        relation = indiscernibility(cases, scales, codes, self.missing, self.beta)
        if self.reduce:
            weights = [feature.weight for feature in cases.features]
            learnt["reduct"] = kept = list(Reducer(relation, on_step=on_step).greedy(weights))
            if kept:
                scales, codes = [scales[column] for column in kept], codes[kept]
                relation = indiscernibility(cases, scales, codes, self.missing, self.beta)
        exact = cache(partial(self._exact_rules, cases, scales, codes, relation, learnt, on_step))
        pruned = bool(
            self.prune or (self.prune is None and usual and not _is_worked_example(scales, relation))
        )
        if pruned:
            covering = Covering(scales, codes, cases.y, cases.k, cases.repeats, gaps=self.missing == "value")
            rules = measured(covering.rules(self.min_support, on_step), cases.values, cases.y, cases.k)
            if all(rule.certainty == 1 for rule in rules):  # then none needs to come before another
                rules = strongest_first(rules)
            decided = decided_counts(rules, cases.values, cases.y, cases.k)
            imperfect = decided[-1].any() or any(rule.certainty < 1 for rule in rules)
            if self.prune is None and imperfect and relation.dependency() == 1:
                longest = min(
                    EXACT_LEEWAY * covering.length(rules, decided), covering.length([], cases.sizes)
                )
                pruned = covering.length(exact()) >= longest and not self._exact_does_better(cases, on_step)
        if pruned:
            return rules, learnt | {"pruned": True, "decided": decided.tolist(), "sampled": None}
        rules = exact()
        in_order = [rules[at] for at in surest_first(rules)]
        decided = decided_counts(in_order, cases.values, cases.y, cases.k)
        return rules, learnt | {"pruned": False, "decided": decided.tolist()}

    def _exact_does_better(self, cases: Cases, on_step: OnStep) -> bool:
        """On unseen rows, and clearly. Being consistent proves nothing: a wide table of noise is too."""
        cases = cases.sample(TRIED_ROWS, self.random_state)
        folds = deal(cases.y, cases.groups, INNER_FOLDS)

        def errors(*, prune: bool) -> int:
            wrong = 0
            for test in (folds == fold for fold in np.unique(folds)):
                model = clone(self).set_params(prune=prune)._fit_once(cases.take(~test), on_step)
                wrong += int(np.sum(model.decide_values(cases.values[:, test]).y != cases.y[test]))
            return wrong

        if not folds.any():  # all the rows are of one group
            return False
        exact, by_guessing = errors(prune=False), len(cases.y) - cases.sizes.max()
        return bool(exact < 0.25 * by_guessing and exact < 0.85 * errors(prune=True))

    def _exact_rules(
        self,
        cases: Cases,
        scales: list[Scale],
        codes: np.ndarray,
        relation: Relation,
        learnt: dict[str, Any],
        on_step: OnStep,
    ) -> list[Rule]:
        """It notes in `learnt` any limit that it met."""
        rows = self._rows(relation)
        learnt["sampled"] = len(rows) if len(rows) < len(relation.rows) else None
        items = Items(scales, codes.take(rows, axis=1), tolerant=self.missing == "tolerance")
        regions = (region[relation.unit_of[rows]] for region in (*relation.regions[:2], _commonest(relation)))
        induce = partial(self._induce, items, cases.take(rows), *regions, on_step=on_step)
        try:
            rules = induce(induction=INDUCTIONS[self.induction])
        except OutOfStepsError:
            rules, learnt["one_a_row"] = induce(induction=one_value_reduct_a_row), True
        rules = measured(rules, cases.values, cases.y, cases.k)
        return strongest_first([rule for rule in rules if rule.support >= max(self.min_support, 1)])

    def _induce(
        self,
        items: Items,
        cases: Cases,
        lower: np.ndarray,
        upper: np.ndarray,
        commonest: np.ndarray,
        *,
        on_step: OnStep,
        induction: Callable,
    ) -> list[Rule]:
        rules: dict[tuple[int, frozenset], Rule] = {}
        for c in range(cases.k):
            own = (cases.y == c) | (not items.tolerant)  # under tolerance, a rule starts from its own
            tasks = {
                "certain": [(lower[:, c], ~lower[:, c] & ~(own & items.tolerant))],
                "possible": [(upper[:, c] & own, ~upper[:, c])],
            }
            # A possible rule keeps to the rows in which its class is the commonest, so that it cannot
            # outvote them. Under tolerance, rows do not fall into blocks that could be counted.
            allowed = upper[:, c] & (commonest[:, c] | items.tolerant)
            tasks["both"] = [*tasks["certain"], (allowed & own & ~lower[:, c], ~allowed)]
            for goal, barred in (task for task in tasks[self.rule_set] if task[0].any()):
                found = [Rule(when, c) for when in induction(items, goal, barred, on_step)]
                if self.induction == "lem2":
                    found = without_redundant(found, cases.values.compress(goal, axis=1))
                rules |= {(c, frozenset(rule.conditions)): rule for rule in found}
        return list(rules.values())

    def _rows(self, relation: Relation) -> np.ndarray:
        """All of them; or one of each distinct row; or a sample of those, the commoner the likelier."""
        if len(relation.unit_of) <= MOST_ROWS:
            return np.arange(len(relation.unit_of))
        turns = np.random.default_rng(self.random_state).exponential(1 / relation.weights)
        return np.sort(relation.rows[np.argsort(turns)[:MOST_ROWS]])

    def _gamma(self, scale: Scale, codes: np.ndarray, cases: Cases) -> float:
        cells = np.bincount(codes * cases.k + cases.y, minlength=(scale.size + 1) * cases.k)
        counts = cells.reshape(-1, cases.k)
        return float(counts[(counts > 0).sum(axis=1) == 1].sum() / len(codes))

    def _decide(self, values: np.ndarray) -> Decisions:
        decided = np.array(self.learnt_["decided"], float)
        if self.learnt_["pruned"]:
            matches = Matcher(self.rules_).by_rule(values)
            first = first_matches(matches)
            scores = decided[first] + self.sizes_ / self.sizes_.sum() / 100  # no row may have been left over
            steps = np.where(first < len(self.rules_), "first", "rest").astype(object)
            return Decisions(scores, steps, matches.T.tocsr().astype(float))
        weights = np.array([feature.weight for feature in self.features_])
        gammas = np.array(self.learnt_["gammas"])
        return Judge(self.rules_, self.beta, gammas, weights, self.sizes_, decided).decide(values)

    def _inner_model(self) -> Self:
        return super()._inner_model().set_params(prune=self.learnt_["pruned"])

    def _is_exact(self) -> bool:
        return not self.learnt_["pruned"]

    def _reads_gaps(self, had_gaps: np.ndarray) -> np.ndarray:
        """Exact rules cover every row that they were learnt from, gaps and all."""
        return super()._reads_gaps(had_gaps) if self.learnt_["pruned"] else had_gaps


def _is_worked_example(scales: list[Scale], relation: Relation) -> bool:
    """A tiny table, or one that lists each combination of its values and gives it one class."""
    rows, distinct = len(relation.unit_of), len(relation.rows)
    if len(scales) <= rows < TEXTBOOK_ROWS:
        return True
    return distinct == math.prod(scale.size for scale in scales) and relation.dependency() == 1


def _commonest(relation: Relation) -> np.ndarray:
    """(units, k): the classes with the most rows among those that equal each unit."""
    blocks, count = relation.blocks(relation.everything)
    tallies = np.zeros((count, relation.k))
    tallies[blocks, relation.y] = relation.weights
    return (tallies == tallies.max(axis=1, keepdims=True))[blocks]
