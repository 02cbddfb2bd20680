"""Files written by the libraries of statistics packages, and tables with rows that are not cases."""

import pandas as pd
import pyreadstat
import pytest

from fuzzyweb.errors import Refusal
from fuzzyweb.tables import describe_columns, read_table

FRAME = pd.DataFrame({"age": [31.0, 45, 999, 52, 28, 60], "pain": [3.0, 1, 2, 2, 9, 1]})
PAIN = {1: "Slight", 2: "Bad", 3: "Awful"}


def columns_of(content):
    table = read_table(content.encode() if isinstance(content, str) else content)
    return table, {column.name: column for column in describe_columns(table)}


def test_spss_keeps_labels_order_and_missing_codes(tmp_path):
    pyreadstat.write_sav(
        FRAME,
        tmp_path / "a.sav",
        column_labels=["Age in years", "How bad is it?"],
        variable_value_labels={"pain": PAIN | {9: "No answer"}},
        missing_ranges={"age": [999], "pain": [9]},
        variable_measure={"age": "scale", "pain": "ordinal"},
    )
    table, columns = columns_of((tmp_path / "a.sav").read_bytes())
    assert table.cells["age"].tolist() == ["31", "45", "", "52", "28", "60"]
    assert table.cells["pain"].tolist() == ["Awful", "Slight", "Bad", "Bad", "", "Slight"]
    assert (columns["pain"].type, list(table.declared["pain"].levels)[:3]) == ("ordinal", list(PAIN.values()))
    assert table.declared["age"].description == "Age in years"


def test_stata_keeps_labels(tmp_path):
    FRAME.assign(pain=[3, 1, 2, 2, 3, 1]).to_stata(
        tmp_path / "a.dta", write_index=False, value_labels={"pain": PAIN}
    )
    table, _ = columns_of((tmp_path / "a.dta").read_bytes())
    assert table.cells["pain"].tolist()[:3] == ["Awful", "Slight", "Bad"]


def test_sas_transport(tmp_path):
    pyreadstat.write_xport(FRAME, tmp_path / "a.xpt")
    assert columns_of((tmp_path / "a.xpt").read_bytes())[0].cells["age"].tolist()[:2] == ["31", "45"]


def test_parquet_keeps_an_order():
    sizes = pd.Categorical(["tiny", "vast", "fair"] * 2, ["tiny", "fair", "vast"], ordered=True)
    table, columns = columns_of(FRAME.assign(size=sizes).to_parquet())
    assert (columns["size"].type, list(table.declared["size"].levels)) == (
        "ordinal",
        ["tiny", "fair", "vast"],
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_arff_declares_codes_as_categories(encoding):
    head = "% notes\n@RELATION r\n@ATTRIBUTE 'a b' NUMERIC\n@ATTRIBUTE c {1,2,3}\n@DATA\n"
    table, columns = columns_of((head + "1.5,1\n?,3\n2,2\n").encode(encoding))
    assert table.cells["a b"].tolist() == ["1.5", "", "2"]
    assert columns["c"].type == "nominal"


@pytest.mark.parametrize("kept", [0.1, 0.5])
def test_a_file_that_was_cut_short_is_refused_by_its_format(tmp_path, kept):
    pyreadstat.write_sav(pd.concat([FRAME] * 200), tmp_path / "a.sav")
    for name, content in (("SPSS", (tmp_path / "a.sav").read_bytes()), ("Parquet", FRAME.to_parquet())):
        with pytest.raises(Refusal, match=name):
            read_table(content[: int(len(content) * kept)])


@pytest.mark.parametrize(
    ("start", "name"),
    [(b"MATLAB 5.0 MAT-file", "MATLAB"), (b"1 1:0.5 2:0.25 7:1\n", "LIBSVM"), (b"\x1f\x8b\x08\0", "RData")],
)
def test_another_format_is_refused_by_name(start, name):
    with pytest.raises(Refusal, match=name):
        read_table(start * 3)


def test_summary_rows_are_told_by_their_numbers_in_any_language():
    rows = [(f"Desa {n}", n * 3 + 1, 40 - n * n) for n in range(6)]
    sums = [sum(row[at] for row in rows) for at in (1, 2)]
    lines = [("nama", "luas", "jiwa"), *rows, ("Semua", *sums)]
    table, _ = columns_of("\n".join(",".join(map(str, line)) for line in lines))
    assert table.cells["nama"].tolist() == [row[0] for row in rows]


def test_a_row_of_units_is_no_case():
    table, columns = columns_of("mass,length\nkg,cm\n" + "".join(f"{n}.5,{n * n}\n" for n in range(9)))
    assert (len(table.cells), {column.type for column in columns.values()}) == (9, {"number"})


@pytest.mark.parametrize("name", ["patient_id", "Study ID #", "ident"])
def test_repeated_ids_are_not_features(name):
    _, columns = columns_of(f"{name},dose\n" + "".join(f"{1000 + n // 3},{n % 7}\n" for n in range(60)))
    assert columns[name].type == "ignored"


def test_a_repeated_header_and_the_dots_of_statistical_offices():
    table, columns = columns_of("land,gdp\n" + "a,1.5\nb,..\nc,2\n" + "land,gdp\n" + "d,…\ne,4\n")
    assert (table.cells["land"].tolist(), columns["gdp"].type) == (list("abcde"), "number")


def test_a_heading_among_the_rows_is_no_case_but_a_lone_name_is():
    rows = [f",s{n},{n},{n % 3},{n * n}" for n in range(12)]
    table, _ = columns_of("\n".join(["group,name,a,b,c", *rows[:6], "Birds,,,,", ",absent,,,", *rows[6:]]))
    assert table.cells["name"].tolist() == [
        *(f"s{n}" for n in range(6)),
        "absent",
        *(f"s{n}" for n in range(6, 12)),
    ]


@pytest.mark.parametrize("title", ["", "Sales in May\n\n"])
def test_a_basket_to_a_line(title):
    table, _ = columns_of(title + "ink,pad,pen\nPen,ink\npad\nink,pen\nglue,pad,ink\npen,glue\n")
    assert {name: "".join(own) for name, own in table.cells.items()} == (
        {"ink": "110110", "pad": "101010", "pen": "110101", "glue": "000011"}
    )
