import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pytest import approx
from scipy.special import expit, logit

from analysis.methods import FuzzyRules, Term
from fuzzyweb.errors import Refusal
from tests.analysis.tables import ship, wide_genotypes


def texts(model):
    return list(map(model.text, model.rules_))


def test_it_finds_who_lived_on_the_ship():
    X, y = ship()
    model = FuzzyRules().fit(X, y)
    risk = pd.Series(model.predict_proba(X)[:, 1]).groupby([X.sex, X.travel]).mean()
    lived = (y == "yes").groupby([X.sex, X.travel]).mean()
    assert np.abs(risk - lived).max() < 0.07
    assert set(model.predict(X[(X.sex == "female") & (X.travel == "1st")])) == {"yes"}
    assert len(model.rules_) <= 8
    assert not any("is known" in text for text in texts(model))


def test_a_planted_ramp_is_read_back_with_its_odds():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"age": rng.uniform(0, 100, 20_000).round(), "noise": rng.normal(size=20_000)})
    y = pd.Series(rng.random(20_000) < expit(-2 + 2 * ((X.age - 50) / 25).clip(0, 1)), name="ill")
    model = FuzzyRules().fit(X, y)
    [rule] = model.rules_
    assert model.when(rule) == "age is high (from 50, fully at 75)"
    assert rule.weight == approx(2, abs=0.1)
    assert model.text(rule).endswith(f"ill = True is more likely (odds × {np.exp(rule.weight):.2g})")


def test_two_conditions_that_only_matter_together():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.choice(["no", "yes"], (2000, 4)), columns=[*"abcd"])
    model = FuzzyRules().fit(X, rng.random(2000) < np.where((X.a == "yes") & (X.b == "yes"), 0.8, 0.1))
    corners = pd.DataFrame({"a": ["yes", "yes", "no", "no"], "b": ["yes", "no"] * 2, "c": "no", "d": "no"})
    assert_allclose(model.predict_proba(corners)[:, 1], [0.8, 0.1, 0.1, 0.1], atol=0.05)


def test_a_wide_table_gives_its_one_rule():
    assert [text.split(",")[0] for text in texts(FuzzyRules().fit(*wide_genotypes()))] == ["If g400 = 0"]


@pytest.mark.parametrize(("rows", "columns", "classes"), [(300, 12, 2), (300, 12, 4), (40, 500, 2)])
def test_noise_seldom_gives_a_rule(rows, columns, classes):
    draws = map(np.random.default_rng, range(100, 120))
    fits = (FuzzyRules().fit(r.normal(size=(rows, columns)), r.integers(classes, size=rows)) for r in draws)
    assert sum(bool(model.rules_) for model in fits) <= 4


def test_the_analysts_own_terms_are_used_and_stored():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"fever": rng.uniform(35, 41, 600)})
    terms = [Term("normal", "triangular", (35, 36.5, 38)), Term("raised", "trapezoidal", (37, 39, 41, 42))]
    y = rng.random(600) < expit(-2 + 4 * terms[1].membership(X.fever))
    model = FuzzyRules(terms={"fever": terms}).fit(X, y)
    assert model.when(model.rules_[0]) in ("fever is raised", "fever is not raised")
    again = FuzzyRules.from_data(json.loads(json.dumps(model.to_data())))
    assert_allclose(again.predict_proba(X), model.predict_proba(X))
    with pytest.raises(Refusal, match="must hold numbers"):
        FuzzyRules(terms={"fever": terms}).fit(X.astype(str)[:50], y[:50])


@settings(max_examples=15)
@given(st.integers(0, 10**6))
def test_a_path_adds_up_to_the_risk_by_the_printed_weights(seed):
    X, y = ship(seed)
    model, X = FuzzyRules().fit(X, y), X.dropna()[::90]
    decisions = model.decide(X)
    for row, risk in enumerate(model.predict_proba(X)[:, 1]):
        _, start, moves = model.path(decisions, row)
        pushes = sum(model.rules_[at].weight * degree for at, degree in decisions.rules_of(row).items())
        assert logit(risk) == approx(logit(start) + pushes)
        assert start + sum(move.after - move.before for move in moves) == approx(risk)


@settings(max_examples=15)
@given(st.floats(1e-6, 1e6), st.booleans())
def test_the_units_and_the_direction_of_a_column_hardly_matter(scale, reverse):
    X, y = ship()
    other = X.assign(age=X.age * (-scale if reverse else scale))
    gaps = FuzzyRules().fit(X, y).predict_proba(X) - FuzzyRules().fit(other, y).predict_proba(other)
    assert np.abs(gaps).mean() < 0.02
