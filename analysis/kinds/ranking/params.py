from rest_framework import serializers

from analysis.kinds.kind import seed_field
from analysis.models import Run
from elicitation.ahp import METHOD_NAMES
from elicitation.models import Study
from elicitation.services.snapshot import latest_answered_round, snapshot
from fuzzyweb.errors import Refusal
from fuzzyweb.web.rest import Strict

SETTINGS = ("aggregation", "mode", "random_index")
AS_THE_STUDY = "By default, as in the study’s settings."


class RankingParams(Strict):
    method = serializers.ChoiceField(
        list(METHOD_NAMES.items()),
        default="lambda-max",
        help_text="Extent analysis gives weights of 0, so use it only to compare.",
        style={"primary": True},
    )
    aggregation = serializers.ChoiceField(
        Study.Aggregation.choices, required=False, help_text=AS_THE_STUDY, style={"primary": True}
    )
    mode = serializers.ChoiceField(
        Study.Mode.choices, required=False, help_text=f"For alternatives. {AS_THE_STUDY}"
    )
    random_index = serializers.ChoiceField(
        Study.RandomIndex.choices, required=False, help_text=f"For consistency. {AS_THE_STUDY}"
    )
    round = serializers.IntegerField(
        required=False, min_value=1, max_value=9_999, help_text="By default, the last with answers."
    )
    seed = seed_field()


def freeze(run: Run) -> None:
    study = run.study
    round = run.params.get("round") or latest_answered_round(study) or study.round
    panel = snapshot(study, round)
    if not panel["experts"]:
        raise Refusal(f"No expert’s submitted response counts in round {round} yet.")
    own = {"method": "lambda-max", "seed": 0} | {name: getattr(study, name) for name in SETTINGS}
    run.params = own | run.params
    run.standard = own.items() <= run.params.items()
    run.round, run.panel_revision = round, panel["revision"]
    run.title = f"Ranking{'' if run.standard else ' by ' + METHOD_NAMES[run.params['method']]}"
    run.title += f", round {round}" if study.round > 1 else ""
    run.inputs = {"panel": panel}
