"""A whole panel's weights, from its answers about every group."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from elicitation.ahp.connectivity import is_connected, joining_pair
from elicitation.ahp.fuzzy import reciprocal
from elicitation.ahp.group import geometric_mean, mean_weights
from elicitation.ahp.hierarchy import contributions, global_weights
from elicitation.ahp.panel import Comparison, Panel
from elicitation.ahp.weights import lambda_max


class GroupAnswers:
    """One group's matrices, for the experts whose answers about it connect."""

    def __init__(self, comparison: Comparison) -> None:
        self.under = comparison["under"]
        self.of_alternatives = comparison["of_alternatives"]
        self.items = comparison["items"]
        n = len(self.items)
        rows = np.array(comparison["answers"], dtype=float).reshape(-1, 6)
        seats, i, j = rows[:, :3].astype(int).T
        seats, at = np.unique(seats, return_inverse=True)
        matrices = np.full((len(seats), n, n, 3), np.nan)
        matrices[:, np.arange(n), np.arange(n)] = 1
        matrices[at, i, j] = rows[:, 3:]
        matrices[at, j, i] = reciprocal(rows[:, 3:])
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
    def __init__(self, panel: Panel, *, aggregation: str = "weights", ideal: bool = False) -> None:
        self.panel, self.aggregation, self.ideal = panel, aggregation, ideal
        self.groups = [GroupAnswers(comparison) for comparison in panel["comparisons"]]
        self.parents = [criterion["parent"] for criterion in panel["criteria"]]
        self.leaves = [place for place in range(len(self.parents)) if place not in self.parents]
        self.say = np.array([expert["weight"] for expert in panel["experts"]], dtype=float)

    @cached_property
    def own(self) -> list[np.ndarray]:
        """For each group, its experts' own local weights (seats, n, 3)."""
        return [lambda_max(group.matrices) for group in self.groups]

    def of_panel(self, say: np.ndarray | None = None) -> Weights:
        """The panel's weights, under the experts' own say or under a batch (…, experts) of others."""
        say = self.say if say is None else say
        local = []
        for group, own in zip(self.groups, self.own, strict=True):
            theirs = say[..., group.seats]
            if self.aggregation == "weights":
                local.append(mean_weights(own, theirs))
            else:
                answered = theirs.sum(axis=-1) > 0
                local.append(np.full((*say.shape[:-1], len(group.items), 3), np.nan))
                local[-1][answered] = lambda_max(geometric_mean(group.matrices, theirs[answered]))
        return self._assemble(local, say.shape[:-1])

    def of_experts(self) -> Weights:
        """Each expert's own weights: a batch with one entry a seat."""
        local = []
        for group, own in zip(self.groups, self.own, strict=True):
            local.append(np.full((len(self.say), len(group.items), 3), np.nan))
            local[-1][group.seats] = own
        return self._assemble(local, self.say.shape)

    def _assemble(self, by_group: list[np.ndarray], batch: tuple[int, ...]) -> Weights:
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
