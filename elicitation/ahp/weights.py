"""Fuzzy weights by the Lambda-Max method (Csutora & Buckley 2001)."""

import numpy as np
from numpy.typing import ArrayLike

from elicitation.ahp.connectivity import is_connected, joining_pair
from elicitation.ahp.eigen import harker_weights, principal_eigenvector, ratios
from fuzzyweb.errors import Refusal

BLOCK_CELLS = 16_000  # a block's powers stay in the processor's cache


def lambda_max(judgements: ArrayLike) -> np.ndarray:
    """Fuzzy weights (…, n, 3) from reciprocal fuzzy matrices (…, n, n, 3).

    NaN in both cells of a pair marks it as missing, and Harker's method fills it. Answers that
    do not connect all n items have no weights, and are refused.
    """
    matrices = np.asarray(judgements, dtype=float)
    shape = matrices.shape
    if len(shape) < 3 or shape[-1] != 3 or shape[-2] != shape[-3] or shape[-2] == 0:
        raise Refusal(f"Judgements must have the shape (…, n, n, 3), not {shape}.")
    n = shape[-2]
    batch = matrices.reshape(-1, n, n, 3)
    weights = np.empty((len(batch), n, 3))
    size = max(1, BLOCK_CELLS // n**2)
    for start in range(0, len(batch), size):
        bounds = np.moveaxis(batch[start : start + size], -1, 0).copy()  # L, M and U
        weights[start : start + size] = _weights(_completed(bounds))
    return weights.reshape(*shape[:-3], n, 3)


def _weights(bounds: np.ndarray) -> np.ndarray:
    w_l, w_m, w_u = principal_eigenvector(bounds)
    K_l = (w_m / w_l).min(axis=-1, keepdims=True)
    K_u = (w_m / w_u).max(axis=-1, keepdims=True)
    # One bound of each kind equals its middle value, and rounding must not push it past.
    return np.stack([np.minimum(K_l * w_l, w_m), w_m, np.maximum(K_u * w_u, w_m)], axis=-1)


def _completed(bounds: np.ndarray) -> np.ndarray:
    M = bounds[1]
    if np.isnan(bounds.min()):
        diagonal = np.arange(M.shape[-1])
        bounds[..., diagonal, diagonal] = 1
        missing = np.isnan(M)
        _check_values(np.where(missing, 1, bounds))
        _check_gaps(M, missing)
        # Harker's method on L and U themselves gives upper weights far above 1.
        return np.where(missing, ratios(harker_weights(M)), bounds)
    _check_values(bounds)
    return bounds


def _check_values(bounds: np.ndarray) -> None:
    L, M, U = bounds
    if not (L.min() > 0 and U.max() < 1e12 and (L <= M).all() and (M <= U).all()):
        raise Refusal("Every judgement must be (l, m, u) with 0 < l ≤ m ≤ u < 1e12.")


def _check_gaps(middle: np.ndarray, missing: np.ndarray) -> None:
    if (missing != missing.swapaxes(-1, -2)).any():
        raise Refusal("A pair is given in one direction only. `from_upper` fills reciprocals in.")
    for matrix in middle[~is_connected(middle)]:
        raise Refusal(f"The answers do not connect: the pair {joining_pair(matrix)} is needed.")
