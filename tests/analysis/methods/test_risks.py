"""What every classifier owes a clinician: true probabilities, doubt about the unknown, and censored times."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pytest import approx
from scipy import optimize, stats
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from analysis.methods import CLASSIFIERS, FuzzyRules, RoughRules, cross_validate, make_folds
from analysis.methods.additive.likelihoods import Terms, likelihood_of
from analysis.methods.classifiers import measures
from analysis.methods.classifiers.reference import Regression
from analysis.methods.common.cases import Cases
from analysis.methods.common.follow_up import FollowUp
from fuzzyweb.errors import Refusal
from tests.analysis.tables import animals, rare_illness, ship, trial, wide_genotypes
from tests.shared import shared_file

each = pytest.mark.parametrize("method", CLASSIFIERS.values())
seeds = st.integers(0, 10**6)


@each
def test_risks_of_a_rare_outcome_come_true(method):
    model, (X, y) = method().fit(*rare_illness()), rare_illness(20_000, seed=1)
    risk, ill = model.predict_proba(X)[:, 1], y == "yes"
    by_tenth = pd.DataFrame({"gap": risk - ill}).groupby((10 * risk).astype(int)).gap.sum()
    assert by_tenth.abs().sum() / len(y) < 0.02
    assert np.mean(model.predict(X) == y) > 1 - ill.mean() - 0.01
    assert ill[risk < 0.01].sum() <= 0.02 * np.sum(risk < 0.01)


@each
@pytest.mark.parametrize(("column", "kind"), [("milk", "mammal"), ("feathers", "bird")])
@pytest.mark.parametrize("cell", [None, "unheard of"])
def test_one_unknown_field_leaves_an_animal_what_it_is(method, column, kind, cell):
    X, y = animals()
    y = y.astype(pd.CategoricalDtype(["fish", "reptile", "bird", "mammal"], ordered=True))
    model, own = method().fit(X, y), X[y == kind]
    chances = pd.DataFrame(model.predict_proba(own.assign(**{column: cell})), columns=model.classes_)
    assert np.mean(chances.idxmax(axis=1) == kind) >= 0.8 * np.mean(model.predict(own) == kind)
    assert chances.drop(columns=kind).to_numpy().max() < 0.95


@each
def test_without_the_one_column_that_decides_there_is_only_doubt(method):
    X = pd.DataFrame(np.random.default_rng(0).choice(["no", "yes"], (200, 3)), columns=[*"abc"])
    model = method().fit(X, X.a == "yes")
    assert_allclose(model.predict_proba(X.assign(a=None)), 0.5, atol=0.25)


def test_rough_rules_on_the_ship_are_few_and_spare_the_first_class_women():
    X, y = ship()
    model = RoughRules().fit(X, y)
    assert set(model.predict(X[(X.sex == "female") & (X.travel == "1st")])) == {"yes"}
    assert len(model.rules_) <= 8
    assert all(rule.certainty > 0.5 and "may be" in model.text(rule) for rule in model.rules_)


@pytest.mark.parametrize("shared", [False, True])
def test_rough_rules_on_a_wide_table_are_the_true_ones(shared):
    X, y = wide_genotypes()
    if shared:
        X = pd.read_csv(shared_file("inputs/wide-genotypes.csv"))
        y = X.pop("y")
    model = RoughRules().fit(X, y)
    assert list(map(model.text, model.rules_)) == [
        "If g400 ≥ 1, then y = case",
        "If g400 = 0, then y = control",
    ]


def test_rough_rules_learn_nothing_from_noise_and_all_of_an_exact_table():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(3, size=(400, 12)))
    assert RoughRules().fit(X, rng.integers(2, size=400)).rules_ == []
    y = (X[0] == X[1]) | (X[4] == 1)  # no single column hints at the first half
    model = RoughRules().fit(X, y)
    assert (model.predict(X) == y).all()
    assert {rule.certainty for rule in model.rules_} == {1}


@given(seeds, st.sampled_from([2, 4]))
def test_the_auc_and_the_brier_skill_are_scikit_learns(seed, k):
    rng = np.random.default_rng(seed)
    y, weights = np.r_[np.arange(k), rng.integers(k, size=40)], rng.random(40 + k) + 0.1
    risks = rng.dirichlet(np.ones(k), 6)[rng.integers(6, size=len(y))]  # with ties
    areas = [metrics.roc_auc_score(y == c, risks[:, c], sample_weight=weights) for c in range(k)]
    assert measures.auc(risks, y, weights).value == approx(np.mean(areas))
    shares = np.tile(np.bincount(y, weights) / weights.sum(), (len(y), 1))
    ours, plain = (metrics.brier_score_loss(y, each, sample_weight=weights) for each in (risks, shares))
    assert measures.brier_skill(risks, y, weights) == approx(1 - ours / plain)


def test_the_aucs_interval_covers_the_truth():
    y, truth, covered = np.arange(150) < 40, stats.norm.cdf(1 / np.sqrt(2)), []
    for rng in map(np.random.default_rng, range(500)):
        score = rng.normal(y)
        low, high = measures.auc(np.c_[-score, score], y * 1, np.ones(150)).interval
        covered.append(low < truth < high)
    assert np.mean(covered) == approx(0.95, abs=0.025)


@given(seeds)
def test_the_concordance_by_every_pair(seed):
    rng = np.random.default_rng(seed)
    risk, time, happened = rng.integers(5, size=30) / 5, rng.integers(6, size=30) * 1.0, rng.random(30) < 0.6
    first = happened[:, None] & ((time[:, None] < time) | ((time[:, None] == time) & ~happened))
    credit = (risk[:, None] > risk) + (risk[:, None] == risk) / 2
    assert measures.concordance(risk, time, happened) == approx(credit[first].mean())


@given(st.integers(0, 50), st.integers(1, 50))
def test_wilsons_interval_is_scipys(right, wrong):
    theirs = stats.binomtest(right, right + wrong).proportion_ci(method="wilson")
    assert measures.wilson(right, right + wrong) == approx(tuple(theirs), abs=1e-6)


@given(seeds)
def test_the_weighted_share_of_events_is_kaplan_and_meiers(seed):
    rng = np.random.default_rng(seed)
    time, happened = np.r_[1, 9, rng.integers(1, 9, size=40)] * 1.0, np.r_[True, True, rng.random(40) < 0.6]
    weights = FollowUp.of(time, happened, 5).weights(happened)
    theirs = stats.ecdf(stats.CensoredData.right_censored(time, ~happened)).cdf.evaluate(5)
    assert np.average(happened & (time <= 5), weights=weights) == approx(theirs)


@pytest.mark.parametrize("k", [2, 3])
def test_the_reference_is_scikit_learns_logistic_regression(k):
    rng = np.random.default_rng(0)
    X = scale(rng.normal(size=(200, 4)))
    y = (X[:, :k] + rng.normal(size=(200, k))).argmax(axis=1)
    theirs = LogisticRegression(tol=1e-8).fit(X, y).predict_proba(X)
    assert_allclose(Regression().fit(X, y).predict_proba(X), theirs, atol=1e-3)


@given(seeds, st.sampled_from(["two", "three", "times"]))
def test_each_likelihoods_derivatives_by_differences(seed, outcome):
    rng = np.random.default_rng(seed)
    y, time = np.arange(30) % (3 if outcome == "three" else 2), np.r_[9, 0, rng.integers(9, size=28)]
    likelihood = likelihood_of(Cases.of(np.ones((30, 1)), y, time=time if outcome == "times" else None))
    terms = Terms(rng.random((4, 30)), rng.integers(likelihood.width, size=4))

    def at(weights):
        return likelihood.at(terms.summed(weights, likelihood.width))

    weights = rng.normal(size=4)
    slopes = optimize.approx_fprime(weights, lambda w: at(w).deviance / -2)
    assert_allclose(at(weights).gradient(terms), slopes, atol=1e-4)
    bends = optimize.approx_fprime(weights, lambda w: -at(w).gradient(terms))
    assert_allclose(at(weights).information(terms), bends, atol=1e-4)


def test_coxs_deviance_by_its_definition():
    table = trial(50)
    time, died, score = (
        table.years.round().to_numpy(),
        (table.died == "yes").to_numpy(),
        table.bili.to_numpy(),
    )
    found = likelihood_of(Cases.of(table[["bili"]], table.died, time=time)).at(score[None]).deviance
    logs = (score[row] - np.log(np.exp(score[time >= time[row]]).sum()) for row in np.flatnonzero(died))
    assert found == approx(-2 * sum(logs))


def test_with_times_a_short_follow_up_is_no_cure():
    table = trial(3000)
    X, outcome = table.drop(columns=["died", "years"]), {"time": table.years, "horizon": 3}
    truth = 1 - np.exp(-3 / 5 * np.exp(table.bili + 0.5 * table.age))
    blind = FuzzyRules().fit(X, table.died)
    assert any("new_assay" in blind.text(rule) and abs(rule.weight) > 1 for rule in blind.rules_)
    for name, most in ("fuzzy-rules", 0.04), ("tree", 0.12), ("rules", 0.15):
        errors = CLASSIFIERS[name]().fit(X, table.died, **outcome).predict_proba(X)[:, 1] - truth
        assert errors.abs().mean() < most
        assert errors.groupby(table.new_assay).mean().abs().max() < 0.04
    tested = cross_validate(FuzzyRules(), X, table.died, make_folds(table.died, 5), **outcome)
    best = measures.concordance(truth.to_numpy(), table.years.to_numpy(), (table.died == "yes").to_numpy())
    assert tested.concordance == approx(best, abs=0.01)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"time": [1, 2, -3, 4]}, "must be 0 or more, and is not in row 2"),
        ({"time": [1, 2, None, 4]}, "is not in row 2"),
        ({"time": [*"abcd"]}, "must hold a number"),
        ({"time": [2, 2, 2, 2]}, "no row was followed for longer"),
        ({"horizon": 9}, "from the first event, at 2, to before 4"),
        ({"event": "maybe"}, "never “maybe”"),
        ({"y": [*"abab"]}, "Say which means that the event happened"),
        ({"y": [0, 1, 2, 1]}, "only whether the event happened"),
    ],
)
def test_times_that_cannot_be_used(changes, cause):
    with pytest.raises(Refusal, match=cause):
        FuzzyRules().fit(**{"X": np.eye(4), "y": [0, 1, 0, 1], "time": [1, 2, 3, 4]} | changes)
