"""A dataset's columns: their types and settings, and the criteria that they stand for."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import asdict
from typing import Any

import pandas as pd
from django.db import transaction

from analysis import cell_files, cells
from analysis.cells import Column
from analysis.methods.terms import Term, check_terms, propose_terms
from analysis.methods.terms.words import in_natural_order
from analysis.models import Dataset
from analysis.services.suggestions import suggested_links
from elicitation.design.hierarchy import Hierarchy
from elicitation.design.outline import Node
from elicitation.models import Item
from elicitation.services import log
from elicitation.services.criteria import set_items
from fuzzyweb.errors import Refusal
from fuzzyweb.tables import ReadOptions, Table, describe_columns
from fuzzyweb.tables.columns import MAX_LEVELS
from fuzzyweb.text import quoted

# The settings that change what a column's cells mean.
MEANING = ("missing_codes", "type", "levels", "terms", "log")


class OrderUnknown(Refusal):
    def __init__(self, name: str, levels: Sequence[str]) -> None:
        super().__init__(f"In which order do {quoted(levels)} of “{name}” come? Give them lowest first.")
        self.name = name


def first_columns(
    dataset: Dataset, table: Table, progress: Callable[[float], None]
) -> tuple[list[Column], dict[str, pd.Series]]:
    """The reader's guesses, with what the analyst chose before wherever that still fits.

    Also the values under those guesses, to be stored beside the text.
    """
    hierarchy = Hierarchy.of(dataset.study)
    earlier = _settings_so_far(dataset)
    columns: list[Column] = []
    guessed: dict[str, pd.Series] = {}
    for found in describe_columns(table, progress=lambda share: progress(share / 2)):
        progress((1 + len(columns) / table.cells.shape[1]) / 2)
        before, text = earlier.get(found.name, {}), table.cells[found.name]
        column: Column = asdict(found) | {"role": before.get("role", "feature"), "chosen": {}}
        column |= {"link": before["link"]} if "link" in before else {}
        column["profile"] = {}
        if column.pop("in_file_order"):
            column["declared"] = {"type": found.type, "levels": found.levels}
        if found.type != "ignored":
            typed = cells.values(text, column, table.options)
            column["profile"] = cells.profile(typed, column)
            guessed |= (
                {found.name: typed}
                if found.type == "number" or (found.type == "nominal" and found.levels)
                else {}
            )
        if before.get("chosen"):
            with suppress(Refusal):
                column = _with_meaning(column, before["chosen"], text, table.options)
        if criterion := criterion_of(column, hierarchy):
            column["link"] = criterion.pk  # so that renaming the criterion does not unlink it
        columns.append(column)
    return columns, guessed


def settings_set_aside(dataset: Dataset, columns: Sequence[Column]) -> dict[str, Column]:
    """What the analyst chose before, and these new columns have not taken up."""
    taken = {column["name"]: column["chosen"] for column in columns}
    return {name: own for name, own in _settings_so_far(dataset).items() if taken.get(name) != own["chosen"]}


def _settings_so_far(dataset: Dataset) -> dict[str, Column]:
    settings = dict(dataset.set_aside)
    for column in dataset.columns:
        own = {key: column[key] for key in ("role", "link", "chosen") if key in column}
        own["chosen"] = own["chosen"] or settings.get(column["name"], own)["chosen"]
        if own != {"role": "feature", "chosen": {}}:
            settings[column["name"]] = own
    return settings


def change_columns(dataset: Dataset, changes: Sequence[Mapping[str, Any]]) -> None:
    """Each change has a column's `name`, and any of `role`, `criterion` and `MEANING`.

    Reading a long column takes seconds, so no lock is held: if another change gets in first,
    this one starts again.
    """
    while True:
        dataset.refresh_from_db()
        columns = _changed(dataset, changes)
        unchanged = dataset.row().filter(revision=dataset.revision)
        if columns == dataset.columns or unchanged.update(columns=columns, revision=dataset.revision + 1):
            if names := [
                new["name"] for new, old in zip(columns, dataset.columns, strict=True) if new != old
            ]:
                log.record(dataset.study, f"Changed {quoted(names)} in “{dataset}”")
            return dataset.refresh_from_db()


def proposed_terms(dataset: Dataset, column: Column, shape: str, names: Sequence[str]) -> list[Term]:
    text = cell_files.load_text(dataset.cells, [column["name"]])[column["name"]]
    fuzzy = cells.values(text, column | {"type": "fuzzy"}, ReadOptions(**dataset.reading))
    return propose_terms(fuzzy, shape, names)


def criterion_of(column: Column, hierarchy: Hierarchy) -> Item | None:
    """The leaf that it is linked to, or else the one of its name, ignoring case and punctuation."""
    if "link" in column and column["link"] is None:
        return None
    item = hierarchy.items.get(column.get("link", 0)) or hierarchy.find(column["name"])
    return item if item and hierarchy.is_leaf(item) else None


def described_columns(dataset: Dataset) -> list[Column]:
    """Each with its `number`, from 1, and the name of its `criterion` and `suggested_criterion`, or None."""
    hierarchy = Hierarchy.of(dataset.study)
    linked = {c["name"]: getattr(criterion_of(c, hierarchy), "name", None) for c in dataset.columns}
    loose = [
        c["name"]
        for c in dataset.columns
        if is_feature(c) and not linked[c["name"]] and c.get("link", 0) is not None
    ]
    suggested = suggested_links(
        loose, [leaf.name for leaf in hierarchy.leaves if leaf.name not in linked.values()]
    )
    return [
        column
        | {
            "number": number,
            "criterion": linked[column["name"]],
            "suggested_criterion": suggested.get(column["name"]),
        }
        for number, column in enumerate(dataset.columns, 1)
    ]


def find_column(dataset: Dataset, name: str, field: str) -> Column:
    for column in dataset.columns:
        if column["name"] == name:
            return column
    known = quoted(column["name"] for column in dataset.columns)
    raise Refusal(f"“{dataset}” has no column “{name}”. It has {known}.", field)


def adopt_as_criteria(dataset: Dataset) -> None:
    """Add each feature that stands for no criterion yet to the study's criteria."""
    hierarchy = Hierarchy.of(dataset.study)
    loose = [c for c in dataset.columns if is_feature(c) and not criterion_of(c, hierarchy)]
    with transaction.atomic():
        set_items(dataset.study, hierarchy.outline() + [Node(column["name"]) for column in loose])
        change_columns(dataset, [{"name": c["name"], "criterion": c["name"]} for c in loose])


def is_feature(column: Column) -> bool:
    return column["role"] == "feature" and column["type"] != "ignored"


def naming_column(dataset: Dataset) -> str | None:
    """The first column that is not a feature's numbers and in which most rows differ."""
    differing = (c for c in dataset.columns if c["distinct"] >= 0.9 * dataset.rows)
    named = (c for c in differing if c["type"] in ("ignored", "nominal"))
    return next((c["name"] for c in named if c["not_number"] or "identifier" in c["reason"]), None)


def _changed(dataset: Dataset, changes: Sequence[Mapping[str, Any]]) -> list[Column]:
    hierarchy, options = Hierarchy.of(dataset.study), ReadOptions(**dataset.reading)
    columns = {column["name"]: column for column in deepcopy(dataset.columns)}
    for change in changes:
        name = find_column(dataset, change["name"], "columns")["name"]
        column = columns[name]
        column["role"] = change.get("role", column["role"])
        if "criterion" in change:
            leaf = _leaf(change["criterion"], hierarchy)
            if leaf != criterion_of(column, hierarchy):
                column["link"] = leaf and leaf.pk
        new = {
            k: change[k] for k in MEANING if k in change and (change[k] or None) != (column.get(k) or None)
        }
        if change.get("levels") and change["levels"] != column["chosen"].get("levels") and "type" in new:
            new["levels"] = change["levels"]  # even the order that it has, which is then confirmed
        if new:
            text = cell_files.load_as_numbered_in_file(dataset.cells, name, options.header_row or 0)
            try:
                if "missing_codes" in new:
                    new["missing_codes"] = cells.read_codes(new["missing_codes"], text, options)
                columns[name] = _with_meaning(column, column["chosen"] | new, text, options)
            except Refusal as refusal:
                refusal.field = "columns"
                raise
    return list(columns.values())


def _with_meaning(column: Column, chosen: Column, text: pd.Series, options: ReadOptions) -> Column:
    """The column under these settings. What they leave open is guessed or proposed."""
    kept = {key: column[key] for key in ("role", "link", "description", "declared") if key in column}
    column = cells.guess(text, chosen, options) | kept | {"chosen": chosen}
    if declared := column.get("declared"):
        column["type"] = declared["type"]
        column["levels"] = [level for level in declared["levels"] if level in column["levels"]]
    found, name = column["levels"], column["name"]
    column |= {key: value for key, value in chosen.items() if value}
    if column["type"] == "number" and column["not_number"]:
        raise Refusal(f"“{name}” cannot be a number: {column['not_number']}.")
    if column["type"] != "ordinal":
        column["levels"] = found
    elif not found:
        raise Refusal(f"“{name}” cannot be ordinal: that takes from 1 to {MAX_LEVELS} values.")
    elif not (chosen.get("levels") or declared) and column["not_number"]:
        if not (ordered := in_natural_order(found)):
            raise OrderUnknown(name, found)
        column["levels"] = ordered
    if column["type"] != "fuzzy":
        column.pop("terms", None)
    elif chosen.get("terms"):
        check_terms(cells.terms_of(column))
    else:
        terms = propose_terms(cells.values(text, column, options))
        column["terms"] = [asdict(term) | {"params": list(term.params)} for term in terms]
    if column["type"] == "ignored":
        return column | {"profile": {}}
    typed = cells.values(text, column, options)
    column["profile"] = cells.profile(typed, column)
    cells.for_model(typed, column)  # which refuses a number that has no logarithm
    return column


def _leaf(name: str | None, hierarchy: Hierarchy) -> Item | None:
    try:
        item = hierarchy.named(name) if name else None
    except Refusal as refusal:
        raise Refusal(f"A column cannot be linked: {refusal}.", "columns") from None
    if item and not hierarchy.is_leaf(item):
        raise Refusal(f"“{item}” is not a criterion without sub-criteria.", "columns")
    return item
