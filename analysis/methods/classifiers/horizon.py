"""Censored times as plain classes, for the classifiers that cannot learn from times themselves."""

from dataclasses import replace

import numpy as np

from analysis.methods.additive.likelihoods import Cox
from analysis.methods.additive.linear import LinearModel
from analysis.methods.common.cases import Cases
from analysis.methods.common.rules import chunks


def by_horizon(cases: Cases) -> Cases:
    """Whether the event came by the horizon. A row that was lost earlier has its outcome drawn.

    The draw is by its risk, in a Cox regression, over the time that is left. Leaving such rows out, or
    counting them as safe, would make whatever shortens the follow-up look like a cause.
    """
    if not cases.follow_up:
        return cases
    model, likelihood, n = LinearModel.fit(cases), Cox(cases), len(cases.y)
    scores = np.hstack([model.scores(cases.values[:, rows]) for rows in chunks(n)])
    hazard_left = np.exp(scores[0] + likelihood.offset(scores)) - likelihood.at(scores).expected[0]
    drawn = np.random.default_rng(0).exponential(size=n) < hazard_left
    came = (cases.follow_up.time <= cases.follow_up.horizon) & ((cases.y == cases.event) | drawn)
    return replace(cases, y=np.where(came, cases.event, 1 - cases.event), follow_up=None)
