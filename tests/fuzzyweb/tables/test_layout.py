import pytest

from fuzzyweb.tables import read_sheets, table_from_sheet

from .files import table

HEADER = "kind,length,mass\n"
ROWS = "cat,40,4\ndog,70,20\ncat,45,5\ndog,60,15\n"


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        ("Pets\n\n" + HEADER + ROWS, "Row 3 is the header"),
        ("Exported,2024-01-31\nRows,4\n" + HEADER + ROWS, "Row 3 is the header"),
        ("Animal,Measures,\n" + HEADER + ROWS, "Row 2 is the header"),
        (HEADER + ",cm,kg\n" + ROWS, "Row 2 looks like a row of units"),
        (HEADER + ",-,-\n" + ROWS, "Row 2 looks like a row of units"),
        (HEADER + ROWS + "Total,215,44\n", "Row 6 looks like a summary"),
        (HEADER + ROWS + "\nWeighed in May\n", "Row 7 looks like a note"),
        (HEADER + ROWS + "Source: the vet\n", "Row 6 looks like a note"),
    ],
)
def test_what_surrounds_a_table_is_left_out_with_a_notice(text, notice):
    read = table(text)
    assert read.cells.to_dict("list") == table(HEADER + ROWS).cells.to_dict("list")
    assert len(read.notices) == 1
    assert notice in read.notices[0]


def test_a_category_called_average_is_not_a_summary():
    assert len(table("grade,n\naverage,1\ngood,2\naverage,3\n").cells) == 3


def test_a_blank_corner_does_not_hide_the_header():
    assert list(table(",colour\nsky,blue\ngrass,green\n").cells) == ["Column 1", "colour"]


def test_blank_and_repeated_names_are_made_unique():
    read = table("a,,A,a (2),b\n1,2,3,4,5\n6,7,8,9,0\n")
    assert list(read.cells) == ["a", "Column 2", "A (3)", "a (2)", "b"]
    assert len(read.notices) == 2


def test_a_table_with_no_header_is_noticed_and_can_be_read_whole():
    assert "set the header row to 0" in table(ROWS).notices[0]
    assert table(ROWS, header_row=0).cells["Column 2"].tolist() == ["40", "70", "45", "60"]


def test_the_header_row_can_be_chosen():
    assert list(table("x,y,z\n" + HEADER + ROWS, header_row=2).cells) == ["kind", "length", "mass"]


def test_a_short_row_is_padded_with_a_notice():
    read = table(HEADER + ROWS + "cat,50\n")
    assert read.cells.loc[6].tolist() == ["cat", "50", ""]
    assert "Row 6 has only 2 of the header's 3 cells" in read.notices[0]


def test_a_single_column_is_noticed():
    assert "Only one column" in table("a b\nx y\n").notices[0]


def test_a_file_that_splits_evenly_at_commas_and_at_semicolons_is_noticed():
    text = "Mass, kg;Height, m\n1,5;2,5\n3,5;4,5\n"
    assert "choose the semicolon" in table(text).notices[0]
    assert list(table(text, delimiter=";").cells) == ["Mass, kg", "Height, m"]


def test_a_sheet_already_read_gets_the_same_header_rule():
    text = "Pets\n" + HEADER + ROWS
    read = table_from_sheet(read_sheets(text.encode())[0])
    assert read.cells.equals(table(text).cells)
    assert read.options == table(text).options
