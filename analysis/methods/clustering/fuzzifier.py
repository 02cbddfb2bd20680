"""Choosing m. When it is too high for the data, centres collapse onto each other."""

import math

import numpy as np
from scipy.spatial.distance import pdist

from analysis.methods.clustering.rows import filled

MAX_P = 1024  # m ≈ 1.001, which is k-means in all but name
ALIKE = 0.05


def default_p(X: np.ndarray) -> int:
    """The whole p for which m = 1 + 1/p is about halfway from 1 to the collapse bound.

    The grand mean attracts the centres when m > 1/(1 − 2λ), with λ the top eigenvalue of
    mean(z zᵀ/‖z‖²) over the centred rows z (Yu, Cheng & Huang 2004).
    """
    z = filled(X)
    z = z - z.mean(axis=0)
    lengths = np.linalg.norm(z, axis=1, keepdims=True)
    away = lengths[:, 0] > 1e-9 * lengths.max()
    if not away.any():
        return 1
    z = z[away] / lengths[away]
    gram = z.T @ z if z.shape[1] <= len(z) else z @ z.T  # the smaller: same top eigenvalue
    top = np.linalg.eigvalsh(gram)[-1] / len(z)
    return max(1, math.ceil(1 / top - 2 - 1e-9))


def collapsed(memberships: np.ndarray) -> bool:
    """Whether two clusters are the same one: Σ|u_a − u_b| < ALIKE · Σ(u_a + u_b).

    Memberships show this in any units, where a distance between centres would need a scale.
    """
    return bool((pdist(np.ascontiguousarray(memberships.T), "braycurtis") < ALIKE).any())
