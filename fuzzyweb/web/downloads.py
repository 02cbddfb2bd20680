"""Tables as files, in which users' text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

import xlsxwriter
from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from xlsxwriter.worksheet import Worksheet

if TYPE_CHECKING:
    import pandas as pd

TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "pdf": "application/pdf",
    "tex": "application/x-tex; charset=utf-8",
    "svg": "image/svg+xml",
    "png": "image/png",
    "zip": "application/zip",
}
# What a spreadsheet would run: a leading = or @, or a sign before anything but a plain number.
FORMULA = re.compile(r"[=@\t\r]|[-+].*[^\d.,eE+-]|[-+].*[^eE][-+]|[-+][-+eE]")
# Excel garbles accents without this mark, and scripts trip on it, so plain ASCII goes without.
EXCEL_MARK = b"\xef\xbb\xbf"
SHEET_ROWS = 1_048_576  # Excel's limit
FITTED_ROWS = 500  # from which a sheet's columns take their widths


def file_name(title: str, extension: str) -> str:
    return f"{slugify(title, allow_unicode=True)[:80] or 'fuzzyweb'}.{extension}"


def download(content: bytes | str, title: str, extension: str) -> HttpResponse:
    disposition = content_disposition_header(True, file_name(title, extension))
    headers = {"Content-Disposition": disposition or ""}
    return HttpResponse(content, content_type=TYPES[extension], headers=headers)


def table_file(
    title: str, extension: str, header: Sequence[str], rows: Iterable[Sequence[Any]]
) -> HttpResponse:
    if extension not in ("csv", "xlsx"):
        raise Http404
    content = csv_bytes(header, rows) if extension == "csv" else xlsx_bytes(header, rows)
    return download(content, title, extension)


def inert(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def inert_column(cells: pd.Series) -> pd.Series:
    formulas = cells.str.contains(f"^(?:{FORMULA.pattern})")
    return cells.mask(formulas, "'" + cells) if formulas.any() else cells


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(inert, header))
    writer.writerows(map(inert, row) for row in rows)
    content = text.getvalue().encode()
    return content if content.isascii() else EXCEL_MARK + content


def new_workbook(target: io.BytesIO) -> xlsxwriter.Workbook:
    return xlsxwriter.Workbook(target, {"in_memory": True})


def add_sheet(workbook: xlsxwriter.Workbook, name: str | None = None) -> Worksheet:
    """One on which text is written as text, where by default =… and {=…} would be formulas."""
    sheet = workbook.add_worksheet(name)
    sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
    return sheet


def xlsx_bytes(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> bytes:
    target = io.BytesIO()
    with new_workbook(target) as workbook:
        bold, rest = workbook.add_format({"bold": True}), iter(rows)
        # What one sheet cannot hold goes on in the next, under the same header.
        while (first := list(islice(rest, FITTED_ROWS))) or not workbook.worksheets():
            sheet = add_sheet(workbook)
            sheet.write_row(0, 0, header, bold)
            sheet.freeze_panes(1, 0)
            _write_rows(sheet, enumerate(first, 1))
            sheet.autofit()
            _write_rows(sheet, enumerate(islice(rest, SHEET_ROWS - 1 - len(first)), len(first) + 1))
    return target.getvalue()


def _write_rows(sheet: Worksheet, rows: Iterable[tuple[int, Sequence[Any]]]) -> None:
    for number, row in rows:
        for place, cell in enumerate(row):
            if cell != "":
                (sheet.write_string if type(cell) is str else sheet.write)(number, place, cell)
