"""A run that is tested on unseen rows: its outcome, what is kept from the model, and its folds."""

from typing import Any

import numpy as np
import pandas as pd
from rest_framework import serializers

from analysis.kinds.common import leaks
from analysis.kinds.common.features import OPTIONAL, ColumnName
from analysis.kinds.common.frames import Data
from analysis.kinds.common.targets import TargetParams, freeze_target, target_of
from analysis.methods.classifiers.folds import count_folds, make_folds
from analysis.methods.classifiers.leakage import with_copies_grouped
from analysis.methods.common.cases import Cases
from analysis.methods.common.events import event_class
from analysis.methods.common.follow_up import FollowUp
from analysis.models import Dataset, Run
from analysis.services.columns import find_column, is_feature
from fuzzyweb.errors import Refusal
from fuzzyweb.text import counted, quoted
from fuzzyweb.web.rest import Number


class FoldParams(TargetParams):
    time = ColumnName(
        **OPTIONAL,
        label="Follow-up time",
        help_text="For survival: the time until the event, or until the row was last seen without it.",
        style={"primary": True},
    )
    event_value = serializers.CharField(
        **OPTIONAL,
        max_length=200,
        label="The event is",
        help_text="The outcome’s value whose risk you want. By default 1 or yes, or else the rarer.",
    )
    horizon = Number(
        **OPTIONAL,
        min_value=0,
        max_value=1e100,
        label="Give risks by the time",
        help_text="With a follow-up time, and in its units. By default, about its median.",
    )
    folds = serializers.IntegerField(
        **OPTIONAL,
        min_value=2,
        max_value=50,
        help_text="Each is decided by a model fitted to the others. By default, ten.",
    )
    group = ColumnName(
        **OPTIONAL,
        label="Keep together",
        help_text="A column whose rows must stay in one fold. By default, an identifier that repeats.",
    )
    without = serializers.ListField(
        child=ColumnName(),
        default=list,
        label="Leave out",
        help_text="Columns that are known only afterwards.",
    )
    known_beforehand = serializers.ListField(
        child=ColumnName(),
        default=list,
        help_text="Columns to use even if they look like an identifier, a follow-up time or a giveaway.",
    )

    def validate(self, params: dict[str, Any]) -> dict[str, Any]:
        for name in ("time", "event_value"):
            if params[name] and not params["target"]:
                raise serializers.ValidationError({name: "This needs an outcome."})
        if params["horizon"] is not None and not params["time"]:
            raise serializers.ValidationError({"horizon": "This needs a follow-up time."})
        if params["time"] and (params["classes"] or params["target_cuts"]):
            raise serializers.ValidationError(
                {"time": "With a time, the outcome is an event, and is not cut."}
            )
        return super().validate(params)


def freeze_tested(run: Run, **options: Any) -> Dataset:
    """`freeze_target`, less the columns that would leak, and with the event and the groups."""
    params = run.params
    for name in (name for name in ("group", "time") if params[name] == params["target"]):
        raise Refusal(f"The outcome cannot also be the {name}.", name)
    options |= {"apart": ["group", "time"], "without": params["without"]}
    dataset, target = freeze_target(run, **options), target_of(run)
    for field in ("without", "known_beforehand"):
        for name in params[field]:
            find_column(dataset, name, field)
    named = {params["target"], params["group"], params["time"], *params["without"]}
    found = leaks.screen(
        run, target, [c["name"] for c in dataset.columns if is_feature(c) and c["name"] not in named]
    )
    wanted = {feature["column"] for feature in run.inputs["features"]}
    if withheld := [each.column for each in found if each.withheld]:
        if wanted <= set(withheld) and not params["ranking"]:
            reasons = " ".join(each.reason(params["target"]) for each in found if each.column in wanted)
            raise Refusal(f"No column is left to use. {reasons}", "known_beforehand")
        run.notices = []
        options["without"] = [*params["without"], *withheld]
        freeze_target(run, **options)
        wanted |= {feature["column"] for feature in run.inputs["features"]}
    leaks.note_suspects(run, [each for each in found if each.column in wanted])
    run.inputs["withheld"] = withheld
    run.inputs["group"] = params["group"] or leaks.repeated_people(run, found)
    _freeze_event(run, target)
    run.notices = [*run.notices, *_notices(run, target)]
    return dataset


def tested_cases(run: Run, features: pd.DataFrame, target: pd.Series) -> Cases:
    """With the event, the times and the groups of these rows."""
    frozen = run.inputs["target"]
    cases = Cases.of(
        features,
        target,
        event=frozen["event"] if frozen["event"] in set(target.unique()) else None,
        groups=_column(run, run.inputs["group"], target),
        time=_column(run, run.params["time"], target),
        horizon=frozen["horizon"],
    )
    return with_copies_grouped(cases)


def folds_of(run: Run, cases: Cases, repeat: int = 0) -> np.ndarray:
    seed = (run.params["seed"] + repeat) % 2**32
    return make_folds(cases.classes[cases.y], run.params["folds"], cases.groups, seed)


def copies_notices(run: Run, cases: Cases) -> list[str]:
    if cases.groups is None or run.inputs["group"]:
        return []
    copies = counted(len(cases.y) - len(np.unique(cases.groups)), "row")
    return [f"Copies of other rows: {copies}. Each was held out together with its original."]


def folds_sentence(run: Run, count: int) -> str:
    group = run.inputs.get("group") or run.params["group"]
    whole = f", with the rows of each {group} kept together" if group else ""
    return f"The figures are from {count} stratified folds{whole}, and everything was fitted inside each."


def _freeze_event(run: Run, target: pd.Series) -> None:
    frozen, horizon = run.inputs["target"], None
    event = frozen["classes"][event_class(frozen["classes"], frozen["sizes"], run.params["event_value"])]
    if (time := _column(run, run.params["time"], target)) is not None:
        horizon = FollowUp.of(time, (target == event).to_numpy(), run.params["horizon"]).horizon
    frozen |= {"event": event, "horizon": horizon}


def _notices(run: Run, target: pd.Series) -> list[str]:
    notices, frozen = [], run.inputs["target"]
    if identifiers := [each.column for each in leaks.suspects_of(run) if each.kind == "identifier"]:
        notices.append(f"Left out, as an identifier is never a feature: {quoted(identifiers)}.")
    count = count_folds(target, run.params["folds"], _column(run, run.inputs["group"], target))
    if small := [name for name, size in zip(frozen["classes"], frozen["sizes"], strict=True) if size < count]:
        notices.append(
            f"Too small to be in each of the {count} folds, and so judged only roughly: {quoted(small)}."
        )
    return notices


def _column(run: Run, name: str | None, target: pd.Series) -> pd.Series | None:
    return Data(run).column(name).loc[target.index] if name else None
