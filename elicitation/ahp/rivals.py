"""The other methods of weighing. Like `lambda_max`, each takes (…, n, n, 3) to (…, n, 3)."""

import numpy as np
from numpy.typing import ArrayLike

from elicitation.ahp.batches import in_blocks


def buckley(judgements: ArrayLike) -> np.ndarray:
    """Buckley's (1985) fuzzy geometric mean."""
    return in_blocks(lambda bounds: _shares(np.exp(np.log(bounds).mean(axis=-1))), judgements)


def extent_analysis(judgements: ArrayLike) -> np.ndarray:
    """Chang's (1996) extent analysis. Its weights are crisp, and often 0."""
    return in_blocks(_extent, judgements)


def fuzzy_llsm(judgements: ArrayLike) -> np.ndarray:
    """Van Laarhoven & Pedrycz's (1983) logarithmic least squares, normalised as by Boender."""
    return in_blocks(_llsm, judgements)


def _shares(rows: np.ndarray) -> np.ndarray:
    """Each row's fuzzy number over the sum of all: (l/Σu, m/Σm, u/Σl)."""
    return np.moveaxis(rows / rows.sum(axis=-1, keepdims=True)[::-1], 0, -1)


def _extent(bounds: np.ndarray) -> np.ndarray:
    low, middle, high = np.moveaxis(_shares(bounds.sum(axis=-1)), -1, 0)
    overlap = high[:, :, None] - low[:, None, :]
    behind = middle[:, None, :] - middle[:, :, None]
    # The degree of possibility that i is at least j: the height at which their triangles cross.
    with np.errstate(divide="ignore", invalid="ignore"):
        crossing = np.where(overlap > 0, overlap / (overlap + behind), 0)
    least = np.where(behind < 1e-12, 1, crossing).min(axis=-1)
    return np.repeat((least / least.sum(axis=-1, keepdims=True))[..., None], 3, axis=-1)


def _llsm(bounds: np.ndarray) -> np.ndarray:
    """Minimise Σ (l_i − u_j − ln L_ij)² + (m_i − m_j − ln M_ij)² + (u_i − l_j − ln U_ij)².

    In terms of each log weight's centre and half-width, the normal equations solve in closed form.
    """
    L, M, U = np.log(bounds)
    n = M.shape[-1]
    centre = (L + U).mean(axis=-1) / 2
    widths = (U - L).sum(axis=-1) / 2
    shared = widths.sum(axis=-1, keepdims=True) / (2 * n - 2)  # the sum of the half-widths
    half = (widths - shared) / (n - 2) if n > 2 else widths / 2  # of two, only the sum is fixed
    low, middle, high = np.exp([centre - half, M.mean(axis=-1), centre + half])
    scale = np.sqrt(low.sum(axis=-1, keepdims=True) * high.sum(axis=-1, keepdims=True))
    middle /= middle.sum(axis=-1, keepdims=True)
    return np.stack([np.minimum(low / scale, middle), middle, np.maximum(high / scale, middle)], -1)
