"""How far experts agree, and whether that is more than chance would give."""

from dataclasses import dataclass

import numpy as np
from scipy import stats
from scipy.special import entr

from elicitation.ahp.fuzzy import ranks
from elicitation.ahp.hierarchy import global_weights
from elicitation.ahp.weighing import Weighing

AGREEMENT_P = 0.05
FEWEST_SHUFFLES, MOST_SHUFFLES = 60, 2_000
SHUFFLED_WEIGHTS = 500_000  # between those two, as many shuffles as make this many weights


@dataclass(frozen=True)
class AgainstChance:
    value: float
    chance: float  # its mean with each expert's criteria shuffled
    p: float  # how often shuffling does as well


def kendall_w(weights: np.ndarray) -> np.ndarray:
    """(…, experts, n) → (…): concordance, corrected for ties. 1 is the same order throughout."""
    centred = ranks(weights, "average") - (weights.shape[-1] + 1) / 2
    with np.errstate(invalid="ignore"):  # NaN where every expert ties everything
        total = weights.shape[-2] * (centred**2).sum(axis=(-1, -2))
        return (centred.sum(axis=-2) ** 2).sum(axis=-1) / total


def s_star(weights: np.ndarray) -> np.ndarray:
    """(…, experts, n) → (…): Goepel's (2013) consensus indicator, from the weights' entropy."""
    n = weights.shape[-1]
    between = entr(weights.mean(axis=-2)).sum(axis=-1) - entr(weights).sum(axis=-1).mean(axis=-1)
    least = np.exp(entr(np.array([9, *[1] * (n - 1)]) / (n + 8)).sum()) / n
    return (np.exp(-between) - least) / (1 - least)


def against_chance(weighing: Weighing, seed: int = 0) -> tuple[int, dict[str, AgainstChance]]:
    """Both measures on the middle weights, and the number of experts who have all of those.

    Criteria are shuffled within each group. Across the whole tree, random answers would seem to
    agree that the members of small groups weigh more.
    """
    local = weighing.of_experts().local[..., 1:2]
    local = local[~np.isnan(local).any(axis=(1, 2))]
    if len(local) < 2 or len(weighing.leaves) < 2:
        return len(local), {}
    rng = np.random.default_rng(seed)

    def measure(local: np.ndarray) -> np.ndarray:
        leaves = global_weights(local, weighing.parents)[..., weighing.leaves, 0]
        return np.stack([kendall_w(leaves), s_star(leaves)])

    def shuffled(count: int) -> np.ndarray:
        copies = np.repeat(local[None], count, axis=0)
        for group in weighing.groups:
            if not group.of_alternatives:
                copies[:, :, group.items] = rng.permuted(copies[:, :, group.items], axis=2)
        return measure(copies)

    at_once = min(max(1, SHUFFLED_WEIGHTS // local.size), MOST_SHUFFLES)
    null = np.hstack([shuffled(at_once) for _ in range(0, FEWEST_SHUFFLES, at_once)])
    return len(local), {
        name: AgainstChance(float(value), float(np.nanmean(values)), _p_value(value, values))
        for name, value, values in zip(("kendall_w", "s_star"), measure(local), null, strict=True)
        if not np.isnan(value)
    }


def _p_value(value: float, null: np.ndarray) -> float:
    """The share of shuffles that reach it. Beyond their range, a curve fitted to their moments."""
    null = null[~np.isnan(null)]
    if null.std() < 1e-9:
        return 1.0
    fitted = stats.pearson3.sf(value, max(stats.skew(null), 0), null.mean(), null.std())
    return float(max(np.mean(null >= value - 1e-12), fitted))
