"""The formats of statistics and data mining, which declare their columns; and those that we do not read."""

import re
from typing import NamedTuple

import pyarrow as pa

from fuzzyweb.errors import Refusal

from .capped import CappedReader, script
from .delimited import decode
from .limits import MAX_BYTES, check_bytes, check_grid
from .progress import Progress, reported
from .shapes import Declared, ReadOptions, Sheet, grid

MEMORY_FACTOR, MOST_MEMORY = 200, 16 * MAX_BYTES  # these formats compress well
START = 200_000  # bytes, in which a format shows itself


class Format(NamedTuple):
    name: str
    start: bytes  # a pattern
    reader: str
    arguments: tuple[str, ...] = ()


FORMATS = [
    Format("SPSS", rb"\$FL[23]@", "statistical", ("sav",)),
    Format("Stata", rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\x00", "statistical", ("dta",)),
    Format("SAS", rb"\x00{12}\xc2\xea\x81\x60", "statistical", ("sas7bdat",)),
    Format("SAS transport", rb"HEADER RECORD\*{7}LIB", "statistical", ("xport",)),
    Format("Parquet", rb"PAR1[\x00-\x1f]", "parquet"),
    # It is text, so may start with a byte order mark, and in UTF-16 has a NUL beside each letter.
    Format("ARFF", rb"(?i)(?:[\s\0\xbb-\xff]|%[^\n]*+)*+@\0?r\0?e\0?l\0?a\0?t\0?i\0?o\0?n\0?\s", "arff"),
]
NOT_READ = {
    "an RSES or Rseslib table": rb"\s*(?:\\beginheader|TABLE\s.*\s+ATTRIBUTES\s)",
    "a LIBSVM file": rb"[-+]?\d+(?:\.\d+)?(?: +\d+:[-+\d.eE]+){2}",
    "an R data file": rb"RD[XAB][23]\n|X\n\x00\x00\x00[\x02\x03]",
    "a compressed file, such as R’s .rds or .RData": rb"\x1f\x8b\x08|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd",
    "an SPSS portable file": rb"(?s).{40}ASCII SPSS PORT FILE",
    "a MATLAB file": rb"MATLAB \d\.\d MAT-file",
    "an HDF5 file": rb"\x89HDF\r\n",
    "a Feather or Arrow file": rb"ARROW1\x00|FEA1\x00",
    "a NumPy file": rb"\x93NUMPY",
    "a Python pickle": rb"\x80[\x04\x05]\x95",
    "an SQLite database": rb"SQLite format 3\x00",
    "an Access database": rb"\x00\x01\x00\x00Standard (?:Jet|ACE) DB",
    "a PDF document": rb"%PDF-\d",
    "a picture": rb"\x89PNG|\xff\xd8\xff",
}


def format_of(data: bytes) -> Format | None:
    """None for a workbook or delimited text. Any other format that we know of is refused by its name."""
    start = data[:START]
    for name, pattern in NOT_READ.items():
        if re.match(pattern, start):
            raise Refusal(
                f"This is {name}, which fuzzyweb does not read. Save the table as CSV or XLSX.", "file"
            )
    return next((each for each in FORMATS if re.match(each.start, start)), None)


def read_declared(data: bytes, kind: Format, options: ReadOptions, progress: Progress) -> Sheet:
    """As a sheet whose first row holds the names."""
    problem = f"This {kind.name} file is damaged, or of a kind that cannot be read."
    if kind.reader == "arff":
        problem += " Sparse rows, `string` attributes and KEEL’s variant are not supported."
    content = decode(data, options.encoding)[0].removeprefix("\ufeff") if kind.reader == "arff" else data
    spare = min(MEMORY_FACTOR * len(data), MOST_MEMORY)
    problems = {script.DAMAGED: f"{problem} Save the table as CSV."}
    reader = CappedReader(kind.reader, (content, *kind.arguments), spare, problems)
    rows, width = reader.next_reply()
    check_grid(rows, width)
    columns, declared, size = [], [], 0
    for _ in reported(range(width), width, progress):
        name, description, cells, levels, is_ordered = reader.next_reply()
        cells = pa.array(cells, pa.large_string()) if isinstance(cells, list) else cells.combine_chunks()
        size += cells.nbytes - 8 * len(cells)
        check_bytes(size, "The table unpacks to")
        columns.append(pa.concat_arrays([pa.array([name], cells.type), cells]))
        declared.append(Declared(description, levels, is_ordered))
    reader.close()
    if not (rows and width):
        raise Refusal(f"This {kind.name} file has no rows.", "file")
    return Sheet("", grid(columns), decimal=".", declared=declared)
