"""The weights of a few terms, by Newton's method under a prior that is wary of large ones."""

from dataclasses import dataclass

import numpy as np

from analysis.methods.additive.likelihoods import Likelihood, Point, Terms

SCALE = 2.5  # of each weight's Cauchy prior (Gelman et al. 2008)
INTERCEPT_SCALE = 50.0
SETTLED = 0.02  # a step that promises less of the deviance than this is the last
MOST_STEPS = 30


@dataclass(frozen=True)
class Fit:
    """Its first terms are the intercepts, one for each score."""

    terms: Terms
    weights: np.ndarray
    point: Point
    precisions: np.ndarray  # of the ridge that matches the prior at these weights
    loss: float  # the deviance, with the prior's penalty


@dataclass(frozen=True)
class Fitter:
    likelihood: Likelihood
    repeats: float  # how many rows hold one row's worth of evidence

    def fit(self, terms: Terms, start: np.ndarray, ridge: np.ndarray | None = None) -> Fit:
        """`ridge` gives each weight a normal prior of that precision, in place of Cauchy's."""
        found = self._at(terms, start, ridge)
        for _ in range(MOST_STEPS):
            slope = found.point.gradient(terms) - found.precisions * found.weights
            step = np.linalg.solve(found.point.information(terms) + np.diag(found.precisions), slope)
            promised = float(step @ slope)
            while (moved := self._at(terms, found.weights + step, ridge)).loss > found.loss + 1e-9:
                if np.abs(step := step / 2).max() < 1e-6:
                    return found
            found = moved
            if promised < SETTLED:
                break
        return found

    def variances(self, found: Fit) -> np.ndarray:
        information = found.point.information(found.terms) + np.diag(found.precisions)
        return self.repeats * np.linalg.inv(information).diagonal()

    def shrunk(self, found: Fit) -> Fit:
        """Chosen terms look better than they are, so each weight shrinks as far as it is in doubt."""
        ridge = 2 * self.repeats / (found.weights**2 + self.variances(found))
        ridge[: self.likelihood.width] = INTERCEPT_SCALE**-2
        return self.fit(found.terms, found.weights, ridge)

    def _at(self, terms: Terms, weights: np.ndarray, ridge: np.ndarray | None) -> Fit:
        width = self.likelihood.width
        point = self.likelihood.at(terms.summed(weights, width))
        if ridge is not None:
            return Fit(terms, weights, point, ridge, point.deviance + float(ridge @ weights**2))
        squared_scales = np.where(np.arange(len(weights)) < width, INTERCEPT_SCALE, SCALE) ** 2
        penalty = 2 * self.repeats * float(np.log1p(weights**2 / squared_scales).sum())
        precisions = 2 * self.repeats / (squared_scales + weights**2)
        return Fit(terms, weights, point, precisions, point.deviance + penalty)
