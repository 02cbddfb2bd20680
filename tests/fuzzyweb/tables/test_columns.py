import json
from dataclasses import asdict

import pandas as pd
import pytest

from fuzzyweb.errors import Refusal
from fuzzyweb.tables import ReadOptions, describe_columns, read_table, typed_column
from tests.shared import shared_file

from .files import column, guess


@pytest.mark.parametrize(
    ("cells", "name", "reason"),
    [
        (["", ""], "x", "no values"),
        (range(1, 13), "x", "numbers the rows"),
        ([1056, 1059, 1089], "patient_id", "identifier"),
        ([f"P{n}" for n in range(12)], "x", "identifier"),
        (["2024-01-31", "31/01/2024 10:30", "3 Feb 2024"], "x", "dates"),
        ([f"came back after {n} days" for n in range(12)], "x", "free text"),
        ([f"{n} mm" for n in range(12)], "x", "unit"),
    ],
)
def test_columns_that_cannot_be_analysed_start_ignored(cells, name, reason):
    found = guess(*cells, name=name)
    assert found.type == "ignored"
    assert reason in found.reason


def test_codes_with_leading_zeros_are_categories():
    found = guess("010", "007", "010")
    assert (found.type, found.levels, found.not_number) == ("nominal", ["007", "010"], None)


def test_a_stray_word_among_numbers_is_named():
    read = column(*range(20, 40), "n.d.")
    found = describe_columns(read)[0]
    assert (found.type, found.not_number) == ("ignored", "row 22 holds “n.d.”")
    assert found.not_number in read.notices[0]
    with pytest.raises(Refusal, match=found.not_number):
        typed_column(read.cells["x"], "number", read.options)


def test_levels_are_in_natural_order():
    assert guess("10", "-2", "1.5").levels == ["-2", "1.5", "10"]
    assert guess("stage 10", "Stage 2", "mild").levels == ["mild", "Stage 2", "stage 10"]
    assert guess(*range(101)).levels == []


def test_spellings_that_differ_in_case_or_spacing_are_one_category():
    read = column("new  york", "New York", "NewYork", "New York", "Leeds")
    typed = typed_column(read.cells["x"], "nominal", read.options)
    assert typed.tolist() == ["New York"] * 4 + ["Leeds"]
    assert not typed.cat.ordered
    assert "“new  york” in row 2 counts as “New York”" in read.notices[0]


def test_an_ordinal_column_takes_the_order_given():
    read = column("high", "LOW", "?")
    typed = typed_column(read.cells["x"], "ordinal", read.options, ["low", "mid", "high"])
    assert typed.cat.ordered
    assert typed.cat.codes.to_dict() == {2: 2, 3: 0, 4: -1}
    with pytest.raises(Refusal, match="Row 2 of “x” holds “high”"):
        typed_column(read.cells["x"], "ordinal", read.options, ["low"])


def test_stored_cells_and_options_are_enough_to_type_a_column(tmp_path):
    read = column("1,5", "NA", "2")
    read.cells.to_parquet(tmp_path / "cells")
    options = ReadOptions(**json.loads(json.dumps(asdict(read.options))))
    typed = typed_column(pd.read_parquet(tmp_path / "cells")["x"], "number", options)
    assert typed.dropna().to_dict() == {2: 1.5, 4: 2}


@pytest.mark.parametrize("name", ["actg175", "german_credit", "heart_cleveland", "penguins"])
def test_a_clean_public_table_reads_as_pandas_reads_it(name):
    path = shared_file(f"data/{name}.csv")
    read, expected = read_table(path.read_bytes()), pd.read_csv(path, na_values="?")
    assert read.notices == []
    for found in describe_columns(read):
        typed = typed_column(read.cells[found.name], found.type, read.options)
        assert typed.dropna().tolist() == expected[found.name].dropna().tolist()


def test_the_extra_header_rows_of_a_qualtrics_export_are_not_cases():
    read = read_table(shared_file("data/survey_qualtrics.csv").read_bytes())
    assert read.cells.index[:2].tolist() == [4, 5]
