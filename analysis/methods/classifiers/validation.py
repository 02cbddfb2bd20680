"""Testing a classifier on rows that it has not seen. Everything is fitted inside the fold."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import clone

from analysis.methods.classifiers.base import Classifier
from analysis.methods.classifiers.evaluation import Evaluation
from analysis.methods.classifiers.folds import make_folds
from analysis.methods.classifiers.leakage import with_copies_grouped
from analysis.methods.common.cases import Cases
from analysis.methods.common.compiled import in_threads
from analysis.methods.common.steps import ignore
from fuzzyweb.errors import Refusal

THREADED = 100_000, 25_000_000  # cells of a table: worth a thread, and small enough to hold several
CHECKED_RULES, CHECKED_ROWS = 200, 5_000


def cross_validate(
    classifier: Classifier,
    X: Any,
    y: Any,
    folds: np.ndarray | None = None,
    progress: Callable[[float], None] = ignore,
    **outcome: Any,
) -> Evaluation:
    """Test it on each fold, after learning from the others.

    Parameters
    ----------
    classifier, X, y : the model, the table, and each row's class.
    folds : each row's, from 0. By default there are ten, which keep groups and copied rows together.
    progress : called with the share that is done.
    outcome : `event`, `time`, `horizon` and `groups`, as for `fit`.
    """
    cases = with_copies_grouped(clone(classifier).cases_of(X, y, **outcome))
    folds = make_folds(cases.classes[cases.y], groups=cases.groups) if folds is None else np.asarray(folds)
    return evaluate(classifier, cases, folds, progress)


def evaluate(
    classifier: Classifier,
    cases: Cases,
    folds: np.ndarray,
    progress: Callable[[float], None] = ignore,
    inspect: Callable[[Classifier, np.ndarray], None] = ignore,
) -> Evaluation:
    """`inspect` is given each fold's model, and the mask of the rows that it has not seen."""
    risks, steps, rules = np.empty((len(cases.y), cases.k)), np.full(len(cases.y), "default", object), []
    count, done = folds.max() + 1, 0

    def test_fold(fold: int) -> None:
        test = folds == fold
        train = cases.take(~test)
        if np.count_nonzero(train.sizes) < 2:
            risks[test] = train.sizes / len(train.y)
            return
        try:
            model = clone(classifier).fit_cases(train, lambda: progress(done / count))
        except Refusal as refusal:
            raise Refusal(f"Learning without fold {fold + 1} failed. {refusal}", refusal.field) from None
        decisions = model.decide_values(cases.values[:, test])
        risks[test], steps[test] = decisions.memberships, decisions.steps
        rules.append(len(model.rules_))
        inspect(model, test)

    threaded = classifier.GAINS_FROM_THREADS and THREADED[0] <= cases.values.size <= THREADED[1]
    for _ in in_threads(test_fold, range(count), threaded):
        done += 1
    return Evaluation(cases, risks, folds, float(np.mean(rules or 0)), steps)


class RuleCheck:
    """How often each of a model's rules holds for unseen rows.

    A rule has seen every row, so it cannot be tested itself. In each fold its counterpart is: the rule
    with the same conclusion that matches most nearly the same rows.
    """

    def __init__(self, model: Classifier, cases: Cases) -> None:
        self.cases, self.rules = cases, model.rules_[:CHECKED_RULES]
        self.sample = cases.sample(CHECKED_ROWS, 0).values
        self.matches = model.matches(self.rules, self.sample).astype(np.int32)
        self.tallies: list[np.ndarray] = []

    def __call__(self, model: Classifier, unseen: np.ndarray) -> None:
        if not (theirs := model.rules_[: 5 * CHECKED_RULES]) or not self.rules:
            return
        matches = model.matches(theirs, self.sample).astype(np.int32)
        both = (self.matches @ matches.T).toarray()
        either = self.matches.sum(axis=1)[:, None] + matches.sum(axis=1) - both
        ours, others = (np.array([f"{r.sign}{r.then}" for r in rules]) for rules in (self.rules, theirs))
        overlaps = (ours[:, None] == others) * both / np.maximum(either, 1)
        rows = unseen & (self.cases.outcome_weights > 0)
        met = model.matches([theirs[at] for at in overlaps.argmax(axis=1)], self.cases.values[:, rows])
        counts = met @ np.eye(self.cases.k, dtype=np.int64)[self.cases.outcomes[rows]]
        self.tallies.append(counts * overlaps.any(axis=1, keepdims=True))

    def results(self) -> list[tuple[int, int]]:
        """For each of the first rules: the unseen rows that it was right about, and those that it matched."""
        counts = sum(self.tallies, np.zeros((len(self.rules), self.cases.k), int)).tolist()
        tested = [rule._replace(counts=tuple(own)) for rule, own in zip(self.rules, counts, strict=True)]
        return [(int(rule.support), int(sum(rule.counts))) for rule in tested]
