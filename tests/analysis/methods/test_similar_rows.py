"""Using a fitted similarity: nearest rows, explanations, new rows, storage and refusals."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

from analysis.methods.similarity import MEASURES, Similarity, measure
from analysis.methods.terms import propose_terms
from fuzzyweb.errors import Refusal

TABLE = pd.DataFrame(
    {
        "age": [20, 30, None, 60, 25],
        "ward": pd.Categorical([1, 2, 1, None, 2]),
        "sex": list("ffmmf"),
        "pain": ["low", "4-6", "9", "high", None],
    }
)
TERMS = {"pain": propose_terms(TABLE.pain)}


@pytest.mark.parametrize("count", [1, 7, 100])
def test_the_nearest_rows_come_best_first_and_of_equals_earliest_first(monkeypatch, count):
    monkeypatch.setattr(measure, "CHUNK", 6)
    x = np.append([0, 8], np.random.default_rng(0).integers(9, size=38))
    expected = sorted(set(range(40)) - {5}, key=lambda i: (abs(x[i] - x[5]), i))[:count]
    positions, similarities = Similarity().fit(x[:, None]).nearest(x[:, None], 5, count)
    assert positions.tolist() == expected
    assert_allclose(similarities, 1 - abs(x[expected] - x[5]) / 8)


def test_a_lone_row_has_no_neighbours():
    assert Similarity().fit([[1]]).nearest([[1]], 0, 5)[0].size == 0


def test_each_column_says_how_alike_it_is_or_that_it_cannot_tell():
    similarity = Similarity(weights={"age": 3, "ward": 1}).fit(TABLE)
    rows = similarity.prepare(TABLE)
    columns = similarity.by_column(rows[0], rows[1:])
    assert list(columns) == ["age", "ward"]
    assert_allclose(columns["age"], [0.75, np.nan, 0, 0.875])
    assert_allclose(columns["ward"], [0, 1, np.nan, 0])


def test_new_rows_may_be_text_out_of_range_or_of_an_unseen_category():
    similarity = Similarity().fit(TABLE[["age", "ward"]].assign(dose=5))
    new = pd.DataFrame({"age": ["30", "500", ""], "ward": ["1", 1.0, "9"], "dose": [5, 5.1, 5]})
    first = similarity.prepare(TABLE.assign(dose=5))[0]
    columns = similarity.by_column(first, similarity.prepare(new))
    assert_allclose(list(columns.values()), [[0.75, 0, np.nan], [1, 1, np.nan], [1, 0, 1]])


def test_an_empty_column_is_left_out_and_says_why():
    assert Similarity().fit(TABLE.assign(none=np.nan)).unused_ == {"none": "every cell is empty"}


@pytest.mark.parametrize("name", MEASURES)
def test_a_stored_measure_and_a_clone_give_the_same_similarities(name):
    similarity = Similarity(name, 1, 0.2, 0.7, terms=TERMS).fit(TABLE)
    stored = Similarity.from_data(json.loads(json.dumps(similarity.to_data(), allow_nan=False)))
    assert_array_equal(stored.matrix(TABLE[1:]), similarity.matrix(TABLE)[1:, 1:])
    assert_array_equal(clone(similarity).fit(TABLE).matrix(TABLE), similarity.matrix(TABLE))


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ({"measure": "cosine"}, "measure"),
        ({"aggregation": "sum"}, "aggregation"),
        ({"kappa": -1}, "kappa"),
        ({"kappa": np.inf}, "kappa"),
        ({"beta": "1"}, "beta"),
        ({"alpha": 0, "beta": 0}, "alpha"),
        ({"weights": {"height": 1}}, "weights"),
        ({"weights": {"none": 1}}, "columns"),
    ],
)
def test_an_impossible_setting_is_refused_by_name(options, field):
    with pytest.raises(Refusal) as refusal:
        Similarity(**options).fit(TABLE.assign(none=None))
    assert refusal.value.field == field


@pytest.mark.parametrize(
    ("row", "count", "cause"),
    [(-1, 1, "no such row"), (3, 1, "no such row"), (1, 1, "empty"), (0, 0, "at least one")],
)
def test_an_impossible_search_is_refused(row, count, cause):
    X = np.array([[1], [np.nan], [2]])
    with pytest.raises(Refusal, match=cause):
        Similarity().fit(X).nearest(X, row, count)


def test_a_matrix_too_large_is_refused():
    X = np.zeros((10_001, 1))
    with pytest.raises(Refusal, match=r"up to 10,000 rows.*10,001"):
        Similarity().fit(X).matrix(X)
