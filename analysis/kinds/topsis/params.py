from rest_framework import serializers

from analysis.kinds.common.features import ColumnName, DatasetParams, freeze_features
from analysis.kinds.topsis.ratings import can_rate, check_distinct
from analysis.models import Dataset, Run
from analysis.services.columns import criterion_of, find_column
from elicitation.design.hierarchy import Hierarchy
from fuzzyweb.errors import Refusal
from fuzzyweb.text import quoted


class TopsisParams(DatasetParams):
    costs = serializers.ListField(
        child=ColumnName(),
        default=list,
        label="Less is better in",
        help_text="In the other columns, more is better.",
        style={"primary": True},
    )
    ideals = serializers.ChoiceField(
        [("observed", "The best and worst in the table"), ("absolute", "1 and 0, as in Chen’s paper")],
        default="observed",
    )


def freeze(run: Run) -> None:
    dataset = freeze_features(run, usable=can_rate, unusable="holds neither numbers nor ratings")
    used = [feature["column"] for feature in run.inputs["features"]]
    for name in used:
        check_distinct(find_column(dataset, name, "columns"))
    if idle := [name for name in run.params["costs"] if name not in used]:
        _check_idle_costs(run, dataset, idle)
    run.title = f"The best rows of {dataset}"


def _check_idle_costs(run: Run, dataset: Dataset, idle: list[str]) -> None:
    """One that a cut has left out may come back with other answers. Any other was meant to count."""
    hierarchy, cut = Hierarchy.of(run.study), (run.inputs["selection"] or {}).get("cut", [])
    for name in idle:
        criterion = criterion_of(find_column(dataset, name, "costs"), hierarchy)
        if run.params["ranking"] and not criterion:
            problem = f"“{name}” has no criterion, so the ranking gives it no weight and it would not count."
            raise Refusal(f"{problem} Link it on the dataset’s page, or untick it.", "costs")
        if not (criterion and criterion.name in cut):
            raise Refusal(f"“{name}” is not among the columns that this uses.", "costs")
    run.notices = [*run.notices, f"Less is better in {quoted(idle)} too, which the cut left out."]
