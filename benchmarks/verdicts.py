"""How often the clustering's verdict, and its choice of k, are right on tables with a known answer.

    python benchmarks/verdicts.py [METHOD]

Every run has the default settings. The thresholds were set on the seed 0 and the “tuning” tables, and
neither is used here.
"""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product
from typing import get_args

import numpy as np
import pandas as pd
from cluster_tables import ARRANGEMENTS, LABELLED, SHAPES, clouds, groups
from real_tables import cases
from sklearn.metrics import adjusted_rand_score
from timing import print_table

from analysis import methods
from analysis.methods.clustering.evidence import Verdict

find_clusters = partial(methods.find_clusters, method=sys.argv[1] if sys.argv[1:] else "fcm")

VERDICTS = get_args(Verdict)
SEED = 1


def verdicts(name: str, tables: Iterable[pd.DataFrame]) -> list[object]:
    counts = Counter(find_clusters(table).verdict for table in tables)
    return [name, *(counts[each] for each in VERDICTS)]


def without_groups() -> Iterator[list[object]]:
    for shape in SHAPES:
        yield verdicts(f"One cloud, {shape}", clouds(shape, (0.5, 0.85), SEED))
    unlinked = [shape for shape in SHAPES if shape != "with a category"]  # it follows a column
    yield verdicts("Independent columns", (t for shape in unlinked for t in clouds(shape, (0,), SEED)))


def with_groups() -> Iterator[list[object]]:
    for name in ARRANGEMENTS:
        tables = product((2, 3, 4, 6), (5, 6, 8), (SEED, SEED + 1))
        found = [(k, find_clusters(groups(name, k, apart, 300, seed))) for k, apart, seed in tables]
        signs = Counter(np.sign(each.k - k) for k, each in found if each.verdict == "real")
        yield [name.capitalize(), signs[0], signs[-1], signs[1], len(found) - signs.total()]


def two_groups() -> Iterator[list[object]]:
    for apart, rows in product((3, 4, 6), (50, 300)):
        tables = (groups("at random in 4 columns", 2, apart, rows, SEED + at) for at in range(10))
        yield verdicts(f"{apart} deviations apart, {rows} rows", tables)


def labelled() -> Iterator[list[object]]:
    scores = []
    for entry in LABELLED["untouched"]:
        X, y = cases(*entry)
        chosen = find_clusters(X)
        given = [find_clusters(X, k=y.nunique(), method=each) for each in ("fcm", "indiscernibility")]
        scores.append([adjusted_rand_score(y, each.labels) for each in (chosen, *given)])
        yield [entry[0], y.nunique(), chosen.k, chosen.verdict, *(f"{each:.2f}" for each in scores[-1])]
    yield ["Mean", "", "", "", *(f"{each:.2f}" for each in np.mean(scores, axis=0))]


if __name__ == "__main__":
    print_table(["No groups", *VERDICTS], without_groups())
    print()
    print_table(["Groups", "Real, right k", "Real, too few", "Real, too many", "Not real"], with_groups())
    print()
    print_table(["Two groups", *VERDICTS], two_groups())
    print()
    header = ["Table", "Classes", "k", "Verdict", "ARI", "ARI at the true k", "Indiscernibility’s"]
    print_table(header, labelled())
