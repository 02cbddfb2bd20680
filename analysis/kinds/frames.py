"""A run's data, as it was when the run was made. A frame's index is the row's place in the file."""

import pandas as pd

from analysis import storage
from analysis.models import Run
from fuzzyweb.tables import ReadOptions, typed_column
from fuzzyweb.text import tidy


def load_columns(run: Run, names: list[str]) -> pd.DataFrame:
    """These columns, typed. An ignored one is a category."""
    data = run.inputs["data"]
    types = {column["name"]: column["type"] for column in data["columns"]}
    options = ReadOptions(**data["reading"])
    cells = storage.load_frame(data["cells"], list(dict.fromkeys(names)))
    return pd.DataFrame(
        {
            name: typed_column(column, "number" if types[name] == "number" else "nominal", options)
            for name, column in cells.items()
        }
    )


def row_numbers(run: Run, index: pd.Index) -> list[int]:
    """Rows as users count them: from 1 below the header, whatever a run filtered out."""
    whole = storage.load_frame(run.inputs["data"]["cells"], []).index
    return (whole.get_indexer(index) + 1).tolist()


def row_names(run: Run, index: pd.Index) -> list[str]:
    """What the table calls these rows, if it has a column for that."""
    data = run.inputs["data"]
    if not data["names"]:
        return [""] * len(index)
    cells = storage.load_frame(data["cells"], [data["names"]]).loc[index, data["names"]]
    return [tidy(text)[:80] for text in cells]
