"""The one reader of tables: text, workbooks and statistical files, as people save them. It imports no Django.

Cells are read as text and typed later, so a type can be corrected without the file.
Bad input raises `Refusal(message, "file")`.
"""

from .columns import ColumnGuess, describe_columns, typed_column
from .limits import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_ROWS
from .numbers import parse_number, with_plain_numbers
from .reading import read_sheets, read_table, table_from_sheet
from .shapes import ReadOptions, Sheet, Table

__all__ = [
    "MAX_BYTES",
    "MAX_CELLS",
    "MAX_COLUMNS",
    "MAX_ROWS",
    "ColumnGuess",
    "ReadOptions",
    "Sheet",
    "Table",
    "describe_columns",
    "parse_number",
    "read_sheets",
    "read_table",
    "table_from_sheet",
    "typed_column",
    "with_plain_numbers",
]
