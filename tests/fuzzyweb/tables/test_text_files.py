import pytest

from fuzzyweb.errors import Refusal
from fuzzyweb.tables import MAX_COLUMNS, ReadOptions, limits, read_sheets, read_table

from .files import table, workbook

PLAIN = "name,size\nAnn,1\nBo,2\n"


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace(",", ";"),
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", "|"),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", ",\n") + ",,\n\n",
        "\ufeff" + PLAIN,
        "sep=;\n" + PLAIN.replace(",", ";"),
        '"name", "size"\n"Ann", "1"\n"Bo" , "2"',
        "\nname,size\n\nAnn\xa0,1\n  \nBo,2\n",
    ],
)
def test_every_way_of_saving_a_table_gives_the_same_cells(text):
    read = table(text)
    assert read.cells.to_dict("list") == {"name": ["Ann", "Bo"], "size": ["1", "2"]}
    assert read.notices == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1251"])
def test_the_encoding_is_detected(encoding):
    data = "город,число\nМосква,1\nНовосибирск,2\n".encode(encoding)
    assert read_table(data).cells["город"].tolist() == ["Москва", "Новосибирск"]


def test_a_guessed_code_page_is_shown_and_can_be_overridden():
    data = "name,size\nPeña,1\n".encode("cp1252")
    assert "in row 2 is misspelt" in read_table(data).notices[0]
    assert read_table(data, ReadOptions(encoding="cp1252")).cells["name"][2] == "Peña"


def test_an_accent_at_the_end_of_a_long_file_is_read():
    assert table("name,size\n" + "Ann,1\n" * 40_000 + "Zoë,2").cells["name"].iloc[-1] == "Zoë"


@pytest.mark.parametrize(("typed", "cell"), [("1;3;5", "1;3;5"), ('"(1/5,1/3,1)"', "(1/5,1/3,1)")])
def test_a_triple_stays_in_one_cell(typed, cell):
    read = table("expert,a,b,value\n" + f"Ann,Age,Cost,{typed}\n" * 5)
    assert set(read.cells["value"]) == {cell}


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    assert table('a,b\n"two\nlines",1\n\n5" nail,2\n').cells["a"].to_dict() == {2: "two\nlines", 4: '5" nail'}


def test_a_sheet_is_the_raw_grid_however_ragged():
    (sheet,) = read_sheets(b"Ann\n,A,B\nA,1,3\nB,,1\n\nBo,1,2,3\n")
    assert sheet.cells.shape == (6, 4)
    assert sheet.cells.loc[4].tolist() == ["B", "", "1", ""]
    assert sheet.place(4, 2) == "row 4, column 3"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b" \r\n\n", "empty"),
        (b",,\n,,\n", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "This is a picture"),
        (b"<html><table></table></html>", "web page"),
        (b'[{"a": 1, "b": 2}]', "JSON"),
        (b"a,b\n", "header but no rows"),
        (b"a,b\n1,2\n3,4,5\n6,7\n", "Row 3 has 3 cells"),
        (b'a,b\n1,2\n3,"four\n5,6\n', "quotation mark .* line 3"),
        (b'a,b\n1,"two\n3,"four"\n', "quotation mark .* line 2"),
        pytest.param(b"a,b\n1," + b"x" * 200_000, "too long", id="long cell"),
        pytest.param(b"a," * MAX_COLUMNS + b"a\n", "2,001 columns", id="wide"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(Refusal, match=cause) as refusal:
        read_table(data)
    assert refusal.value.field == "file"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"encoding": "klingon"}, "not a known"),
        ({"encoding": "ascii"}, "Line 2 is not ascii"),
        ({"delimiter": "ab"}, "separator"),
        ({"decimal": ";"}, "decimal mark"),
        ({"header_row": 9}, "Row 9 is empty"),
    ],
)
def test_a_bad_option_is_refused_with_its_cause(options, cause):
    with pytest.raises(Refusal, match=cause):
        table("a,b\né,1\n", **options)


@pytest.mark.parametrize(("limit", "value"), [("MAX_BYTES", len(PLAIN)), ("MAX_ROWS", 2)])
def test_a_file_may_reach_a_limit_but_not_pass_it(monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    table(PLAIN)
    with pytest.raises(Refusal, match="limit"):
        table(PLAIN + "Cy,3\n")


def test_a_nul_inside_a_cell_is_dropped():
    rows = [["na\0me", "n"], *[["fe\0male", "1"]] * 20]
    text = "\n".join(map(",".join, rows)).encode()
    for data in text, workbook(data=rows):
        cells = read_table(data, ReadOptions(encoding="utf-8")).cells
        assert set(cells["name"]) == {"female"}
