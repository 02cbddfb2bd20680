"""What a panel is worth: how much its weights, taken as a prior, improve a model that has few rows.

A column's coefficient gets a prior variance in proportion to its panel weight to the power 0, 1 or 2. The
three models are averaged by how well each accounts for the rows, so a wrong panel is soon ignored.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from analysis.methods.additive.fitting import Fitter
from analysis.methods.additive.likelihoods import Terms, likelihood_of, probabilities
from analysis.methods.additive.linear import Design
from analysis.methods.classifiers.evaluation import Evaluation
from analysis.methods.classifiers.folds import deal
from analysis.methods.common.cases import Cases
from analysis.methods.common.steps import OnStep

POWERS = (0, 1, 2)  # at 0, the panel plays no part
VARIANCE = 0.3  # of the log odds that one standard deviation of an average column is worth
SIZES = (20, 40, 80, 160, 320, 640)
REPEATS = 20
MOST_TERMS = 150
TESTED_ROWS = 1_000


@dataclass(frozen=True)
class Worth:
    """By the number of rows learnt from: the AUC or the concordance on the others."""

    rows: list[int]
    with_panel: list[float]
    without: list[float]
    errors: list[float]  # the standard error of each difference, over the samples drawn
    trust: list[float]  # the share of the averaged model that heeds the panel


class Posterior(NamedTuple):
    scores: np.ndarray  # of the unseen rows
    evidence: float  # Laplace's approximation to the log of the marginal likelihood


def worth_of(cases: Cases, weights: np.ndarray, seed: int, on_step: OnStep) -> Worth | None:
    """`weights` are by column. None if the table has too few rows to spare, or too many categories."""
    design, n = Design.of(cases.features, cases.values), len(cases.y)
    if len(design.columns) * likelihood_of(cases).width > MOST_TERMS:
        return None
    inputs, shares = design.inputs(cases.values), np.maximum(weights / weights.mean(), 1e-3)
    variances = [VARIANCE * (shares**power / np.mean(shares**power))[design.columns] for power in POWERS]
    found: dict[int, np.ndarray] = {}
    for size in (size for size in SIZES if 5 * cases.k <= size <= n / 2):
        hands, trials = round(n / size), []
        for repeat in range(REPEATS):
            on_step()
            train = deal(cases.y, cases.groups, hands, seed + repeat // hands) == repeat % hands
            test = np.flatnonzero(~train)[:: 1 + n // TESTED_ROWS]
            if np.bincount(cases.y[train], minlength=cases.k).all() and np.ptp(cases.y[test]):
                trials.append(_trial(cases, inputs, variances, train, test))
        if len(trials) > 1:
            found[round(n / hands)] = np.array(trials)
    if not found:
        return None
    with_panel, without, trust = np.array([each.mean(axis=0) for each in found.values()]).T.tolist()
    errors = [float(np.std(each[:, 0] - each[:, 1]) / np.sqrt(len(each) - 1)) for each in found.values()]
    return Worth(list(found), with_panel, without, errors, trust)


def _trial(
    cases: Cases, inputs: np.ndarray, variances: list[np.ndarray], train: np.ndarray, test: np.ndarray
) -> tuple[float, float, float]:
    """The score with the panel, the score without it, and how far it was trusted."""
    learnt, unseen = cases.take(train), cases.take(test)
    fits = [_posterior(learnt, inputs[:, train], inputs[:, test], own) for own in variances]
    trust = softmax([each.evidence for each in fits])

    def judged(scores: np.ndarray) -> float:
        risks = probabilities(scores, cases.event, hazards=False)
        return Evaluation(unseen, risks, np.zeros(len(test), int)).score

    averaged = np.tensordot(trust, [each.scores for each in fits], 1)
    return judged(averaged), judged(fits[0].scores), float(1 - trust[0])


def _posterior(learnt: Cases, inputs: np.ndarray, unseen: np.ndarray, variances: np.ndarray) -> Posterior:
    likelihood = likelihood_of(learnt)
    width = likelihood.width

    def terms(own: np.ndarray) -> Terms:
        by_score = Terms(np.tile(own, (width, 1)), np.arange(width).repeat(len(own)))
        return Terms.intercepts(width, own.shape[1]) + by_score

    ridge = np.append(np.full(width, 0.01), np.tile(1 / variances, width))
    fit = Fitter(likelihood, 1).fit(terms(inputs), np.zeros(len(ridge)), ridge)
    curvature = np.linalg.slogdet(fit.point.information(fit.terms) + np.diag(ridge))[1]
    return Posterior(
        terms(unseen).summed(fit.weights, width), (np.log(ridge).sum() - curvature - fit.loss) / 2
    )
