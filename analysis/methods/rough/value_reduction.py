"""Value reduction: every minimal set of conditions that some goal row meets and no barred row does."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from analysis.methods.bitsets import as_integers
from analysis.methods.rough.hitting_sets import HittingSets, OutOfStepsError
from analysis.methods.rough.items import Items
from analysis.methods.rules import Condition
from analysis.methods.steps import OnStep, ignore
from fuzzyweb.errors import Refusal

MOST_RULES = 10_000  # for one class
STEPS = 300_000


def value_reducts(
    items: Items, goal: np.ndarray, barred: np.ndarray, on_step: OnStep = ignore
) -> Sequence[tuple[Condition, ...]]:
    """Each barred row is a clause, of the items that it lacks."""
    sets = HittingSets(~items.passed(barred).T, on_step=on_step)
    sets.steps_left = STEPS
    try:
        found = list(islice(sets.search(owners=as_integers(items.held(goal))), MOST_RULES + 1))
    except OutOfStepsError:
        found = None
    if found is None or len(found) > MOST_RULES:
        problem = "Value reduction lists every minimal rule, and this table has too many."
        raise Refusal(f"{problem} Use LEM2, a reduct first, or fewer columns.", "induction")
    return [tuple(items.condition(item, item) for item in rule) for rule in found]
