"""Outside tables and reference cases, which live beside the checkout and may be absent."""

import json
from pathlib import Path

import pandas as pd
import pytest

SHARED = Path(__file__).parents[2] / "shared"


def shared_file(name):
    path = SHARED / name
    if not path.exists():
        pytest.skip(f"../shared/{name} is absent")
    return path


def case(name):
    return json.loads(shared_file(f"cases/{name}.json").read_text())


def case_table(name):
    """A case's columns, its decision and what is expected. Rows count from 1."""
    table, expected = (case(name)[part] for part in ("table", "expected"))
    if "csv" in table:
        frame = real_table(table["csv"], nominal=table.get("all_columns_nominal"))
    else:
        frame = pd.DataFrame(table["rows"], range(1, len(table["rows"]) + 1), table["columns"])
    frame = frame.drop(columns=table.get("ignore", []))
    return frame, frame.pop(table["decision"]), expected


def real_table(name, *, nominal=False):
    return pd.read_csv(shared_file(name), dtype="str" if nominal else None, na_values="?")
