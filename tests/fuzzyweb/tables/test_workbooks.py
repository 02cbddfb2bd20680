import datetime
import io
import struct
import sys
import zipfile

import pytest

from fuzzyweb.errors import Refusal
from fuzzyweb.tables import ReadOptions, limits, read_sheets, read_table

from .files import numbers, workbook

ROWS = [["x", "y"], [1.234, "a"], [2.0, "b"]]


def test_cells_become_exact_text():
    (sheet,) = read_sheets(workbook(Ann=[[3.0, 1 / 3, True, datetime.date(2024, 1, 3), " 007 "]]))
    assert sheet.cells.loc[1].tolist() == ["3", repr(1 / 3), "TRUE", "2024-01-03", "007"]


def test_a_cell_keeps_its_address():
    (sheet,) = read_sheets(workbook(Ann={"C4": "here"}, Unused=[]))
    assert sheet.cells.loc[4, 2] == "here"
    assert sheet.place(4, 2) == "cell C4 of sheet “Ann”"
    assert sheet.place(1, 26) == "cell AA1 of sheet “Ann”"


def test_the_first_sheet_with_a_table_is_read_and_the_others_are_named():
    data = workbook(About=[["Our data"]], First=ROWS, Second=[["z"], [1]])
    read = read_table(data)
    assert (read.options.sheet, read.sheets) == ("First", ["About", "First", "Second"])
    assert "“About”, “Second”" in read.notices[0]
    assert list(read_table(data, ReadOptions(sheet="Second")).cells) == ["z"]
    with pytest.raises(Refusal, match="no sheet “Third”"):
        read_table(data, ReadOptions(sheet="Third"))


@pytest.mark.parametrize("decimal", [None, ".", ","])
def test_a_workbooks_own_numbers_are_never_in_doubt(decimal):
    read = read_table(workbook(Data=ROWS), ReadOptions(decimal=decimal))
    assert (numbers(read), read.notices) == ([1.234, 2], [])


def test_text_with_decimal_commas_does_not_change_a_workbooks_own_numbers():
    read = read_table(workbook(Data=[["x", "y"], [1.234, "1,5"], [2.345, "2,5"]]))
    assert numbers(read) == [1.234, 2.345]
    assert any("row 2 holds “1,5”" in notice for notice in read.notices)


def test_numbers_stored_as_text_follow_the_number_rule():
    read = read_table(workbook(Data=[["x", "y"], ["3.750", "1,5"], ["4.100", "2,5"]]))
    assert numbers(read) == [3750, 4100]


def encrypted_workbook():
    """The bare container in which Excel keeps an encrypted workbook."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF

    def entry(name, kind, child):
        name = name.encode("utf-16-le") + b"\0\0"
        return struct.pack("<64sHBB3I36xIQ", name, len(name), kind, 1, free, free, child, end, 0)

    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H6x10I", 62, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, end, 0, end, 0, 0
    )
    sectors = struct.pack("<2I", 0xFFFFFFFD, end)
    directory = entry("Root Entry", 5, 1) + entry("EncryptedPackage", 2, free)
    return header.ljust(512, b"\xff") + sectors.ljust(512, b"\xff") + directory.ljust(512, b"\0")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: workbook(Data=[]), "workbook is empty"),
        (lambda: workbook(Data=ROWS)[:2000], "damaged"),
        (encrypted_workbook, "password"),
        (lambda: workbook(Data={"A1": 1, "XFD1": 1}), "16,384 columns"),
        (lambda: workbook(Data={"A1": 1, "ZZ100000": 1}), "stray cell"),
    ],
)
def test_a_bad_workbook_is_refused_with_its_cause(make, cause):
    with pytest.raises(Refusal, match=cause):
        read_table(make())


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    data = workbook(Data=ROWS)
    monkeypatch.setattr(limits, "MAX_BYTES", len(data))
    with pytest.raises(Refusal, match="unpacks"):
        read_table(data)


def rewritten(archive, old, new):
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as source, zipfile.ZipFile(result, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return result.getvalue()


def open_document(rows):
    result, kind = io.BytesIO(), "application/vnd.oasis.opendocument.spreadsheet"
    content = f'<table:table table:name="Data">{rows}</table:table>'
    with zipfile.ZipFile(result, "w") as archive:
        archive.writestr("mimetype", kind)
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest></manifest:manifest>")
        archive.writestr("content.xml", content)
    return result.getvalue()


def repeated(rows, columns):
    one = 'office:value-type="float" office:value="1"'
    cell = f'<table:table-cell table:number-columns-repeated="{columns}" {one}/>'
    return open_document(f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>')


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_a_small_workbook_cannot_ask_for_gigabytes():
    far = rewritten(
        workbook(Data={"A1": 1, "CL1000000": 1}), b'<c r="CL1000000">', b'<c t="n" r="CL1000000">'
    )
    assert len(read_table(repeated(5, 3), ReadOptions(header_row=0)).cells) == 5
    for data in (far, repeated(1_000_000, 90)):
        with pytest.raises(Refusal, match="past the limit of memory"):
            read_table(data)
