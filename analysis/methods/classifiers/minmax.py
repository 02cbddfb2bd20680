"""The fuzzy min-max network as a classifier, with each box as a rule."""

from collections.abc import Iterator, Sequence
from itertools import compress, count
from math import ceil, floor
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from analysis.methods.classifiers.base import Classifier
from analysis.methods.classifiers.decisions import Decisions
from analysis.methods.classifiers.hyperboxes import Boxes, best_boxes, train
from analysis.methods.common.bitsets import as_integers
from analysis.methods.common.cases import Cases
from analysis.methods.common.features import Feature, Weights
from analysis.methods.common.rules import Condition, Rule, measured, needed
from analysis.methods.common.steps import OnStep
from fuzzyweb.errors import Refusal

NEAR = 0.01  # added to the distance from a box, so that lying inside one is not a certainty
MOST_ROWS = 10_000  # that it learns from: each is compared with every box


class FuzzyMinMax(Classifier):
    """Simpson's network. A rule is a box, less the sides that keep out no known row.

    Parameters
    ----------
    theta : the most that a box's sides may be on average, as a share of the columns' ranges.
    gamma : how fast membership falls outside a box.
    weights : only choose the columns: one with weight 0, or not named, is left out.
    random_state : the seed of the sample, for a table of over 10,000 rows.
    calibrate : turn its scores into probabilities, by what it learns from inner folds.
    """

    GAINS_FROM_THREADS = False
    STEPS = {"inside": "It lies inside a box.", "nearest": "It lies in no box, so the nearest decides."}

    def __init__(
        self,
        theta: float = 0.2,
        gamma: float = 1.0,
        weights: Weights = None,
        random_state: int = 0,
        calibrate: bool = True,
    ) -> None:
        self.theta = theta
        self.gamma = gamma
        self.weights = weights
        self.random_state = random_state
        self.calibrate = calibrate

    @property
    def needed_columns(self) -> list[int]:
        """A box has every side, though its rule names only some."""
        return list(range(len(self.features_)))

    def about(self) -> dict[str, Any]:
        return {"sampled": self.learnt_["sampled"]}

    def _learn(self, cases: Cases, on_step: OnStep) -> tuple[list[Rule], dict[str, Any]]:
        if not (0 <= self.theta <= 1 and self.gamma > 0):
            raise Refusal("θ must be from 0 to 1, and γ above 0.")
        sample = cases.sample(MOST_ROWS, self.random_state)
        levels = [len(f.levels) * (f.kind == "nominal") for f in cases.features]
        ranges = np.fmax.reduce(sample.values, axis=1) - np.fmin.reduce(sample.values, axis=1)
        scales, rules = 1 / np.where(ranges > 0, ranges, 1), []
        boxes = train(sample.values.T, sample.y, levels, scales, self.theta, self.gamma)
        passers: dict[Condition, int] = {}
        for box, then in enumerate(boxes.classes.tolist()):
            on_step()
            sides = list(_sides(boxes, box, cases.features))
            for side in (side for side in sides if side not in passers):
                [passers[side]] = as_integers(side.holds(sample.values)[None])
            kept = needed([passers[side] for side in sides], (1 << len(sample.y)) - 1)
            rules.append(Rule(tuple(sides[at] for at in kept), then))
        rules = measured(rules, cases.values, cases.y, cases.k)
        order = np.argsort([-rule.certainty * rule.support for rule in rules], kind="stable")
        # JSON has no NaN.
        stored = [np.where(part != part, np.array(None), part).tolist() for part in boxes.take(order)]
        sampled = MOST_ROWS if len(cases.y) > MOST_ROWS else None
        return [rules[at] for at in order], {"boxes": stored, "sampled": sampled}

    def _decide(self, values: np.ndarray) -> Decisions:
        kinds = float, float, bool, np.int64, float, np.int64
        boxes = Boxes(*map(np.array, self.learnt_["boxes"], kinds, strict=False))
        boxes = boxes._replace(holds=boxes.holds.reshape(-1, len(boxes.classes)))  # there may be none
        degrees, which = best_boxes(boxes, values.T.copy(), len(self.classes_), float(self.gamma))
        rows, classes = np.nonzero(degrees)
        fired = csr_array(
            (degrees[rows, classes], (rows, which[rows, classes])), (len(degrees), len(self.rules_))
        )
        steps = np.array(list(self.STEPS), object)[(degrees.max(axis=1) < 1) * 1]
        return Decisions(degrees * (1 - 1e-12 * which), steps, fired)  # a tie goes to the stronger rule

    def _evidence(self, own: Decisions) -> np.ndarray:
        return 1 / (1 - own.memberships + NEAR)


def _sides(boxes: Boxes, box: int, features: Sequence[Feature]) -> Iterator[Condition]:
    corners = zip(boxes.low[:, box].tolist(), boxes.high[:, box].tolist(), strict=True)
    holds, starts = boxes.holds[:, box].tolist(), boxes.starts.tolist()
    for column, (low, high) in enumerate(corners):
        if held := tuple(compress(count(), holds[starts[column] : starts[column + 1]])):
            yield Condition(column, "in", held)
        elif low == low and features[column].levels:
            yield Condition(column, "in", tuple(range(ceil(low), floor(high) + 1)) or (round(low),))
        elif low == low:
            yield Condition.within(column, low, high, "≤")
