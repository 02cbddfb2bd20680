"""A classifier's method and its settings, and the estimator that they make."""

from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from analysis.kinds.features import OPTIONAL
from analysis.kinds.options import ByMethod, RoughOptions
from analysis.methods import CLASSIFIERS, LIU_ZHAI
from analysis.methods.classifiers.base import Classifier
from analysis.methods.rough.table import check_treatment

NAMES = {"rules": "Rough-set rules", "dominance": "Dominance rules"}
# A method's own parameters are its estimator's.
METHODS = {
    key: (
        name,
        [p for p in CLASSIFIERS[key]().get_params() if p not in ("weights", "random_state")],
    )
    for key, name in NAMES.items()
}
METHODS["rules"][1].append("preset")


class Settings(ByMethod, RoughOptions):
    methods = METHODS

    method = serializers.ChoiceField(
        list(NAMES.items()),
        default="rules",
        help_text="Dominance is for classes and columns that have an order.",
        style={"primary": True},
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
        [
            ("both", "Certain, and possible where none is"),
            ("certain", "Certain"),
            ("possible", "Possible"),
        ],
        default="both",
        label="Kind of rule",
        help_text="A certain rule has no exception. A possible one covers rows that contradict.",
    )
    reduce = serializers.BooleanField(
        default=False,
        label="Keep only a reduct’s columns",
        help_text="Simpler, but often less accurate.",
    )
    min_support = serializers.IntegerField(
        default=1,
        min_value=1,
        max_value=10**7,
        label="Least support",
        help_text="Drop the rules that hold for fewer rows.",
    )

    def validate(self, params: dict[str, Any]) -> dict[str, Any]:
        params = super().validate(params)
        if params["method"] == "rules" and params["beta"]:
            check_treatment("variable-precision", params["missing"])
        return params | LIU_ZHAI if params["preset"] else params


def estimator_of(
    settings: Mapping[str, Any], weights: Mapping[str, float], seed: int
) -> Classifier:
    estimator = CLASSIFIERS[settings["method"]]()
    given = {**settings, "weights": dict(weights), "random_state": seed}
    return estimator.set_params(
        **{p: given[p] for p in estimator.get_params() if given.get(p) is not None}
    )
