"""Simulated experts, for the benchmarks of weights."""

import numpy as np

from elicitation.ahp import reciprocal

LABELS = np.array([[1, 1, 1], [1, 3, 5], [3, 5, 7], [5, 7, 9]], dtype=float)
ANSWERS = np.vstack([reciprocal(LABELS[:0:-1]), LABELS])


def simulate(
    truth: np.ndarray, experts: int, rng: np.random.Generator, taste: float = 0.3, slip: float = 0.4
) -> np.ndarray:
    """Four-label matrices (experts, n, n, 3) about items of these log weights.

    Each expert's log weights differ from the truth by `taste`, and each answer from those by
    `slip` (both standard deviations), before it is rounded to the nearest label.
    """
    n = len(truth)
    own = truth + rng.normal(0, taste, (experts, n))
    slips = np.triu(rng.normal(0, slip, (experts, n, n)), 1)
    said = own[:, :, None] - own[:, None, :] + slips - slips.swapaxes(1, 2)
    return ANSWERS[np.abs(said[..., None] - np.log(ANSWERS[:, 1])).argmin(axis=-1)]
