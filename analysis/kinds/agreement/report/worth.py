"""What the panel adds to a model, by the number of rows that it learns from."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from analysis.methods.agreement.worth import Worth
from analysis.reports import charts
from analysis.reports.blocks import Block, Chart, Column, Heading, Table, Text

Result = dict[str, Any]

NOTICEABLE = 0.005


def sentence(result: Result) -> str | None:
    """For the size at which it helps most, if it clearly helps at all."""
    if not result.get("worth"):
        return None
    worth = Worth(**result["worth"])
    gains = np.subtract(worth.with_panel, worth.without)
    at = int(gains.argmax())
    if gains[at] < max(NOTICEABLE, 3 * worth.errors[at]) or gains.mean() < NOTICEABLE / 2:
        return None
    text = (
        f"With only {worth.rows[at]:,} rows, heeding the panel raises the {_measure(result)} from "
        f"{worth.without[at]:.3f} to {worth.with_panel[at]:.3f}"
    )
    reached = np.maximum.accumulate(worth.without)
    if worth.with_panel[at] > reached[-1]:
        return f"{text}."
    rows = np.exp(np.interp(worth.with_panel[at], reached, np.log(worth.rows)))
    return f"{text}, which without it takes about {float(f'{rows:.2g}'):,.0f} rows."


def blocks(result: Result) -> Iterator[Block]:
    if not result.get("worth"):
        return
    worth, measure = Worth(**result["worth"]), _measure(result)
    title = measure[0].upper() + measure[1:]
    yield Heading("What is the panel worth?")
    yield Text(
        sentence(result) or f"Heeding the panel does not clearly raise the {measure}, even with few rows."
    )
    curves = {"With the panel": worth.with_panel, "Without it": worth.without}
    if len(worth.rows) > 1:
        paths = {name: list(zip(worth.rows, scores, strict=True)) for name, scores in curves.items()}
        yield Chart(
            "worth",
            f"{title} against the number of rows",
            charts.lines(
                paths, ("Rows learnt from", f"{title} on the other rows"), ("d", ".2f"), least_span=0.1
            ),
            "The panel says which columns to expect much of. It is trusted only as far as the rows agree.",
        )
    yield Table(
        "worth-figures",
        f"{title} with and without the panel",
        [
            Column("Rows", ",d"),
            *(Column(name, ".3f") for name in curves),
            Column("Trust in the panel", ".0%"),
        ],
        list(zip(worth.rows, *curves.values(), worth.trust, strict=True)),
        "Trust starts at 67%, and moves with the evidence.",
        folded=len(worth.rows) > 1,
    )


def _measure(result: Result) -> str:
    return "concordance" if result["selection"]["score"] == "concordance" else "AUC"
