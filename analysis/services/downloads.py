"""A run's files, for pages and REST alike."""

from tempfile import TemporaryFile

import pandas as pd
import pyarrow as pa
import pyarrow.csv
from django.http import FileResponse, Http404, HttpResponse

from analysis import storage
from analysis.kinds import report_of
from analysis.models import Run
from analysis.reports import drawing
from analysis.reports.blocks import Chart, Table
from fuzzyweb.downloads import (
    EXCEL_MARK,
    TYPES,
    download,
    file_name,
    inert,
    inert_column,
    table_file,
)


def rows_file(run: Run) -> FileResponse:
    """The data as it was uploaded, with the run's results beside each row."""
    if not run.rows:
        raise Http404("This run has no results for each row.")
    results = storage.load_frame(run.rows)
    cells = storage.load_frame(run.inputs["data"]["cells"]).loc[results.index]
    cells = cells.apply(inert_column).rename(
        columns=lambda name: f"{name} (data)" if name in results else inert(name)
    )
    plain = all(name.isascii() and column.str.isascii().all() for name, column in cells.items())
    table = pa.Table.from_pandas(pd.concat([cells, results], axis=1), preserve_index=False)
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    file.write(b"" if plain else EXCEL_MARK)
    pyarrow.csv.write_csv(table, file)
    file.seek(0)
    name = file_name(f"{run.title} rows", "csv")
    return FileResponse(file, as_attachment=True, filename=name, content_type=TYPES["csv"])


def block_file(run: Run, slug: str, extension: str) -> HttpResponse:
    """One table or chart of the report."""
    for block in report_of(run):
        if isinstance(block, Table) and block.slug == slug:
            return table_file(block.title, extension, block.header, block.rows)
        if isinstance(block, Chart) and block.slug == slug and extension in ("svg", "png"):
            return download(drawing.as_file(block, extension), block.title, extension)
    raise Http404("The report has no such table or chart in that format.")
