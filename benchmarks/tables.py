"""Tables with classes for the benchmarks: public ones from a folder, and generated ones."""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

Cases = tuple[pd.DataFrame, pd.Series]


def public(name: str) -> Cases:
    """From the folder given on the command line. The last column is the class."""
    table = pd.read_csv(Path(sys.argv[1]) / f"{name}.csv", na_values="?")
    table = table.drop(columns="animal", errors="ignore")
    return table, table.pop(table.columns[-1])


def generated(rows: int, noise: float = 0.05) -> Cases:
    """Ten numbers and ten categories. Five of them decide the class, but for the noise."""
    rng = np.random.default_rng(rows)
    numbers, codes = rng.normal(size=(10, rows)).round(3), rng.integers(5, size=(10, rows))
    y = (numbers[0] + numbers[1] > 0.5) ^ (codes[0] > 2) & (numbers[2] > -1) | (codes[1] == 0)
    table = {f"number {at}": x for at, x in enumerate(numbers)}
    table |= {f"category {at}": pd.Categorical.from_codes(x, [*"abcde"]) for at, x in enumerate(codes)}
    return pd.DataFrame(table), pd.Series(np.where(y ^ (rng.random(rows) < noise), "yes", "no"), name="class")


def held_out(model: Any, X: pd.DataFrame, y: pd.Series, peer: float) -> str:
    """Our accuracy on each quarter of the rows, learning from the rest, checked against a peer's."""
    quarters = [np.arange(len(y)) % 4 == turn for turn in range(4)]
    ours = np.mean([model.fit(X[~test], y[~test]).score(X[test], y[test]) for test in quarters])
    assert ours > peer - 0.1, (ours, peer)
    return f"{ours:.1%}, {peer:.1%}"
