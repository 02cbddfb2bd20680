"""How well one set of answers agrees with itself."""

from typing import NamedTuple

import numpy as np

from elicitation.ahp.eigen import harker_weights, ratios

ACCEPTABLE_CR = 0.10

# The mean consistency index of random matrices, from n = 3.
RANDOM_INDEX = {
    "saaty-2008": (0.52, 0.89, 1.11, 1.25, 1.35, 1.40, 1.45, 1.49, 1.52, 1.54, 1.56, 1.58, 1.59),
    "saaty-1980": (0.58, 0.90, 1.12, 1.24, 1.32, 1.41, 1.45, 1.49),
}


class Consistency(NamedTuple):
    cr: np.ndarray  # Saaty's consistency ratio; NaN where no answer can be checked by another
    gci: np.ndarray  # the geometric consistency index (Aguarón & Moreno-Jiménez 2003), likewise
    redundant: np.ndarray  # answers beyond the n − 1 that any weights need
    all_equal: np.ndarray  # Equal throughout, which scores a perfect CR and says nothing


def random_index(n: int, table: str = "saaty-2008") -> float:
    """Past the end of a table comes the longer one, then Alonso & Lamata's (2006) fit."""
    values = RANDOM_INDEX[table] + RANDOM_INDEX["saaty-2008"][len(RANDOM_INDEX[table]) :]
    return values[n - 3] if n - 3 < len(values) else (1.7699 * n - 4.3513) / (n - 1)


def consistency(middle: np.ndarray, table: str = "saaty-2008") -> Consistency:
    """Measure connected matrices of middle values (…, n, n). Each field has the shape (…)."""
    n = middle.shape[-1]
    answered = ~np.isnan(middle)
    redundant = (answered.sum(axis=(-1, -2)) - n) // 2 - (n - 1)
    all_equal = ((middle == 1) | ~answered).all(axis=(-1, -2)) & (n > 2)
    if n <= 2:
        zero = np.zeros(middle.shape[:-2])
        return Consistency(zero, zero, redundant, all_equal)

    checks = np.where(redundant > 0, redundant, np.nan)
    errors = np.where(answered, middle / ratios(harker_weights(middle)), 1)
    eigenvalue = errors.sum(axis=(-1, -2)) / n  # each row of m_ij·w_j/w_i sums to λ
    # With g pairs missing, this is 1 − 2g/((n − 1)(n − 2)).
    shrink = checks / ((n - 1) * (n - 2) / 2)
    cr = np.maximum(eigenvalue - n, 0) / (n - 1) / (random_index(n, table) * shrink)
    gci = _log_residuals(middle, answered) / checks
    return Consistency(cr.round(12), gci.round(12), redundant, all_equal)


def _log_residuals(middle: np.ndarray, answered: np.ndarray) -> np.ndarray:
    """Σ over pairs of (ln m_ij − x_i + x_j)², at the least-squares x: the log geometric means."""
    logs = np.log(np.where(answered, middle, 1))
    laplacian = np.eye(middle.shape[-1]) * answered.sum(axis=-1, keepdims=True) - answered
    x = np.linalg.solve(laplacian + 1, logs.sum(axis=-1, keepdims=True))  # + 1 fixes Σx = 0
    return (answered * (logs - x + x.swapaxes(-1, -2)) ** 2).sum(axis=(-1, -2)) / 2
