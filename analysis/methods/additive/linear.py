"""Plain logistic or Cox regression on every column, with a ridge."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from analysis.methods.additive.likelihoods import likelihood_of, probabilities
from analysis.methods.common.cases import Cases
from analysis.methods.common.columns import standard_deviation
from analysis.methods.common.features import Feature

MOST_ROWS = 20_000


@dataclass(frozen=True)
class Design:
    """Numbers standardised, categories one-hot, and a marker for each column that had gaps."""

    columns: np.ndarray  # for each input, the column that it comes from
    levels: np.ndarray  # the category that it marks; or AS_NUMBER, or AS_GAP
    centres: np.ndarray
    scales: np.ndarray

    AS_NUMBER = -2
    AS_GAP = -3

    @classmethod
    def of(cls, features: Sequence[Feature], values: np.ndarray) -> Design:
        inputs: list[tuple[int, float, float, float]] = []
        for column, (feature, x) in enumerate(zip(features, values, strict=True)):
            known = x[~np.isnan(x)]
            if 0 < len(known) < len(x):
                inputs.append((column, cls.AS_GAP, 1 - len(known) / len(x), 1))
            if feature.kind == "nominal":
                levels, counts = np.unique(known, return_counts=True)
                inputs += [(column, at, n / len(known), 1) for at, n in zip(levels, counts, strict=True)]
            elif len(known):
                inputs.append((column, cls.AS_NUMBER, known.mean(), standard_deviation(known) or 1))
        columns, *rest = np.reshape(inputs, (-1, 4)).T
        return cls(columns.astype(int), *rest)

    def inputs(self, values: np.ndarray) -> np.ndarray:
        """(inputs, n), in which a missing cell is at the centre."""
        x = values[self.columns]
        gaps, categories, markers = np.isnan(x), self.levels >= 0, self.levels == self.AS_GAP
        x[categories] = x[categories] == self.levels[categories, None]
        x[markers], gaps[markers] = gaps[markers], False
        x = (x - self.centres[:, None]) / self.scales[:, None]
        x[gaps] = 0
        return x


@dataclass(frozen=True)
class LinearModel:
    design: Design
    weights: np.ndarray  # (scores, inputs)
    intercepts: np.ndarray
    event: int
    hazards: bool

    @classmethod
    def fit(cls, cases: Cases) -> LinearModel:
        """Each weight has a standard normal prior, as in scikit-learn's default."""
        cases = cases.sample(MOST_ROWS, 0)
        design, likelihood = Design.of(cases.features, cases.values), likelihood_of(cases)
        inputs = np.vstack([design.inputs(cases.values), np.ones(len(cases.y))])
        ridge = np.append(np.ones(len(inputs) - 1), 1e-4)
        # Steps are measured against each weight's curvature, so that rare categories settle as quickly.
        units = 1 / np.sqrt((inputs**2).sum(axis=1) / 8 + ridge)

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            weights = flat.reshape(likelihood.width, -1) * units
            point = likelihood.at(weights @ inputs)
            slope = ridge * weights - point.residuals @ inputs.T
            return (point.deviance + float(np.sum(ridge * weights**2))) / 2, (slope * units).ravel()

        start = np.zeros(likelihood.width * len(inputs))
        found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"gtol": 1e-3, "maxiter": 200})
        weights = found.x.reshape(likelihood.width, -1) * units
        intercepts = weights[:, -1] + likelihood.offset(weights @ inputs)
        return cls(design, weights[:, :-1], intercepts, cases.event, bool(cases.follow_up))

    def scores(self, values: np.ndarray) -> np.ndarray:
        return self.weights @ self.design.inputs(values) + self.intercepts[:, None]

    def probabilities(self, values: np.ndarray) -> np.ndarray:
        return probabilities(self.scores(values), self.event, hazards=self.hazards)
