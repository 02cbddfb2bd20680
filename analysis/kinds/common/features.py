"""What all kinds that read a dataset share: choosing its columns, and weighing them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from rest_framework import serializers

from analysis.cells import Column, settings_of
from analysis.kinds.common.filters import passing
from analysis.kinds.common.selection import Share, from_ranking
from analysis.kinds.kind import seed_field
from analysis.models import Dataset, Run
from analysis.services.columns import criterion_of, find_column, is_feature, naming_column
from analysis.services.datasets import check_ready
from elicitation.design.hierarchy import Hierarchy
from fuzzyweb.errors import Refusal
from fuzzyweb.text import quoted
from fuzzyweb.web.rest import Number, Strict

CUTS = ("top", "share", "min_weight")
OPTIONAL: dict[str, Any] = {"default": None, "allow_null": True}


class ColumnName(serializers.CharField):
    """One of the dataset's columns."""


class DatasetParams(Strict):
    """A field whose style is `primary` is shown on the form; the rest fold under Options."""

    dataset = serializers.UUIDField(style={"primary": True})
    ranking = serializers.UUIDField(
        **OPTIONAL,
        label="Features and weights",
        help_text="A ranking chooses the columns and weighs them.",
        style={"primary": True},
    )
    top = serializers.IntegerField(
        **OPTIONAL,
        min_value=1,
        label="Keep the top",
        help_text="How many of the best criteria to keep, of those with a column. Empty keeps all.",
        style={"primary": True},
    )
    share = Number(
        **OPTIONAL,
        min_value=0.01,
        max_value=1,
        label="Keep a share of the weight",
        help_text="Instead: the fewest criteria that reach this share, such as 0.8.",
    )
    min_weight = Number(
        **OPTIONAL,
        min_value=0,
        max_value=1,
        label="Least weight",
        help_text="Instead: the criteria that weigh at least this in the ranking, such as 0.1.",
    )
    columns = serializers.ListField(
        **OPTIONAL, child=ColumnName(), help_text="Use only these. By default, every feature."
    )
    weights = serializers.DictField(
        **OPTIONAL,
        child=Number(min_value=0, max_value=1e12),
        label="Your own weights",
        help_text="Instead of a ranking: the columns to use, each with its weight.",
    )
    filter = serializers.ListField(
        child=serializers.CharField(max_length=1_000),
        default=list,
        max_length=20,
        label="Only rows where",
        help_text="Conditions that must all hold, such as age >= 40 or site = north | south.",
    )
    seed = seed_field()

    def validate(self, params: dict[str, Any]) -> dict[str, Any]:
        cuts = [name for name in CUTS if params[name] is not None]
        if params["ranking"] and params["weights"]:
            raise serializers.ValidationError({"weights": "Give weights or a ranking, not both."})
        if len(cuts) > 1:
            raise serializers.ValidationError({cuts[1]: f"Give {' or '.join(cuts)}, not both."})
        if cuts and not params["ranking"]:
            raise serializers.ValidationError({cuts[0]: "This cuts a ranking, so choose one."})
        return params


def freeze_features(
    run: Run,
    *,
    apart: Sequence[str] = (),
    without: Sequence[str] = (),
    usable: Callable[[Column], bool] = lambda column: True,
    unusable: str = "",
    own_units: bool = False,
) -> Dataset:
    """Copy the dataset's settings and the resolved weights into the run.

    `apart` are the parameters that name a label, a target or the like, which is never a feature.
    `without` are further columns to leave out.
    `unusable` says what is wrong with a column that is not `usable`.
    With `own_units`, no column's logarithm is taken.
    """
    params = run.params
    dataset = run.study.datasets.filter(pk=params["dataset"]).first()
    if dataset is None:
        raise Refusal("This study has no such dataset.", "dataset")
    check_ready(dataset)
    run.dataset, run.data_revision = dataset, dataset.revision
    held_out = [find_column(dataset, params[name], name) for name in apart if params[name]]
    columns = [column for column in _candidates(dataset, params) if column not in held_out]
    columns = [column for column in columns if column["name"] not in without]
    hierarchy = Hierarchy.of(run.study)
    links = {column["name"]: criterion_of(column, hierarchy) for column in columns}
    if unfit := [column["name"] for column in columns if not usable(column)]:
        for field in ("columns", "weights"):
            for name in (name for name in unfit if name in (params[field] or ())):
                raise Refusal(f"“{name}” {unusable}.", field)
        if len(unfit) == len(columns):
            raise Refusal(f"Every feature {unusable}.", "columns")
        # A ranking has no use for a column without a criterion, whatever that holds.
        missed = [name for name in unfit if links[name] or not params["ranking"]]
        if missed and not params["weights"]:
            run.notices = [f"Left out, as {'each' if missed[1:] else 'it'} {unusable}: {quoted(missed)}."]
        links = {name: item for name, item in links.items() if name not in unfit}
    criteria = {name: item and item.name for name, item in links.items()}

    selection = None
    if params["ranking"]:
        keys = {name: item.pk for name, item in links.items() if item}
        weights, selection = from_ranking(run, keys)
    else:
        given = params["weights"] or dict.fromkeys(links, 1)
        weights = {name: Share(w, [w] * 3) for name, w in given.items() if w and name in links}
    if not weights:
        raise Refusal("No column is left to use. Make at least one a feature.", "columns")
    total = sum(share.weight for share in weights.values())
    run.inputs = {
        "data": {
            "name": dataset.name,
            "rows": dataset.rows,
            "cells": dataset.cells,
            "reading": dataset.reading,
            "names": naming_column(dataset),
            "columns": [settings_of(c | {"log": False} if own_units else c) for c in dataset.columns],
        },
        "features": [
            {
                "column": name,
                "criterion": criteria[name],
                "weight": share.weight / total,
                "fuzzy": [bound / total for bound in share.fuzzy],
            }
            for name, share in weights.items()
        ],
        "selection": selection,
    }
    run.inputs["data"]["kept"] = int(passing(params["filter"], run.inputs["data"]).sum())
    if not run.inputs["data"]["kept"]:
        raise Refusal("No row meets all of these conditions.", "filter")
    return dataset


def unused_notices(reasons: Mapping[str, str]) -> list[str]:
    return [f"“{name}” played no part: {reason}." for name, reason in reasons.items()]


def _candidates(dataset: Dataset, params: dict[str, Any]) -> list[Column]:
    for field in ("columns", "weights"):
        for name in params[field] or ():
            column = find_column(dataset, name, field)
            if not is_feature(column) and (field == "columns" or params["weights"][name]):
                state = "ignored" if column["type"] == "ignored" else f"marked {column['role']}"
                raise Refusal(f"“{name}” is {state}, and only features enter a model.", field)
    wanted = params["columns"]
    return [c for c in dataset.columns if is_feature(c) and (not wanted or c["name"] in wanted)]
