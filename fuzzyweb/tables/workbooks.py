"""Workbooks (XLSX, XLS, ODS), read by calamine in a capped process."""

import zipfile
from collections.abc import Iterator
from io import BytesIO

import pyarrow as pa

from fuzzyweb.errors import Refusal

from .capped import CappedReader, script
from .limits import MAX_CELLS, check_bytes, check_grid
from .progress import Progress, reported, stage
from .shapes import Sheet, grid

ZIP, COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# Excel wraps an encrypted XLSX in a compound file, under this name.
ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
# A workbook within the size limit fills fewer cells than this.
MAX_SHEET_CELLS = MAX_CELLS // 10
MEMORY_FACTOR = 12  # reading may take so many times the workbook's unpacked size
PROBLEMS = {
    script.LOCKED: "The workbook is protected by a password. Save a copy without one.",
    script.DAMAGED: "The file is a damaged workbook, or another kind of document or archive. "
    "Save the table again as XLSX or CSV.",
}


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, COMPOUND_FILE))


class Workbook:
    """Gives the sheet that is wanted, or else each visible one in turn."""

    def __init__(self, data: bytes, wanted: str | None, decimal: str | None) -> None:
        if data.startswith(COMPOUND_FILE) and ENCRYPTED in data:
            raise Refusal(PROBLEMS[script.LOCKED], "file")
        self._decimal = decimal or "."
        spare = MEMORY_FACTOR * _unpacked_size(data)
        self._reader = CappedReader("workbook", (data, wanted, self._decimal), spare, PROBLEMS)
        self.names, visible = self._reader.next_reply()
        if wanted and wanted not in self.names:
            known = ", ".join(f"“{name}”" for name in self.names)
            raise Refusal(f"The workbook has no sheet “{wanted}”. It has {known}.", "file")
        self._chosen = [wanted] if wanted else visible

    def sheets(self, progress: Progress) -> Iterator[Sheet]:
        try:
            for at, name in enumerate(self._chosen):
                yield self._sheet(name, stage(progress, at / len(self._chosen), (at + 1) / len(self._chosen)))
        finally:
            self._reader.close()

    def _sheet(self, name: str, progress: Progress) -> Sheet:
        rows, width = self._reader.next_reply()
        check_grid(rows, width, MAX_SHEET_CELLS)
        progress(0.3)
        has_fractions = self._reader.next_reply()
        columns = [
            pa.array(self._reader.next_reply(), pa.large_string())
            for _ in reported(range(width), width, stage(progress, 0.4, 1))
        ]
        return Sheet(name, grid(columns), decimal=self._decimal if has_fractions else None)


def _unpacked_size(data: bytes) -> int:
    if not data.startswith(ZIP):
        return len(data)
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            size = sum(part.file_size for part in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise Refusal(PROBLEMS[script.DAMAGED], "file") from error
    check_bytes(size, "The workbook unpacks to")
    return size
