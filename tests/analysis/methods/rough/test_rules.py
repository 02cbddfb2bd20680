import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.methods import LIU_ZHAI, DecisionTable, DominanceRules, RoughRules
from analysis.methods.classifiers import rough_rules
from analysis.methods.common.rules import Condition, Rule
from fuzzyweb.errors import Refusal


@st.composite
def tables(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    n = draw(st.sampled_from([5, 30, 150]))
    frame = pd.DataFrame(
        {
            "count": rng.integers(5, size=n),
            "flag": rng.choice(["yes", "no"], n),
            "size": rng.normal(size=n).round(1),
            "grade": pd.Categorical(rng.choice([*"cba"], n), [*"cba"], ordered=True),
        }
    )
    gaps = rng.random(frame.shape) < draw(st.sampled_from([0, 0.1]))
    return frame.mask(gaps), np.r_[0, 1, rng.integers(3, size=n - 2)]


def matching(model, conditions, X):
    return np.all([np.ones(len(X), bool), *(c.holds(model.read(X)) for c in conditions)], axis=0)


@given(tables(), st.sampled_from(["lem2", "value-reduction"]), st.sampled_from(["value", "tolerance"]))
def test_certain_rules_are_true_and_cover_the_lower_approximations(table, induction, missing):
    (X, y), options = table, {"missing": missing, "discretisation": "equal-frequency"}
    model = RoughRules(induction, "certain", **options).fit(X, y)
    covered = np.zeros(len(y), bool)
    for rule in model.rules_:
        rows = matching(model, rule.conditions, X)
        assert set(y[rows]) == {model.classes_[rule.then]}
        assert rule.support == rows.sum()
        covered |= rows
        if missing == "value":  # no condition is spare
            for spare in rule.conditions:
                assert len(set(y[matching(model, set(rule.conditions) - {spare}, X)])) > 1
    assert (covered >= DecisionTable(X, y, **options).positive()).all()
    assert (model.predict(X) == y)[covered].all()


@given(tables())
def test_unpruned_every_known_row_matches_a_rule(table):
    steps = RoughRules(discretisation="equal-width", prune=False).fit(*table).decide(table[0]).steps
    assert set(steps) <= {"agreement", "possible"}


@given(tables(), st.sampled_from([0, 0.2]))
def test_dominance_rules_are_as_certain_as_asked(table, beta):
    X, y = table
    model = DominanceRules(gains=["count"], costs=["size"], beta=beta).fit(X, y)
    for rule in model.rules_:
        classes, then = y[matching(model, rule.conditions, X)], model.classes_[rule.then]
        assert np.mean(classes >= then if rule.sign == "≥" else classes <= then) >= 1 - beta - 1e-9
        signs = {X.columns[c.column]: c.sign for c in rule.conditions}
        assert signs.get("count", rule.sign) == rule.sign != signs.get("size")


def test_rules_speak_in_the_datas_units():
    X = pd.DataFrame({"CD4": [90, 150, 198, 202, 300, 349, 351, 500, 800] * 3})
    y = pd.Series(np.repeat(["low", "middle", "high"], 3).tolist() * 3, name="risk")
    model = RoughRules().fit(X, y)
    assert set(map(model.text, model.rules_)) == {
        "If CD4 < 200, then risk = low",
        "If 200 ≤ CD4 < 350, then risk = middle",
        "If CD4 ≥ 350, then risk = high",
    }
    assert model.predict(pd.DataFrame({"CD4": [199.99, 200, -5]})).tolist() == ["low", "middle", "low"]


@given(tables())
def test_possible_rules_never_outvote_the_rows_that_they_cover(table):
    X, y = table[0][["count", "flag"]], table[1]
    decided = RoughRules(prune=False).fit(X, y).predict(X)
    for rows in X.groupby(["count", "flag"], dropna=False).indices.values():
        counts = np.bincount(y[rows], minlength=3)
        assert counts[decided[rows]].min() == counts.max()


def test_a_possible_rule_says_may_be_with_its_certainty():
    X, y = pd.DataFrame({"a": [*"ppqqq"]}), [*"xxxyy"]
    model = RoughRules().fit(X, y)
    assert list(map(model.text, model.rules_)) == [
        "If a = p, then class = x",
        "If a = q, then class may be y (67%)",
    ]
    assert (model.predict(X[-1:]), model.decide(X[-1:]).steps) == (["y"], ["possible"])


def test_commas_empty_strings_constants_and_unseen_values():
    X = pd.DataFrame({"a": ["1,5", "", None, "1,5", ""], "same": "k"})
    model = RoughRules().fit(X, [*"xyzxy"])
    assert list(map(model.text, model.rules_)) == [
        "If a = 1,5, then class = x",
        "If a = “”, then class = y",
        "If a is missing, then class = z",
    ]
    new = pd.DataFrame({"a": ["new", None], "same": "other"})
    assert model.decide(new).steps.tolist() == ["unknown", "agreement"]  # unseen is not missing


@pytest.mark.parametrize(
    ("gammas", "weights", "supports", "step", "decision"),
    [
        ([0.9, 0.1, 0.2], [1, 5, 1], (9, 1), "dependency", "y"),
        ([0.9, 0, 0], [9, 1, 2], (9, 1), "weights", "y"),
        ([0, 0, 0], [9, 1, 1], (1, 2), "strength", "y"),
        ([0, 0, 0], [1, 1, 1], (2, 2), "size", "x"),
    ],
)
def test_each_step_of_a_conflict(gammas, weights, supports, step, decision):
    X = pd.DataFrame({"a": [*"ppq"], "b": [*"ppq"], "c": [*"ppq"]})
    model = RoughRules(weights=dict(zip(X, weights, strict=True))).fit(X, [*"xxy"])
    a, b, c = (Condition(column, "=", 0) for column in range(3))
    rules = [Rule((a, b), 0, "=", (supports[0], 0)), Rule((a, c), 1, "=", (0, supports[1]))]
    data = model.to_data() | {"rules": rules, "learnt": model.learnt_ | {"gammas": gammas}}
    model = RoughRules.from_data(json.loads(json.dumps(data)))
    assert (model.decide(X[:1]).steps, model.predict(X[:1])) == ([step], [decision])
    assert "Against: rule" in model.explain(X[:1])[0]


def test_with_no_match_the_nearest_rules_decide_by_importance():
    X = pd.DataFrame([[*"pp"], [*"pq"], [*"qp"], [*"qq"], [*"pp"]], columns=["a", "b"])
    model = RoughRules(calibrate=False).fit(X, [*"xyyxx"])
    model.profiles_ = None  # or the missing cell would be filled in
    decisions = model.decide(pd.DataFrame({"a": ["p"], "b": [None]}))
    assert decisions.steps == ["partial"]
    assert decisions.memberships[0] == pytest.approx([4 / 7, 3 / 7])  # coverages of 2/3 and 1/2
    assert set(decisions.rules_of(0).values()) == {0.75}


def test_liu_and_zhais_model_uses_one_reduct():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.choice([*"pq"], (60, 5)), columns=[*"abcde"])
    model = RoughRules(**LIU_ZHAI).fit(X, (X.b == "p") & (X.d == "q"))
    assert model.about()["reduct"] == ["b", "d"]
    assert len(model.rules_) == 3


def test_a_long_table_is_sampled_and_measured_whole(monkeypatch):
    monkeypatch.setattr(rough_rules, "MOST_ROWS", 200)
    X = pd.DataFrame(np.random.default_rng(0).integers(4, size=(3000, 6)))
    model = RoughRules(prune=False).fit(X, X[2] > 1)
    assert model.about()["sampled"] == 200
    assert sum(rule.support for rule in model.rules_) == 3000


def test_past_the_bound_each_row_gets_one_of_its_minimal_rules(monkeypatch):
    X, y = np.random.default_rng(0).integers(3, size=(40, 6)), np.arange(40) % 2
    every = RoughRules("value-reduction").fit(X, y)
    monkeypatch.setattr("analysis.methods.rough.value_reduction.MOST_RULES", 10)
    model = RoughRules("value-reduction").fit(X, y)
    assert (every.about()["one_a_row"], model.about()["one_a_row"]) == (False, True)
    assert set(model.rules_) < set(every.rules_)
    assert set(model.decide(X).steps) <= {"agreement", "possible"}


def test_a_case_with_little_known_is_not_judged_by_its_gaps():
    X = pd.DataFrame({"a": [*"pppqqq", None], "b": [*"rrrsss", "r"], "c": "k"})
    model = RoughRules().fit(X, [*"xxxyyyz"])
    new = pd.DataFrame({"a": None, "b": ["r", "s"], "c": ["k", None]})
    assert model.predict(new)[0] == "z"
    assert model.predict(new)[1] != "z"


def test_dominance_does_not_order_words_by_the_alphabet():
    X, y = np.arange(6)[:, None], pd.Series(["low", "medium", "high"]).repeat(2)
    for attempt in DominanceRules().fit, lambda *table: DecisionTable(*table, model="dominance"):
        with pytest.raises(Refusal, match="ordered Categorical"):
            attempt(X, y)
