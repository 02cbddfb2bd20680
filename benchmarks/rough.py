"""Reducts and rules beside their peers. `peers.txt` says how to install those.

    benchmarks/.peers/bin/python benchmarks/rough.py FOLDER

The folder has the UCI tables mushroom, house-votes-84, zoo, german_credit and adult as CSV files.
Everyone starts from a data frame.
"""

import multiprocessing
import re
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.utils._repr_html import estimator
from tables import generated, held_out, public
from timing import best_of, in_r, print_table

from analysis.methods import RoughRules, find_reducts, greedy_reduct, warm_up

sys.modules["sklearn.utils._estimator_html_repr"] = estimator  # where scikit-rough looks for it


def as_codes(X: pd.DataFrame) -> np.ndarray:
    return np.column_stack([pd.factorize(X[name], use_na_sentinel=False)[0] for name in X])


def pairwise(X: pd.DataFrame, classes: pd.Series) -> set[int]:
    """Each pair of classes' differences as bits, then the minimal ones, then Berge's products."""
    codes, y = as_codes(X).astype(np.int8), pd.factorize(classes)[0]
    bits, found = 1 << np.arange(codes.shape[1]), []
    for row, c in zip(codes, y, strict=True):
        found.append(np.unique((codes[y > c] != row) @ bits))
    left, reducts = np.unique(np.concatenate(found)), {0}
    left = left[np.argsort(np.bitwise_count(left), kind="stable")]
    while len(left):
        clause, left = int(left[0]), left[left & left[0] != left[0]]
        kept = {r for r in reducts if r & clause}
        grown = {r | int(bit) for r in reducts - kept for bit in bits if bit & clause}
        reducts = kept | {r for r in grown if all(k & ~r for k in kept)}
    return reducts


def all_reducts() -> Iterator[list]:
    rng = np.random.default_rng(1)
    tables = {name: public(name) for name in ("zoo", "house-votes-84", "mushroom")}
    for rows in 2_000, 20_000:
        X = pd.DataFrame(rng.integers(4, size=(rows, 14)))
        tables[f"{rows:,} × 14"] = X, X[0] + X[1] * X[2] > X[3] + X[4]
    for name, (X, y) in tables.items():
        ours, found = best_of(5, partial(find_reducts, X, y))
        theirs, wanted = best_of(5 if len(X) < 1_000 else 1, partial(pairwise, X, y))
        assert {sum(1 << X.columns.get_loc(c) for c in reduct) for reduct in found} == wanted
        yield [name, len(found), f"{ours * 1e3:.1f} ms", f"{theirs * 1e3:,.0f} ms", f"{theirs / ours:.1f}×"]


def by_scikit_rough(table: pd.DataFrame) -> list[int]:
    from skrough.algorithms.reducts import get_approx_reduct_greedy_heuristic
    from skrough.dataprep import prepare_factorized_data
    from skrough.disorder_measures import conflicts_count

    x, _, y, _ = prepare_factorized_data(table, "target")
    return get_approx_reduct_greedy_heuristic(x, y, conflicts_count, epsilon=0)[0].attrs


def greedy() -> Iterator[list]:
    rng = np.random.default_rng(0)
    tables = {name: public(name) for name in ("house-votes-84", "mushroom")}
    for rows, columns in (500, 2_000), (100_000, 30):
        X = pd.DataFrame(rng.integers(4, size=(rows, columns)))
        tables[f"{rows:,} × {columns:,}"] = X, (X[0] + X[1] + X[2] > 4) ^ (rng.random(rows) < 0.05)
    for name, (X, y) in tables.items():
        ours, found = best_of(3, partial(greedy_reduct, X, y))
        theirs, other = best_of(3, partial(by_scikit_rough, X.assign(target=y)))
        for kept in list(found), X.columns[other].tolist():  # each must still decide every class
            assert y.groupby([X[name] for name in kept], dropna=False).nunique().max() == 1
        sizes = f"{len(found)}, {len(other)}"
        yield [name, sizes, f"{ours * 1e3:,.1f} ms", f"{theirs * 1e3:,.0f} ms", f"{theirs / ours:.1f}×"]


def rules() -> Iterator[list]:
    for name in ("house-votes-84", "german_credit", "mushroom", "adult"):
        X, y = public(name)
        ours, model = best_of(3, partial(RoughRules(calibrate=False).fit, X, y))
        theirs, size, accuracy = in_r("c50.R", pd.concat([X, y], axis=1), "rules")
        counts = f"{len(model.rules_):,}, {size:.0f}"
        yield [
            name,
            counts,
            held_out(RoughRules(), X, y, accuracy),
            f"{ours * 1e3:,.1f} ms",
            f"{theirs * 1e3:,.0f} ms",
            f"{theirs / ours:.1f}×",
        ]


def at_size(rows: int) -> list:
    X, y = generated(rows)
    warm_up()
    reduct, _ = best_of(1, partial(greedy_reduct, X, y))
    induction, model = best_of(1, partial(RoughRules().fit, X, y))
    # Not `getrusage`, whose figure a new process inherits.
    peak = int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1e6
    return [f"{rows:,}", f"{reduct:.2f} s", f"{induction:.2f} s", f"{len(model.rules_):,}", f"{peak:.2f} GB"]


if __name__ == "__main__":
    warm_up()
    print_table(["Table", "Reducts", "fuzzyweb", "Pairwise pass", "Ratio"], all_reducts())
    print_table(["Table", "Columns kept", "fuzzyweb", "scikit-rough", "Ratio"], greedy())
    print_table(["Table", "Rules", "Accuracy", "fuzzyweb", "C50", "Ratio"], rules())
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        sizes = pool.imap(at_size, [10_000, 100_000, 1_000_000])
        print_table(["Rows × 20", "Greedy reduct", "Rules", "Their number", "Peak memory"], sizes)
