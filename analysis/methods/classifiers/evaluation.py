"""What a classifier said of rows that it had not seen, and the figures that follow."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from analysis.methods.classifiers import measures
from analysis.methods.classifiers.comparison import paired_test
from analysis.methods.classifiers.measures import Estimate
from analysis.methods.clustering.survival import kaplan_meier
from analysis.methods.common.cases import Cases

RISK_GROUPS = {1: ["All rows"], 2: ["Lower risk", "Higher risk"], 3: ["Low risk", "Middle risk", "High risk"]}


@dataclass(frozen=True)
class Evaluation:
    """With censored times, every figure but the concordance is of the event by the horizon."""

    cases: Cases
    risks: np.ndarray  # (n, k) probabilities
    folds: np.ndarray
    rules: float = 0  # how many a fold's model has, on average
    settled_by: np.ndarray = field(default_factory=lambda: np.empty(0, object))  # (n,) steps

    @property
    def classes(self) -> list[Any]:
        return self.cases.classes.tolist()

    @property
    def y(self) -> np.ndarray:
        """(n,) places among the classes, as is `predicted`."""
        return self.cases.outcomes

    @cached_property
    def predicted(self) -> np.ndarray:
        return self.risks.argmax(axis=1)

    @property
    def weights(self) -> np.ndarray:
        return self.cases.outcome_weights

    @cached_property
    def known(self) -> np.ndarray:
        """The rows that were not lost before their outcome was."""
        return self.weights > 0

    @cached_property
    def shares(self) -> np.ndarray:
        return np.bincount(self.y, self.weights, self.cases.k) / self.weights.sum()

    @property
    def accuracy(self) -> float:
        return float(np.average(self.predicted == self.y, weights=self.weights))

    @property
    def baseline(self) -> float:
        """Of always naming the largest class: that of all the rows.

        Each fold's own would flatter a model, since holding a class's rows out makes it the smaller.
        """
        return float(self.shares.max())

    @cached_property
    def confusion(self) -> np.ndarray:
        """A row for each true class, and a column for each predicted."""
        k = self.cases.k
        return np.bincount((self.y * k + self.predicted)[self.known], minlength=k * k).reshape(k, k)

    @property
    def balanced_accuracy(self) -> float:
        return float(np.mean(self.confusion.diagonal() / np.maximum(self.confusion.sum(axis=1), 1)))

    @property
    def auc(self) -> float:
        return self._auc.value

    @property
    def brier_skill(self) -> float:
        return measures.brier_skill(self.risks, self.y, self.weights)

    @property
    def calibration_error(self) -> float:
        return measures.calibration_error(*self._claims())

    @property
    def concordance(self) -> float | None:
        return self.score if self.cases.follow_up else None

    @property
    def score(self) -> float:
        """How well it ranks the rows: the concordance if there are times, or else the AUC."""
        return self._score(slice(None))

    def scores_by_fold(self) -> np.ndarray:
        return np.array([self._score(self.folds == fold) for fold in range(self.folds.max() + 1)])

    def by_fold(self, *, baseline: bool = False) -> np.ndarray:
        """Each fold's accuracy."""
        right = (self.shares.argmax() if baseline else self.predicted) == self.y
        return np.bincount(self.folds, right * self.weights) / np.bincount(self.folds, self.weights).clip(
            1e-9
        )

    def figures(self) -> dict[str, float]:
        """Those by which models are set side by side."""
        names = ["auc", "brier_skill", "calibration_error", "accuracy", "balanced_accuracy"]
        return {name: getattr(self, name) for name in names + ["concordance"] * bool(self.cases.follow_up)}

    def summary(self) -> dict[str, Any]:
        """As plain data. `interval` and `p` are the accuracy's, and `p` is against the baseline."""
        rows, right = int(self.known.sum()), self.predicted == self.y
        steps = {step: self.known & (self.settled_by == step) for step in sorted(set(self.settled_by))}
        return {
            **self.figures(),
            "auc_interval": self._auc.interval,
            "auc_p": self._auc.p,
            "calibration": measures.calibration_curve(*self._claims()),
            "interval": measures.wilson(self.accuracy * rows, rows),
            "baseline": self.baseline,
            "balanced_baseline": 1 / self.cases.k,
            "p": paired_test(self.by_fold() - self.by_fold(baseline=True), len(self.by_fold())).p,
            "classes": self.classes,
            "confusion": self.confusion.tolist(),
            "folds": self.by_fold().tolist(),
            "mean_rules": self.rules,
            "steps": [
                {"step": step, "rows": int(own.sum()), "right": int(right[own].sum())}
                for step, own in sorted(steps.items(), key=lambda entry: -entry[1].sum())
                if own.any()
            ],
            **(self._thresholds() if self.cases.k == 2 else {}),
            **(self._survival() if self.cases.follow_up else {}),
        }

    @cached_property
    def _auc(self) -> Estimate:
        return measures.auc(self.risks, self.y, self.weights, self.cases.groups)

    def _score(self, rows: np.ndarray | slice) -> float:
        cases = self.cases
        if cases.follow_up:
            time, happened = cases.follow_up.time[rows], cases.y[rows] == cases.event
            return measures.concordance(self.risks[rows, cases.event], time, happened)
        return measures.auc(self.risks[rows], self.y[rows], self.weights[rows]).value

    def _claims(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """What was said, whether it came true, and the weights: of the event, or of the class decided."""
        of = np.full(len(self.y), self.cases.event) if self.cases.k == 2 else self.predicted
        said = self.risks[np.arange(len(of)), of]
        return said[self.known], (of == self.y)[self.known], self.weights[self.known]

    def _thresholds(self) -> dict[str, Any]:
        event = self.cases.event
        found, false = (
            measures.shares_flagged(self.risks[side, event], self.weights[side])
            for side in (self.y == event, self.y != event)
        )
        return {
            "prevalence": float(self.shares[event]),
            "thresholds": {
                "risk": measures.THRESHOLDS.tolist(),
                "sensitivity": found.round(5).tolist(),
                "specificity": (1 - false).round(5).tolist(),
            },
        }

    def _survival(self) -> dict[str, Any]:
        """Curves for the thirds of the rows by risk, or for fewer groups where risks tie."""
        assert self.cases.follow_up
        risk, by_fold = self.risks[:, self.cases.event], self.scores_by_fold()
        low, high = paired_test(by_fold, len(by_fold)).interval
        estimate = Estimate.of_share(self.score, (high - low) / 2 / 1.96)
        thirds = np.searchsorted(np.quantile(risk, [1 / 3, 2 / 3]), risk)
        labels = np.unique(thirds, return_inverse=True)[1]
        names = RISK_GROUPS[int(labels.max()) + 1]
        curves = kaplan_meier(self.cases.follow_up.time, self.cases.y == self.cases.event, labels, len(names))
        return {
            "concordance_interval": estimate.interval,
            "concordance_p": estimate.p,
            "horizon": self.cases.follow_up.horizon,
            "survival": curves | {"groups": names},
        }
