"""How well a classifier does on rows that it has not seen. Everything is fitted inside the fold."""

import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.base import clone
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from analysis.methods.classifiers.base import Classifier
from analysis.methods.common.cases import check_classes
from analysis.methods.common.columns import as_codes
from analysis.methods.common.compiled import in_threads
from analysis.methods.common.features import as_frame
from analysis.methods.common.steps import ignore
from fuzzyweb.errors import Refusal
from fuzzyweb.text import counted

FOLDS = 10
THREADED = 100_000, 25_000_000  # cells of a table: worth a thread, and small enough to hold several
CHANCE = 0.05  # below which a p-value makes a difference real
POOLS = 2_000  # more groups than this are pooled at random first: scikit-learn places each by a loop


@dataclass(frozen=True)
class Evaluation:
    classes: list[Any]
    y: np.ndarray  # (n,) places among the classes, as is the next
    predicted: np.ndarray
    folds: np.ndarray
    rules: float  # how many a fold's model has, on average
    steps: dict[str, tuple[int, int]]  # for each way of settling: rows, and right decisions

    @property
    def accuracy(self) -> float:
        return float(np.mean(self.predicted == self.y))

    @property
    def baseline(self) -> float:
        """Of always naming the largest class: that of all the rows.

        Each fold's own would flatter a model, since holding a class's rows out makes it the smaller.
        """
        return float(np.bincount(self.y).max() / len(self.y))

    @property
    def confusion(self) -> np.ndarray:
        """A row for each true class, and a column for each predicted."""
        k = len(self.classes)
        return np.bincount(self.y * k + self.predicted, minlength=k * k).reshape(k, k)

    @property
    def balanced_accuracy(self) -> float:
        return float(np.mean(self.confusion.diagonal() / self.confusion.sum(axis=1)))

    def by_fold(self, *, baseline: bool = False) -> np.ndarray:
        right = (np.bincount(self.y).argmax() if baseline else self.predicted) == self.y
        return np.bincount(self.folds, right) / np.bincount(self.folds)

    def summary(self) -> dict[str, Any]:
        """As plain data. `p` is for a difference from the baseline."""
        low, high = stats.binomtest(int(self.confusion.trace()), len(self.y)).proportion_ci(method="wilson")
        return {
            "accuracy": self.accuracy,
            "interval": [float(low), float(high)],
            "balanced_accuracy": self.balanced_accuracy,
            "baseline": self.baseline,
            "balanced_baseline": 1 / len(self.classes),
            "p": paired_test(self.by_fold() - self.by_fold(baseline=True), len(self.by_fold())).p,
            "classes": self.classes,
            "confusion": self.confusion.tolist(),
            "folds": self.by_fold().tolist(),
            "mean_rules": self.rules,
            "steps": [{"step": s, "rows": n, "right": right} for s, (n, right) in self.steps.items()],
        }


@dataclass(frozen=True)
class Difference:
    mean: float
    interval: tuple[float, float]  # 95%
    p: float


def paired_test(differences: Sequence[float] | np.ndarray, folds: int | None = None) -> Difference:
    """Student's. Differences from `folds` share their training rows: Nadeau & Bengio's correction."""
    n, mean = len(differences), float(np.mean(differences))
    overlap = 1 / (folds - 1) if folds else 0
    error = float(np.sqrt((1 / n + overlap) * np.var(differences, ddof=1)))
    p = 2 * stats.t.sf(abs(mean) / error, n - 1) if error > 1e-12 else abs(mean) < 1e-12
    reach = float(stats.t.ppf(0.975, n - 1)) * error
    return Difference(mean, (mean - reach, mean + reach), float(p))


def make_folds(y: Any, folds: int | None = None, groups: Any = None, seed: int = 0) -> np.ndarray:
    """Each row's fold, with the classes spread evenly and each group kept whole.

    By default there are ten, or as many as the largest class or the groups allow.
    """
    codes, members = as_codes(pd.Series(y))[0], _members(groups)
    count = count_folds(y, folds, groups)
    if members is not None and members.max() >= POOLS:
        members = np.random.default_rng(seed).permutation(members.max() + 1)[members] % POOLS
    splitter = StratifiedKFold if members is None else StratifiedGroupKFold
    found = np.empty(len(codes), int)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of a class below the folds
        splits = splitter(count, shuffle=True, random_state=seed).split(codes, codes, members)
        for fold, (_, test) in enumerate(splits):
            found[test] = fold
    return np.unique(found, return_inverse=True)[1]  # groups can leave a fold empty


def count_folds(y: Any, folds: int | None = None, groups: Any = None) -> int:
    """How many there will be. Refuses classes or groups too few for those asked for."""
    target = pd.Series(y)
    codes, classes = as_codes(target)
    check_classes(str(target.name or "class"), classes)
    sizes, members = np.bincount(codes), _members(groups)
    if (folds and sizes.min() < folds) or sizes.max() < 2:
        small = f"The class “{classes[sizes.argmin()]}” has {counted(int(sizes.min()), 'row')}"
        advice = "Ask for fewer folds, or leave it out." if folds else "More rows are needed."
        raise Refusal(f"{small}, too few for {folds or 2} folds. {advice}", "folds")
    units = len(codes) if members is None else int(members.max()) + 1
    if units < (folds or 2):
        raise Refusal(f"{counted(units, 'group')} cannot fill {folds or 2} folds.", "group")
    return folds or min(FOLDS, int(sizes.max()), units)


def cross_validate(
    classifier: Classifier,
    X: Any,
    y: Any,
    folds: np.ndarray | None = None,
    progress: Callable[[float], None] = ignore,
) -> Evaluation:
    """`folds` holds each row's, from 0. By default they are `make_folds(y)`."""
    frame, target = as_frame(X), pd.Series(y)
    folds = make_folds(target) if folds is None else np.asarray(folds)
    codes, classes = as_codes(target)
    predicted, steps, rules = np.empty_like(codes), np.full(len(codes), "default", object), []
    count, done = folds.max() + 1, 0

    def test_fold(fold: int) -> None:
        test, known = folds == fold, np.bincount(codes[folds != fold])
        predicted[test] = known.argmax()
        if np.count_nonzero(known) < 2:
            return
        try:
            model = clone(classifier).fit(frame[~test], target[~test], on_step=lambda: progress(done / count))
        except Refusal as refusal:
            raise Refusal(f"Learning without fold {fold + 1} failed. {refusal}", refusal.field) from None
        decisions = model.decide(frame[test])
        predicted[test], steps[test] = classes.get_indexer(model.classes_)[decisions.y], decisions.steps
        rules.append(len(model.rules_))

    threaded = classifier.GAINS_FROM_THREADS and THREADED[0] <= frame.size <= THREADED[1]
    for _ in in_threads(test_fold, range(count), threaded):
        done += 1
    every, right = Counter(steps), Counter(steps[predicted == codes])
    settled = {step: (every[step], right[step]) for step in classifier.STEPS if every[step]}
    return Evaluation(classes.tolist(), codes, predicted, folds, float(np.mean(rules or 0)), settled)


def _members(groups: Any) -> np.ndarray | None:
    """Each row's group, from 0. A row with none is a group by itself."""
    if groups is None:
        return None
    members, names = pd.factorize(pd.Series(groups))
    return np.where(members < 0, len(names) + np.cumsum(members < 0) - 1, members)
