import csv
from contextlib import suppress
from io import StringIO

from hypothesis import given, settings
from hypothesis import strategies as st

from fuzzyweb.errors import Refusal
from fuzzyweb.tables import ReadOptions, describe_columns, read_sheets, read_table, typed_column

from .files import column, numbers, workbook

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=50)
floats = st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=8)
cells = st.text("ab1é,;\t\"'\n ", max_size=6)
pieces = st.sampled_from([*',,;\n\n\r" \t\0-a1é', "2,5", "1.234", "NA", "Total"])


@seeded
@given(st.lists(st.lists(cells, min_size=1, max_size=4), max_size=6), st.sampled_from(",;\t"))
def test_any_rows_written_as_csv_are_read_back(rows, delimiter):
    rows = [["first"], *rows, ["last"]]
    file = StringIO()
    csv.writer(file, delimiter=delimiter).writerows(rows)
    (sheet,) = read_sheets(file.getvalue().encode(), ReadOptions(delimiter=delimiter))
    width = max(map(len, rows))
    expected = [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in rows]
    assert sheet.cells.to_numpy().tolist() == expected


@seeded
@given(floats, st.sampled_from(".,"))
def test_any_floats_are_read_back_exactly(values, decimal):
    texts = [repr(value).replace(".", decimal) for value in values]
    assert numbers(column(*texts, decimal=decimal)) == values


@seeded
@given(st.lists(st.integers(-(10**9), 10**9).map(lambda n: n / 1000), min_size=1, max_size=8))
def test_any_numbers_in_a_workbook_are_read_back_exactly(values):
    assert numbers(read_table(workbook(Data=[["x"], *([value] for value in values)]))) == values


@settings(seeded, max_examples=150)
@given(st.binary() | st.lists(pieces, min_size=5).map(lambda parts: "".join(parts).encode()))
def test_any_bytes_give_a_refusal_or_a_table_that_can_be_typed(data):
    read = None
    with suppress(Refusal):
        read = read_table(data)
    for found in describe_columns(read) if read else []:
        typed_column(read.cells[found.name], "ordinal", read.options, found.levels or None)
        if found.not_number is None:
            typed_column(read.cells[found.name], "number", read.options)
