"""How far experts agree with each other."""

import numpy as np

from elicitation.ahp.fuzzy import ranks


def kendall_w(weights: np.ndarray) -> float | None:
    """Kendall's concordance of (experts, n) weights, corrected for ties: 0 none, 1 the same order.

    None for a lone expert, or where every expert ties everything.
    """
    # The mean of the ranks from either end is the mid-rank, less its average.
    centred = (ranks(weights) - ranks(1 / weights)) / 2
    spread = len(weights) * (centred**2).sum()
    if len(weights) < 2 or spread == 0:
        return None
    return float((centred.sum(axis=0) ** 2).sum() / spread)
