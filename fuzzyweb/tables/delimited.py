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

from .limits import MAX_ROWS, SPARE_ROWS, check_grid, check_rows
from .progress import Progress, reported, stage
from .shapes import PADDING, ReadOptions, Sheet, grid

DELIMITERS = ",;\t|"
SAMPLE_CHARACTERS = 30_000
SAMPLE_ROWS = 200
BLOCK = 1 << 24
PIECES = 2_000_000  # quoted cells, and the runs between them, checked between reports of progress
MARKUP = re.compile(r'\s*(<(\?xml|!doctype|html|table)|(\[\s*)?\{\s*")', re.IGNORECASE)
# Columns that spaces line up, as numerical programs write them. 1 234 567 is one number.
SPACED_NUMBERS = re.compile(r"\s*+(?!\d{1,3}( \d{3})+\s*?\n)([-+\d./eE]++ ++){2,}+[-+\d./eE]*+ *+\n")
QUOTED = r'"(?:[^"]++|"")*+"'


def read_delimited(data: bytes, options: ReadOptions, progress: Progress) -> Sheet:
    text, encoding = decode(data, options.encoding)
    progress(0.15)
    if text.isascii() and not encoding.lower().startswith("utf"):
        encoding = "utf-8"  # any would do, and this is the name that people know
    text = unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\0", "")  # which PostgreSQL cannot store
    text = text.rstrip("\n\x1a").removeprefix("\ufeff")
    if not text.strip(PADDING):
        raise Refusal("The file is empty.", "file")
    if MARKUP.match(text):
        raise Refusal("This is a web page, XML or JSON. Save the table as CSV or XLSX.", "file")
    # Excel obeys a first line such as "sep=;" and does not show it as a row.
    hint = re.match(r'"?sep=([,;\t|])"?[,;\t]*\n', text)
    if hint:
        text = text[hint.end() :]
    if not options.delimiter and SPACED_NUMBERS.match(text) and not re.search(r"[,;|]", text):
        text = re.sub(r"[ \t]+", "\t", re.sub(r"(?m)^[ \t]+|[ \t]+$", "", text))
    delimiter = options.delimiter or (hint[1] if hint else _sniff(text))
    progress(0.2)
    if text.count("\n") > MAX_ROWS:
        check_rows(_least_rows(text, delimiter), SPARE_ROWS)
    text = _with_sound_quotes(text, delimiter, stage(progress, 0.25, 0.35))
    try:
        width = _usual_width(text, delimiter)
        # Refuse early where we can: a line is a row unless quotes hide some line breaks.
        check_grid(0 if '"' in text else text.count("\n"), width)
        progress(0.35)
        data = text.encode(errors="replace") + b"\n"
        del text  # as large as the file, or up to four times that
        progress(0.4)
        cells, lengths = _parse(data, delimiter, width, stage(progress, 0.4, 1))
    except (csv.Error, pa.ArrowInvalid) as error:
        raise Refusal("A row is far too long. This does not look like a table.", "file") from error
    return Sheet("", cells, encoding, delimiter, lengths=lengths)


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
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
            f"Line {line} is not {encoding} text. Choose another encoding, or save the file as CSV UTF-8.",
            "file",
        ) from error
    except (LookupError, ValueError) as error:
        raise Refusal(f"“{encoding}” is not a known text encoding.", "file") from error


def _sniff(text: str) -> str:
    sample = text[:SAMPLE_CHARACTERS]
    if len(text) > len(sample):
        sample = sample.rpartition("\n")[0] or sample
    # Quoted text says nothing about the separator, and may be full of commas.
    sample = re.sub(QUOTED, "x", sample)
    dialect = clevercsv.Sniffer().detect(sample, delimiters=DELIMITERS)
    return (dialect and dialect.delimiter) or ","


def _least_rows(text: str, delimiter: str) -> int:
    """Line breaks outside quotes, counted for as long as every other mark opens a cell."""
    rows = marks_before = 0
    openers = list(f'{delimiter}\n"'.encode())
    for start in range(0, len(text), BLOCK):
        with_previous = (text[start - 1] if start else "\n") + text[start : start + BLOCK]
        block = np.frombuffer(with_previous.encode(errors="replace"), np.uint8)
        marks, breaks = (np.flatnonzero(block[1:] == ord(sign)) for sign in '"\n')
        if not np.isin(block[marks[marks_before % 2 :: 2]], openers).all():
            break  # such as the inches of 5" disk
        rows += int(np.count_nonzero((marks_before + marks.searchsorted(breaks)) % 2 == 0))
        marks_before += len(marks)
    return rows


def _with_sound_quotes(text: str, delimiter: str, progress: Progress) -> str:
    """Arrow lets an unclosed quote swallow rows, and misses a quote that follows a space."""
    if '"' not in text:
        return text
    ends = re.escape(delimiter) + r"\n"
    if f'{delimiter} "' in text or f'{delimiter}  "' in text:
        text = re.sub(rf"(?<![^{ends}]) *+({QUOTED})", r"\1", text)
    piece = rf'[^"]++|(?<=[^{ends}])"|{QUOTED}(?= *+(?![^{ends}]))'
    sound, checked = re.compile(f"(?:{piece}){{1,{PIECES}}}+"), 0
    while found := sound.match(text, checked):
        progress(checked / len(text))
        checked = found.end()
    if checked < len(text):
        line = text.count("\n", 0, checked) + 1
        raise Refusal(
            f"A quotation mark opens a cell on line {line} but does not close it. "
            "Remove the mark, or add one at the end of the cell.",
            "file",
        )
    return text


def _usual_width(text: str, delimiter: str) -> int:
    sample = csv.reader(StringIO(text[: 40 * SAMPLE_CHARACTERS]), delimiter=delimiter)
    usual = Counter(len(row) for row in islice(sample, SAMPLE_ROWS) if row).most_common(1)
    return usual[0][0] if usual else 1


def _parse(data: bytes, delimiter: str, width: int, progress: Progress) -> tuple[pd.DataFrame, pd.Series]:
    """The grid and each row's length. Arrow reads the rows of the usual `width`; we the rest."""
    odd: dict[int, str] = {}

    def set_aside(row: pa.csv.InvalidRow) -> str:
        odd[row.number - 1] = row.text
        return "skip"

    names = [str(at) for at in range(width)]
    reader = pa.csv.open_csv(
        pa.BufferReader(data),
        # Rows are numbered only without threads. A row must fit in a block.
        pa.csv.ReadOptions(column_names=names, use_threads=False, block_size=BLOCK),
        pa.csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pa.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
    )
    batches = []
    for batch in reported(reader, len(data) // BLOCK + 1, stage(progress, 0, 0.7)):
        batches.append(batch)
        check_grid(sum(map(len, batches)) + len(odd), width)
    table = pa.Table.from_batches(batches, reader.schema)
    columns = table.columns
    lengths = np.full(len(table) + len(odd), width)
    rows = [next(csv.reader(StringIO(line), delimiter=delimiter)) for line in odd.values()]
    lengths[list(odd)] = [len(row) for row in rows]
    check_grid(len(lengths), lengths.max())
    if odd:
        order = np.argsort(lengths != width, kind="stable").argsort()
        blank = pa.repeat(pa.scalar("", pa.large_string()), len(table))
        columns += [pa.chunked_array([blank])] * (lengths.max() - width)
        for at, column in enumerate(columns):
            rest = pa.array([row[at] if at < len(row) else "" for row in rows], column.type)
            columns[at] = pa.chunked_array([*column.chunks, rest]).take(order)
    cells = grid(reported(columns, len(columns), stage(progress, 0.7, 1)))
    return cells, pd.Series(lengths, cells.index)
