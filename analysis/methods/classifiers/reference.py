"""The plain regression that every model is set beside."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from analysis.methods.additive.likelihoods import Terms, likelihood_of, probabilities
from analysis.methods.additive.linear import Design, LinearModel
from analysis.methods.classifiers.base import Classifier, OnSubset
from analysis.methods.classifiers.decisions import Decisions
from analysis.methods.common.cases import Cases
from analysis.methods.common.rules import Rule
from analysis.methods.common.steps import OnStep

SUBSET_VARIANCE = 0.25  # of the log odds that one standard deviation of a column is worth, beforehand


class Regression(Classifier):
    """Logistic, or with `time` Cox's. It is only ever tested, and never stored."""

    STEPS = {"sum": "The columns’ effects add up."}
    FITS_LIKELIHOOD = True

    def on_subsets(self, train: Cases, values: np.ndarray) -> OnSubset:
        """One Newton step from knowing nothing, so that thousands of subsets cost one small solve each.

        That ranks rows almost as the full fit does. A column's weight scales its prior's variance.
        """
        design, likelihood = Design.of(train.features, train.values), likelihood_of(train)
        inputs, unseen, width = design.inputs(train.values), design.inputs(values), likelihood.width
        point = likelihood.at(np.zeros((width, len(train.y))))
        information, slopes = (
            point.information(Terms(inputs, np.zeros(len(inputs), int))),
            inputs @ point.residuals.T,
        )

        def score(weights: Mapping[int, float]) -> np.ndarray:
            variances = np.zeros(len(train.features))
            variances[list(weights)] = np.array(list(weights.values())) / np.mean(list(weights.values()))
            own = np.flatnonzero(variances[design.columns])
            ridge = np.diag(1 / (SUBSET_VARIANCE * variances[design.columns[own]]))
            found = np.linalg.solve(information[np.ix_(own, own)] + ridge, slopes[own])
            return probabilities(found.T @ unseen[own], train.event, hazards=False)

        return score

    def _learn(self, cases: Cases, on_step: OnStep) -> tuple[list[Rule], dict[str, Any]]:
        on_step()
        self.model_ = LinearModel.fit(cases)
        return [], {}

    def _decide(self, values: np.ndarray) -> Decisions:
        n = values.shape[1]
        return Decisions(self.model_.probabilities(values), np.full(n, "sum", object), csr_array((n, 0)))
