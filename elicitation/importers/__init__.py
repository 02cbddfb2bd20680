"""Judgements from the files that people already have. Nothing here touches the database.

A file is read rightly, or a question is asked. Structure decides wherever it can, since the words
come in every language.
"""

from collections import Counter
from collections.abc import Sequence

from elicitation.importers import long, matrices, survey
from elicitation.importers.reading import File, ImportOptions, Reading, Source, Statement
from fuzzyweb.errors import Refusal
from fuzzyweb.tables import ReadOptions, read_sheets, table_from_sheet
from fuzzyweb.text import quoted

__all__ = ["ImportOptions", "Reading", "Source", "Statement", "read_judgements"]


def read_judgements(contents: Sequence[tuple[str, bytes]], source: Source) -> Reading:
    """Of files given by name and content. Each holds matrices, a row per judgement, or a column per pair."""
    reading = Reading(files=_opened(contents, source))
    try:
        with_matrices = matrices.read(reading, source)
        for file in reading.files:
            used = with_matrices.get(file) or _read_tables(reading, file, source)
            if unread := [sheet.name for sheet in file.sheets if sheet.name not in used]:
                reading.notices.append(f"Sheets that were not read: {quoted(unread)}.")
    except Refusal as refusal:  # the preview still draws the file, so that it can be corrected
        reading.problem = str(refusal)
    return reading


def _opened(contents: Sequence[tuple[str, bytes]], source: Source) -> list[File]:
    files, seen = [], Counter[str]()
    for name, content in contents:
        seen[name] += 1
        name = name if seen[name] == 1 else "{0} ({3}){1}{2}".format(*_split(name), seen[name])
        try:
            sheets = read_sheets(content, ReadOptions(sheet=source.options.sheet or None))
        except Refusal as refusal:
            raise Refusal(f"{name}: {refusal}" if contents[1:] else str(refusal), "file") from None
        files.append(File(name, sheets, f"[{name}]" if contents[1:] else ""))
    return files


def _split(name: str) -> tuple[str, str, str]:
    return name.rpartition(".") if "." in name else (name, "", "")


def _read_tables(reading: Reading, file: File, source: Source) -> set[str]:
    """Returns the names of the sheets that were read."""
    tables, refusals = [], []
    for sheet in file.sheets:
        try:
            header_row = 0 if long.lacks_header(sheet, source) else None
            tables.append((sheet, table_from_sheet(sheet, ReadOptions(header_row=header_row))))
        except Refusal as refusal:  # a sheet of notes, unless there is no other
            refusals.append(refusal)
    if not tables:
        raise refusals[0]
    return long.read(reading, file, tables, source) or survey.read(reading, file, tables, source)
