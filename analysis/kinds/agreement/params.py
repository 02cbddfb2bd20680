from typing import Any

import numpy as np
from rest_framework import serializers

from analysis import storage
from analysis.kinds.classifier.settings import NAMES
from analysis.kinds.common.features import CUTS, OPTIONAL, ColumnName, freeze_features
from analysis.kinds.common.folds import FoldParams, freeze_tested
from analysis.kinds.common.selection import cut_weights, ranking_or_latest
from analysis.models import Run
from analysis.services.columns import is_feature
from elicitation.ahp import METHOD_NAMES
from fuzzyweb.errors import Refusal

DRAWS = 40
MOST_CRITERIA = 100
MOST_LOOSE = 100  # columns that no criterion covers
MEASURES = {
    "permutation": "Held-out permutation importance",
    "significance": "Rough-set significance",
    "information": "Mutual information",
}
TRIED_WITH = {"regression": "Regression"} | {key: NAMES[key] for key in ("membership", "tree", "rules")}


def optional_outcome() -> ColumnName:
    help_text = "What the criteria should explain. Without one, only the clusters can be judged."
    return ColumnName(
        **OPTIONAL, label="Outcome", help_text=help_text, style={"primary": True, "outcome": True}
    )


class AgreementParams(FoldParams):
    target = optional_outcome()
    weights = None  # type: ignore[assignment]
    measure = serializers.ChoiceField(
        list(MEASURES.items()),
        default="permutation",
        label="The data’s order by",
        help_text="The report shows all three.",
    )
    classifier = serializers.ChoiceField(
        list(TRIED_WITH.items()),
        default="regression",
        help_text="That each set of criteria is tried with. The first two make use of the weights.",
    )
    k = serializers.IntegerField(
        **OPTIONAL,
        min_value=2,
        max_value=50,
        label="Number of clusters",
        help_text="By default, one for each class, or the number that stands out most.",
    )

    def validate(self, params: dict[str, Any]) -> dict[str, Any]:
        super().validate(params | {"weights": None, "ranking": True})  # there is always one
        if params["time"] and params["classifier"] != "regression":
            raise serializers.ValidationError({"classifier": "Censored times are tried with regression."})
        return params


def freeze(run: Run) -> None:
    """Every criterion with a column is tested. A cut says only which are clustered under other weights."""
    asked = run.params | {"ranking": ranking_or_latest(run)}
    run.params = asked | dict.fromkeys([*CUTS, "weights"])
    if asked["target"]:
        dataset = freeze_tested(run, own_units=False)
    else:
        dataset = freeze_features(run, without=asked["without"])
    run.params, features, ranking = asked, run.inputs["features"], run.ranking
    assert ranking
    assert ranking.result
    names = run.inputs["selection"]["kept"]
    if not 2 <= len(names) <= MOST_CRITERIA:
        problem = f"This takes 2 to {MOST_CRITERIA} criteria that have a column, and there are {len(names)}."
        raise Refusal(f"{problem} Link them on the dataset’s page.", "ranking")
    ranked = {criterion["name"]: criterion for criterion in ranking.result["criteria"]}
    weights = np.array([ranked[name]["weight"] for name in names])
    used = {feature["column"] for feature in features} | {asked["target"], asked["group"], asked["time"]}
    used |= {*asked["without"], *run.inputs.get("withheld", ())}
    draws = storage.load_frame(ranking.rows, names).to_numpy()
    rivals = {
        METHOD_NAMES[each["method"]]: [each["weights"][name] for name in names]
        for each in ranking.result["methods"]
        if each["aggregation"] == ranking.params["aggregation"] and each["method"] != ranking.params["method"]
    }
    if not cut_weights(weights, asked).any():
        raise Refusal("No criterion with a column weighs that much.", "min_weight")
    run.inputs |= {
        "criteria": [
            {
                "name": name,
                "columns": [f["column"] for f in features if f["criterion"] == name],
                "panel": ranked[name]["weight"] / weights.sum(),
                "interval": ranked[name]["interval"]
                and [end / weights.sum() for end in ranked[name]["interval"]],
            }
            for name in names
        ],
        "loose": [c["name"] for c in dataset.columns if is_feature(c) and c["name"] not in used][:MOST_LOOSE],
        "kept": cut_weights(weights, asked).tolist(),
        "draws": [cut_weights(draw, asked).tolist() for draw in draws[:DRAWS]],
        "rivals": [[name, cut_weights(np.array(own), asked).tolist()] for name, own in rivals.items()],
        "round": ranking.round,
    }
    run.title = f"The panel against {asked['target'] or dataset}"
