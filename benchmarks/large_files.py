"""Time and peak memory of reading the largest files, and of refusing larger ones.

python benchmarks/large_files.py [WORDS]    only the cases whose name has WORDS
"""

import sys
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from resource import RUSAGE_SELF, getrusage
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import pyarrow as pa
import pyarrow.csv
import xlsxwriter
from timing import print_table

from fuzzyweb.errors import Refusal
from fuzzyweb.tables import describe_columns, read_table

WORDS = pa.array(["private", "freelance", "government", "never worked", "rentière", "?"])


def random_table(rows: int, columns: int) -> pa.Table:
    """An identifier, then in turn a measurement that seldom repeats, a count and a category."""
    random = np.random.default_rng(0)
    kinds = [
        lambda: random.normal(500, 100, rows).round(4),
        lambda: random.integers(0, 100, rows),
        lambda: WORDS.take(random.integers(0, len(WORDS), rows)),
    ]
    rest = {f"x{at}": kinds[at % 3]() for at in range(columns - 1)}
    return pa.table({"id": np.arange(rows), **rest})


def text(rows: int, columns: int, path: Path, quoting: str = "none") -> None:
    options = pa.csv.WriteOptions(quoting_style=quoting)
    pa.csv.write_csv(random_table(rows, columns), path, options)


def workbook(rows: int, columns: int, path: Path) -> None:
    table = random_table(rows, columns).to_pydict()
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for at, (name, cells) in enumerate(table.items()):
            sheet.write_column(0, at, [name, *cells])


def lines(line: bytes, count: int, path: Path) -> None:
    path.write_bytes(line * count)


def swollen_workbook(path: Path) -> None:
    workbook(10, 3, path)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", b" " * 501_000_000)


CASES: dict[str, Callable[[Path], None]] = {
    "100 rows × 2,000 columns": partial(text, 100, 2_000),
    "500,000 × 13": partial(text, 500_000, 13),
    "5,000,000 × 13, quoted": partial(text, 5_000_000, 13, quoting="needed"),
    "20,000 × 2,000": partial(text, 20_000, 2_000),
    "XLSX, 200,000 × 13": partial(workbook, 200_000, 13),
    "Too many bytes": partial(lines, b"1234567," * 20 + b"0\n", 3_100_000),
    "Too many rows": partial(lines, b"1234567," * 10 + b"0\n", 6_000_000),
    "Too many rows, quoted": partial(lines, b'"12345",' * 10 + b"0\n", 6_000_000),
    "Too many columns": partial(lines, b"1234567," * 2_000 + b"0\n", 30_000),
    "XLSX that unpacks too far": swollen_workbook,
}


def measure(path: Path) -> list[str]:
    data = path.read_bytes()
    marks = [perf_counter()]  # the start, each report of progress, and the end

    def mark(_share: float) -> None:
        marks.append(perf_counter())

    try:
        table = read_table(data, progress=mark)
        read = perf_counter()
        describe_columns(table, progress=mark)
        times = [f"{read - marks[0]:.1f} s", f"{perf_counter() - read:.1f} s"]
    except Refusal:
        times = [f"refused in {perf_counter() - marks[0]:.2f} s", ""]
    silence = np.diff([*marks, perf_counter()]).max()
    peak = getrusage(RUSAGE_SELF).ru_maxrss * 1024  # Linux counts in KiB
    return [f"{len(data) / 1e6:,.0f} MB", *times, f"{silence:.1f} s", f"{peak / 1e9:.1f} GB"]


def results(words: str) -> Iterator[list[str]]:
    # A process for each step, so that no peak of memory is another step's.
    fresh = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with TemporaryDirectory() as folder, fresh:
        path = Path(folder, "table")
        for name, write in CASES.items():
            if words in name:
                fresh.submit(write, path).result()
                yield [name, *fresh.submit(measure, path).result()]


if __name__ == "__main__":
    header = ["`read_table`", "`describe_columns`", "Longest wait for progress", "Peak memory"]
    print_table(["Table", "File", *header], results(" ".join(sys.argv[1:])))
