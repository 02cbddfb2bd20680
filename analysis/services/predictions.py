"""New rows, through a finished run's model."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from django.core.files import File
from django.http import FileResponse

from analysis.kinds import KINDS
from analysis.kinds.common.frames import Data
from analysis.kinds.kind import Predictions
from analysis.models import Run
from analysis.services.datasets import READ_AT_ONCE
from analysis.services.downloads import results_file
from fuzzyweb.errors import Refusal
from fuzzyweb.jobs.models import Status
from fuzzyweb.tables import ReadOptions, read_table
from fuzzyweb.text import name_key, quoted, tidy

MOST_ROWS = 10_000


def predict_typed(run: Run, rows: Sequence[Mapping[str, Any]]) -> Predictions:
    """A column that a row leaves out is a missing cell. One that the dataset never had is a slip."""
    data = _data(run)
    if not 0 < len(rows) <= MOST_ROWS:
        raise Refusal(f"Give from 1 to {MOST_ROWS:,} rows.", "rows")
    if unknown := {name for row in rows for name in row} - data.columns.keys():
        problem = f"The dataset has no column {quoted(sorted(unknown))}."
        raise Refusal(f"{problem} This run uses {quoted(data.weights, 20)}.", "rows")
    text = {name: [_text(row.get(name), data.options) for row in rows] for name in data.weights}
    if data.options.decimal == ",":
        numbers = (name for name in text if data.columns[name]["type"] == "number")
        text |= {name: [_with_comma(cell, name) for cell in text[name]] for name in numbers}
    cells = pd.DataFrame(text, pd.RangeIndex(1, len(rows) + 1), dtype="str")
    return _predict(run, data, cells, data.options, "rows")


def described(found: Predictions) -> list[dict[str, Any]]:
    shares = found.memberships.to_dict("records")
    return [
        {"value": value, "memberships": memberships, "because": found.because(at)}
        | (found.grounds(at) if found.grounds else {})
        | ({"path": found.path(at)} if found.path else {})
        for at, (value, memberships) in enumerate(zip(found.values.tolist(), shares, strict=True))
    ]


def predict_file(run: Run, file: File) -> FileResponse:
    """The file as a CSV, with the results beside each row."""
    data = _data(run)
    if file.size > READ_AT_ONCE:
        raise Refusal(f"A file of new rows may be at most {READ_AT_ONCE >> 20} MB.", "file")
    table = read_table(file.read())
    theirs = {name_key(name): name for name in table.cells}
    if absent := [name for name in needed_columns(run) if name_key(name) not in theirs]:
        raise Refusal(f"The file has no column {quoted(absent)}.", "file")
    present = {name: table.cells[theirs[name_key(name)]] for name in data.weights if name_key(name) in theirs}
    cells = pd.DataFrame(dict.fromkeys(data.weights, "") | present, table.cells.index, dtype="str")
    found = _predict(run, data, cells, table.options, "file")
    results = found.memberships.add_prefix("membership_")
    results.insert(0, "decision" if found.grounds else found.name, found.values)
    if found.grounds:
        grounds = list(map(found.grounds, range(len(results))))
        results["settled_by"] = [each["step"] for each in grounds]
        for name, side in (("rules_for", "matched"), ("rules_against", "conflicting")):
            results[name] = [" ".join(f"#{rule['number']}" for rule in each[side]) for each in grounds]
        if grounds and "flagged" in grounds[0]:
            results["flagged"] = [each["flagged"] for each in grounds]
        unknown = [each["not_recognised"].items() for each in grounds]
        if any(unknown):
            results["not_recognised"] = ["; ".join(map(": ".join, cells)) for cells in unknown]
    return results_file(f"{run} new rows", results, table.cells)


def needed_columns(run: Run) -> list[str]:
    """Those that a decision rests on. The rest only help to guess an unknown cell."""
    return (run.result or {}).get("needed_columns") or list(Data(run).weights)


def _data(run: Run) -> Data:
    if not KINDS[run.kind].predict or run.status != Status.DONE:
        raise Refusal("This run has no model that could take new rows.")
    return Data(run)


def _predict(run: Run, data: Data, cells: pd.DataFrame, options: ReadOptions, field: str) -> Predictions:
    predict = KINDS[run.kind].predict
    assert predict
    try:
        return predict(run, data.new_features(cells, options))
    except Refusal as refusal:
        raise Refusal(str(refusal), field) from None


def _text(value: Any, options: ReadOptions) -> str:
    """A JSON value as the dataset's file would spell it."""
    if isinstance(value, dict | list):
        raise Refusal("A cell is a number, text, true, false or null.", "rows")
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", options.decimal or ".")
    return "" if value is None else tidy(str(value))


def _with_comma(cell: str, name: str) -> str:
    """Reports write 36.5, so people type that, even where the dataset has 36,5 and 1.000."""
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}\.\d{3}", cell):
        both = f"{cell.replace('.', ',')} or {cell.replace('.', '')}"
        raise Refusal(f"In “{name}”, {cell} could be {both}. Write it as one of those.", "rows")
    return cell.replace(".", ",") if re.fullmatch(r"[-+]?\d*\.\d+", cell) else cell
