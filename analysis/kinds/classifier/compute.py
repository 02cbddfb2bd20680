from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from analysis.kinds.classifier.rules import rule_entries
from analysis.kinds.classifier.settings import estimator_of, weighed_cases
from analysis.kinds.common.folds import copies_notices, folds_of
from analysis.kinds.common.intervals import intervals_of, uncut_notices
from analysis.kinds.common.leaks import suspects_of
from analysis.kinds.common.memberships import memberships_of
from analysis.kinds.common.targets import cases_of, dropped_notice
from analysis.kinds.kind import Outcome
from analysis.methods import FuzzyRules, MembershipClassifier
from analysis.methods.classifiers.base import Classifier
from analysis.methods.classifiers.evaluation import Evaluation
from analysis.methods.classifiers.reference import Regression
from analysis.methods.classifiers.validation import RuleCheck, evaluate
from analysis.methods.common.cases import Cases
from analysis.methods.common.steps import ignore
from analysis.models import Run
from fuzzyweb.jobs.worker import Progress


def compute(run: Run, progress: Progress) -> Outcome:
    progress(0, "Loading the columns")
    features, target = cases_of(run)
    cases, model = weighed_cases(run, features, target), estimator_of(run, run.params)
    model.fit_cases(cases, lambda: progress(0.05, "Learning from all the rows"))
    folds, check = folds_of(run, cases), None if isinstance(model, FuzzyRules) else RuleCheck(model, cases)

    def testing(start: float, length: float, step: str) -> Callable[[float], None]:
        return lambda share: progress(start + length * share, step)

    tested = evaluate(model, cases, folds, testing(0.15, 0.65, "Testing on unseen rows"), check or ignore)
    reference = evaluate(Regression(), cases, folds, testing(0.8, 0.05, "Testing a plain regression"))
    honest = _without_giveaways(run, model, cases, folds, testing(0.85, 0.1, "Testing without the giveaway"))
    about = model.about()
    cuts = about.pop("cuts", {})
    result = {
        "features": run.inputs["features"],
        "selection": run.inputs["selection"],
        "target": run.inputs["target"],
        "rows": int(model.sizes_.sum()),
        "suspects": run.inputs["suspects"],
        "evaluation": tested.summary() | {"reference": reference.figures(), "without_giveaways": honest},
        "rules": rule_entries(model, check.results() if check else []),
        "needed_columns": [str(cases.features[at].name) for at in model.needed_columns],
        "intervals": intervals_of(run, features, target, cuts),
        **about,
    }
    if isinstance(model, MembershipClassifier):
        result["memberships"] = memberships_of(features, target, model.shape)
    notices = copies_notices(run, cases)
    if run.params["method"] == "rules":
        notices += uncut_notices(cuts, run.params["cuts"])
    if dropped := len(target) - int(model.sizes_.sum()):
        notices.append(dropped_notice(dropped, target, model.sizes_))
    if sampled := about.get("sampled"):
        notices.append(f"The rules come from a sample of {sampled:,} rows, and are measured on all.")
    if about.get("one_a_row"):
        notices.append("The minimal rules are too many to list, so each row was given one.")
    return Outcome(result, notices, _rows(tested, target.index), model.to_data())


def _without_giveaways(
    run: Run, model: Classifier, cases: Cases, folds: np.ndarray, progress: Callable[[float], None]
) -> dict[str, Any] | None:
    """Their cells are made alike, so that any setting that names them still has its column."""
    names = {each.column for each in suspects_of(run) if each.kind == "giveaway"}
    if not 0 < len(names) < len(cases.features):
        return None
    blanked = np.where([[feature.name in names] for feature in cases.features], 0, cases.values)
    return evaluate(model, replace(cases, values=blanked), folds, progress).figures()


def _rows(tested: Evaluation, index: pd.Index) -> pd.DataFrame:
    """A row that was lost before the horizon is neither right nor wrong."""
    correct: Any = tested.predicted == tested.y
    if not tested.known.all():
        correct = pd.arrays.BooleanArray(correct, ~tested.known)
    predicted = pd.array(tested.classes, "str").take(tested.predicted)
    chances = {
        f"probability_{name}": own.round(6) for name, own in zip(tested.classes, tested.risks.T, strict=True)
    }
    return pd.DataFrame(
        {"fold": tested.folds + 1, "predicted": predicted, "correct": correct, **chances}, index
    )
