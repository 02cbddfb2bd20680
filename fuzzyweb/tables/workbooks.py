"""Workbooks (XLSX, XLS, ODS), which `workbook_process` reads."""

import pickle
import subprocess
import sys
import weakref
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from typing import Any

import pyarrow as pa

from fuzzyweb.errors import Refusal

from . import workbook_process
from .limits import MAX_CELLS, check_bytes, check_grid
from .progress import Progress, reported, stage
from .shapes import Sheet, grid

ZIP, COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# Excel wraps an encrypted XLSX in a compound file, under this name.
ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
# A workbook within the size limit fills fewer cells than this.
MAX_SHEET_CELLS = MAX_CELLS // 10
# Reading may take this much memory, and so many times the workbook's unpacked size on top.
LEAST_MEMORY, MEMORY_FACTOR = 400_000_000, 12
PROBLEMS = {
    workbook_process.LOCKED: "The workbook is protected by a password. Save a copy without one.",
    workbook_process.DAMAGED: "The file is a damaged workbook, or another kind of document or archive. "
    "Save the table again as XLSX or CSV.",
}
TOO_SPARSE = (
    "The workbook is past the limit of memory for a file of its size. Look for a stray cell far from the "
    "data, or save the table as CSV."
)


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, COMPOUND_FILE))


class Workbook:
    """Gives the sheet that is wanted, or else each visible one in turn."""

    def __init__(self, data: bytes, wanted: str | None, decimal: str | None) -> None:
        if data.startswith(COMPOUND_FILE) and ENCRYPTED in data:
            raise Refusal(PROBLEMS[workbook_process.LOCKED], "file")
        self._decimal = decimal or "."
        request = data, wanted, self._decimal, LEAST_MEMORY + MEMORY_FACTOR * _unpacked_size(data)
        self._process: subprocess.Popen = subprocess.Popen(
            [sys.executable, "-P", workbook_process.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.close = weakref.finalize(self, _stop, self._process)
        assert self._process.stdin
        with suppress(BrokenPipeError), self._process.stdin as pipe:
            pickle.dump(request, pipe)
        self.names, visible = self._next_reply()
        if wanted and wanted not in self.names:
            known = ", ".join(f"“{name}”" for name in self.names)
            raise Refusal(f"The workbook has no sheet “{wanted}”. It has {known}.", "file")
        self._chosen = [wanted] if wanted else visible

    def sheets(self, progress: Progress) -> Iterator[Sheet]:
        try:
            for at, name in enumerate(self._chosen):
                yield self._sheet(name, stage(progress, at / len(self._chosen), (at + 1) / len(self._chosen)))
        finally:
            self.close()

    def _sheet(self, name: str, progress: Progress) -> Sheet:
        rows, width = self._next_reply()
        check_grid(rows, width, MAX_SHEET_CELLS)
        progress(0.3)
        has_fractions = self._next_reply()
        columns = [
            pa.array(self._next_reply(), pa.large_string())
            for _ in reported(range(width), width, stage(progress, 0.4, 1))
        ]
        return Sheet(name, grid(columns), decimal=self._decimal if has_fractions else None)

    def _next_reply(self) -> Any:
        assert self._process.stdout
        try:
            return pickle.load(self._process.stdout)
        except EOFError, pickle.UnpicklingError:
            raise Refusal(PROBLEMS.get(self._process.wait(), TOO_SPARSE), "file") from None


def _unpacked_size(data: bytes) -> int:
    if not data.startswith(ZIP):
        return len(data)
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            size = sum(part.file_size for part in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise Refusal(PROBLEMS[workbook_process.DAMAGED], "file") from error
    check_bytes(size, "The workbook unpacks to")
    return size


def _stop(process: subprocess.Popen) -> None:
    with process:  # which closes its pipes, and waits for it
        process.kill()
