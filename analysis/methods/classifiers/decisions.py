"""What a classifier says of some rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse


@dataclass(frozen=True)
class Decisions:
    memberships: np.ndarray  # (n, k) probabilities. The greatest is the decision.
    steps: np.ndarray  # (n,) what settled each, as a key of the classifier's `steps()`
    fired: sparse.csr_array  # (n, rules): how far each rule applies, from 0 to 1
    values: Any = None  # (d, n) the cells, as they were read
    unknown: Any = None  # (d, n) the cells that it needed and did not have

    @property
    def y(self) -> np.ndarray:
        return self.memberships.argmax(axis=1)

    def rules_of(self, row: int) -> dict[int, float]:
        """The fullest first, and among equals the strongest."""
        own = slice(*self.fired.indptr[row : row + 2])
        pairs = zip(self.fired.indices[own].tolist(), self.fired.data[own].tolist(), strict=True)
        return dict(sorted(pairs, key=lambda pair: (-pair[1], pair[0])))

    def averaged(self, copies: np.ndarray) -> Decisions:
        """One decision for each run of this many rows, which are completions of one with unknown cells."""
        starts = np.append(0, copies.cumsum())
        means = sparse.csr_array((np.repeat(1 / copies, copies), np.arange(starts[-1]), starts))
        steps = np.where(copies > 1, "unknown", self.steps[starts[:-1]])
        return Decisions(means @ self.memberships, steps, (means @ self.fired).minimum(1))
