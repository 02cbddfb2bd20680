from analysis.kinds.classifier.settings import NAMES, Settings
from analysis.kinds.common.features import OPTIONAL
from analysis.kinds.common.folds import FoldParams, freeze_tested
from analysis.models import Run
from fuzzyweb.web.rest import Number


class ClassifierParams(Settings, FoldParams):
    """The method with its settings, the outcome, and the folds."""

    threshold = Number(
        **OPTIONAL,
        min_value=0.001,
        max_value=0.99,
        label="Flag from a risk of",
        help_text="With two classes, such as 0.2. By default, the event’s own share. It can be moved later.",
    )


def freeze(run: Run) -> None:
    params = run.params
    freeze_tested(run, dominance=params["method"] == "dominance")
    run.title = f"{NAMES[params['method']]} for {params['target']}"
