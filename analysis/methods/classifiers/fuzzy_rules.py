"""A classifier of a few fuzzy rules, each of which multiplies the odds."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from analysis.methods.additive.candidates import degrees, worded
from analysis.methods.additive.fitting import Fitter
from analysis.methods.additive.likelihoods import Terms, likelihood_of, probabilities, scored_classes
from analysis.methods.additive.search import Search
from analysis.methods.classifiers.base import Classifier
from analysis.methods.classifiers.decisions import Decisions
from analysis.methods.common import features
from analysis.methods.common.cases import Cases
from analysis.methods.common.rules import Condition, Rule, in_words, measured
from analysis.methods.common.steps import OnStep
from fuzzyweb.errors import Refusal
from fuzzyweb.text import counted, share_text

SEARCHED_ROWS, WEIGHED_ROWS = 20_000, 200_000
TOLD = 4  # moves, in a sentence


class Move(NamedTuple):
    rule: int | None  # its place; or None for what the unknown cells leave over
    before: float
    after: float


class Path(NamedTuple):
    """How a row's chance of one class came about."""

    of: int  # the class
    start: float  # where no rule applies
    moves: list[Move]


class FuzzyRules(Classifier):
    """Each rule adds its weight, times the degree to which a row meets it, to the log odds of a class.

    With `time` it adds to the log of the hazard, as in Cox's model.

    Parameters
    ----------
    max_rules : the search stops here, if it has not stopped for want of a rule that helps.
    terms : by column, the terms to use for it. Other numbers get ramps between their quantiles.
    weights : only choose the columns: one with weight 0, or not named, is left out.
    random_state : the seed of the sample, for a table of over 20,000 rows.
    """

    STEPS = {"sum": "The rules that apply add up."}
    FITS_LIKELIHOOD = True

    def __init__(
        self,
        max_rules: int = 30,
        terms: features.Terms = None,
        weights: features.Weights = None,
        random_state: int = 0,
    ) -> None:
        self.max_rules = max_rules
        self.terms = terms
        self.weights = weights
        self.random_state = random_state

    def conclusion(self, rule: Rule) -> str:
        outcome = self.class_in_words(rule._replace(sign="="))
        return f"{outcome} is {'more' if rule.weight > 0 else 'less'} likely"

    def text(self, rule: Rule) -> str:
        return f"{super().text(rule)} ({self.effect(rule)})"

    def in_brief(self, rule: Rule) -> str:
        """Its conditions, with each ramp as just its word."""
        brief = [each._replace(sign="is") if each.sign == "ramp" else each for each in rule.conditions]
        return in_words(brief, self.spoken)

    def effect(self, rule: Rule) -> str:
        """Such as “odds × 3.1” or “hazard ÷ 2”, for a row that meets it in full."""
        factor = float(f"{np.exp(min(abs(rule.weight), 25)):.{3 if abs(rule.weight) < 0.1 else 2}g}")
        return f"{'hazard' if self.horizon_ else 'odds'} {'×' if rule.weight > 0 else '÷'} {factor:,.12g}"

    def about(self) -> dict[str, Any]:
        return {
            "sampled": self.learnt_["sampled"],
            "start": self._probabilities(np.zeros((len(self.rules_), 1)))[0].tolist(),
        }

    def path(self, decisions: Decisions, row: int) -> Path:
        """For the event, or among more than two classes for the one decided. The largest push is first."""
        of = self.event_ if len(self.classes_) == 2 else int(decisions.memberships[row].argmax())
        fired = decisions.rules_of(row)
        order = sorted(fired, key=lambda at: -abs(fired[at] * self.rules_[at].weight))
        so_far = np.zeros((len(self.rules_), len(order) + 1))
        for turn, at in enumerate(order, 1):
            so_far[at, turn:] = fired[at]
        risks = self._probabilities(so_far)[:, of].tolist()
        moves = list(map(Move, order, risks[:-1], risks[1:], strict=True))
        if decisions.steps[row] == "unknown":
            moves.append(Move(None, risks[-1], float(decisions.memberships[row, of])))
        return Path(of, risks[0], moves)

    def _reasons(self, decisions: Decisions, row: int) -> list[str]:
        of, start, moves = self.path(decisions, row)
        outcome, risk = f"{self.target_} = {self.classes_[of]}", decisions.memberships[row, of]
        sentences = [
            f"The chance of {outcome} is {share_text(risk)}.",
            f"Where no rule applies, it is {share_text(start)}.",
        ]
        shifts = {at: 100 * (after - before) for at, before, after in moves if at is not None}
        for at in sorted(shifts, key=lambda at: -abs(shifts[at]))[:TOLD]:
            if abs(shifts[at]) > 0.5:
                shift = (
                    f"{'adds' if shifts[at] > 0 else 'takes off'} {counted(round(abs(shifts[at])), 'point')}"
                )
                sentences.append(f"Rule {at + 1} ({self.in_brief(self.rules_[at])}) {shift}.")
        return sentences

    def _step_in_words(self, decisions: Decisions, row: int) -> list[str]:
        return [] if decisions.steps[row] == "sum" else super()._step_in_words(decisions, row)

    def to_data(self) -> dict[str, Any]:
        """The terms are left out of the parameters, since the rules hold those that they use."""
        return super().to_data() | {"params": self.get_params() | {"terms": None}}

    def _learn(self, cases: Cases, on_step: OnStep) -> tuple[list[Rule], dict[str, Any]]:
        if self.max_rules < 1:
            raise Refusal("There must be room for at least one rule.", "max_rules")
        terms = self.terms or {}
        for feature in (f for f in cases.features if f.name in terms and f.kind != "number"):
            raise Refusal(f"“{feature.name}” has terms, so it must hold numbers.", "terms")
        search = Search(cases.sample(SEARCHED_ROWS, self.random_state), terms, on_step)
        found, weighed = search.run(self.max_rules), cases.sample(WEIGHED_ROWS, self.random_state)
        fills = [[degrees(part.condition, weighed.values)[1] for part in rule.parts] for rule in found]
        conditions = [
            tuple(worded(part.condition, mean) for part, mean in zip(rule.parts, means, strict=True))
            for rule, means in zip(found, fills, strict=True)
        ]
        fired, likelihood = _fired(conditions, fills, weighed.values), likelihood_of(weighed)
        width, fitter = likelihood.width, Fitter(likelihood, weighed.repeats)
        scored = np.array([rule.score for rule in found], int)
        added = Terms.intercepts(width, len(weighed.y)) + Terms(fired, scored)
        fit = fitter.shrunk(fitter.fit(added, search.fit.weights))
        scores, weights = added.summed(fit.weights, width), fit.weights[width:]
        order = np.argsort(-np.abs(weights) * fired.std(axis=1), kind="stable").tolist()
        classes = likelihood.classes[scored].tolist()
        rules = [Rule(conditions[at], classes[at], "×", weight=float(weights[at])) for at in order]
        offset = likelihood.offset(scores)
        return measured(rules, cases.values, cases.y, cases.k), {
            "intercepts": (fit.weights[:width] + offset).tolist(),
            "fills": [fills[at] for at in order],
            "risks": [self._risks(scores + offset, fired[at], scored[at], weights[at]) for at in order],
            "sampled": SEARCHED_ROWS if len(cases.y) > SEARCHED_ROWS else None,
        }

    def _risks(self, scores: np.ndarray, fired: np.ndarray, score: int, weight: float) -> list[float]:
        """The mean chance of a rule's class in the rows that meet it: without it, and with it in full."""
        of, risks = scored_classes(len(self.classes_), self.event_)[score], []
        for degree in 0, 1:
            moved = scores.copy()
            moved[score] += weight * (degree - fired)
            chances = probabilities(moved, self.event_, hazards=bool(self.horizon_))[:, of]
            risks.append(float(np.average(chances, weights=fired)))
        return risks

    def _decide(self, values: np.ndarray) -> Decisions:
        fired = _fired([rule.conditions for rule in self.rules_], self.learnt_["fills"], values)
        steps = np.full(values.shape[1], "sum", object)
        return Decisions(self._probabilities(fired), steps, csr_array(fired.T))

    def _probabilities(self, fired: np.ndarray) -> np.ndarray:
        classes = scored_classes(len(self.classes_), self.event_)
        weights = np.array([[rule.weight * (rule.then == c) for rule in self.rules_] for c in classes])
        scores = weights @ fired + np.array(self.learnt_["intercepts"])[:, None]
        return probabilities(scores, self.event_, hazards=bool(self.horizon_))


def _fired(
    rules: Sequence[Sequence[Condition]], fills: Sequence[Sequence[float]], values: np.ndarray
) -> np.ndarray:
    """(rules, n): the product of each rule's degrees."""
    fired = np.ones((len(rules), values.shape[1]))
    for row, conditions, own in zip(fired, rules, fills, strict=True):
        for condition, fill in zip(conditions, own, strict=True):
            row *= degrees(condition, values, fill)[0]
    return fired
