"""A classifier by the greatest membership, with a function for each class and column."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import clone

from analysis.methods.classifiers.base import ENOUGH_HELD_OUT, Classifier, OnSubset
from analysis.methods.classifiers.calibration import Calibration
from analysis.methods.classifiers.decisions import Decisions
from analysis.methods.common.cases import Cases
from analysis.methods.common.features import Weights
from analysis.methods.common.rules import Rule
from analysis.methods.common.steps import OnStep, ignore
from analysis.methods.terms import Term
from analysis.methods.terms.exponential import Frequencies
from fuzzyweb.errors import check_choice
from fuzzyweb.text import listed

COMBINATIONS = ("mean", "minimum", "product")
NEAREST = 10  # the odds in favour of the nearest class, where memberships tie
FLOOR = 0.01  # of a membership in a product, so that no one column has a veto
ROWS_A_FUNCTION = 25


class MembershipClassifier(Classifier):
    """A number's membership in a class follows an exponential function, after Nasibov & Peker.

    A category's is its frequency in the class, over that of the class's commonest category.

    Parameters
    ----------
    shape : how the functions are fitted: "closed-form", "refined", or the "symmetric" baseline.
    combine : the columns' memberships by their weighted "mean", their "minimum", or their
        weighted "product". Missing cells and unseen categories are passed over.
    weights : by column.
    calibrate : turn its scores into probabilities, by what it learns from inner folds.
    """

    GAINS_FROM_THREADS = False
    STEPS = {
        "membership": "Its memberships and the classes’ sizes favour this class.",
        "nearest": "Its memberships tie, so the class whose modes are nearest is taken.",
        "default": "It has no cell to go by, so the largest class is taken.",
    }

    def __init__(
        self,
        shape: str = "closed-form",
        combine: str = "product",
        weights: Weights = None,
        calibrate: bool = True,
    ) -> None:
        self.shape = shape
        self.combine = combine
        self.weights = weights
        self.calibrate = calibrate

    def on_subsets(self, train: Cases, values: np.ndarray) -> OnSubset:
        """A column's functions do not depend on the others, so they are fitted only once."""
        whole = clone(self)._fit_once(train, ignore)
        degrees, functions = whole._degrees(values), whole.learnt_["functions"]

        def score(weights: Mapping[int, float]) -> np.ndarray:
            model, columns = copy(whole), list(weights)
            model.features_ = [replace(train.features[c], weight=weights[c]) for c in columns]
            model.learnt_ = {"functions": [functions[c] for c in columns]}
            scores = model._combined(degrees[columns], values[columns])[0]
            return scores / scores.sum(axis=1, keepdims=True)

        return score

    def _reasons(self, decisions: Decisions, row: int) -> list[str]:
        *_, rival, own = np.argsort(decisions.memberships[row], kind="stable")
        degrees = self._degrees(decisions.values[:, row, None])[:, 0]
        leads, sentences = np.nan_to_num(degrees[:, own] - degrees[:, rival]), []
        for word, sign in (("for", 1), ("against", -1)):
            if telling := [c for c in np.argsort(-sign * leads)[:3] if sign * leads[c] > 0.05]:
                texts = (
                    f"{self.features_[c].name} ({degrees[c, own]:.2f} to {degrees[c, rival]:.2f})"
                    for c in telling
                )
                sentences.append(f"Beside {self.classes_[rival]}, {word} it: {listed(texts)}.")
        return sentences

    def _learn(self, cases: Cases, on_step: OnStep) -> tuple[list[Rule], dict[str, Any]]:
        check_choice("combine", self.combine, COMBINATIONS)
        functions: list[Any] = []
        for feature, x in zip(cases.features, cases.values, strict=True):
            on_step()
            if feature.kind == "number":
                tables = frequencies_by_class(x, cases.y, cases.k)
                functions.append([table.term("class", self.shape).params for table in tables])
                continue
            known, size = ~np.isnan(x), len(feature.levels)
            cells = np.bincount(cases.y[known] * size + x[known].astype(int), minlength=cases.k * size)
            counts = cells.reshape(cases.k, size) + 1e-9
            functions.append((counts / counts.max(axis=1, keepdims=True, initial=0)).round(6).tolist())
        return [], {"functions": functions}

    def _degrees(self, values: np.ndarray) -> np.ndarray:
        """(d, n, k), with NaN where a cell says nothing."""
        degrees = np.full((*values.shape, len(self.classes_)), np.nan)
        for feature, x, own, out in zip(
            self.features_, values, self.learnt_["functions"], degrees, strict=True
        ):
            if feature.kind == "number":
                for c, params in enumerate(own):
                    out[:, c] = Term("class", "exponential", params).membership(x)
            else:
                out[x >= 0] = np.transpose(own)[x[x >= 0].astype(int)]
        return degrees

    def _decide(self, values: np.ndarray) -> Decisions:
        scores, settled = self._combined(self._degrees(values), values)
        return Decisions(scores, np.array([*self.STEPS], object)[settled], csr_array((len(scores), 0)))

    def _calibration(self, cases: Cases, on_step: OnStep) -> Calibration:
        """With many rows for each function, on its own rows.

        It cannot overfit those much, whereas a model of an inner fold may put a mode in another bin, and
        so be a poor guide to this one.
        """
        if len(cases.y) < ROWS_A_FUNCTION * cases.k * len(cases.features):
            return super()._calibration(cases, on_step)
        own = cases.sample(4 * ENOUGH_HELD_OUT, 0)
        evidence = np.log(self._uncalibrated(own.values, as_evidence=True).memberships)
        return Calibration.fit(evidence, own.y, cases.repeats, keep_decisions=False)

    def _evidence(self, own: Decisions) -> np.ndarray:
        """Every class's membership reaches 1, however few its rows, so their sizes must be brought in."""
        beliefs = np.where((own.steps == "default")[:, None], 1, own.memberships)
        tied = np.flatnonzero(own.steps == "nearest")
        beliefs[tied, own.y[tied]] *= NEAREST
        return beliefs * (self.sizes_ + 0.5)

    def _combined(self, degrees: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's scores, and the place among the `STEPS` of what settles it."""
        weights, known = np.array([f.weight for f in self.features_]), ~np.isnan(degrees[..., 0])
        if self.combine == "minimum":
            scores = np.nan_to_num(np.fmin.reduce(degrees))
        elif self.combine == "mean":
            scores = np.tensordot(weights, np.nan_to_num(degrees), 1)
        else:
            logs = np.tensordot(weights / weights.mean(), _logarithms(degrees), 1)
            scores = np.exp(logs - logs.max(axis=1, keepdims=True))
        scores = np.maximum(scores, 1e-300)
        best = scores >= scores.max(axis=1, keepdims=True) * (1 - 1e-12)
        tied, blank = best.sum(axis=1) > 1, ~known.any(axis=0)
        if tied.any():
            merit = np.where(best[tied], 1e-12 * self.sizes_ - self._distances(values[:, tied]), -np.inf)
            scores[np.flatnonzero(tied), merit.argmax(axis=1)] *= 1 + 1e-9
        scores[blank] = self.sizes_
        return scores, np.where(blank, 2, tied)

    def _distances(self, values: np.ndarray) -> np.ndarray:
        """(n, k) to the classes' modes, in units of how far apart those lie."""
        total = np.zeros((values.shape[1], len(self.classes_)))
        for feature, x, own in zip(self.features_, values, self.learnt_["functions"], strict=True):
            if feature.kind == "number" and own:
                modes = np.array(own)[:, 0]
                total += feature.weight * np.nan_to_num(np.abs(x[:, None] - modes) / (np.ptp(modes) or 1))
        return total


def frequencies_by_class(x: np.ndarray, y: np.ndarray, k: int) -> list[Frequencies]:
    """None if the column has under two values. A class with no value of its own takes everyone's."""
    known = ~np.isnan(x)
    x, y = x[known], y[known]
    if not len(x) or x.min() == x.max():
        return []
    return [Frequencies.of(x[y == c] if c in y else x, float(np.ptp(x)) / 10) for c in range(k)]


def _logarithms(degrees: np.ndarray) -> np.ndarray:
    """0 where a cell says nothing."""
    return np.log(np.where(np.isnan(degrees), 1, np.maximum(degrees, FLOOR)))
