from typing import Any

from rest_framework import serializers

from analysis.kinds.common import measures
from analysis.kinds.common.features import OPTIONAL, ColumnName, freeze_features
from analysis.kinds.common.frames import Data
from analysis.kinds.common.options import ByMethod
from analysis.kinds.common.targets import MOST_CLASSES
from analysis.methods import LINKAGES
from analysis.methods.clustering.choices import MAX_K
from analysis.methods.common.events import events
from analysis.models import Dataset, Run
from analysis.services.columns import find_column
from fuzzyweb.errors import Refusal
from fuzzyweb.text import counted
from fuzzyweb.web.rest import Number

COUNTED_AT_ONCE = 2_000  # rows; in a larger table the worker finds out that k is too high

# Each method's name, and the parameters that only some methods have.
METHODS = {
    "fcm": ("Fuzzy c-means", ("m",)),
    "kmeans": ("k-means", ()),
    "fcmax": ("FCMax", ("m", *measures.NAMES)),
    "medoids": ("k-medoids", measures.NAMES),
    "hierarchical": ("Hierarchical", ("linkage", "threshold", *measures.NAMES)),
    "indiscernibility": ("Rough-set indiscernibility", ("threshold", *measures.NAMES)),
}


class ClusteringParams(ByMethod, measures.MeasureParams):
    methods = METHODS
    method = serializers.ChoiceField(
        [(key, name) for key, (name, _) in METHODS.items()],
        default="fcm",
        help_text="The first two work from centres, and the others from a measure of similarity.",
    )
    k = serializers.IntegerField(
        **OPTIONAL,
        min_value=2,
        label="Number of clusters",
        help_text="Empty tries 2 to 8, and takes the most groups that are real.",
        style={"primary": True},
    )
    label = ColumnName(  # type: ignore[assignment]
        **OPTIONAL,
        label="Compare with",
        help_text="A column of known classes. It is held out, and compared with the clusters.",
    )
    time = ColumnName(
        **OPTIONAL, label="Time to an event", help_text="With the next, draws survival by cluster."
    )
    event = ColumnName(**OPTIONAL, label="Whether it happened", help_text="1 or yes if it did.")
    event_value = serializers.CharField(
        **OPTIONAL, label="The value that means it did", help_text="For any other coding, such as 2."
    )
    m = Number(
        **OPTIONAL,
        max_value=100,
        label="Fuzziness (m)",
        help_text="Above 1. Empty chooses one at which the clusters cannot collapse.",
    )
    scaling = serializers.ChoiceField(
        [("variance", "To equal variance"), ("range", "To equal range"), ("none", "None")],
        default="variance",
        help_text="For the methods with centres. Only equal variance lets a weight mean what it says.",
    )
    linkage = serializers.ChoiceField(
        LINKAGES, **OPTIONAL, help_text="For hierarchical clustering. By default, average."
    )
    threshold = Number(
        **OPTIONAL,
        min_value=1e-9,
        help_text="Instead of a number of clusters: rows closer than this belong together.",
    )

    def validate_m(self, m: float | None) -> float | None:
        if m is not None and m <= 1:
            raise serializers.ValidationError("The fuzziness m must be above 1.")
        return m

    def validate(self, params: dict[str, Any]) -> dict[str, Any]:
        if bool(params["time"]) != bool(params["event"]):
            raise serializers.ValidationError({"event": "Survival needs both a time and an event."})
        if params["k"] and params["threshold"] is not None:
            raise serializers.ValidationError({"threshold": "Give this or k, not both."})
        return super().validate(params)


def freeze(run: Run) -> None:
    params = run.params
    dataset = freeze_features(run, apart=["label", "time", "event"])
    by = f" ({METHODS[params['method']][0]})" * (params["method"] != "fcm")
    run.title = f"Groups in {dataset}{by}"
    # Indiscernibility has a distance of its own, unless it is given a measure.
    if params["method"] not in ("fcm", "kmeans", "indiscernibility") or any(map(params.get, measures.NAMES)):
        params["measure"] = params["measure"] or ("geometric" if params["method"] == "fcmax" else "unified")
    _check_k(run, params["k"] or 2)
    _check_held_out(run, dataset)


def _check_k(run: Run, k: int) -> None:
    count, noun = run.inputs["data"]["kept"], "row"
    if run.inputs["data"]["rows"] <= COUNTED_AT_ONCE and len(run.inputs["features"]) <= 100:
        count, noun = len(Data(run).features().drop_duplicates()), "distinct row"
    if k > count:
        raise Refusal(f"{k:,} clusters cannot be made from {counted(count, noun)}.", "k")
    if k > MAX_K:
        raise Refusal(f"At most {MAX_K} clusters can be asked for.", "k")


def _check_held_out(run: Run, dataset: Dataset) -> None:
    label, time = run.params["label"], run.params["time"]
    classes = find_column(dataset, label, "label")["distinct"] if label else 1
    if not 0 < classes <= MOST_CLASSES:
        problem = f"“{label}” has {classes:,} values, and classes need 1 to {MOST_CLASSES}."
        raise Refusal(problem, "label")
    if time:
        if find_column(dataset, time, "time")["type"] != "number":
            raise Refusal(f"“{time}” must be a number, such as days.", "time")
        events(Data(run).column(run.params["event"]), run.params["event_value"])
