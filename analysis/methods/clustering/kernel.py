"""One iteration of fuzzy c-means (Bezdek 1981), in a single pass over the data.

With d the squared distance from a row to a centre, and p = 1/(m − 1):

    membership  u = (1/d)^p / Σ_centres (1/d)^p
    centre      v = Σ_rows u^m·x / Σ_rows u^m
    objective   J = Σ u^m·d

A missing cell drops out of every sum that it would enter.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import numba
import numpy as np

BLOCK = 512  # rows at a time, so that their distances and memberships stay in the cache
PART = 4_000_000  # cells × centres in one thread's task: about half a millisecond at least
TINY = 1e-300  # the distance of a row that lies on a centre

# Sums may be reordered, which lets them use vector instructions; NaN keeps its meaning.
_compiled = numba.njit(
    nogil=True, cache=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz"}
)


@contextmanager
def threads() -> Iterator[ThreadPoolExecutor]:
    """A pool that ends with its computation, so that no fork ever inherits one."""
    with ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS) as pool:  # type: ignore[attr-defined]
        yield pool


class Sweep:
    """Passes over one matrix X of shape (n, d), for k centres and the fuzzifier m."""

    def __init__(self, X: np.ndarray, k: int, m: float, pool: ThreadPoolExecutor):
        self.columns = np.ascontiguousarray(X.T).view()
        self.columns.flags.writeable = False  # else numba compiles once for each kind of array
        self.p = float(round(1 / (m - 1), 9) or 1 / (m - 1))  # 1/(1.1 − 1) must come out whole
        self.pool = pool
        # The parts depend on the data alone, so the sums are the same on any number of threads.
        rows = BLOCK * -(-max(PART // (X.shape[1] * k), len(X) // 16, 1) // BLOCK)
        self.parts = [(start, min(start + rows, len(X))) for start in range(0, len(X), rows)]
        self.nowhere = np.empty((k, 0))

    def step(self, centres: np.ndarray) -> tuple[np.ndarray, float]:
        """The next centres, and the squared distance that the fastest of them moved."""
        sums, _ = self._run(centres, self.nowhere)
        return _move(centres, sums)

    def memberships(self, centres: np.ndarray) -> tuple[np.ndarray, float]:
        """The (n, k) memberships in these centres, and the objective."""
        memberships = np.empty((len(centres), self.columns.shape[1]))
        _, objective = self._run(np.array(centres, order="C"), memberships)
        return memberships.T, objective

    def _run(self, centres: np.ndarray, out: np.ndarray) -> Any:
        if len(self.parts) == 1:
            return _sweep(self.columns, *self.parts[0], centres, self.p, out)
        results = self.pool.map(
            lambda part: _sweep(self.columns, *part, centres, self.p, out), self.parts
        )
        return [sum(terms) for terms in zip(*results, strict=True)]


def warm_up() -> None:
    """Compile the kernel, or load it from numba's cache, so that no run has to wait for it."""
    with threads() as pool:
        Sweep(np.eye(2), 2, 2.0, pool).step(np.eye(2))


@_compiled
def _sweep(
    columns: np.ndarray, start: int, stop: int, centres: np.ndarray, p: float, out: np.ndarray
) -> tuple[np.ndarray, float]:
    """The centres' numerators and denominators, (2, k, d), and J, over rows start to stop.

    Memberships go to `out` unless it is empty. Every innermost loop runs along the rows.
    """
    k, width = centres.shape
    sums, objective = np.zeros((2, k, width)), 0.0
    d, u = np.empty((k, BLOCK)), np.empty((k, BLOCK))
    nearest, total, root = np.empty(BLOCK), np.empty(BLOCK), np.empty(BLOCK)
    for first in range(start, stop, BLOCK):
        n = min(BLOCK, stop - first)

        for c in range(k):
            for i in range(n):
                d[c, i] = TINY
        for j in range(width):
            x = columns[j, first : first + n]
            for c in range(k):
                v = centres[c, j]
                for i in range(n):
                    d[c, i] += (x[i] - v) ** 2 if x[i] == x[i] else 0.0

        # Raise r = nearest/d rather than 1/d: r ≤ 1, so that no p can overflow.
        for i in range(n):
            nearest[i], total[i] = np.inf, 0.0
        for c in range(k):
            for i in range(n):
                nearest[i] = min(nearest[i], d[c, i])
        r = d
        for c in range(k):
            for i in range(n):
                r[c, i] = nearest[i] / d[c, i]
            _power(r[c], p, n, u[c])
            for i in range(n):
                total[i] += u[c, i]

        # u^m = u·r / total^(1/p), which takes one root for each row instead of k powers.
        _power(total, 1 / p, n, root)
        for i in range(n):
            objective += nearest[i] / root[i]
            total[i], root[i] = 1 / total[i], 1 / root[i]
        for c in range(k):
            if out.size:
                for i in range(n):
                    out[c, first + i] = u[c, i] * total[i]
            for i in range(n):
                u[c, i] *= total[i] * r[c, i] * root[i]

        for j in range(width):
            x = columns[j, first : first + n]
            for c in range(k):
                above = below = 0.0
                for i in range(n):
                    known = x[i] == x[i]
                    above += u[c, i] * (x[i] if known else 0.0)
                    below += u[c, i] if known else 0.0
                sums[0, c, j] += above
                sums[1, c, j] += below
    return sums, objective


@_compiled
def _power(base: np.ndarray, exponent: float, n: int, out: np.ndarray) -> None:
    """out = base^exponent. `pow` is slow, so a small whole exponent multiplies instead."""
    if exponent == int(exponent) and 1 <= exponent <= 64:
        for i in range(n):
            out[i] = base[i]
        for _ in range(int(exponent) - 1):
            for i in range(n):
                out[i] *= base[i]
    else:
        for i in range(n):
            out[i] = base[i] ** exponent


@_compiled
def _move(centres: np.ndarray, sums: np.ndarray) -> tuple[np.ndarray, float]:
    moved, furthest = np.empty(centres.shape), 0.0
    for c in range(centres.shape[0]):
        shift = 0.0
        for j in range(centres.shape[1]):
            # Where no member has a value, the centre stays as it is.
            moved[c, j] = sums[0, c, j] / sums[1, c, j] if sums[1, c, j] > 0 else centres[c, j]
            shift += (moved[c, j] - centres[c, j]) ** 2
        furthest = max(furthest, shift)
    return moved, furthest
