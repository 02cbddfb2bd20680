"""How often the test of the panel recognises a right panel, and praises a random one.

    python benchmarks/panel_test.py

Each table has 200 rows in two equal classes. The effects of its columns fall evenly to 0.
"""

import numpy as np
import pandas as pd
from timing import print_table

from analysis.methods.agreement import selection
from analysis.methods.agreement.clusters import Reclusterer
from analysis.methods.classifiers.folds import make_folds
from analysis.methods.classifiers.reference import Regression
from analysis.methods.common.blas import one_blas_thread
from analysis.methods.common.cases import Cases
from analysis.methods.common.steps import ignore

TABLES, ROWS = 40, 200
RANDOM_PANELS = 5  # for each table
EFFECTS = {
    "5 criteria, AUC about 0.80": np.linspace(0.9, 0, 5),
    "8 criteria, AUC about 0.85": np.linspace(0.85, 0, 8),
    "8 criteria, of which 3 matter": np.array([1, 0.7, 0.5, 0, 0, 0, 0, 0]),
}


def praised(effects: np.ndarray, seed: int) -> list[bool]:
    """The right panel, and then the random ones."""
    rng, y, count = np.random.default_rng(seed), np.arange(ROWS) % 2, len(effects)
    frame = pd.DataFrame(rng.normal(size=(ROWS, count)) + np.outer(y, effects))
    groups, folds = [[at] for at in range(count)], make_folds(y)
    clusters = Reclusterer(frame, groups, None, 2, 0)
    score, known = selection.AgainstOutcome(Cases.of(frame, y), y, groups, folds, Regression(), clusters), {}

    def verdict(order: np.ndarray) -> str:
        def in_order(weights: list[np.ndarray]) -> selection.Scores:
            own = weights[0][np.argsort(order)]
            if own.tobytes() not in known:
                known[own.tobytes()] = score([own])
            return known[own.tobytes()]

        found = selection.curves(in_order, 0.7 ** np.arange(count), [np.argsort(order)], seed, ignore)
        return selection.judged(found, ROWS)["verdict"]

    return [
        verdict(each) == "better"
        for each in (np.arange(count), *(rng.permutation(count) for _ in range(RANDOM_PANELS)))
    ]


if __name__ == "__main__":
    with one_blas_thread():
        found = (
            (name, np.array([praised(own, seed) for seed in range(TABLES)])) for name, own in EFFECTS.items()
        )
        rows = ([name, f"{each[:, 0].mean():.0%}", f"{each[:, 1:].mean():.1%}"] for name, each in found)
        print_table(["Table", "A right panel", "A random one"], rows)
