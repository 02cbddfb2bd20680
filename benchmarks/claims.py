"""Whether a ranking's claims hold: how often intervals cover, and agreement is wrongly found.

    python benchmarks/claims.py [SURVEY]

SURVEY is a CSV file of real answers on the signed scale, with a column for each pair of each group of three.
The first three are the goal's, and each later three those of one of its criteria.
"""

import sys
from collections.abc import Callable, Iterator
from itertools import combinations

import numpy as np
import pandas as pd
from panels import ANSWERS, as_panel, simulate
from scipy import stats
from timing import print_table

from elicitation.ahp import Panel, Weighing, centroid_weights, lambda_max
from elicitation.ahp.consensus import AGREEMENT_P, against_chance
from elicitation.ahp.disputes import camps
from elicitation.ahp.robustness import draw, without_each

CRITERIA, PANELS = 8, 500
SIZES = (3, 5, 10, 30)

Population = tuple[np.ndarray, Callable[[int], Panel]]  # its weights, and a way to draw a panel from it


def simulated(taste: float, slip: float) -> Population:
    rng = np.random.default_rng(round(100 * taste))
    truth = rng.normal(0, 0.7, CRITERIA)
    weights = centroid_weights(lambda_max(simulate(truth, 50_000, rng, taste, slip)).mean(axis=0))
    return weights, lambda experts: as_panel(simulate(truth, experts, rng, taste, slip))


def surveyed(path: str) -> Population:
    signed, rng = pd.read_csv(path).iloc[:, 1:].to_numpy(float), np.random.default_rng(0)
    ratios = np.where(signed < 0, -signed, 1 / signed).reshape(-1, 4, 3)

    def panel(people: np.ndarray) -> Panel:
        groups = [
            {
                "under": group - 1 if group else None,
                "of_alternatives": False,
                "items": [3 * group + at for at in range(3)],
                "answers": [
                    [seat, i, j, *[own[group, pair]] * 3]
                    for seat, own in enumerate(people)
                    for pair, (i, j) in enumerate(combinations(range(3), 2))
                ],
            }
            for group in range(4)
        ]
        criteria = [
            {"key": at, "name": f"C{at}", "parent": at // 3 - 1 if at > 2 else None} for at in range(12)
        ]
        return as_panel(np.ones((len(people), 2, 2, 3))) | {"criteria": criteria, "comparisons": groups}

    weights = centroid_weights(Weighing.of(panel(ratios)).of_panel().leaves)
    return weights, lambda experts: panel(ratios[rng.integers(len(ratios), size=experts)])


def coverage(name: str, population: Population) -> list[str]:
    """Each cell also has the width against that of the jackknife's plain t interval."""
    (truth, panel_of), cells = population, []
    for experts in SIZES:
        covered, widths = [], []
        for seed in range(PANELS):
            weighing = Weighing.of(panel_of(experts))
            low, high = draw(weighing, seed)[0].intervals().T
            reach = stats.t.ppf(0.95, experts - 1) * without_each(weighing).std(axis=0) * np.sqrt(experts - 1)
            weights = centroid_weights(weighing.of_panel().leaves)
            covered.append((low <= truth) & (truth <= high))
            widths.append(
                [np.mean(high - low), np.mean(np.minimum(reach, weights) + np.minimum(reach, 1 - weights))]
            )
        ours, plain = np.mean(widths, axis=0)
        cells.append(f"{np.mean(covered):.0%}, {ours / plain - 1:+.0%}")
    return [name, *cells]


def false_findings() -> Iterator[list[str]]:
    agreed, divided = np.zeros((2, len(SIZES)))
    for at, experts in enumerate(SIZES):
        rng = np.random.default_rng(experts)
        for _ in range(PANELS):
            steps = np.triu(rng.integers(-3, 4, (experts, CRITERIA, CRITERIA)), 1)
            matrices = ANSWERS[3 + steps - steps.swapaxes(1, 2)]
            tests = against_chance(Weighing.of(as_panel(matrices)))[1]
            agreed[at] += all(test.p <= AGREEMENT_P for test in tests.values())
            divided[at] += camps(lambda_max(matrices)[..., 1]) is not None
    for name, counts in ("Called agreement", agreed), ("Put in camps", divided):
        yield [name, *(f"{count / PANELS:.1%}" for count in counts)]


if __name__ == "__main__":
    populations = {
        "Like-minded": simulated(0.3, 0.4),
        "Varied": simulated(0.5, 0.4),
        "Noisy": simulated(0.75, 0.7),
    }
    if sys.argv[1:]:
        populations["A real survey"] = surveyed(sys.argv[1])
    sizes = [f"{experts} experts" for experts in SIZES]
    print_table(["Drawn from", *sizes], (coverage(*each) for each in populations.items()))
    print()
    print_table(["Random answers", *sizes], false_findings())
