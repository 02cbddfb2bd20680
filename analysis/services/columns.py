"""A dataset's columns: their types, their roles, and the criteria that they stand for."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction

from analysis.models import Dataset
from elicitation.hierarchy import Hierarchy
from elicitation.models import Item
from elicitation.outline import Node
from elicitation.services.criteria import set_items
from fuzzyweb.errors import Refusal
from fuzzyweb.text import quoted

Column = dict[str, Any]


def settled_columns(dataset: Dataset, guesses: list[Column]) -> list[Column]:
    """Fresh guesses, with the choices that the analyst made before where they still apply."""
    hierarchy = Hierarchy.of(dataset.study)
    earlier = {column["name"]: column for column in dataset.columns}
    for column in guesses:
        before = earlier.get(column["name"], {})
        column |= {"role": "feature"} | {k: before[k] for k in ("role", "link") if k in before}
        if before.get("typed") and not (before["type"] == "number" and column["not_number"]):
            column |= {"type": before["type"], "typed": True}
        if criterion := criterion_of(column, hierarchy):
            column["link"] = criterion.pk  # so that renaming the criterion does not unlink it
    return guesses


def criterion_of(column: Column, hierarchy: Hierarchy) -> Item | None:
    """The leaf that it is linked to, or else the one of its name, ignoring case and punctuation."""
    if "link" in column and column["link"] is None:
        return None
    item = hierarchy.items.get(column.get("link", 0)) or hierarchy.find(column["name"])
    return item if item and hierarchy.is_leaf(item) else None


def described_columns(dataset: Dataset) -> list[Column]:
    """Each with the name of its `criterion`, or None."""
    hierarchy = Hierarchy.of(dataset.study)
    linked = ((column, criterion_of(column, hierarchy)) for column in dataset.columns)
    return [column | {"criterion": item and item.name} for column, item in linked]


def find_column(dataset: Dataset, name: str, field: str) -> Column:
    for column in dataset.columns:
        if column["name"] == name:
            return column
    known = quoted(column["name"] for column in dataset.columns)
    raise Refusal(f"“{dataset}” has no column “{name}”. It has {known}.", field)


@transaction.atomic
def change_columns(dataset: Dataset, changes: Sequence[Mapping[str, Any]]) -> None:
    """Each change has a column's `name`, and any of `type`, `role` and `criterion`."""
    dataset.refresh_from_db(from_queryset=Dataset.objects.select_for_update(no_key=True))
    hierarchy = Hierarchy.of(dataset.study)
    changed = False
    for change in changes:
        column = find_column(dataset, change["name"], "columns")
        before = dict(column)
        if change.get("type", column["type"]) != column["type"]:
            if change["type"] == "number" and column["not_number"]:
                problem = f"“{column['name']}” cannot be a number: {column['not_number']}."
                raise Refusal(problem, "columns")
            column |= {"type": change["type"], "typed": True}
        column["role"] = change.get("role", column["role"])
        if "criterion" in change:
            leaf = _leaf(change["criterion"], hierarchy)
            if leaf != criterion_of(column, hierarchy):
                column["link"] = leaf and leaf.pk
        changed |= column != before
    dataset.revision += changed
    dataset.save(update_fields=["columns", "revision"])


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
    """The first column of text in which every row has a value of its own."""
    unique = (c for c in dataset.columns if c["distinct"] == dataset.rows and c["type"] != "number")
    return next((column["name"] for column in unique if column["not_number"]), None)


def _leaf(name: str | None, hierarchy: Hierarchy) -> Item | None:
    try:
        item = hierarchy.named(name) if name else None
    except Refusal as refusal:
        raise Refusal(f"A column cannot be linked: {refusal}.", "columns") from None
    if item and not hierarchy.is_leaf(item):
        raise Refusal(f"“{item}” is not a criterion without sub-criteria.", "columns")
    return item
