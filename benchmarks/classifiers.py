"""Every classifier's defaults on real tables, beside logistic regression, explainable boosting and RIPPER.

    python benchmarks/classifiers.py [untouched|tuning]

All have the same five folds, and are scored here and not by our own code. Times are of one thread.
"""

import sys
from collections.abc import Iterator
from time import process_time

import numpy as np
import pandas as pd
from peer_classifiers import Ripper, explainable_boosting, logistic_regression
from real_tables import SETS, cases
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold
from threadpoolctl import threadpool_limits
from timing import print_table

from analysis.methods import CLASSIFIERS, warm_up

MODELS = CLASSIFIERS | {"logistic": logistic_regression, "boosting": explainable_boosting, "RIPPER": Ripper}
FOR_TWO_CLASSES = ("dominance", "RIPPER")


def calibration_error(chances: np.ndarray, y: np.ndarray) -> float:
    """In ten bins: of the second class if there are two, or else of the likeliest."""
    of = np.ones(len(y), int) if chances.shape[1] == 2 else chances.argmax(axis=1)
    said = chances[np.arange(len(y)), of]
    return np.abs(np.bincount(np.minimum(10 * said, 9).astype(int), said - (of == y))).sum() / len(y)


def tested(name: str, X: pd.DataFrame, target: pd.Series) -> dict[str, float]:
    if name == "dominance":  # as in a run, categories with no order are left out
        X = X[[c for c in X if X[c].dtype.kind in "ifb" or X[c].nunique() <= 2]]
    y, k = pd.factorize(target, sort=True)[0], target.nunique()
    chances, seconds, rules = np.empty((len(y), k)), [], []
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(X, y):
        start = process_time()
        model = MODELS[name]().fit(X.iloc[train], target.iloc[train])
        seconds.append(process_time() - start)
        rules.append(len(getattr(model, "rules_", ())))
        chances[test] = model.predict_proba(X.iloc[test])
    accuracy = np.mean(chances.argmax(axis=1) == y)
    return {
        "auc": np.mean([roc_auc_score(y == c, chances[:, c]) for c in range(k)]),
        "accuracy": accuracy,
        "lead": accuracy - np.bincount(y).max() / len(y),
        "calibration": calibration_error(chances, y),
        "rules": np.mean(rules),
        "seconds": np.mean(seconds),
    }


def by_table(tables: str, found: list[dict]) -> Iterator[list]:
    for entry in SETS[tables]:
        X, y = cases(*entry)
        own = {name: tested(name, X, y) for name in MODELS if y.nunique() == 2 or name not in FOR_TWO_CLASSES}
        found += [{"table": entry[0], "model": name, "k": y.nunique()} | own[name] for name in own]
        ours, theirs = own["fuzzy-rules"], own["boosting"]
        yield [
            entry[0],
            f"{len(X):,} × {X.shape[1]}, {y.nunique()}",
            *(f"{own[name]['auc']:.3f}" for name in ("fuzzy-rules", "logistic", "boosting")),
            f"{ours['rules']:.0f}",
            f"{1e3 * ours['seconds']:.0f} ms",
            f"{theirs['seconds'] / ours['seconds']:.0f}×",
        ]


def by_model(found: pd.DataFrame) -> Iterator[list]:
    for name, own in found.groupby("model", sort=False):
        yield [
            name,
            len(own),
            f"{own.auc.mean():.3f}",
            f"{own.accuracy[own.k == 2].mean():.1%}",
            f"{100 * own.lead.min():+.1f}",
            f"{own.calibration.mean():.3f}",
            f"{own.rules.median():.0f}",
            f"{1e3 * own.seconds.median():,.0f} ms",
        ]


if __name__ == "__main__":
    warm_up()
    results: list[dict] = []
    header = ["Table", "Size, classes", "Fuzzy rules", "Logistic", "Boosting", "Rules", "Fit", "Faster"]
    with threadpool_limits(1):
        print_table(header, by_table((sys.argv[1:] or ["untouched"])[0], results))
    header = ["Model", "Tables", "AUC", "Accuracy", "Worst lead", "Calibration error", "Rules", "Fit"]
    print_table(header, by_model(pd.DataFrame(results)))
