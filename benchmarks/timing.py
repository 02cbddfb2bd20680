"""What the benchmarks share: a timer, a table, and a way to call R."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from subprocess import check_output
from tempfile import NamedTemporaryFile
from time import perf_counter

import pandas as pd


def best_of[T](repeats: int, call: Callable[[], T]) -> tuple[float, T]:
    """The seconds that the fastest call took, and the last call's result."""
    times = []
    for _ in range(repeats):
        start = perf_counter()
        result = call()
        times.append(perf_counter() - start)
    return min(times), result


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is ready."""
    print("| " + " | ".join(header) + " |")
    print("|" + "---|" * len(header))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def in_r(script: str, table: pd.DataFrame, *arguments: object, timeout: float | None = None) -> list[float]:
    """The figures on the last line that an R script here prints, given the table as a CSV file."""
    with NamedTemporaryFile(suffix=".csv") as file:
        table.to_csv(file.name, index=False)
        command = ["Rscript", Path(__file__).with_name(script), file.name, *map(str, arguments)]
        printed = check_output(command, text=True, timeout=timeout)
    return list(map(float, printed.splitlines()[-1].split()))
