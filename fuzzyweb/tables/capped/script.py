"""What runs in the capped process. It reads one pickled request, and writes pickled replies.

It imports nothing of fuzzyweb, and each reader only its own library, so that it starts in a moment.
"""

import datetime
import os
import pickle
import signal
import sys
import unicodedata
from collections.abc import Iterator
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any

# Its exit codes. Any other failure is for lack of memory.
LOCKED, DAMAGED, CRASHED = 3, 4, -signal.SIGSEGV


def workbook(data: bytes, wanted: str | None, decimal: str) -> Iterator[Any]:
    """The sheets' names; then for each its size, whether it has fractions, and its columns."""
    import python_calamine as calamine

    yield None
    try:
        book = calamine.CalamineWorkbook.from_filelike(BytesIO(data))
    except calamine.PasswordError:
        sys.exit(LOCKED)
    sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    visible = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]
    yield [sheet.name for sheet in sheets], visible
    for name in [wanted] if wanted else visible:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        yield tuple(last + 1 for last in sheet.end) if sheet.end else (0, 0)
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        yield any(isinstance(cell, float) and cell % 1 for row in rows for cell in row)
        for column in zip(*rows, strict=True):
            yield [
                cell.value if type(cell) is calamine.CellError else _text(cell, decimal) for cell in column
            ]


# The readers below give a table's size; then for each column its name, its description, its cells, the
# categories that it declares in their order, and whether that order is meant.


def statistical(data: bytes, extension: str) -> Iterator[Any]:
    """SPSS, Stata and SAS. The library blanks the codes that a file declares to be missing."""
    import pyreadstat

    yield None
    columns, about = getattr(pyreadstat, f"read_{extension}")(BytesIO(data), output_format="dict")
    yield max(map(len, columns.values()), default=0), len(columns)
    for name, cells in columns.items():
        labels = about.variable_value_labels.get(name, {})
        present = {cell for cell in cells if _text(cell)}
        # Labels for only some values, such as a scale's two ends, leave the column a number.
        labels = {code: labels[code] for code in sorted(present)} if present <= labels.keys() else {}
        texts = [_text(labels.get(cell, cell)) for cell in cells]
        description = about.column_names_to_labels.get(name) or ""
        is_ordered = about.variable_measure.get(name) == "ordinal"
        yield name, description, texts, list(map(_text, labels.values())), is_ordered


def parquet(data: bytes) -> Iterator[Any]:
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    yield None
    file = pq.ParquetFile(pa.BufferReader(data), pre_buffer=False)
    names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
    yield file.metadata.num_rows, len(names)
    for name in names:
        cells, levels, is_ordered = file.read([name], use_threads=False).column(0), [], False
        if pa.types.is_dictionary(cells.type):
            cells = cells.combine_chunks()
            levels, is_ordered = list(map(_text, cells.dictionary.to_pylist())), cells.type.ordered
        if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type):
            texts = pc.replace_substring(cells.cast(pa.large_string()), "nan", "").fill_null("")
        else:
            texts = list(map(_text, cells.to_pylist()))
        yield name, "", texts, levels, is_ordered


def arff(text: str) -> Iterator[Any]:
    from scipy.io.arff import loadarff

    yield None
    rows, about = loadarff(StringIO(text))
    yield len(rows), len(about.names())
    for name in about.names():
        kind, levels = about[name]
        declared = [level.strip().strip("'") for level in levels] if kind == "nominal" else []
        cells = [_text(cell).strip().strip("'") for cell in rows[name].tolist()]
        yield name.strip("'\""), "", ["" if cell == "?" else cell for cell in cells], declared, False


READERS: dict[str, Any] = {"workbook": workbook, "statistical": statistical, "parquet": parquet, "arff": arff}


def _text(cell: object, decimal: str = ".") -> str:
    match cell:
        case str():
            return unicodedata.normalize("NFC", cell.replace("\0", ""))
        case float():
            return "" if cell != cell else repr(cell).removesuffix(".0").replace(".", decimal)
        case bool():
            return "TRUE" if cell else "FALSE"
        case datetime.date() | datetime.time():
            return cell.isoformat().removesuffix("T00:00:00")
        case bytes():
            return _text(cell.decode(errors="replace"))
    return "" if cell is None else str(cell)


def _cap_memory(spare_bytes: int) -> None:
    """On top of what the libraries have taken. Only Linux enforces such a limit."""
    if sys.platform == "linux":
        import resource

        taken = int(Path("/proc/self/statm").read_text().split()[0]) * os.sysconf("SC_PAGE_SIZE")
        most, ceiling = taken + spare_bytes, resource.getrlimit(resource.RLIMIT_AS)[1]
        most = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
        resource.setrlimit(resource.RLIMIT_AS, (most, ceiling))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def main() -> None:
    reader, arguments, spare_bytes = pickle.load(sys.stdin.buffer)
    replies = READERS[reader](*arguments)
    next(replies)  # each reader stops once when it has imported its library
    _cap_memory(spare_bytes)
    for reply in replies:
        pickle.dump(reply, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    try:
        main()
    except MemoryError, SystemExit:
        raise
    except BaseException:  # a panic in a Rust library is no Exception
        sys.exit(DAMAGED)
