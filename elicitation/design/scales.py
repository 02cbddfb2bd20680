"""The words that experts answer in, and the triangular numbers behind them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isclose, log
from typing import Any, NamedTuple

from django.utils.translation import gettext_noop

from elicitation import limits
from fuzzyweb.errors import Refusal
from fuzzyweb.text import name_key, tidy

Triple = tuple[float, float, float]


class Answer(NamedTuple):
    """How far one item outweighs another. A label names the strength, whichever of them wins."""

    value: Triple
    label: str = ""

    def flipped(self) -> Answer:
        low, middle, high = self.value
        return Answer((1 / high, 1 / middle, 1 / low), self.label)

    def same_as(self, other: Answer, tolerance: float = 1e-9) -> bool:
        (a, b, c), (x, y, z) = self.value, other.value
        return (
            isclose(b, y, rel_tol=tolerance)
            and isclose(a, x, rel_tol=tolerance)
            and isclose(c, z, rel_tol=tolerance)
        )

    @property
    def side(self) -> int:
        """1 if the first item wins, −1 if the second does, 0 for a tie."""
        return 0 if isclose(self.value[1], 1) else 1 if self.value[1] > 1 else -1


BUILT_IN: dict[str, list[Answer]] = {
    "four-label": [
        Answer((1, 1, 1), gettext_noop("Equal")),
        Answer((1, 3, 5), gettext_noop("Moderate")),
        Answer((3, 5, 7), gettext_noop("Strong")),
        Answer((5, 7, 9), gettext_noop("Very strong")),
    ],
    "nine-point": [
        Answer((1, 1, 1), "Equal"),
        Answer((1, 2, 3), gettext_noop("Slight")),
        Answer((2, 3, 4), "Moderate"),
        Answer((3, 4, 5), gettext_noop("Moderate plus")),
        Answer((4, 5, 6), "Strong"),
        Answer((5, 6, 7), gettext_noop("Strong plus")),
        Answer((6, 7, 8), "Very strong"),
        Answer((7, 8, 9), gettext_noop("Very strong plus")),
        Answer((8, 9, 9), gettext_noop("Extreme")),
    ],
}


@dataclass(frozen=True)
class Scale:
    """Levels from Equal upwards. A signed step picks one: 2 for the first item, −2 the second."""

    levels: Sequence[Answer]

    @classmethod
    def of(cls, stored: str | list[dict[str, Any]]) -> Scale:
        if isinstance(stored, str):
            return cls(BUILT_IN[stored])
        return cls([Answer(tuple(level["value"]), level["label"]) for level in stored])

    @cached_property
    def steps(self) -> dict[int, Answer]:
        """Every possible answer, from the first item's strongest to the second's."""
        top = len(self.levels) - 1
        return {
            step: self.levels[step] if step >= 0 else self.levels[-step].flipped()
            for step in range(top, -top - 1, -1)
        }

    def step_of(self, answer: Answer) -> int | None:
        return next((step for step, level in self.steps.items() if level.same_as(answer)), None)

    def nearest_step(self, ratio: float) -> int:
        return min(self.steps, key=lambda step: abs(log(self.steps[step].value[1] / ratio)))

    def labelled(self, answer: Answer) -> Answer:
        """For showing: numbers that are exactly one of the levels go by its label."""
        step = None if answer.label else self.step_of(answer)
        return answer if step is None else self.steps[step]


def check_value(value: Sequence[float]) -> Triple:
    low, middle, high = value
    most = limits.GREATEST_RATIO
    if not all(1 / most <= bound <= most for bound in value):
        raise Refusal(f"a value must lie between 1/{most} and {most}")
    if not low <= middle <= high:
        raise Refusal("the three numbers must be in order: lower, middle, upper")
    return float(low), float(middle), float(high)


def own_scale(levels: Sequence[Answer]) -> list[dict[str, Any]]:
    """Check an analyst's levels, and give them in their stored form, weakest first."""
    if not 2 <= len(levels) <= limits.SCALE_LABELS:
        raise Refusal(f"A scale has 2 to {limits.SCALE_LABELS} labels.", "scale")
    ordered = sorted(levels, key=lambda level: level.value[1])
    equal = ordered[0]
    if not equal.same_as(equal.flipped(), tolerance=0.02):
        raise Refusal(
            f"The weakest label, “{equal.label}”, must mean equal and read the same from either "
            "side, as 1, 1, 1 and 1/2, 1, 2 do.",
            "scale",
        )
    ordered[0] = Answer((1 / equal.value[2], 1, equal.value[2]), equal.label)
    for place, level in enumerate(ordered):
        if not 0 < len(tidy(level.label)) <= 40:
            raise Refusal("Every level needs a label of at most 40 characters.", "scale")
        for other in ordered[:place]:
            if name_key(level.label) == name_key(other.label):
                raise Refusal(f"The label “{level.label}” is given twice.", "scale")
            if level.value[1] == other.value[1]:
                problem = f"“{other.label}” and “{level.label}” have the same middle value."
                raise Refusal(problem, "scale")
    return [{"label": tidy(level.label), "value": list(level.value)} for level in ordered]
