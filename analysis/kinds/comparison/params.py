from typing import Any

from rest_framework import serializers

from analysis.kinds.common.features import OPTIONAL
from analysis.kinds.common.folds import FoldParams, freeze_tested
from analysis.kinds.comparison.candidates import Candidate, candidates_of
from analysis.models import Run
from fuzzyweb.errors import Refusal

OLSONS_REPEATS = 5


class ComparisonParams(FoldParams):
    preset = serializers.ChoiceField(
        [
            ("olson", "Olson’s grid of crisp and fuzzy trees"),
            ("membership", "Asymmetric against symmetric membership"),
        ],
        **OPTIONAL,
        label="Compare",
        help_text="By default, fuzzy and rough-set rules, a tree, membership functions and min-max boxes.",
        style={"primary": True},
    )
    candidates = serializers.ListField(
        child=Candidate(),
        default=list,
        max_length=20,
        label="Your own candidates",
        help_text="Instead, one a line: fuzzy-rules, rules, dominance, tree, membership or minmax, "
        "then any settings.",
        style={
            "primary": True,
            "rows": 3,
            "placeholder": "tree\ntree, thresholds=crisp, min_cases=10\nrules, min_support=3",
        },
    )
    datasets = serializers.ListField(
        child=serializers.UUIDField(),
        default=list,
        max_length=20,
        label="Also on",
        help_text="Further datasets, each with all its features. Its outcome is the column of the "
        "same name, or else its one column whose role is outcome.",
    )
    repeats = serializers.IntegerField(
        **OPTIONAL,
        min_value=1,
        max_value=20,
        help_text="With other folds each time. By default 1, or 5 for Olson’s grid.",
    )

    def validate(self, params: dict[str, Any]) -> dict[str, Any]:
        if params["preset"] and params["candidates"]:
            raise serializers.ValidationError({"candidates": "Give a preset or candidates, not both."})
        if len(params["candidates"]) == 1:
            raise serializers.ValidationError({"candidates": "A comparison needs at least two."})
        return super().validate(params)


def freeze(run: Run) -> None:
    params = run.params
    params["repeats"] = params["repeats"] or (OLSONS_REPEATS if params["preset"] == "olson" else 1)
    candidates = candidates_of(params)
    # So that all have the same columns, those that dominance cannot take are left out for everyone.
    dominance = any(each["settings"]["method"] == "dominance" for each in candidates)
    freeze_tested(run, dominance=dominance)
    further = [key for key in dict.fromkeys(params["datasets"]) if key != params["dataset"]]
    others = [_frozen(run, key, dominance) for key in further]
    run.inputs |= {
        "candidates": candidates,
        "others": [{"params": o.params, "inputs": o.inputs} for o in others],
    }
    run.notices += [f"In “{other.dataset}”: {notice}" for other in others for notice in other.notices]
    what = {"olson": "Olson’s grid", "membership": "Membership functions compared"}.get(
        params["preset"], "Classifiers compared"
    )
    run.title = f"{what} on {len(others) + 1} datasets" if others else f"{what} for {params['target']}"


def _frozen(run: Run, key: str, dominance: bool) -> Run:
    """A further dataset, as a run of its own that is never saved."""
    dataset = run.study.datasets.filter(pk=key).first()
    if dataset is None:
        raise Refusal("This study has no such dataset.", "datasets")
    targets = [c["name"] for c in dataset.columns if c["name"] == run.params["target"]]
    targets = targets or [c["name"] for c in dataset.columns if c["role"] == "outcome"]
    if len(targets) != 1:
        raise Refusal(f"In “{dataset}”, give just one column the role of outcome.", "datasets")
    names = ["folds", "seed", *(("time", "event_value", "horizon") if run.params["time"] else ())]
    shared = {name: run.params[name] for name in names}
    serializer = FoldParams(data={"dataset": key, "target": targets[0], **shared})
    serializer.is_valid(raise_exception=True)
    other = Run(study=run.study, params=dict(serializer.data))
    try:
        freeze_tested(other, dominance=dominance)
    except Refusal as refusal:
        raise Refusal(f"In “{dataset}”: {refusal}", "datasets") from None
    return other
