"""From weights within groups to weights in the whole. Leading axes are a batch."""

from collections.abc import Sequence

import numpy as np


def global_weights(local: np.ndarray, parents: Sequence[int | None]) -> np.ndarray:
    """(…, criteria, 3): the product of local weights down the tree, bound by bound.

    `parents[i]` is the index of criterion i's parent, which must come before it.
    """
    product = local.copy()
    for child, parent in enumerate(parents):
        if parent is not None:
            product[..., child, :] *= product[..., parent, :]
    return product


def contributions(local: np.ndarray, leaves: np.ndarray, *, ideal: bool = False) -> np.ndarray:
    """What each leaf adds to each alternative's score, which is their sum over the leaves.

    `local` and the result are (…, leaves, alternatives, 3), and the leaves' global weights
    (…, leaves, 3). Ideal mode measures each alternative against the best under each leaf, so that
    adding a copy of one cannot reverse the others.
    """
    if ideal:
        local = local / local[..., 1].max(axis=-1)[..., None, None]
    return local * leaves[..., None, :]
