"""What all kinds that read a dataset share: choosing its columns, and weighing them."""

from collections import Counter
from itertools import accumulate
from typing import Any

import pandas as pd
from rest_framework import serializers

from analysis import storage
from analysis.models import Dataset, Run
from analysis.services import rankings
from analysis.services.columns import Column, criterion_of, find_column, is_feature
from analysis.services.datasets import check_ready
from elicitation.hierarchy import Hierarchy
from fuzzyweb.errors import Refusal
from fuzzyweb.rest import Number, Strict
from fuzzyweb.tables import ReadOptions, typed_column
from fuzzyweb.text import quoted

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
    seed = serializers.IntegerField(
        default=0, min_value=0, max_value=2**32 - 1, help_text="The same seed repeats a result."
    )

    def validate(self, params: dict[str, Any]) -> dict[str, Any]:
        cuts = [name for name in CUTS if params[name] is not None]
        if params["ranking"] and params["weights"]:
            raise serializers.ValidationError({"weights": "Give weights or a ranking, not both."})
        if len(cuts) > 1:
            raise serializers.ValidationError({cuts[1]: f"Give {' or '.join(cuts)}, not both."})
        if cuts and not params["ranking"]:
            raise serializers.ValidationError({cuts[0]: "This cuts a ranking, so choose one."})
        return params


def freeze_features(run: Run, *, apart: str = "") -> Dataset:
    """Copy the dataset's settings and the resolved weights into the run.

    `apart` is the parameter that names a label or target, which is never a feature.
    """
    params = run.params
    dataset = run.study.datasets.filter(pk=params["dataset"]).first()
    if dataset is None:
        raise Refusal("This study has no such dataset.", "dataset")
    check_ready(dataset)
    run.dataset, run.data_revision = dataset, dataset.revision
    held_out = [find_column(dataset, params[apart], apart)] if params.get(apart) else []
    columns = [column for column in _candidates(dataset, params) if column not in held_out]
    hierarchy = Hierarchy.of(run.study)
    links = {column["name"]: criterion_of(column, hierarchy) for column in columns}
    criteria = {name: item and item.name for name, item in links.items()}

    selection = None
    if params["ranking"]:
        keys = {name: item.pk for name, item in links.items() if item}
        weights, selection = _from_ranking(run, keys)
    else:
        given = params["weights"] or dict.fromkeys(links, 1)
        weights = {name: weight for name, weight in given.items() if weight and name in links}
    if not weights:
        raise Refusal("No column is left to use. Make at least one a feature.", "columns")
    total = sum(weights.values())
    run.inputs = {
        "data": {
            "name": dataset.name,
            "rows": dataset.rows,
            "cells": dataset.cells,
            "reading": dataset.reading,
            "columns": [{k: c[k] for k in ("name", "type", "role")} for c in dataset.columns],
        },
        "features": [
            {"column": name, "criterion": criteria[name], "weight": weight / total}
            for name, weight in weights.items()
        ],
        "selection": selection,
    }
    return dataset


def load_columns(run: Run, names: list[str]) -> pd.DataFrame:
    """These columns, typed as they were when the run was made. An ignored one is a category."""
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


def feature_weights(run: Run) -> dict[str, float]:
    return {feature["column"]: feature["weight"] for feature in run.inputs["features"]}


def _candidates(dataset: Dataset, params: dict[str, Any]) -> list[Column]:
    for field in ("columns", "weights"):
        for name in params[field] or ():
            column = find_column(dataset, name, field)
            if not is_feature(column) and (field == "columns" or params["weights"][name]):
                state = "ignored" if column["type"] == "ignored" else f"marked {column['role']}"
                raise Refusal(f"“{name}” is {state}, and only features enter a model.", field)
    wanted = params["columns"]
    return [c for c in dataset.columns if is_feature(c) and (not wanted or c["name"] in wanted)]


def _from_ranking(run: Run, keys: dict[str, int]) -> tuple[dict[str, float], dict[str, Any]]:
    """Each column's weight, and the story of which criteria were kept."""
    ranking = rankings.finished(run.study).filter(pk=run.params["ranking"]).first()
    if ranking is None or ranking.result is None:
        raise Refusal("This study has no such finished ranking.", "ranking")
    run.ranking, run.panel_revision = ranking, ranking.panel_revision
    sharing = Counter(keys.values())
    criteria = ranking.result["criteria"]
    available = [criterion for criterion in criteria if criterion["key"] in sharing]
    if not available:
        problem = f"None of {quoted(c['name'] for c in criteria)} has a column among the features."
        raise Refusal(f"{problem} Link them on the dataset’s page.", "ranking")
    count = _kept([criterion["weight"] for criterion in available], run.params)
    weights = {
        column: criterion["weight"] / sharing[key]
        for criterion in available[:count]
        for column, key in keys.items()
        if key == criterion["key"]
    }
    last = available[count - 1]
    return weights, {
        "kept": [criterion["name"] for criterion in available[:count]],
        "cut": [criterion["name"] for criterion in available[count:]],
        "tied": [c["name"] for c in available[count:] if c["rank"] == last["rank"]],
        "without_column": [c["name"] for c in criteria if c["key"] not in sharing],
        "experts": len(ranking.result["experts"]),
    }


def _kept(weights: list[float], params: dict[str, Any]) -> int:
    """How many of these weights, the greatest first, pass the cut."""
    if params["share"] is not None:
        needed = params["share"] * sum(weights) - 1e-12
        return 1 + sum(reached < needed for reached in accumulate(weights))
    if params["min_weight"] is not None:
        if passing := sum(weight >= params["min_weight"] - 1e-12 for weight in weights):
            return passing
        problem = f"No criterion with a column weighs that much. The most is {weights[0]:.3f}."
        raise Refusal(problem, "min_weight")
    return min(params["top"] or len(weights), len(weights))
