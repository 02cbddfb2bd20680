"""Exponential membership functions, and the fuzzy min-max network."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pytest import approx
from sklearn.datasets import load_iris

from analysis.methods import FuzzyMinMax, MembershipClassifier
from analysis.methods.classifiers.hyperboxes import best_boxes, train
from analysis.methods.terms.exponential import Frequencies
from tests.shared import case, real_table


def table_of(midpoints, frequencies):
    return Frequencies(np.array(midpoints, float), np.array(frequencies, float), midpoints[1] - midpoints[0])


def test_the_closed_form_on_the_reference_tables():
    cases = [each for each in case("classifiers/nasibov_peker")["cases"] if "midpoints" in each["input"]]
    assert len(cases) == 8
    for each in cases:
        table, expected = table_of(**each["input"]), each["expected"]
        assert table.mode == expected["M"]
        for sign, side in (-1, expected["left"]), (1, expected["right"]):
            assert table.closed_form(sign) == (side and approx((side["spread"], side["shape"]), rel=1e-7))


def test_a_column_is_binned_as_the_reference_is():
    [expected] = [c["input"] for c in case("classifiers/nasibov_peker")["cases"] if c["id"] == "actg175_cd40"]
    table = Frequencies.of(real_table("data/actg175.csv")["cd4"].to_numpy(float), 1)
    assert (table.midpoints, table.counts) == (approx(expected["midpoints"]), approx(expected["frequencies"]))


@pytest.mark.parametrize("fit", ["closed-form", "refined"])
def test_a_true_function_is_recovered(fit):
    x = np.arange(5, 100, 10)
    heights = np.exp(-np.where(x < 35, (abs(35 - x) / 12) ** 1.5, (abs(x - 35) / 30) ** 2.5))
    assert table_of(x, 1000 * heights).term("t", fit).params == approx((35, 12, 1.5, 30, 2.5))


def test_the_fallback_is_one_half_at_85_percent_of_the_side():
    values = np.array([90, 91, 92, 93, 94, 95, 95, 96, 96, 97, 98, 99, 100.0])
    table = Frequencies(np.array([90, 95, 100.0]), np.array([3, 7, 3]), 5, values)
    term = table.term("t", "closed-form")
    assert term.params[3:] == approx((5.10477023734, 2))
    assert term.membership(99.25) == approx(0.5)


@given(st.lists(st.integers(0, 50), min_size=2, max_size=12).filter(any))
def test_refining_never_fits_worse(frequencies):
    table = table_of(range(len(frequencies)), frequencies)
    assert table.error(table.term("t", "refined")) <= table.error(table.term("t", "closed-form")) + 1e-12


@pytest.mark.parametrize(
    ("combine", "join"), [("mean", np.nanmean), ("minimum", np.nanmin), ("product", np.nanprod)]
)
def test_the_symmetric_baseline_by_its_formula(combine, join):
    rng = np.random.default_rng(0)
    X, y = pd.DataFrame(rng.normal(size=(60, 3))), np.arange(60) % 2
    new = pd.DataFrame([[0.2, -0.4, 0.9], [np.nan, 0.5, 0.1]])
    degrees = np.array(
        [join(np.exp(-(((new - own.mean()) / own.std()) ** 2)), axis=1) for _, own in X.groupby(y)]
    )
    found = MembershipClassifier("symmetric", combine, calibrate=False).fit(X, y).predict_proba(new)
    assert_allclose(found, (degrees / degrees.sum(axis=0)).T)


def test_weights_tip_a_split_decision():
    X, new = (pd.DataFrame({"a": [*"pppqqq"], "b": [*"rrrsss"]}), pd.DataFrame({"a": ["p"], "b": ["s"]}))
    models = [MembershipClassifier(weights={"a": a, "b": 2}).fit(X, [*"xxxyyy"]) for a in (3, 1)]
    assert [model.predict(new)[0] for model in models] == ["x", "y"]
    assert "for it: a (1.00 to 0.00)" in models[0].explain(new)[0]


def test_simpsons_membership():
    box = train(np.array([[0.2, 0.2], [0.4, 0.5]]), np.zeros(2), [0, 0], np.ones(2), 1, 4)
    points = np.array([[0.3, 0.3], [0.5, 0.3], [0.6, 0.1], [1.0, 1.0]])
    assert best_boxes(box, points, 1, 4.0)[0][:, 0] == approx([1, 0.9, 0.7, 0.5])


def test_boxes_expand_and_contract_as_hyperbox_brains_do():
    points = np.array([[0.2, 0.2], [0.6, 0.6], [0.5, 0.5], [0.4, 0.3]])
    boxes = train(points, np.array([0, 1, 0, 1]), [0, 0], np.ones(2), 0.300000001, 4)
    assert_allclose(boxes.low.T, [[0.2, 0.2], [0.45, 0.3]])
    assert_allclose(boxes.high.T, [[0.45, 0.5], [0.6, 0.6]])


@given(st.integers(0, 10**6), st.sampled_from([0.1, 0.3, 0.8]))
def test_no_box_is_too_large_or_overlaps_another_class(seed, theta):
    rng = np.random.default_rng(seed)
    low, high, _, classes, *_ = train(
        rng.random((50, 3)), rng.integers(3, size=50), [0] * 3, np.ones(3), theta, 1
    )
    assert (low <= high).all()
    assert ((high - low).mean(axis=0) <= theta).all()
    overlaps = (np.minimum(high[..., None], high[:, None]) > np.maximum(low[..., None], low[:, None])).all(
        axis=0
    )
    assert not (overlaps & (classes != classes[:, None])).any()


def test_a_box_reads_as_a_rule_without_its_idle_sides():
    X = pd.DataFrame({"noise": [1, 2] * 4, "site": [*"ababcdcd"], "dose": [10, 20, 20, 10, 10, 20, 20, 10]})
    model = FuzzyMinMax(theta=1).fit(X, [*"xxxxyyyy"])
    assert set(map(model.text, model.rules_)) == {
        "If site = a | b, then class = x",
        "If site = c | d, then class = y",
    }


def test_a_value_beyond_every_class_goes_to_the_nearest():
    x = np.array([8, 9, 9, 10, 10, 10, 11, 11, 12.0] * 4 + [18, 19, 19, 20, 20, 20, 21, 21, 22] * 2)
    model = MembershipClassifier().fit(x[:, None], x > 15)
    assert model.predict([[25], [1e9], [-50]]).tolist() == [True, True, False]


def test_a_side_that_hardly_falls_does_not_claim_far_values():
    X, y = load_iris(return_X_y=True)
    is_setosa = MembershipClassifier().fit(X[:, :1], y).predict([[5.1], [8.5], [9]]) == 0
    assert is_setosa.tolist() == [True, False, False]
