"""How far a ranking would move with other experts. Weights here are normalised centroids.

One set of draws gives the intervals, the chances of each rank and which item is above which, so that
those can never contradict each other.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import chdtri

from elicitation.ahp.fuzzy import centroid_weights, ranks
from elicitation.ahp.group import mean_without_each
from elicitation.ahp.weighing import Weighing

CONFIDENCE = 0.90
CLEARLY = 0.95  # of the draws
DRAWS = 1_000
# A few experts say little about one weight's spread, so it borrows this many experts' worth from the rest.
BORROWED = 8
CELLS_AT_ONCE = 1_000_000
ROUNDING = 1e-12


class Spread(NamedTuple):
    variance: float
    freedom: float  # the degrees of freedom that it is known to


@dataclass(frozen=True)
class Draws:
    weights: np.ndarray  # (n,) the panel's own
    drawn: np.ndarray  # (DRAWS, n) those that all such experts might have
    tested: np.ndarray  # (n,) false where a weight rests on a lone expert

    def intervals(self) -> np.ndarray:
        """(n, 2), with NaN where a weight is not tested."""
        low, high = np.quantile(self.drawn, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2], axis=0)
        ends = np.column_stack([np.minimum(low, self.weights), np.maximum(high, self.weights)])
        return np.where(self.tested[:, None], ends, np.nan)

    def above(self) -> np.ndarray:
        """(n, n): the chance that one is above another, with a tie as half. NaN unless both are tested."""
        wins = np.array([(own[:, None] > self.drawn + ROUNDING).mean(axis=0) for own in self.drawn.T])
        return np.where(np.outer(self.tested, self.tested), (1 + wins - wins.T) / 2, np.nan).round(6)


def draw(
    weighing: Weighing, seed: int = 0, on_block: Callable[[float], None] = lambda share: None
) -> tuple[Draws, Draws]:
    """For the leaf criteria, and for the alternatives. Each group's are drawn, and then multiplied up."""
    rng, whole = np.random.default_rng(seed), weighing.of_panel()
    shifts = _shifts(weighing)
    # Each expert keeps one pull in all groups, which keeps the links between them. The pulls are dealt in
    # the order of the answers, so that the order of the list does not matter.
    order = np.lexsort(np.hstack(shifts).round(9).T)
    pulls = rng.standard_normal((DRAWS // 2, len(order)))[:, np.argsort(order)]
    luck = (rng.permutation(DRAWS // 2) + 0.5) / (DRAWS // 2)
    experts = [_effective_number(weighing.say[group.seats]) for group in weighing.groups]
    usual, factors = _usual_spread(weighing.local, shifts, experts), []
    for local, own, count in zip(weighing.local, shifts, experts, strict=True):
        if count > 1:
            alone = rng.standard_normal((len(luck), len(local)))
            logs = _log_factors(pulls @ own, alone, count, usual, luck)
            factors.append(_keeping_the_sum(np.exp(np.vstack([logs, -logs])), centroid_weights(local)))
        else:
            factors.append(_within_fuzziness(local, rng))
    leaves, scores = [], []
    block = max(1, CELLS_AT_ONCE // (len(weighing.parents) * (1 + len(weighing.panel["alternatives"]))))
    for start in range(0, DRAWS, block):
        pairs = zip(weighing.local, factors, strict=True)
        weights = weighing.assemble([local * own[start : start + block, :, None] for local, own in pairs])
        leaves.append(centroid_weights(weights.leaves))
        scores.append(centroid_weights(weights.scores))
        on_block(min(1, (start + block) / DRAWS))
    all_tested = np.full(len(whole.scores), min(experts) > 1)
    return (
        Draws(centroid_weights(whole.leaves), np.concatenate(leaves), _tested_leaves(weighing, experts)),
        Draws(centroid_weights(whole.scores), np.concatenate(scores), all_tested),
    )


def without_each(weighing: Weighing) -> np.ndarray:
    """(experts, n): the leaves' weights without each expert in turn."""
    return centroid_weights(weighing.assemble(_local_without_each(weighing)).leaves)


def rank_chances(draws: np.ndarray) -> np.ndarray:
    """(draws, n) → (n, n): how often each item takes each place. Ties divide their places."""
    count, n = draws.shape
    first, last = ranks(draws, "min").astype(int) - 1, ranks(draws, "max").astype(int)
    share, items = 1 / (last - first) / count, np.broadcast_to(np.arange(n), draws.shape)
    steps = np.zeros((n, n + 1))
    np.add.at(steps, (items, first), share)
    np.add.at(steps, (items, last), -share)
    return steps.cumsum(axis=1)[:, :n].round(12).clip(0, 1) + 0.0


def _local_without_each(weighing: Weighing) -> list[np.ndarray]:
    """A group that is then left unanswered keeps the whole panel's weights."""
    pairs = zip(weighing.pooled(mean_without_each(weighing.say)), weighing.local, strict=True)
    return [np.where(np.isnan(without), whole, without) for without, whole in pairs]


def _shifts(weighing: Weighing) -> list[np.ndarray]:
    """For each group, (experts, n): the jackknife's change in each weight, as a share of that weight."""
    found = []
    for group, without, local in zip(
        weighing.groups, _local_without_each(weighing), weighing.local, strict=True
    ):
        shifts, own = np.zeros(without.shape[:2]), centroid_weights(without[group.seats])
        if len(own) > 1:
            shifts[group.seats] = (own - own.mean(axis=0)) / np.maximum(centroid_weights(local), ROUNDING)
        found.append(shifts.clip(-1, 1))
    return found


def _usual_spread(by_group: list[np.ndarray], shifts: list[np.ndarray], experts: list[float]) -> Spread:
    """Of one expert's log weight, before the weights are made to sum to 1, which takes some of it away."""
    total = freedom = 0.0
    for local, own, count in zip(by_group, shifts, experts, strict=True):
        if count > 1:
            weights, its_freedom = centroid_weights(local), (count - 1) * (len(local) - 1)
            kept = max(np.mean(1 - 2 * weights + weights @ weights), ROUNDING)
            total += its_freedom * (count - 1) * (own**2).sum(axis=0).mean() / kept
            freedom += its_freedom
    return Spread(total / (freedom or 1), freedom)


def _log_factors(
    together: np.ndarray, alone: np.ndarray, experts: float, usual: Spread, luck: np.ndarray
) -> np.ndarray:
    """A t distribution, from normal draws of a group's own shifts `together` and of each weight `alone`."""
    own = experts - 1
    normal = (own * together + np.sqrt(BORROWED * usual.variance) * alone) / np.sqrt(
        experts * (own + BORROWED)
    )
    freedom = max(min(own + BORROWED, usual.freedom), 1)
    return (normal * np.sqrt(freedom / chdtri(freedom, luck))[:, None]).clip(-30, 30)


def _within_fuzziness(local: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A lone expert has no spread. What needs draws all the same gets points within each fuzzy weight."""
    points = np.einsum("dnb,nb->dn", rng.dirichlet(np.ones(3), (DRAWS, len(local))), local)
    return _keeping_the_sum(points / np.maximum(local.mean(axis=1), ROUNDING), centroid_weights(local))


def _keeping_the_sum(factors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return factors / (factors @ weights)[:, None]


def _effective_number(say: np.ndarray) -> float:
    """Kish's: how many experts of equal say these are worth."""
    return float(say.sum() ** 2 / (say**2).sum()) if say.any() else 0.0


def _tested_leaves(weighing: Weighing, experts: list[float]) -> np.ndarray:
    tested = np.full(len(weighing.parents), max(experts) > 1)
    for group, count in zip(weighing.groups, experts, strict=True):
        if not group.of_alternatives:
            tested[group.items] = count > 1
    for child, parent in enumerate(weighing.parents):
        tested[child] &= parent is None or tested[parent]
    return tested[weighing.leaves]
