"""From several experts to one panel.

A pool takes every expert's values (experts, …, 3), with NaN where one has none, to their mean.
`say` is each expert's weight.
"""

from collections.abc import Callable

import numpy as np

Pool = Callable[[np.ndarray], np.ndarray]


def mean_under(say: np.ndarray) -> Pool:
    """`say` is (…, experts): leading axes make a batch of panels."""
    return _pool(lambda values: np.tensordot(say, values, axes=1))


def mean_without_each(say: np.ndarray) -> Pool:
    """A batch of panels that each lack one expert, in time that is linear in their number."""

    def total(values: np.ndarray) -> np.ndarray:
        own = np.einsum("e,e...->e...", say, values)
        return own.sum(axis=0) - own

    return _pool(total)


def _pool(total: Pool) -> Pool:
    def mean(values: np.ndarray) -> np.ndarray:
        known = ~np.isnan(values)
        with np.errstate(invalid="ignore"):  # 0/0 leaves missing what nobody answered
            means = total(np.where(known, values, 0)) / total(known.astype(float))
        return np.sort(means, axis=-1)  # so that rounding cannot put l above m

    return mean
