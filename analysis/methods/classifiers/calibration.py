"""From a classifier's own scores to probabilities that come true as often as they say."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

DOUBT = 4.0  # evidence that lowers the deviance by no more than this is put down to chance
LEAST_TRUST = 0.1  # even then it keeps this much of its weight, so that rows still have an order


class Calibration(NamedTuple):
    """A logistic model of the class, given (n, k) evidence on the scale of log odds.

    It weighs both the evidence and a damped copy, since a model that is too sure of its extremes can
    still be right about the middle.
    """

    slope: float
    damped_slope: float
    biases: tuple[float, ...]  # by class

    @classmethod
    def neutral(cls, k: int) -> Calibration:
        return cls(1.0, 0.0, (0.0,) * k)

    @classmethod
    def fit(cls, evidence: np.ndarray, y: np.ndarray, repeats: float, *, keep_decisions: bool) -> Calibration:
        """`evidence` is of rows that the model had not seen. `keep_decisions` allows no biases."""
        k, inputs = evidence.shape[1], _inputs(evidence)
        # Platt's targets stop short of 0 and 1, so that a few rows cannot prove a certainty.
        slack = (1 / (np.bincount(y, minlength=k)[y] / repeats + 2))[:, None]
        targets = np.where(y[:, None] == np.arange(k), 1 - slack, slack / (k - 1))
        if keep_decisions:
            return _fitted(inputs, targets, [(0.01, None), (0, None), *[(0, 0)] * k])[0]
        free: list[tuple[float | None, float | None]] = [(None, None)] * k
        full, deviance = _fitted(inputs, targets, [(0, None), (0, None), *free])
        totals = targets.sum(axis=0)
        gain = (-2 * totals @ np.log(totals / len(y)) - deviance) / repeats
        trust = max(1 - DOUBT / max(gain, DOUBT), LEAST_TRUST)
        return _fitted(inputs, targets, [*((trust * slope,) * 2 for slope in full[:2]), *free])[0]

    def probabilities(self, evidence: np.ndarray) -> np.ndarray:
        return softmax(np.tensordot(self[:2], _inputs(evidence), 1) + self.biases, axis=1)


def _inputs(evidence: np.ndarray) -> np.ndarray:
    centred = evidence - evidence.mean(axis=1, keepdims=True)
    return np.array([centred, np.arcsinh(centred)])


def _fitted(inputs: np.ndarray, targets: np.ndarray, bounds: list) -> tuple[Calibration, float]:
    """With its deviance."""
    flat = inputs.reshape(2, -1)

    def loss(params: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax((params[:2] @ flat).reshape(targets.shape) + params[2:], axis=1)
        misses = np.exp(logs) - targets
        slope = np.append(flat @ misses.ravel(), misses.sum(axis=0))
        return -float(np.vdot(targets, logs)) / len(targets), slope / len(targets)

    found = minimize(loss, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-7)
    slope, damped_slope, *biases = found.x.tolist()
    return Calibration(slope, damped_slope, tuple(biases)), 2 * len(targets) * float(found.fun)
