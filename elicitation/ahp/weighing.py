"""A whole panel's weights, from its answers about every group."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from elicitation.ahp.connectivity import is_connected, joining_pair
from elicitation.ahp.fuzzy import stack_from_pairs
from elicitation.ahp.group import Pool, mean_under
from elicitation.ahp.hierarchy import contributions, global_weights
from elicitation.ahp.panel import Comparison, Panel
from elicitation.ahp.weights import lambda_max

Method = Callable[[np.ndarray], np.ndarray]


class GroupAnswers:
    """One group's matrices, for the experts whose answers about it connect."""

    def __init__(self, comparison: Comparison) -> None:
        self.under = comparison["under"]
        self.of_alternatives = comparison["of_alternatives"]
        self.items = comparison["items"]
        n = len(self.items)
        rows = np.array(comparison["answers"], dtype=float).reshape(-1, 6)
        seats, at = np.unique(rows[:, 0].astype(int), return_inverse=True)
        matrices = stack_from_pairs(len(seats), n, at, rows[:, 1:])
        whole = is_connected(matrices[..., 1])
        self.seats, self.matrices = seats[whole], matrices[whole]
        # By seat, the pair that each of the others would have to answer.
        self.gaps = {
            int(seat): pair
            for seat, matrix in zip(seats[~whole], matrices[~whole], strict=True)
            if (pair := joining_pair(matrix[..., 1]))
        }


@dataclass(frozen=True)
class Weights:
    """Fuzzy weights. NaN marks what rests on a group that nobody concerned has answered."""

    local: np.ndarray  # (…, criteria, 3), within each one's group
    overall: np.ndarray  # (…, criteria, 3)
    leaves: np.ndarray  # (…, leaves, 3)
    contributions: np.ndarray  # (…, leaves, alternatives, 3)

    @property
    def scores(self) -> np.ndarray:
        return self.contributions.sum(axis=-3)


class Weighing:
    def __init__(
        self,
        groups: Sequence[GroupAnswers],
        panel: Panel,
        *,
        method: Method = lambda_max,
        aggregation: str = "weights",
        ideal: bool = False,
    ) -> None:
        self.groups, self.panel = groups, panel
        self.method, self.aggregation, self.ideal = method, aggregation, ideal
        self.parents = [criterion["parent"] for criterion in panel["criteria"]]
        self.leaves = [place for place in range(len(self.parents)) if place not in self.parents]
        self.say = np.array([expert["weight"] for expert in panel["experts"]], dtype=float)

    @classmethod
    def of(cls, panel: Panel, **settings: Any) -> Weighing:
        return cls([GroupAnswers(each) for each in panel["comparisons"]], panel, **settings)

    def by(self, method: Method, aggregation: str) -> Weighing:
        """The same answers, weighed another way."""
        settings: dict[str, Any] = {"method": method, "aggregation": aggregation}
        return Weighing(self.groups, self.panel, ideal=self.ideal, **settings)

    @cached_property
    def own(self) -> list[np.ndarray]:
        """For each group, every expert's own local weights (experts, n, 3)."""
        return [self._by_seat(group, self.method(group.matrices)) for group in self.groups]

    @cached_property
    def local(self) -> list[np.ndarray]:
        """For each group, the whole panel's local weights."""
        return self.pooled(mean_under(self.say))

    def of_panel(self) -> Weights:
        return self.assemble(self.local)

    def of_experts(self) -> Weights:
        return self.assemble(self.own)

    def of_parts(self, members: np.ndarray) -> Weights:
        """A batch of panels, each given as a mask (…, experts)."""
        return self.assemble(self.pooled(mean_under(members * self.say)))

    def pooled(self, pool: Pool) -> list[np.ndarray]:
        """Each group's local weights under a pool."""
        local = []
        for at, group in enumerate(self.groups):
            if self.aggregation == "weights":
                local.append(pool(self.own[at]))
            else:
                means = np.exp(pool(self._by_seat(group, np.log(group.matrices))))
                answered = ~np.isnan(means[..., 0, 0, 1])
                weights = self.method(means[answered])
                local.append(np.full((*answered.shape, *weights.shape[1:]), np.nan))
                local[-1][answered] = weights
        return local

    def assemble(self, by_group: Sequence[np.ndarray]) -> Weights:
        """From each group's local weights (…, n, 3) to the whole hierarchy's."""
        batch = by_group[0].shape[:-2]
        # An only child is never compared, and takes all of its parent's weight.
        local = np.ones((*batch, len(self.parents), 3))
        merits = np.ones((*batch, len(self.leaves), len(self.panel["alternatives"]), 3))
        for group, weights in zip(self.groups, by_group, strict=True):
            if group.of_alternatives and group.under is not None:
                merits[..., self.leaves.index(group.under), :, :] = weights
            else:
                local[..., group.items, :] = weights
        overall = global_weights(local, self.parents)
        leaves = overall[..., self.leaves, :]
        ideal = self.ideal and bool(self.panel["alternatives"])
        return Weights(local, overall, leaves, contributions(merits, leaves, ideal=ideal))

    def _by_seat(self, group: GroupAnswers, values: np.ndarray) -> np.ndarray:
        everyone = np.full((len(self.say), *values.shape[1:]), np.nan)
        everyone[group.seats] = values
        return everyone
