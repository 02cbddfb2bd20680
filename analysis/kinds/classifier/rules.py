"""A classifier's rules, as a result lists them, and the rows behind each."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from analysis.kinds.classifier.decide import model_of
from analysis.kinds.common.frames import Data
from analysis.kinds.common.targets import cases_of
from analysis.kinds.kind import RuleList
from analysis.methods import FuzzyRules
from analysis.methods.classifiers.base import Classifier
from analysis.methods.classifiers.measures import wilson
from analysis.methods.common.rules import Matcher, Rule, in_words
from analysis.models import Run
from analysis.reports.blocks import Column

Entry = dict[str, Any]

SIGNS = {"=": "", "≥": "at least ", "≤": "at most ", "≠": "not "}


def rule_entries(model: Classifier, unseen: Sequence[tuple[int, int]]) -> list[Entry]:
    """`unseen` has, for the first rules, the held-out rows that each was right about and matched."""
    sizes, least, entries = model.sizes_.tolist(), 1 - getattr(model, "beta", 0) - 1e-9, []
    for at, rule in enumerate(model.rules_):
        claim = _claim(rule)
        entries.append(
            {
                "number": at + 1,
                "text": model.text(rule),
                "when": in_words(rule.conditions, model.spoken),
                "conclusion": model.class_in_words(claim),
                "then": SIGNS[claim.sign] + model.classes_[claim.then],
                "certain": rule.certainty >= least,
                "conditions": len(rule.conditions),
                "support": rule.support,
                "strength": rule.support / sum(sizes),
                "certainty": rule.certainty,
                "coverage": rule.support / (sum(n for c, n in enumerate(sizes) if rule.allows(c)) or 1),
            }
            | (_effect(model, at) if isinstance(model, FuzzyRules) else _unseen(*unseen[at : at + 1]))
        )
    return entries


def listing_of(run: Run) -> RuleList:
    if run.params["method"] == "fuzzy-rules":
        return FUZZY
    return CHECKED if "auc" in (run.result or {}).get("evaluation", {}) else COUNTED


def inverse(rule: Entry) -> Entry:
    """From the class back to its reasons."""
    text = f"If {rule['conclusion']}, then {rule['when']}"
    swapped = {"certainty": rule["coverage"], "coverage": rule["certainty"]}
    return rule | swapped | _unseen() | {"text": text, "certain": rule["coverage"] == 1}


def behind(run: Run, place: int, inverse: bool) -> pd.DataFrame:
    """The exceptions come first. Only the rule's own columns are read, unless any can drop a row."""
    model, drop = model_of(run), run.params["missing"] == "drop"
    rule = model.rules_[place]
    places = sorted({condition.column for condition in rule.conditions})
    names = [model.features_[at].name for at in places]
    features, target = cases_of(run, None if drop or not names else names)
    if drop:
        features = features.dropna()
    own = rule._replace(conditions=tuple(c._replace(column=places.index(c.column)) for c in rule.conditions))
    values = model.read(features, places)
    matched = np.isin(np.arange(len(features)), Matcher([own]).by_rule(values).indices)
    classes = target.loc[features.index]
    if model.horizon_ and not isinstance(model, FuzzyRules):  # its classes are the event by the horizon
        late = Data(run).column(run.params["time"]).loc[classes.index] > model.horizon_
        classes = classes.mask(late, model.classes_[1 - model.event_])
    concluded = classes.isin([name for c, name in enumerate(model.classes_) if rule.allows(c)]).to_numpy()
    applies, holds = (concluded, matched) if inverse else (matched, concluded)
    found = pd.DataFrame({"holds": holds[applies]}, features.index[applies])
    if isinstance(model, FuzzyRules) and not inverse:
        found["meets"] = np.prod([each.degrees(values[:, matched]) for each in own.conditions], axis=0)
    return found.sort_values("holds", kind="stable")


def _claim(rule: Rule) -> Rule:
    """What a fuzzy rule speaks for, as a plain one would put it."""
    if rule.sign != "×":
        return rule
    if rule.weight < 0 and len(rule.counts) == 2:
        return Rule(rule.conditions, 1 - rule.then)
    return Rule(rule.conditions, rule.then, "≠" if rule.weight < 0 else "=")


def _effect(model: FuzzyRules, at: int) -> Entry:
    rule, (without, with_it) = model.rules_[at], model.learnt_["risks"][at]
    return {
        "in_brief": model.in_brief(rule),
        "rows": sum(rule.counts),
        "weight": rule.weight,
        "effect": model.effect(rule),
        "risk_without": without,
        "risk_with": with_it,
    }


def _unseen(tally: tuple[int, int] = (0, 0)) -> Entry:
    right, rows = tally
    certainty, low, high = (right / rows, *wilson(right, rows)) if rows else (None, None, None)
    return {"unseen": certainty, "unseen_from": low, "unseen_to": high, "unseen_rows": rows}


COUNTED = RuleList(
    {
        "support": Column("Support", ",d"),
        "strength": Column("Strength", ".1%"),
        "certainty": Column("Certainty", ".1%"),
        "coverage": Column("Coverage", ".1%"),
    },
    behind,
    lambda rule: [rule["support"], round(rule["support"] / (rule["certainty"] or 1)) - rule["support"]],
    inverse,
)
CHECKED = replace(
    COUNTED,
    measures={
        **COUNTED.measures,
        "unseen": Column("Unseen", ".0%"),
        "unseen_from": Column("From", ".0%"),
        "unseen_to": Column("To", ".0%"),
    },
    unlisted=["strength"],
)
FUZZY = replace(
    COUNTED,
    measures={
        **COUNTED.measures,
        "rows": Column("Rows", ",d"),
        "risk_without": Column("Without", ".1%"),
        "risk_with": Column("With", ".1%"),
    },
    groups=lambda rule: [rule["rows"]],
    unlisted=list(COUNTED.measures),
)
