"""Text files: one call to decode, one sniff, then Arrow's parser."""

import csv
import re
import unicodedata
from collections import Counter
from io import StringIO
from itertools import islice

import chardet
import clevercsv
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from fuzzyweb.errors import Refusal

from .limits import check_grid
from .shapes import PADDING, ReadOptions, Sheet, grid

DELIMITERS = ",;\t|"
SAMPLE_CHARACTERS = 30_000
SAMPLE_ROWS = 200
MARKUP = re.compile(r'\s*(<(\?xml|!doctype|html|table)|(\[\s*)?\{\s*")', re.IGNORECASE)
QUOTED = r'"(?:[^"]++|"")*+"'


def read_delimited(data: bytes, options: ReadOptions) -> Sheet:
    text, encoding = _decode(data, options.encoding)
    if text.isascii() and not encoding.lower().startswith("utf"):
        encoding = "utf-8"  # any would do, and this is the name that people know
    text = unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")
    text = text.rstrip("\n\0\x1a").removeprefix("\ufeff")
    if not text.strip(PADDING):
        raise Refusal("The file is empty.", "file")
    if MARKUP.match(text):
        raise Refusal("This is a web page, XML or JSON. Save the table as CSV or XLSX.", "file")
    # Excel obeys a first line such as "sep=;" and does not show it as a row.
    hint = re.match(r'"?sep=([,;\t|])"?[,;\t]*\n', text)
    if hint:
        text = text[hint.end() :]
    delimiter = options.delimiter or (hint[1] if hint else _sniff(text))
    try:
        cells, lengths = _parse(_with_sound_quotes(text, delimiter), delimiter)
    except (csv.Error, pa.ArrowInvalid) as error:
        raise Refusal("A row is far too long. This does not look like a table.", "file") from error
    return Sheet("", cells, encoding, delimiter, lengths=lengths)


def _decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    # The whole file, since its only accent may be in the last row.
    encoding = encoding or chardet.detect(
        data, max_bytes=len(data), prefer_superset=True, encoding_era=chardet.EncodingEra.MODERN_WEB
    ).get("encoding")
    if encoding is None:
        raise Refusal("This is a binary file, not a table. Save it as CSV or XLSX.", "file")
    try:
        return data.decode(encoding), encoding
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Refusal(
            f"Line {line} is not {encoding} text. Choose another encoding, "
            "or save the file as CSV UTF-8.",
            "file",
        ) from error
    except (LookupError, ValueError) as error:
        raise Refusal(f"“{encoding}” is not a known text encoding.", "file") from error


def _sniff(text: str) -> str:
    sample = text[:SAMPLE_CHARACTERS]
    if len(text) > len(sample):
        sample = sample.rpartition("\n")[0] or sample
    # Quoted text says nothing about the separator, and may be full of commas.
    sample = re.sub(QUOTED, "x", sample).replace("\0", "")
    dialect = clevercsv.Sniffer().detect(sample, delimiters=DELIMITERS)
    return (dialect and dialect.delimiter) or ","


def _with_sound_quotes(text: str, delimiter: str) -> str:
    """Arrow lets an unclosed quote swallow rows, and misses a quote that follows a space."""
    if '"' not in text:
        return text
    ends = re.escape(delimiter) + r"\n"
    if f'{delimiter} "' in text or f'{delimiter}  "' in text:
        text = re.sub(rf"(?<![^{ends}]) *+({QUOTED})", r"\1", text)
    sound = re.match(rf'(?:[^"]++|(?<=[^{ends}])"|{QUOTED}(?= *+(?![^{ends}])))*+', text)
    if sound and sound.end() < len(text):
        line = text.count("\n", 0, sound.end()) + 1
        raise Refusal(
            f"A quotation mark opens a cell on line {line} but does not close it. "
            "Remove the mark, or add one at the end of the cell.",
            "file",
        )
    return text


def _split(text: str, delimiter: str, rows: int) -> list[list[str]]:
    return list(islice(csv.reader(StringIO(text), delimiter=delimiter), rows))


def _parse(text: str, delimiter: str) -> tuple[pd.DataFrame, pd.Series]:
    """The grid and each row's length. Arrow reads the rows of the usual length; we the rest."""
    sample = _split(text[: 40 * SAMPLE_CHARACTERS], delimiter, SAMPLE_ROWS)
    usual = Counter(len(row) for row in sample if row).most_common(1)
    width = usual[0][0] if usual else 1
    # Refuse early where we can: a line is a row unless quotes hide some line breaks.
    check_grid(0 if '"' in text else text.count("\n"), width)

    odd: dict[int, str] = {}

    def set_aside(row: pa.csv.InvalidRow) -> str:
        odd[row.number - 1] = row.text
        return "skip"

    names = [str(at) for at in range(width)]
    table = pa.csv.read_csv(
        pa.BufferReader(text.encode(errors="replace") + b"\n"),
        # Rows are numbered only without threads. A row must fit in a block.
        pa.csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 24),
        pa.csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pa.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
    )
    columns = table.columns
    lengths = np.full(len(table) + len(odd), width)
    rows = [_split(line, delimiter, 1)[0] for line in odd.values()]
    lengths[list(odd)] = [len(row) for row in rows]
    check_grid(len(lengths), lengths.max())
    if odd:
        order = np.argsort(lengths != width, kind="stable").argsort()
        blank = pa.repeat(pa.scalar("", pa.large_string()), len(table))
        columns += [pa.chunked_array([blank])] * (lengths.max() - width)
        for at, column in enumerate(columns):
            rest = pa.array([row[at] if at < len(row) else "" for row in rows], column.type)
            columns[at] = pa.chunked_array([*column.chunks, rest]).take(order)
    cells = grid(columns)
    return cells, pd.Series(lengths, cells.index)
