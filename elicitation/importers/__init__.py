"""Judgements from the files that people already have. Nothing here touches the database."""

from elicitation.importers import long, matrices, survey
from elicitation.importers.reading import ImportOptions, Reading, Source, Statement
from fuzzyweb.errors import Refusal
from fuzzyweb.tables import ReadOptions, read_sheets, table_from_sheet

__all__ = ["ImportOptions", "Reading", "Source", "Statement", "read_judgements"]


def read_judgements(content: bytes, source: Source) -> Reading:
    """Tell the layout from the cells: matrices, a row per judgement, or a column per pair."""
    sheets = read_sheets(content, ReadOptions(sheet=source.options.sheet or None))
    if reading := matrices.read(sheets, source):
        return reading
    tables, refusals = [], []
    for sheet in sheets:
        try:
            tables.append((sheet, table_from_sheet(sheet)))
        except Refusal as refusal:  # a sheet of notes, unless there is no other
            refusals.append(refusal)
    if not tables:
        raise refusals[0]
    reading = long.read(tables, source) or survey.read(tables, source)
    reading.note_unread(sheets)
    return reading
