"""New rows, through a finished run's classifier."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from analysis.kinds.classifier.threshold import chosen_cutoff
from analysis.kinds.common.frames import Data
from analysis.kinds.common.targets import cases_of
from analysis.kinds.kind import Predictions
from analysis.methods import CLASSIFIERS, FuzzyRules
from analysis.methods.classifiers.base import Classifier
from analysis.methods.classifiers.decisions import Decisions
from analysis.methods.classifiers.unknown import Profiles
from analysis.methods.common.cases import Cases
from analysis.models import Run
from fuzzyweb.text import quoted

LISTED_RULES = 25  # on each side


def model_of(run: Run) -> Classifier:
    return CLASSIFIERS[run.params["method"]].from_data(run.model)


def predict(run: Run, features: pd.DataFrame) -> Predictions:
    model, cutoff = model_of(run), chosen_cutoff(run)
    cells = {f.name: features[f.name] for f in model.features_ if f.kind != "number"}
    unseen = {
        f.name: ~cells[f.name].isin([*f.levels, np.nan]).to_numpy()
        for f in model.features_
        if f.name in cells
    }
    incomplete = features.isna().any(axis=None) or any(mask.any() for mask in unseen.values())
    if incomplete and model.rules_ and not model.profiles_:  # it was stored without them, but its rows were
        model.profiles_ = Profiles.of(Cases.of(*cases_of(run)))
    decisions = model.decide(Data(run).plain(features))
    decided, text = decisions.y, cache(lambda at: model.text(model.rules_[at]))

    def not_recognised(row: int) -> dict[str, str]:
        return {name: str(cells[name].iloc[row]) for name, mask in unseen.items() if mask[row]}

    def because(row: int) -> str:
        new = not_recognised(row).values()
        return model.because(decisions, row) + (f" Never seen before: {quoted(new)}." if new else "")

    def grounds(row: int) -> dict[str, Any]:
        sides: dict[bool, list] = {True: [], False: []}
        for at, degree in decisions.rules_of(row).items():
            if len(side := sides[model.rules_[at].allows(decided[row])]) < LISTED_RULES:
                side.append({"number": at + 1, "text": text(at), "degree": degree})
        found = {"step": decisions.steps[row], "matched": sides[True], "conflicting": sides[False]}
        if cutoff:
            risk = float(decisions.memberships[row, model.event_])
            found |= {"risk": risk, "flagged": risk >= cutoff.risk}
        return found | {"not_recognised": not_recognised(row)}

    shares = pd.DataFrame(decisions.memberships.round(8), features.index, model.classes_.tolist())
    path = (lambda row: _path(model, decisions, row)) if isinstance(model, FuzzyRules) else None
    return Predictions(model.target_, model.classes_[decided], shares, because, grounds, path=path)


def _path(model: FuzzyRules, decisions: Decisions, row: int) -> dict[str, Any]:
    (of, start, moves), degrees = model.path(decisions, row), decisions.rules_of(row)
    return {
        "of": str(model.classes_[of]),
        "start": start,
        "moves": [
            {
                "number": None if at is None else at + 1,
                "when": "Allowing for what is unknown" if at is None else model.when(model.rules_[at]),
                "degree": None if at is None else degrees[at],
                "change": after - before,
                "risk": after,
            }
            for at, before, after in moves
        ],
    }
