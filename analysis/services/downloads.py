"""A run's files, for pages, shared links and REST alike."""

from collections.abc import Sequence
from dataclasses import replace
from tempfile import TemporaryFile

import pandas as pd
import pyarrow as pa
import pyarrow.csv
from django.http import FileResponse, Http404, HttpResponse
from django.utils.timezone import localtime

from analysis import storage
from analysis.cell_files import load_text
from analysis.kinds import KINDS, report_of
from analysis.kinds.kind import View
from analysis.methods.common.compiled import in_threads
from analysis.models import Run
from analysis.reports import drawing, html, latex, pdf, xlsx
from analysis.reports.blocks import Block, Chart, Document, Notices, Table
from fuzzyweb.web import downloads

RENDERERS = {"pdf": pdf.render, "xlsx": xlsx.render}


def report_file(run: Run, view: View, extension: str) -> HttpResponse:
    if extension not in RENDERERS:
        raise Http404("A report downloads as pdf or xlsx.")
    made = f"{localtime(run.created_at):%-d %B %Y}"
    subtitle = f"{run.study} · {made} · fuzzyweb {run.version}"
    blocks = report_of(run, replace(view, complete=True))
    if run.outdated:
        blocks.insert(
            0, Notices(["Out of date: the judgements or the data have changed since this was made."])
        )
    document = Document(run.title, subtitle, blocks)
    return downloads.download(RENDERERS[extension](document), f"{run.study} {run}", extension)


def block_file(run: Run, view: View, slug: str, extension: str) -> HttpResponse:
    return one_block(report_of(run, view), slug, extension)


def one_block(blocks: Sequence[Block], slug: str, extension: str) -> HttpResponse:
    """One table or chart of a report."""
    for block in blocks:
        if isinstance(block, Table) and block.slug == slug:
            if extension == "tex":
                return downloads.download(latex.render_table(block), block.title, extension)
            table = block.for_spreadsheets()
            return downloads.table_file(table.title, extension, table.header, table.rows)
        if isinstance(block, Chart) and block.slug == slug:
            if extension == "html":
                return HttpResponse(html.render_chart(block))
            if extension in ("svg", "png"):
                return downloads.download(drawing.as_file(block, extension), block.title, extension)
    raise Http404("The report has no such table or chart in that format.")


def rows_file(run: Run) -> FileResponse:
    """The data as it was uploaded, with the results beside each row; or a ranking's draws."""
    if not run.rows:
        raise Http404("This run has no results for each row.")
    results = storage.load_frame(run.rows)
    if with_names := KINDS[run.kind].name_rows:
        results = with_names(run, results)
    cells = load_text(run.inputs["data"]["cells"]).reindex(results.index) if run.dataset_id else None
    return results_file(f"{run} rows", results, cells)


def results_file(title: str, frame: pd.DataFrame, cells: pd.DataFrame | None) -> FileResponse:
    if cells is not None:
        suffix = " (data)"
        while any(name + suffix in cells for name in frame):  # as when a rows.csv is uploaded
            suffix += "*"
        cells = cells.rename(columns={name: name + suffix for name in frame})
        frame = pd.concat([cells, frame], axis=1)
    texts = dict(frame.select_dtypes("str").items())
    inert = dict(zip(texts, in_threads(downloads.inert_column, texts.values()), strict=True))
    frame = pd.DataFrame(dict(frame.items()) | inert, copy=False)
    plain = "".join(frame).isascii() and all(text.str.isascii().all() for text in texts.values())
    table = pa.Table.from_pandas(frame.rename(columns=downloads.inert), preserve_index=False)
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    file.write(b"" if plain else downloads.EXCEL_MARK)
    pyarrow.csv.write_csv(table, file)
    file.seek(0)
    name, kind = downloads.file_name(title, "csv"), downloads.TYPES["csv"]
    return FileResponse(file, as_attachment=True, filename=name, content_type=kind)
