"""How well scores account for classes, or for censored times, and how they could do better.

Scores are (width, n). Two classes, and survival, need one score a row; more classes need one each.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, softmax

from analysis.methods.common.cases import Cases

LARGEST_SCORE = 200.0  # so that its exponential, and sums of those, stay finite


@dataclass(frozen=True)
class Terms:
    """Each term adds its values, times a weight, to one of the scores."""

    values: np.ndarray  # (terms, n)
    scores: np.ndarray  # (terms,) which score each adds to

    @classmethod
    def intercepts(cls, width: int, n: int) -> Terms:
        return cls(np.ones((width, n)), np.arange(width))

    def __add__(self, other: Terms) -> Terms:
        return Terms(np.vstack([self.values, other.values]), np.append(self.scores, other.scores))

    def __getitem__(self, places: list[int] | np.ndarray) -> Terms:
        return Terms(self.values[places], self.scores[places])

    def summed(self, weights: np.ndarray, width: int) -> np.ndarray:
        return (weights * (self.scores == np.arange(width)[:, None])) @ self.values


@dataclass(frozen=True)
class Point:
    """A likelihood at some scores."""

    deviance: float
    observed: np.ndarray  # (width, n) the classes or the events, as 0 and 1
    expected: np.ndarray
    variances: np.ndarray
    # The means of terms among rivals: a row's classes, or the rows at risk at the time of an event.
    # Two classes need none, since the variances then say it all.
    rival_means: Callable[[Terms], np.ndarray] | None

    @cached_property
    def residuals(self) -> np.ndarray:
        return self.observed - self.expected

    def gradient(self, terms: Terms) -> np.ndarray:
        return (terms.values @ self.residuals.T)[np.arange(len(terms.scores)), terms.scores]

    def information(self, terms: Terms) -> np.ndarray:
        """Fisher's, which is half the second derivative of the deviance."""
        if self.rival_means is None:
            scaled = terms.values * np.sqrt(self.variances)
            return scaled @ scaled.T
        own = (terms.values * self.expected[terms.scores]) @ terms.values.T
        means = self.rival_means(terms)
        return own * (terms.scores[:, None] == terms.scores) - means @ means.T


class Logistic:
    def __init__(self, cases: Cases) -> None:
        self.classes = scored_classes(cases.k, cases.event)
        self.width, self.observed = len(self.classes), (self.classes[:, None] == cases.y).astype(float)

    def at(self, scores: np.ndarray) -> Point:
        top = np.maximum(scores, 0) if self.width == 1 else scores.max(axis=0)
        odds = np.exp(scores - top)
        totals = odds.sum(axis=0) + (np.exp(-top) if self.width == 1 else 0)
        deviance = 2 * float(np.sum(np.log(totals) + top) - np.vdot(scores, self.observed))
        shares = odds / totals
        rivals = None if self.width == 1 else lambda terms: terms.values * shares[terms.scores]
        return Point(deviance, self.observed, shares, shares * (1 - shares), rivals)

    def offset(self, scores: np.ndarray) -> float:
        return 0.0


class Cox:
    """The partial likelihood, with Breslow's treatment of tied times."""

    width = 1

    def __init__(self, cases: Cases) -> None:
        assert cases.follow_up
        time, happened = cases.follow_up.time, cases.y == cases.event
        self.classes, self.observed = np.array([cases.event]), happened[None].astype(float)
        event_times, self.deaths = np.unique(time[happened], return_counts=True)
        self.latest_first = np.argsort(-time, kind="stable")
        self.last_at_risk = len(time) - 1 - np.searchsorted(time[self.latest_first[::-1]], event_times)
        # How many times of events have passed by each row's own time, and by the horizon.
        self.passed = np.searchsorted(event_times, time, "right")
        self.passed_by_horizon = np.searchsorted(event_times, cases.follow_up.horizon, "right")

    def at(self, scores: np.ndarray) -> Point:
        hazards = _exp(scores[0])
        at_risk = self._among_those_at_risk(hazards)
        expected = (hazards * self._baseline(at_risk)[self.passed])[None]
        deviance = 2 * float(self.deaths @ np.log(at_risk) - np.vdot(np.log(hazards), self.observed))
        scale = np.sqrt(self.deaths) / at_risk
        return Point(
            deviance,
            self.observed,
            expected,
            expected,
            lambda terms: self._among_those_at_risk(terms.values * hazards) * scale,
        )

    def offset(self, scores: np.ndarray) -> float:
        """What to add to a score to get the log of the cumulative hazard at the horizon."""
        baseline = self._baseline(self._among_those_at_risk(_exp(scores[0])))
        return float(np.log(max(baseline[self.passed_by_horizon], 1e-300)))

    def _among_those_at_risk(self, values: np.ndarray) -> np.ndarray:
        return values[..., self.latest_first].cumsum(axis=-1)[..., self.last_at_risk]

    def _baseline(self, at_risk: np.ndarray) -> np.ndarray:
        return np.append(0, np.cumsum(self.deaths / at_risk))


type Likelihood = Logistic | Cox


def likelihood_of(cases: Cases) -> Likelihood:
    return Cox(cases) if cases.follow_up else Logistic(cases)


def scored_classes(k: int, event: int) -> np.ndarray:
    return np.array([event]) if k == 2 else np.arange(k)


def probabilities(scores: np.ndarray, event: int, *, hazards: bool) -> np.ndarray:
    """(n, k). With `hazards`, a score is the log of the cumulative hazard at the horizon."""
    if len(scores) > 1:
        return softmax(scores.T, axis=1)
    [score] = scores
    both = [np.exp(-_exp(score)), -np.expm1(-_exp(score))] if hazards else [expit(-score), expit(score)]
    return np.column_stack(both if event else both[::-1])


def _exp(scores: np.ndarray) -> np.ndarray:
    return np.exp(np.clip(scores, -LARGEST_SCORE, LARGEST_SCORE))
