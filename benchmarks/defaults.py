"""How the classifiers' defaults were chosen: each setting on eleven real tables.

    python benchmarks/defaults.py FOLDER

The folder has the tables named below as CSV files. Figures are means over the tables, each from
two rounds of ten folds. The last is the balanced accuracy on shuffled classes, less chance.
"""

import numpy as np
from sklearn.datasets import load_breast_cancer
from tables import Cases, public
from timing import print_table

from analysis.methods import (
    DecisionTree,
    FuzzyMinMax,
    MembershipClassifier,
    RoughRules,
    cross_validate,
    make_folds,
)

LAST_COLUMN = ("iris", "wine", "german_credit", "zoo", "house-votes-84", "breast-cancer-wisconsin")
SETTINGS = [
    RoughRules(),
    RoughRules(prune=False),
    RoughRules(reduce=True),
    DecisionTree(),
    DecisionTree(thresholds="crisp"),
    DecisionTree(confidence=0.25),
    DecisionTree(min_cases=5),
    DecisionTree(merge_categories=False),
    *(MembershipClassifier(shape=shape) for shape in ("closed-form", "refined", "symmetric")),
    *(MembershipClassifier(combine=combine) for combine in ("mean", "minimum")),
    *(FuzzyMinMax(theta=theta) for theta in (0.2, 0.1, 0.5)),
    FuzzyMinMax(gamma=4),
]


def real_tables() -> list[Cases]:
    (heart, diagnosis), (adult, income) = public("heart_cleveland"), public("adult")
    (birds, year), (trial, _) = public("penguins"), public("actg175")
    return [
        *map(public, LAST_COLUMN),
        (heart, diagnosis > 0),
        (adult[:3000], income[:3000]),
        (birds.drop(columns="species").assign(year=year), birds["species"]),
        (trial.drop(columns=["event", "cd4_week96"]), trial["event"]),
        load_breast_cancer(return_X_y=True, as_frame=True),
    ]


def measure(model: object, tables: list[Cases]) -> list[str]:
    found = [cross_validate(model, X, y, make_folds(y, seed=seed)) for X, y in tables for seed in (0, 1)]
    blind = [cross_validate(model, X, y.sample(frac=1, random_state=0)) for X, y in tables]
    return [
        f"`{model}`",
        f"{np.mean([each.accuracy for each in found]):.1%}",
        f"{np.mean([each.balanced_accuracy for each in found]):.1%}",
        f"{np.mean([each.rules for each in found]):.0f}",
        f"{np.mean([each.balanced_accuracy - 1 / len(each.classes) for each in blind]):+.1%}",
    ]


if __name__ == "__main__":
    tables = real_tables()
    header = ["Setting", "Accuracy", "Balanced", "Rules", "Shuffled"]
    print_table(header, (measure(model, tables) for model in SETTINGS))
