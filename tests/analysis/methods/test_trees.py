import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import entropy
from sklearn.datasets import load_iris

from analysis.methods import DecisionTree, cross_validate
from analysis.methods.common.cases import Cases
from analysis.methods.trees.growth import grow
from analysis.methods.trees.pruning import likely_errors
from analysis.methods.trees.splits import partition_bits
from tests.shared import case, real_table, shared_file


def texts(model):
    return set(map(model.text, model.rules_))


def test_c45s_estimates_of_error():
    cases, errors = np.array([[6, 9, 1, 16], [0, 0, 0, 1]], float)
    likely = likely_errors(cases, errors, 0.25)
    assert likely / cases == approx([0.2063, 0.1428, 0.75, 0.1567], abs=5e-5)
    assert [likely[:3].sum(), likely[3]] == approx([3.273, 2.507], abs=5e-4)
    X = pd.DataFrame({"vote": [*"n" * 6, *"y" * 9, "u"]})
    assert texts(DecisionTree(0.25).fit(X, [*"d" * 15, "r"])) == {"If anything, then class = d"}


def test_c50s_soft_thresholds_on_iris():
    X, y = load_iris(return_X_y=True)
    model = DecisionTree(0.25, 2, "soft", calibrate=False).fit(X, y)
    assert len(model.rules_) == 4
    assert [node["soft"] for node in model.about()["tree"] if node["soft"]] == [
        ["x2", 1.9, 2.45, 3.3],
        ["x3", 1.5, 1.75, 1.8],
        ["x2", 4.9, 4.95, 5.8],
    ]
    flower = [[5, 3, 2.4, 1]]
    assert model.predict_proba(flower)[0, 0] == approx(0.545, abs=5e-4)
    assert list(model.decide(flower).rules_of(0).values()) == approx([0.545, 0.455], abs=5e-4)
    assert DecisionTree(0.25, 2, "crisp", calibrate=False).fit(X, y).predict_proba(flower)[0, 0] == 1


def test_quinlans_weather():
    X = pd.DataFrame(
        {
            "outlook": [{"s": "sunny", "o": "overcast", "r": "rain"}[c] for c in "ssorrrossrsoor"],
            "humidity": [85, 90, 78, 96, 80, 70, 65, 95, 70, 80, 70, 90, 75, 80],
            "windy": [c == "t" for c in "ftfffttfffttft"],
        }
    )
    model = DecisionTree(0.25, merge_categories=False).fit(X, pd.Series([*"nnyyynynyyyyyn"], name="play"))
    assert texts(model) == {
        "If outlook = overcast, then play = y",
        "If outlook = sunny and humidity < 77.5, then play = y",
        "If outlook = sunny and humidity ≥ 77.5, then play = n",
        "If outlook = rain and windy = True, then play = n",
        "If outlook = rain and windy = False, then play = y",
    }


@given(st.integers(0, 10**6))
def test_the_root_has_the_best_gain_ratio_and_gaps_are_shared_out(seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.choice([*"pqr"], (60, 4))).mask(rng.random((60, 4)) < 0.1)
    y = np.where(rng.random(60) < 0.4, X[0] == "p", rng.random(60) < 0.5) * 1
    gains, ratios = [], []
    for _, column in X.items():
        table = pd.crosstab(column, y).to_numpy()
        sizes = table.sum(axis=1)
        gains.append(sizes.sum() * entropy(table.sum(axis=0)) - sizes @ entropy(table, axis=1))
        ratios.append(gains[-1] / entropy([*sizes, 60 - sizes.sum()]))
    grown = grow(Cases.of(X, y), 2, merging=False)
    column, first, count = grown.splits[0, :3]
    assert column == np.argmax(np.where(gains >= np.mean(gains), ratios, 0))
    known = X[column].value_counts(sort=False).to_numpy()
    assert grown.counts[first : first + count].sum(axis=1) == approx(60 * known / known.sum())


def test_the_ways_to_group_categories_are_stirlings_numbers():
    assert 2 ** partition_bits(5)[5, 1:] == approx([1, 15, 25, 10, 1])


def test_categories_that_behave_alike_share_a_branch():
    X = pd.DataFrame({"site": [*"abcdef"] * 10})
    model = DecisionTree().fit(X, X.site.isin([*"ace"]))
    assert texts(model) == {"If site = a | c | e, then site = True", "If site = b | d | f, then site = False"}
    assert model.predict_proba(pd.DataFrame({"site": [None, "new"]})) == approx(0.5)


@pytest.mark.parametrize(("numbers", "leaves"), [("ordinal", 3), ("categorical", 2)])
def test_numbers_in_intervals(numbers, leaves):
    X = pd.DataFrame({"age": np.arange(80)})
    model = DecisionTree(numbers=numbers, thresholds="crisp").fit(
        X, pd.Series(X.age.between(20, 59), name="works")
    )
    assert len(model.rules_) == leaves
    assert "If age = 19.5 to under 39.5 | 39.5 to under 59.5, then works = True" in texts(model)
    assert model.predict(pd.DataFrame({"age": [-3, 19.5, 200]})).tolist() == [False, True, False]


def test_a_column_of_very_many_values():
    x = np.random.default_rng(0).normal(size=(20_000, 1))
    assert DecisionTree().fit(x, x[:, 0] > 0.3).score(x, x[:, 0] > 0.3) > 0.999


@pytest.mark.parametrize("name", ["zoo", "house-votes-84", "breast-cancer-wisconsin"])
@pytest.mark.parametrize("gap", ["?", np.nan])
def test_within_a_point_of_c50_with_no_more_leaves(name, gap):
    anchor = case("classifiers/accuracy_anchors")["expected"][name]["C50_tree"]
    X = real_table(f"data/{name}.csv", nominal=True).drop(columns="animal", errors="ignore").fillna(gap)
    folds = pd.read_json(shared_file("data/folds.json"), typ="series")[name]
    tested = cross_validate(DecisionTree(), X, X.pop("class"), folds)
    assert 100 * tested.accuracy >= anchor["accuracy_percent"] - 1
    assert tested.rules <= anchor["mean_rules_or_leaves"]
