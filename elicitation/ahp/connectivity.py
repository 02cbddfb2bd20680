"""Whether the answered pairs link every item, without which there are no weights."""

import numpy as np


def components(middle: np.ndarray) -> np.ndarray:
    """(…, n, n) → (…, n): for each item, the first item that a chain of answers links it to."""
    n = middle.shape[-1]
    linked = (~np.isnan(middle) | np.eye(n, dtype=bool)).astype(np.float32)
    for _ in range((n - 1).bit_length()):  # each squaring doubles the length of the chains
        linked = np.minimum(linked @ linked, 1)
    return linked.argmax(axis=-1)


def is_connected(middle: np.ndarray) -> np.ndarray:
    return components(middle).max(axis=-1) == 0


def joining_pair(middle: np.ndarray) -> tuple[int, int] | None:
    """A missing pair that would link two parts of one matrix, or None if it is whole."""
    apart = np.flatnonzero(components(middle))
    return (0, int(apart[0])) if len(apart) else None
