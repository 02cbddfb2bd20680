"""A classifier's method and its settings, and the estimator that they make."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from rest_framework import serializers

from analysis.kinds.common.features import OPTIONAL
from analysis.kinds.common.folds import tested_cases
from analysis.kinds.common.frames import Data
from analysis.kinds.common.memberships import SHAPES
from analysis.kinds.common.options import ByMethod, RoughOptions
from analysis.methods import CLASSIFIERS, LIU_ZHAI, FuzzyRules
from analysis.methods.classifiers.base import Classifier
from analysis.methods.common.cases import Cases
from analysis.methods.rough.table import check_treatment
from analysis.models import Run
from fuzzyweb.web.rest import Number

NAMES = {
    "fuzzy-rules": "Fuzzy rules",
    "rules": "Rough-set rules",
    "dominance": "Dominance rules",
    "tree": "Decision tree",
    "membership": "Membership functions",
    "minmax": "Fuzzy min-max network",
}
# A method's own parameters are its estimator's.
METHODS = {
    key: (name, [p for p in CLASSIFIERS[key]().get_params() if p not in ("weights", "random_state", "terms")])
    for key, name in NAMES.items()
}
METHODS["rules"][1].append("preset")
TREE, MEMBERSHIP, MINMAX = (CLASSIFIERS[key]().get_params() for key in ("tree", "membership", "minmax"))


class Settings(ByMethod, RoughOptions):
    methods = METHODS

    method = serializers.ChoiceField(
        list(NAMES.items()),
        default="fuzzy-rules",
        help_text="Fuzzy rules are mostly the most accurate. Dominance needs an order in the classes.",
        style={"primary": True},
    )
    max_rules = serializers.IntegerField(
        default=FuzzyRules().max_rules,
        min_value=1,
        max_value=100,
        label="Most rules",
        help_text="It stops earlier when no further rule helps.",
    )
    prune = serializers.BooleanField(
        **OPTIONAL, help_text="By default, unless the table is tiny or free of noise."
    )
    calibrate = serializers.BooleanField(
        default=True,
        label="Calibrate the probabilities",
        help_text="Without this, they are the model’s own scores, which are mostly too sure.",
    )
    preset = serializers.ChoiceField(
        [("liu-zhai", "Liu and Zhai’s model")],
        **OPTIONAL,
        help_text="Their model takes a reduct first, and then every minimal certain rule.",
    )
    induction = serializers.ChoiceField(
        [
            ("lem2", "Few that cover the rows (LEM2)"),
            ("value-reduction", "Every minimal one (value reduction)"),
        ],
        default="lem2",
        label="Rules to find",
    )
    rule_set = serializers.ChoiceField(
        [("both", "Certain, and possible where none is"), ("certain", "Certain"), ("possible", "Possible")],
        default="both",
        label="Kind of rule",
        help_text="A certain rule has no exception. A possible one covers rows that contradict.",
    )
    reduce = serializers.BooleanField(
        default=False, label="Keep only a reduct’s columns", help_text="Simpler, but often less accurate."
    )
    min_support = serializers.IntegerField(
        default=1,
        min_value=1,
        max_value=10**7,
        label="Least support",
        help_text="Drop the rules that hold for fewer rows.",
    )

    confidence = Number(
        default=TREE["confidence"],
        min_value=0.001,
        max_value=0.999,
        label="Pruning confidence",
        help_text="A lower one gives a smaller tree.",
    )
    min_cases = serializers.IntegerField(
        default=TREE["min_cases"],
        min_value=1,
        max_value=10**7,
        label="Least cases",
        help_text="A split needs two branches with this many rows.",
    )
    thresholds = serializers.ChoiceField(
        [("soft", "Soft"), ("crisp", "Crisp")],
        default=TREE["thresholds"],
        help_text="Near a soft one, a row goes down both branches.",
    )
    merge_categories = serializers.BooleanField(
        default=TREE["merge_categories"], label="Categories that behave alike share a branch"
    )
    numbers = serializers.ChoiceField(
        [
            ("exact", "As they are"),
            ("ordinal", "In ordered intervals"),
            ("categorical", "In unordered intervals"),
        ],
        default=TREE["numbers"],
        label="Take numbers",
        help_text="The intervals have equal counts.",
    )
    shape = serializers.ChoiceField(
        list(SHAPES.items()),
        default=MEMBERSHIP["shape"],
        label="Fit",
        help_text="The first two give each side of the mode its own spread and shape.",
    )
    combine = serializers.ChoiceField(
        [("product", "Their product"), ("mean", "Their mean"), ("minimum", "The least")],
        default=MEMBERSHIP["combine"],
        label="Join the columns by",
    )
    theta = Number(
        default=MINMAX["theta"],
        min_value=0,
        max_value=1,
        label="Size of a box (θ)",
        help_text="The most that its sides may be on average, as a share of the columns’ ranges.",
    )
    gamma = Number(
        default=MINMAX["gamma"],
        min_value=0.01,
        max_value=1000,
        label="Sensitivity (γ)",
        help_text="How fast membership falls outside a box.",
    )

    def to_internal_value(self, data: Any) -> Any:
        """With no method named, settings that the default lacks choose the first method that has them."""
        if isinstance(data, Mapping) and "method" not in data:
            given = {name for _, own in METHODS.values() for name in own if name in data}
            suitable = [key for key, (_, own) in METHODS.items() if given <= set(own)]
            data = {**data, "method": suitable[0]} if suitable else data
        return super().to_internal_value(data)

    def validate(self, params: dict[str, Any]) -> dict[str, Any]:
        params = super().validate(params)
        if params["method"] == "rules" and params["beta"]:
            check_treatment("variable-precision", params["missing"])
        if params["preset"] and params["rule_set"] == "possible":
            raise serializers.ValidationError({"rule_set": "The preset has certain rules only."})
        params = params | LIU_ZHAI if params["preset"] else params
        if params["prune"] and (params["induction"], params["rule_set"]) != ("lem2", "both"):
            raise serializers.ValidationError({"prune": "Only the default kind of rules can be pruned."})
        return params


def estimator_of(run: Run, settings: Mapping[str, Any]) -> Classifier:
    estimator, data = CLASSIFIERS[settings["method"]](), Data(run)
    given = {**settings, "weights": data.weights, "terms": data.terms(data.weights)}
    given["random_state"] = run.params["seed"]
    return estimator.set_params(**{p: given[p] for p in estimator.get_params() if given.get(p) is not None})


def weighed_cases(run: Run, features: pd.DataFrame, target: pd.Series) -> Cases:
    return tested_cases(run, features, target).weighed(dict(enumerate(Data(run).weights.values())))
