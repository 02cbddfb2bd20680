"""A finished tree, and how rows go down it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

Reach = tuple["Node", np.ndarray, np.ndarray]  # a node, some rows, and how much of each gets there


@dataclass
class Node:
    counts: list[float]  # by class, of the rows that it was grown from
    column: int = -1
    children: list[Node] = field(default_factory=list)
    # For a column with an order: all goes left below the first, half at the second, none from the third.
    bounds: list[float] = field(default_factory=list)
    groups: list[list[int]] = field(default_factory=list)  # or else each branch's categories
    rule: int = -1  # a leaf's place among the rules

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Node:
        return replace(cls(**data), children=list(map(cls.from_data, data["children"])))

    def to_data(self) -> dict[str, Any]:
        return vars(self) | {"children": [child.to_data() for child in self.children]}

    def shares(self, x: np.ndarray) -> np.ndarray:
        """(branches, n). A cell that is missing, or in no branch, is shared as the known rows were."""
        if self.groups:
            shares = np.array([np.isin(x, group, kind="sort") for group in self.groups], float)
            lost = ~shares.any(axis=0)
        else:
            low, cut, high = self.bounds
            left = np.interp(x, self.bounds, [1, 0.5, 0]) if low < high else x < cut
            shares, lost = np.array([left, 1.0 - left]), np.isnan(x)
        if lost.any():
            sizes = np.sum([child.counts for child in self.children], axis=1, keepdims=True)
            shares[:, lost] = sizes / sizes.sum()
        return shares

    def below(self, values: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> Sequence[Reach]:
        if not self.children:
            return []
        parts = zip(self.children, self.shares(values[self.column].take(rows)), strict=True)
        reached = ((child, share, np.flatnonzero(share)) for child, share in parts)
        return [(child, rows[at], weights[at] * share[at]) for child, share, at in reached if len(at)]

    def walk(self, values: np.ndarray, rows: np.ndarray) -> Iterator[Reach]:
        """Each node that any of the rows reaches, parents first."""
        waiting: list[Reach] = [(self, rows, np.ones(len(rows)))]
        while waiting:
            node, its_rows, weights = reach = waiting.pop()
            waiting += node.below(values, its_rows, weights)
            yield reach

    def memberships(self, values: np.ndarray) -> np.ndarray:
        """(n, k): the classes' shares in the leaves, by how much of each row gets there."""
        found = np.zeros((values.shape[1], len(self.counts)))
        for node, rows, weights in self.walk(values, np.arange(values.shape[1])):
            if not node.children:
                found[rows] += np.outer(weights, node.counts) / sum(node.counts)
        return found
