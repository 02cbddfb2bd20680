import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pytest import approx
from scipy import stats
from sklearn import metrics
from sklearn.datasets import load_wine
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.utils.estimator_checks import parametrize_with_checks

from analysis.methods import CLASSIFIERS, RoughRules, cross_validate, make_folds
from analysis.methods.classifiers import validation
from analysis.methods.classifiers.comparison import paired_test
from analysis.methods.common.cases import Cases
from fuzzyweb.errors import Refusal
from tests.helpers import EXAMPLES

each = pytest.mark.parametrize("method", CLASSIFIERS.values())


@pytest.fixture
def birds():
    table = pd.read_csv(EXAMPLES / "penguins.csv").drop(columns="island")
    return table, table.pop("species") == "Gentoo"


@parametrize_with_checks([method() for method in CLASSIFIERS.values()])
def test_it_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


@each
def test_it_is_stored_as_data(method, birds):
    model = method().fit(*birds)
    again = method.from_data(json.loads(json.dumps(model.to_data(), allow_nan=False)))
    assert_allclose(again.predict_proba(birds[0]), model.predict_proba(birds[0]))
    assert again.explain(birds[0][:5]) == model.explain(birds[0][:5])


@each
def test_a_row_with_nothing_known_still_gets_a_class(method, birds):
    blank = pd.DataFrame({name: [None, None] for name in birds[0]}).assign(sex=[None, "unheard of"])
    assert_allclose(method().fit(*birds).predict_proba(blank).sum(axis=1), 1)


@each
def test_it_learns_what_is_there_and_nothing_from_shuffled_classes(method, birds):
    X, y = birds
    assert cross_validate(method(), X, y).accuracy > 0.9
    shuffled = cross_validate(method(), X, np.random.default_rng(0).permutation(y))
    assert shuffled.balanced_accuracy == approx(0.5, abs=0.07)


@each
def test_columns_that_say_nothing_leave_the_largest_class(method):
    X = pd.DataFrame({"same": [1.0] * 7, "empty": np.nan, "word": "k"})
    assert method().fit(X, [*"xyyyxyy"]).predict(X[:1]) == ["y"]


@pytest.mark.parametrize("method", ["membership", "tree"])
def test_trying_some_columns_decides_as_a_model_of_just_those(method, birds):
    (X, y), weights = birds, {0: 1.0, 2: 3.0, 3: 0.5}
    cases = Cases.of(X, y)
    tried = CLASSIFIERS[method]().on_subsets(cases, cases.values)(weights)
    model = CLASSIFIERS[method](weights={X.columns[at]: w for at, w in weights.items()}, calibrate=False)
    complete = X.notna().all(axis=1)
    assert_allclose(tried[complete], model.fit(X, y).predict_proba(X[complete]))


def test_folds_in_threads_give_what_they_give_in_turn(birds, monkeypatch):
    in_turn = cross_validate(RoughRules(), *birds)
    monkeypatch.setattr(validation, "THREADED", (0, np.inf))
    assert cross_validate(RoughRules(), *birds).summary() == in_turn.summary()


def test_the_evaluation_is_scikit_learns():
    X, y = load_wine(return_X_y=True, as_frame=True)
    folds = make_folds(y, 5)
    tested = cross_validate(RoughRules(), X, y, folds)
    predicted = cross_val_predict(RoughRules(), X, y, cv=PredefinedSplit(folds))
    assert tested.accuracy == metrics.accuracy_score(y, predicted)
    assert tested.balanced_accuracy == approx(metrics.balanced_accuracy_score(y, predicted))
    assert (tested.confusion == metrics.confusion_matrix(y, predicted)).all()
    assert tested.baseline == 71 / 178
    assert np.ptp(pd.crosstab(folds, y).to_numpy(), axis=0).max() <= 1


@pytest.mark.parametrize("patients", [60, 2500])
def test_grouped_folds_keep_a_patient_from_vouching_for_themself(patients):
    rng, patient = np.random.default_rng(0), np.arange(patients).repeat(3)
    X, y = rng.integers(8, size=(patients, 6))[patient], rng.integers(2, size=patients)[patient]
    folds = make_folds(y, 3, patient)
    assert pd.Series(folds).groupby(patient).nunique().max() == 1
    assert cross_validate(RoughRules(prune=False), X, y, make_folds(y, 3)).accuracy > 0.85
    assert cross_validate(RoughRules(prune=False), X, y, folds).accuracy < 0.65


@pytest.mark.parametrize(
    ("y", "folds", "groups", "cause"),
    [
        ("aaaabb", 3, None, "“b” has 2 rows, too few for 3 folds"),
        ("abc", None, None, "“a” has 1 row"),
        ("aaaa", None, None, "only one class"),
        ("aaabbb", 3, [1, 1, 1, 2, 2, 2], "2 groups cannot fill 3 folds"),
    ],
)
def test_folds_that_cannot_be_made(y, folds, groups, cause):
    with pytest.raises(Refusal, match=cause):
        make_folds(list(y), folds, groups)


def test_the_paired_tests():
    differences = [0.02, 0.05, -0.01, 0.03, 0.04]
    plain = stats.ttest_1samp(differences, 0)
    assert paired_test(differences).p == approx(plain.pvalue)
    assert paired_test(differences).interval == approx(tuple(plain.confidence_interval()))
    shrunk = plain.statistic * np.sqrt((1 / 5) / (1 / 5 + 1 / 4))  # a fifth tested, four fifths learnt
    assert paired_test(differences, 5).p == approx(2 * stats.t.sf(shrunk, 4))


def test_holding_out_whole_groups_does_not_sink_the_baseline():
    patient = np.arange(10).repeat(20)
    X, y = np.random.default_rng(0).integers(4, size=(200, 3)), patient % 2
    assert cross_validate(RoughRules(), X, y, make_folds(y, groups=patient)).baseline == 0.5
