"""A survey tool's export: a row per respondent, and one or two columns per pair.

pairs       which pair each column is about
codes       what its answers mean
"""

import re
from collections.abc import Sequence

import pandas as pd

from elicitation.importers.reading import File, Reading, Source, Statement, SurveyMap, plain_name
from elicitation.importers.survey import codes
from elicitation.importers.survey.pairs import pairs_of
from fuzzyweb.errors import Refusal
from fuzzyweb.tables import Sheet, Table
from fuzzyweb.text import loose_key, name_key, quoted

NAME_HEADERS = (
    *("expert", "expertname", "name", "yourname", "fullname", "nama", "namalengkap", "nombre", "nome", "nom"),
    *("respondent", "participant", "id", "responseid", "respondentid", "column1"),
)
NOTHING_FOUND = (
    "No judgements were found. Give a row per judgement under the header expert, a, b, value; or matrices, "
    "with 1 on the diagonal; or a column per pair, headed A_B or mapped to its pair."
)


def read(reading: Reading, file: File, tables: Sequence[tuple[Sheet, Table]], source: Source) -> set[str]:
    mapped = [(sheet, table, pairs_of(table, source)) for sheet, table in tables]
    sheet, table, columns = max(mapped, key=lambda found: sum(map(bool, found[2].values())))
    rows = table.cells
    examples = {header: [text for text in rows[header].unique() if text][:4] for header in columns}
    reading.layout, reading.survey = "a column per pair", SurveyMap(columns, examples)
    if not any(columns.values()):
        raise Refusal(NOTHING_FOUND, "file")
    questions = codes.questions_in(rows, columns)
    answers = codes.meanings(reading, source, questions, reading.survey)
    if reading.open_questions:
        return {sheet.name}
    used = {header for question in questions for header in question.headers}
    name_column = _name_column(rows, used, source)
    experts = _experts(reading, rows, name_column, file, source)
    of_file = f" of {file.name}" if file.prefix else ""
    for question, own in zip(questions, answers, strict=True):
        a, b, *under = question.pair
        for number, expert, answer in zip(rows.index, experts, own, strict=True):
            if answer and expert:
                place = f"row {number}, column “{question.headers[0][-80:]}”{of_file}"
                reading.statements.append(
                    Statement(expert, a, b, "".join(under), source.adjusted(answer), place)
                )
    if others := [header[:60] for header in columns if header not in used and header != name_column]:
        reading.notices.append(f"Columns that were not read as pairs: {quoted(others)}.")
    return {sheet.name}


def _name_column(rows: pd.DataFrame, used: set[str], source: Source) -> str | None:
    if chosen := source.options.expert_column:
        if chosen not in rows:
            raise Refusal(f"The file has no column “{chosen}”.", "expert_column")
        return chosen
    # Kobo puts a group's name before a question's. An anonymous form leaves its column of names empty.
    others = {
        loose_key(re.split(r"[/.](?=\w)", header)[-1]): header
        for header in rows
        if header not in used and (len(rows) == 1 or rows[header].nunique() > 1) and rows[header].any()
    }
    return next((others[name] for name in NAME_HEADERS if name in others), None)


def _experts(
    reading: Reading, rows: pd.DataFrame, column: str | None, file: File, source: Source
) -> list[str]:
    given = [plain_name(text) for text in rows[column]] if column else [""] * len(rows)
    numbered = f"{file.stem}: respondent" if file.prefix else "Respondent"
    names = [
        f"{numbered} {name}" if name.isdigit() else name or reading.default_expert(source, file, number)
        for number, name in enumerate(given, 1)
    ]
    reading.made_up_names.update(f"{numbered} {name}" for name in given if name.isdigit())
    seen: dict[str, int] = {}
    for row, name in zip(rows.index, names, strict=True):
        if (earlier := seen.setdefault(name_key(name), row)) != row:
            return _of_repeated_names(
                reading, source, names, f"In row {row}, “{name}” answers again after row {earlier}."
            )
    return names


def _of_repeated_names(reading: Reading, source: Source, names: list[str], text: str) -> list[str]:
    """An empty name passes over its row."""
    choices = {"last": "The same person: use their last row", "others": "Different people of one name"}
    reply, keys = reading.ask(source, "repeated-names", text, choices), list(map(name_key, names))
    last, turns, found = {key: at for at, key in enumerate(keys)}, dict.fromkeys(keys, 0), []
    for at, (key, name) in enumerate(zip(keys, names, strict=True)):
        turns[key] += 1
        if reply == "last":
            found.append(name if last[key] == at else "")
        else:
            found.append(name if turns[key] == 1 else f"{name} ({turns[key]})")
    return found
