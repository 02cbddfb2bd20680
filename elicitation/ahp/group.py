"""From several experts to one panel.

`say` is each expert's weight, shaped (…, experts). Leading axes are a batch of panels.
"""

import numpy as np


def mean_weights(fuzzy: np.ndarray, say: np.ndarray) -> np.ndarray:
    """(experts, …) → the weighted mean of each entry over the experts who have one, else NaN."""
    totals = np.tensordot(say, np.nan_to_num(fuzzy), axes=1)
    shares = np.tensordot(say, ~np.isnan(fuzzy), axes=1)
    with np.errstate(invalid="ignore"):
        return np.sort(totals / shares, axis=-1)  # so that rounding cannot put l above m


def geometric_mean(matrices: np.ndarray, say: np.ndarray) -> np.ndarray:
    """(experts, n, n, 3) → (…, n, n, 3): each cell's mean over the experts who answered it."""
    return np.exp(mean_weights(np.log(matrices), say))
