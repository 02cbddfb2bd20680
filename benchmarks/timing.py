"""What the benchmarks share: a timer and a table."""

from collections.abc import Callable, Iterable, Sequence
from time import perf_counter
from typing import TypeVar

T = TypeVar("T")


def best_of(repeats: int, call: Callable[[], T]) -> tuple[float, T]:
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
