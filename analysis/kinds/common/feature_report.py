"""The part of a report that says which columns were used, and why those."""

from collections.abc import Iterator, Mapping
from typing import Any

from analysis.cells import is_logged
from analysis.models import Run
from analysis.reports.blocks import Block, Column, Table, Text
from elicitation.ahp import METHOD_NAMES
from fuzzyweb.text import counted, listed


def feature_blocks(run: Run, extra: Mapping[Column, Mapping[str, float]] = {}) -> Iterator[Block]:
    """`extra` adds a kind's own figure for each column."""
    selection = run.inputs["selection"]
    rows = [
        [
            feature["column"],
            *([feature["criterion"]] if selection else []),
            feature["weight"],
            *(figures.get(feature["column"]) for figures in extra.values()),
        ]
        for feature in run.inputs["features"]
    ]
    names = [Column("Column"), *([Column("Criterion")] if selection else [])]
    note = f"The weights are the panel’s{_how_ranked(selection)}." if selection else ""
    yield Table("features", "Columns used", [*names, Column("Weight", ".1%"), *extra], rows, note)
    if not selection:
        return
    if missing := selection["without_column"]:
        yield Text(f"Criteria that had no usable column, and so played no part: {listed(missing, 30)}.")
    if not selection["cut"]:
        return
    if selection["close_above"]:
        yield Text(
            f"The cut is not firm: the panel does not separate {listed(selection['close_above'])}, "
            f"above it, from {listed(selection['close_below'])}, below it.",
            spread=True,
        )
    if selection["experts"] < 2:
        return
    yield Table(
        "selection",
        "How often each criterion makes the cut",
        [Column("Criterion"), Column("Here"), Column("With other such experts", ".0%")],
        [
            [name, side.capitalize(), selection["chances"][name]]
            for side in ("kept", "cut")
            for name in selection[side]
        ],
        spread=True,
    )


def data_sentence(run: Run, *, own_units: bool = False, used: int | None = None) -> str:
    """For the method: which rows and columns, and where the weights came from."""
    data, features = run.inputs["data"], run.inputs["features"]
    rows = f"the {counted(data['kept'], 'row')} of “{data['name']}”"
    where = f" where {' and '.join(run.params['filter'])}" * bool(run.params["filter"])
    text = f"The data were {rows}{where}, in {counted(len(features), 'column')}"
    if selection := run.inputs["selection"]:
        kept = counted(len(selection["kept"]), "criterion", "criteria")
        experts = counted(selection["experts"], "expert")
        text += (
            f" that stand for {kept} as ranked by {experts}{_how_ranked(selection)}, and share their weights."
        )
    else:
        text += " weighted by the analyst." if run.params["weights"] else " of equal weight."
    if used is not None and used < data["kept"]:
        text += f" Missing cells left {counted(used, 'row')} to work from."
    if own_units:
        return text
    names = {feature["column"] for feature in features}
    logged = [c["name"] for c in data["columns"] if c["name"] in names and is_logged(c)]
    return text + f" The logarithm was taken of {listed(logged, 30)}." * bool(logged)


def _how_ranked(selection: Mapping[str, Any]) -> str:
    if "method" not in selection:  # it was stored without one
        return ""
    return f" ({METHOD_NAMES[selection['method']]}, round {selection['round']})"
