"""Small files, made on the spot."""

from io import BytesIO

import xlsxwriter

from fuzzyweb.tables import ReadOptions, describe_columns, read_table, typed_column


def table(text, **options):
    return read_table(text.encode(), ReadOptions(**options))


def column(*cells, name="x", **options):
    """A table whose first column holds `cells`."""
    return table(f"{name}\tother\n" + "".join(f"{cell}\tword\n" for cell in cells), **options)


def guess(*cells, **options):
    return describe_columns(column(*cells, **options))[0]


def numbers(read, name="x"):
    return typed_column(read.cells[name], "number", read.options).tolist()


def workbook(**sheets):
    """Each sheet is a list of rows, or a dict of cells by address."""
    file = BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "default_date_format": "d-mmm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            if isinstance(rows, list):
                rows = {f"A{number}": row for number, row in enumerate(rows, 1)}
            for address, row in rows.items():
                sheet.write_row(address, row if isinstance(row, list) else [row])
    return file.getvalue()
