"""The risk from which a row is flagged, and what flagging there does to unseen rows."""

from dataclasses import dataclass

from analysis.methods.classifiers.measures import nearest_threshold
from analysis.models import Run


@dataclass(frozen=True)
class Cutoff:
    risk: float
    sensitivity: float
    specificity: float
    prevalence: float

    @property
    def flagged(self) -> float:
        """The share of all rows."""
        return self.prevalence * self.sensitivity + (1 - self.prevalence) * (1 - self.specificity)

    @property
    def precision(self) -> float | None:
        """The share of flagged rows that have the event."""
        return self.prevalence * self.sensitivity / self.flagged if self.flagged > 0 else None

    @property
    def missed(self) -> float | None:
        """The share of the other rows that have it."""
        return self.prevalence * (1 - self.sensitivity) / (1 - self.flagged) if self.flagged < 1 else None


def cutoffs_of(run: Run) -> list[Cutoff]:
    """None unless it is a finished classifier of two classes."""
    tested = (run.result or {}).get("evaluation", {})
    if not (table := tested.get("thresholds")):
        return []
    rows = zip(table["risk"], table["sensitivity"], table["specificity"], strict=True)
    return [Cutoff(*row, tested["prevalence"]) for row in rows]


def chosen_cutoff(run: Run) -> Cutoff | None:
    """By default the event's own share, where a miss and a false alarm count alike for their classes."""
    if not (cutoffs := cutoffs_of(run)):
        return None
    return cutoffs[nearest_threshold(run.params["threshold"] or cutoffs[0].prevalence)]
