"""What the kinds that explain an outcome share: its column, read as classes."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from rest_framework import serializers

from analysis.cells import Column
from analysis.kinds.common.features import OPTIONAL, ColumnName, DatasetParams, freeze_features
from analysis.kinds.common.frames import Data
from analysis.kinds.common.options import CutPoints
from analysis.methods.common.cases import check_classes
from analysis.methods.common.columns import level_names, without_unused
from analysis.methods.common.events import events
from analysis.methods.common.rules import number_text
from analysis.methods.rough.cuts import equal_frequency, interval_names
from analysis.methods.rough.directions import check_directions
from analysis.methods.rough.intervals import few_values
from analysis.models import Dataset, Run
from analysis.services.columns import find_column
from fuzzyweb.errors import Refusal
from fuzzyweb.text import counted, quoted

MOST_CLASSES = 50
CODED_CLASSES = 12  # whole numbers with at most this many values are classes already


class TargetParams(DatasetParams):
    target = ColumnName(label="Outcome", help_text="The column to explain.", style={"primary": True})
    classes = serializers.IntegerField(
        **OPTIONAL,
        min_value=2,
        max_value=MOST_CLASSES,
        label="Classes of a numeric outcome",
        help_text="It is cut into this many, of equal size. By default, three.",
    )
    target_cuts = CutPoints(
        default=list, label="Cut the outcome at", help_text="Instead: your own cuts, such as 200, 350."
    )


def freeze_target(run: Run, *, apart: Sequence[str] = (), dominance: bool = False, **options: Any) -> Dataset:
    """`freeze_features`, and the target's classes. Rules speak in the data's own units."""
    options.setdefault("own_units", True)
    if dominance:
        options |= {"usable": _has_order, "unusable": "has categories with no order"}
    dataset = freeze_features(run, apart=["target", *apart], **options)
    column = find_column(dataset, run.params["target"], "target")
    name = column["name"]
    if column["type"] == "ignored":
        reason = column["reason"] or "It is set to be ignored."
        raise Refusal(f"“{name}” cannot be the outcome. {reason}", "target")
    if (time := run.params.get("time")) and find_column(dataset, time, "time")["type"] != "number":
        raise Refusal(f"“{time}” must be a number, such as days.", "time")
    values = _values(run)
    cuts = _cuts(values, run.params)
    run.inputs["target"] = {"name": name, "cuts": cuts}
    known = _as_classes(values, cuts)
    sizes = known.value_counts(sort=False)
    check_classes(name, sizes.index)
    if not cuts and len(sizes) > min(MOST_CLASSES, max(CODED_CLASSES, len(known) / 2)):
        problem = f"“{name}” has {len(sizes):,} values in {len(known):,} rows, like an identifier."
        raise Refusal(f"{problem} An outcome has at most {MOST_CLASSES} classes, which repeat.", "target")
    if dominance and not known.cat.ordered and len(sizes) > 2:
        problem = f"Dominance needs classes that have an order, and those of “{name}” have none."
        raise Refusal(f"{problem} Make it an ordered category on the dataset’s page.", "target")
    run.inputs["target"] |= {"classes": sizes.index.tolist(), "sizes": sizes.tolist()}
    run.notices = [*run.notices, *_notices(run.inputs["target"], time, len(values) - len(known))]
    _check_columns(run, dataset)
    return dataset


def target_of(run: Run) -> pd.Series:
    """The class of each row that has one."""
    return _as_classes(_values(run), run.inputs["target"]["cuts"])


def cases_of(run: Run, names: Sequence[str] | None = None) -> tuple[pd.DataFrame, pd.Series]:
    """The run's columns, or these of them, and the class, for each row that has one."""
    data, target = Data(run), target_of(run)
    features = data.plain(data.features(names))
    return features if len(features) == len(target) else features.loc[target.index], target


def dropped_notice(count: int, target: pd.Series, sizes: np.ndarray) -> str:
    gone = quoted(target.cat.categories[sizes == 0])
    return f"Left out, for a missing cell: {counted(count, 'row')}{f', with all of {gone}' * bool(gone)}."


def _values(run: Run) -> pd.Series:
    data, name = Data(run), run.params["target"]
    values = data.plain(data.column(name).to_frame())[name]
    if time := run.params.get("time"):
        return _as_event(values.where(data.column(time).notna()), run.params["event_value"])
    return values


def _as_event(values: pd.Series, event_value: str | None) -> pd.Series:
    """Two classes. Where a column has several ways of ending without the event, they become one."""
    happened = events(values, event_value)
    if values.nunique() <= 2:
        return values
    [event, *_] = *level_names(values[happened == 1].head(1)), "the event"
    names = [f"not {event}", event]
    return pd.Series(
        pd.Categorical.from_codes(happened.fillna(-1).astype(int), names), values.index, name=values.name
    )


def _cuts(values: pd.Series, params: dict[str, Any]) -> list[float]:
    if values.dtype != float:
        if params["target_cuts"]:
            raise Refusal(f"“{values.name}” holds categories, which cannot be cut.", "target_cuts")
        return []
    known = values.dropna().to_numpy()
    coded = not params["classes"] and few_values(known, CODED_CLASSES) is not None
    if params["target_cuts"] or coded:
        return params["target_cuts"]
    return equal_frequency(known, params["classes"] or 3)


def _as_classes(values: pd.Series, cuts: Sequence[float]) -> pd.Series:
    values = values.dropna()
    if cuts:
        values = pd.cut(values, [-np.inf, *cuts, np.inf], right=False, labels=interval_names(cuts))
    elif values.dtype == float:
        values = values.astype("category").cat.as_ordered().cat.rename_categories(number_text)
    return without_unused(values)


def _notices(target: dict[str, Any], time: str | None, blank: int) -> Iterator[str]:
    if target["cuts"]:
        yield f"“{target['name']}” was cut into the classes {quoted(target['classes'], 12)}."
    if blank:
        lacking = " or ".join(f"“{name}”" for name in (target["name"], time) if name)
        yield f"Left out, for having no {lacking}: {counted(blank, 'row')}."


def _has_order(column: Column) -> bool:
    return column["type"] != "nominal" or column["distinct"] <= 2


def _check_columns(run: Run, dataset: Dataset) -> None:
    used = {feature["column"] for feature in run.inputs["features"]}
    check_directions(used, run.params.get("gains", ()), run.params.get("costs", ()))
    for field in ("cuts", "gains", "costs"):
        for name in run.params.get(field, ()):
            kind = find_column(dataset, name, field)["type"]
            if name not in used:
                raise Refusal(f"“{name}” is not among the columns that this uses.", field)
            if kind == "nominal" or (field, kind) == ("cuts", "ordinal"):
                lacks = "numbers to cut" if field == "cuts" else "order"
                raise Refusal(f"“{name}” holds categories, and has no {lacks}.", field)
