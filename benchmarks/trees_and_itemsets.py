"""Trees and itemsets beside their peers. `peers.txt` says how to install those.

    benchmarks/.peers/bin/python benchmarks/trees_and_itemsets.py FOLDER

The folder has the UCI tables german_credit, adult, house-votes-84 and mushroom as CSV files.
Everyone starts from a data frame, but for mlxtend, which is handed booleans. pyfim is also timed
without the making of its lists.
"""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import fim
import numpy as np
import pandas as pd
from mlxtend.frequent_patterns import fpgrowth
from tables import generated, held_out, public
from timing import best_of, in_r, print_table

from analysis.methods import CLASSIFIERS, Associations, DecisionTree, warm_up


def ms(seconds: float) -> str:
    return f"{seconds * 1e3:,.1f} ms"


def trees() -> Iterator[list]:
    tables = {name: public(name) for name in ("german_credit", "adult")} | {
        "100,000 × 20": generated(100_000)
    }
    for name, (X, y) in tables.items():
        ours, model = best_of(3, partial(DecisionTree(calibrate=False).fit, X, y))
        theirs, size, accuracy = in_r("c50.R", pd.concat([X, y], axis=1), "tree")
        yield [
            name,
            f"{len(model.rules_)}, {size:.0f}",
            held_out(DecisionTree(), X, y, accuracy),
            ms(ours),
            ms(theirs),
            f"{theirs / ours:.1f}×",
        ]


def as_categories(name: str) -> pd.DataFrame:
    return pd.concat(public(name), axis=1).fillna("?")


def as_lists(table: pd.DataFrame) -> list[list[int]]:
    codes = [pd.factorize(table[name])[0] * table.shape[1] + at for at, name in enumerate(table)]
    return np.column_stack(codes).tolist()


def itemsets() -> Iterator[list]:
    for name, support in (("mushroom", 0.3), ("mushroom", 0.2), ("mushroom", 0.1), ("house-votes-84", 0.1)):
        table = as_categories(name)
        flags = pd.get_dummies(table)
        ours, found = best_of(9, partial(Associations, table, support, 100))
        listing, lists = best_of(9, partial(as_lists, table))
        pyfim = min(
            best_of(5, partial(each, lists, supp=100 * support))[0] for each in (fim.eclat, fim.fpgrowth)
        )
        arules, count = in_r("arules.R", table, support)
        mlxtend, frame = best_of(1, partial(fpgrowth, flags, support))
        assert len(found) == count == len(frame)
        ratios = (f"{theirs / ours:.1f}×" for theirs in (listing + pyfim, pyfim, arules, mlxtend))
        yield [f"{name}, {support}", f"{len(found):,}", ms(ours), *ratios]


def cost(call: Callable[[], object]) -> str:
    seconds, _ = best_of(2, call)
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{seconds:.2f} s, {peak / 1e6:,.0f} MB"


def growth() -> Iterator[list]:
    tables = [generated(rows) for rows in (50_000, 500_000)]
    for name in ("tree", "membership", "minmax"):
        models = [CLASSIFIERS[name]() for _ in tables]
        pairs = list(zip(models, tables, strict=True))
        yield [f"`{name}`: fit", *(cost(partial(model.fit, *table)) for model, table in pairs)]
        yield [f"`{name}`: predict", *(cost(partial(model.predict, table[0])) for model, table in pairs)]
    yield ["Fuzzy itemsets", *(cost(partial(Associations, X)) for X, _ in tables)]
    mushroom = as_categories("mushroom")
    longer = (pd.concat([mushroom] * times) for times in (6, 60))
    yield ["Itemsets of mushroom, repeated", *(cost(partial(Associations, X, 0.2, 100)) for X in longer)]


if __name__ == "__main__":
    warm_up()
    print_table(["Table", "Leaves", "Accuracy", "fuzzyweb", "C50", "Ratio"], trees())
    print_table(
        ["Table, support", "Itemsets", "fuzzyweb", "pyfim", "pyfim from lists", "arules", "mlxtend"],
        itemsets(),
    )
    print_table(["Rows", "50,000", "500,000"], growth())
