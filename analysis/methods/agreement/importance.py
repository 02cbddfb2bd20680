"""How much each criterion says about an outcome, by three measures, and how alike two criteria are.

Each measure takes the cases and each criterion's columns, by their places.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy.stats.contingency import association, crosstab
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import mutual_info_score

from analysis.methods.additive.linear import LinearModel
from analysis.methods.classifiers.horizon import by_horizon
from analysis.methods.classifiers.measures import concordance
from analysis.methods.common.cases import Cases
from analysis.methods.common.compiled import in_threads
from analysis.methods.common.steps import OnStep
from analysis.methods.rough.intervals import discretise
from analysis.methods.rough.table import indiscernibility

Groups = Sequence[Sequence[int]]

TREES, LEAF = 40, 5
SHUFFLES = 3
BINS = 5
SLIGHT = 0.05  # of the best criterion's importance: a panel that ranks less than this last overlooks nothing


def permutation(cases: Cases, groups: Groups, folds: np.ndarray, seed: int, on_step: OnStep) -> np.ndarray:
    """(folds, criteria): how far a forest's Brier score on held-out rows rises when one is shuffled.

    A forest, since one pruned tree ignores all but a few columns. Not accuracy, which hardly moves
    when one class is much the largest. With censored times, it is the fall in a Cox model's concordance.
    """
    if cases.follow_up:
        return _by_concordance(cases, groups, folds, seed, on_step)
    X = np.ascontiguousarray(np.clip(cases.values.T, -1e30, 1e30), np.float32)  # as trees take it
    rng, truth, rises = np.random.default_rng(seed), np.eye(cases.k)[cases.y], []
    tests = [folds == fold for fold in np.unique(folds)]

    def grow(test: np.ndarray) -> RandomForestClassifier:
        on_step()
        leaf = min(LEAF, 1 + len(X) // 50)
        forest = RandomForestClassifier(TREES, min_samples_leaf=leaf, random_state=seed)
        return forest.fit(X[~test], cases.y[~test])

    for test, forest in zip(tests, in_threads(grow, tests), strict=True):
        whole, own = _brier(forest, X[test], truth[test]), []
        for columns in groups:
            on_step()
            spoilt = np.tile(X[test], (SHUFFLES, 1))
            spoilt[:, columns] = X[:, columns][rng.integers(len(X), size=len(spoilt))]
            own.append(_brier(forest, spoilt, truth[test]) - whole)
        rises.append(own)
    return np.array(rises)


def _by_concordance(
    cases: Cases, groups: Groups, folds: np.ndarray, seed: int, on_step: OnStep
) -> np.ndarray:
    rng, falls = np.random.default_rng(seed), []
    for test in (folds == fold for fold in np.unique(folds)):
        on_step()
        model, unseen = LinearModel.fit(cases.take(~test)), cases.take(test)
        assert unseen.follow_up
        outcome = unseen.follow_up.time, unseen.y == cases.event
        whole, own = concordance(model.scores(unseen.values)[0], *outcome), []
        for columns in groups:
            spoilt = np.tile(unseen.values, SHUFFLES)
            spoilt[columns] = cases.values[columns][:, rng.integers(len(cases.y), size=spoilt.shape[1])]
            scores = model.scores(spoilt).reshape(SHUFFLES, -1)
            own.append(whole - np.mean([concordance(each, *outcome) for each in scores]))
        falls.append(own)
    return np.array(falls)


def _brier(forest: RandomForestClassifier, rows: np.ndarray, truth: np.ndarray) -> float:
    """`rows` may hold several copies of those in `truth`."""
    shares = np.zeros((len(rows), truth.shape[1]))
    # Tree by tree, since the forest's own call spends longer on checks than on so few rows.
    votes = sum(tree.predict_proba(rows, check_input=False) for tree in forest.estimators_)
    shares[:, forest.classes_] = votes / TREES
    return ((shares.reshape(-1, *truth.shape) - truth) ** 2).sum(axis=2).mean()


def significance(cases: Cases, groups: Groups) -> np.ndarray:
    """The fall in rough-set dependency without each."""
    cases = by_horizon(cases)
    relation = indiscernibility(cases, *discretise(cases), "value", 0)
    rests = ([c for c in relation.everything if c not in columns] for columns in groups)
    return relation.dependency() - np.array(list(map(relation.dependency, rests)))


def information(cases: Cases, groups: Groups) -> np.ndarray:
    """In bits, of each one's best column by itself, less what its number of values gives by chance."""
    cases = by_horizon(cases)
    _, codes = discretise(cases, "equal-frequency", BINS)
    chance = np.array([(len(np.unique(x)) - 1) * (cases.k - 1) / (2 * len(x)) for x in codes])
    bits = np.maximum([mutual_info_score(x, cases.y) for x in codes] - chance, 0) / np.log(2)
    return np.array([bits[columns].max() for columns in groups])


def redundancy(cases: Cases, groups: Groups) -> np.ndarray:
    """(criteria, criteria): Cramér's V between their most alike columns."""
    _, codes = discretise(cases, "equal-frequency", BINS)
    found = np.eye(len(groups))
    for a, b in combinations(range(len(groups)), 2):
        tables = (crosstab(codes[i], codes[j]).count for i in groups[a] for j in groups[b])
        found[a, b] = found[b, a] = max((association(t) for t in tables if min(t.shape) > 1), default=0)
    return found


def standings(panel_ranks: np.ndarray, values: np.ndarray, errors: np.ndarray) -> list[str]:
    """Whether the panel's place for each is one that the data allow, give or take a little."""
    clearly_above = np.subtract.outer(values, values) > 2 * np.hypot.outer(errors, errors) + 1e-12
    best, worst = 1 + clearly_above.sum(axis=0), len(values) - clearly_above.sum(axis=1)
    margin = 1 if len(values) <= 5 else 2
    overlooked = (panel_ranks - margin >= worst) & (values > np.maximum(2 * errors, SLIGHT * values.max()))
    return np.select(
        [panel_ranks + margin <= best, overlooked], ["overrated", "overlooked"], "agreed"
    ).tolist()
