"""A dataset's stored table: a Parquet file with every cell as text. Rows count from 1.

Beside a column's text stand its values as they were first guessed: numbers, or places among its
levels. Their name is the column's with a space in front, which no column's own name has. A run
parses the text only where these are absent, or the analyst has given the column another meaning.
A last column, named by a space alone, holds each row's number in the uploaded file.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import ArrayLike

from analysis import cells, storage
from analysis.cells import Column
from fuzzyweb.tables import ReadOptions

GROUP = 2**16  # rows that are stored together. To show a few, only their groups are read.
AT_ONCE = 20_000_000  # cells of text, in memory while they are turned into values
FILE_ROW = " "
TYPES = {pa.float64(): "number", pa.int8(): "nominal"}  # of the values beside the text


def save(name: str, text: pd.DataFrame, guessed: Mapping[str, pd.Series]) -> str:
    """`guessed` holds `cells.values`, of columns of numbers and of those that list their levels."""
    beside = {
        f" {column}": values if values.dtype == float else values.cat.codes
        for column, values in guessed.items()
    }
    frame = pd.DataFrame(dict(text.items()) | beside | {FILE_ROW: text.index}, copy=False)
    return storage.save_frame(name, frame, index=False, row_group_size=GROUP)


def load_text(stored: str, names: Sequence[str] | None = None) -> pd.DataFrame:
    with _opened(stored) as file:
        return _read(file, _text_columns(file) if names is None else names)


def load_as_numbered_in_file(stored: str, name: str, header_row: int) -> pd.Series:
    """One column's text, for messages that send the analyst to a row of their own file."""
    with _opened(stored) as file:
        text = _read(file, [name])[name]
        known = FILE_ROW in file.schema_arrow.names
        return text.set_axis(
            _read(file, [FILE_ROW])[FILE_ROW].to_numpy() if known else text.index + header_row
        )


def check_whole(stored: str, names: Sequence[str], rows: int) -> None:
    """Raises a `ValueError` unless the file can be read to its end, and holds these columns and rows."""
    with _opened(stored) as file:
        if file.scan_contents() != rows or not set(names) <= set(file.schema_arrow.names):
            raise ValueError(f"{stored} is not the table that it should be.")


def load_rows(stored: str, rows: ArrayLike, names: Sequence[str] | None = None) -> pd.DataFrame:
    """The text of a few rows, in this order. Only their own cells are spelt out."""
    places = np.asarray(rows, dtype=int) - 1
    if names is None:
        with _opened(stored) as file:
            names = _text_columns(file)
    if not (names and len(places)):
        return pd.DataFrame(index=places + 1, columns=list(names), dtype="str")
    parts, first = [], 0
    with _opened(stored, as_categories=names) as file:
        for group in range(file.num_row_groups):
            stop = first + file.metadata.row_group(group).num_rows
            if len(own := np.unique(places[(first <= places) & (places < stop)])):
                part = file.read_row_group(group, names).take(own - first)
                parts.append(part.cast(pa.schema((n, pa.large_string()) for n in part.column_names)))
            first = stop
    text = pa.concat_tables(parts).to_pandas(ignore_metadata=True)
    return text.set_axis(np.unique(places) + 1).loc[places + 1]


def load_values(stored: str, columns: Sequence[Column], options: ReadOptions) -> pd.DataFrame:
    """The `cells.values` of every row."""
    with _opened(stored) as file:
        kinds = {field.name: TYPES.get(field.type) for field in file.schema_arrow}
        ready = [
            column
            for column in columns
            if kinds.get(f" {column['name']}") == column["type"] and not column.get("missing_codes")
        ]
        guessed = _read(file, [f" {column['name']}" for column in ready])
        values = {c["name"]: _as_guessed(guessed[f" {c['name']}"], c) for c in ready}
        rest = [column for column in columns if column["name"] not in values]
        step = max(AT_ONCE // max(file.metadata.num_rows, 1), 1)
        for batch in (rest[first : first + step] for first in range(0, len(rest), step)):
            text = _read(file, [column["name"] for column in batch])
            values |= {c["name"]: cells.values(text[c["name"]], c, options) for c in batch}
    return pd.DataFrame({c["name"]: values[c["name"]] for c in columns}, copy=False)


def _as_guessed(stored: pd.Series, column: Column) -> pd.Series:
    if column["type"] == "number":
        return stored
    levels = pd.Index(column["levels"], dtype="str")
    return pd.Series(pd.Categorical.from_codes(stored.to_numpy(), levels), stored.index, copy=False)


@contextmanager
def _opened(stored: str, as_categories: Sequence[str] = ()) -> Iterator[pq.ParquetFile]:
    with storage.opened(stored) as file:
        yield pq.ParquetFile(file, read_dictionary=as_categories)


def _text_columns(file: pq.ParquetFile) -> list[str]:
    schema = file.schema_arrow
    own = schema.pandas_metadata["index_columns"]  # some stored tables number their rows
    return [name for name in schema.names if name[0] != " " and name not in own]


def _read(file: pq.ParquetFile, names: Sequence[str]) -> pd.DataFrame:
    frame = file.read(names).to_pandas(ignore_metadata=True, split_blocks=True)
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1))
