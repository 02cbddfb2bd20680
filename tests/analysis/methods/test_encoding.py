import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist

from analysis.methods import Encoder, encoding
from fuzzyweb.errors import Refusal

TABLE = pd.DataFrame(
    {
        "age": [20, 30, 40, 70, 55, 31],
        "grade": pd.Categorical(list("lmhlmh"), categories=list("lmh"), ordered=True),
        "city": list("abcabc"),
    }
)


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.lists(st.floats(0.01, 100), min_size=3, max_size=3))
def test_each_columns_variance_is_its_weight(weights):
    encoder = Encoder(dict(zip(TABLE, weights, strict=True)))
    X = encoder.fit_transform(TABLE)
    assert_allclose([X[:, block].var(axis=0).sum() for block in encoder.blocks_.values()], weights)


@pytest.mark.parametrize("values", [("no", "yes"), (0, 1), (3.5, 90.0), (False, True)])
def test_a_rare_flag_is_not_stretched(values):
    X = Encoder().fit_transform(pd.DataFrame({"flag": [values[0]] * 98 + [values[1]] * 2}))
    assert X.var(axis=0).sum() == pytest.approx(2 * 0.98 * 0.02 / 0.5)


@pytest.mark.parametrize(
    ("scaling", "column", "distances"),
    [
        ("range", "age", [0.5, 1, 0.5]),
        ("none", "age", [10, 20, 10]),
        ("range", "grade", [0.5, 1, 0.5]),
        ("none", "grade", [1, 2, 1]),
        ("range", "city", [1, 1, 1]),
        ("none", "city", [1, 1, 1]),
    ],
)
def test_the_other_scalings_give_plain_distances(scaling, column, distances):
    X = Encoder(scaling=scaling).fit_transform(TABLE[[column]].head(3))
    assert_allclose(pdist(X), distances)


@pytest.mark.parametrize("nullable", [False, True])
def test_a_missing_cell_is_nan_across_its_block(nullable):
    table = TABLE.mask(np.eye(6, 3, dtype=bool))
    X = Encoder().fit_transform(table.convert_dtypes() if nullable else table)
    assert np.argwhere(np.isnan(X)).tolist() == [[0, 0], [1, 1], [2, 2], [2, 3], [2, 4]]


def test_constant_and_empty_columns_contribute_nothing():
    encoder = Encoder()
    X = encoder.fit_transform(TABLE.assign(same=0.1, word="a", empty=np.nan))
    assert X.shape == (6, 5)
    assert list(encoder.unused_) == ["same", "word", "empty"]


def test_a_column_without_a_weight_is_left_out():
    assert Encoder({"age": 1, "city": 0}).fit_transform(TABLE).shape == (6, 1)


def test_an_unseen_category_is_missing():
    encoder = Encoder().fit(TABLE[["city"]])
    X = encoder.transform(pd.DataFrame({"city": list("zabc")}))
    assert np.isnan(X).tolist() == [[True] * 3] + [[False] * 3] * 3


@pytest.mark.parametrize(
    ("table", "weights", "field", "cause"),
    [
        (TABLE, {"age": -1}, "weights", "0 or more"),
        (TABLE, {"age": np.nan}, "weights", "0 or more"),
        (TABLE, {"age": 0}, "weights", "above 0"),
        (TABLE, {"height": 1}, "weights", "height"),
        (TABLE.assign(age=[1, 2, 3, 4, 5, np.inf]), None, "columns", "age.*infinite"),
        (TABLE[["age", "age"]], None, "columns", "Two columns"),
        (TABLE.head(1), None, "columns", "No chosen column varies"),
        (pd.DataFrame({"id": map(str, range(201))}), None, "columns", "id.*limit is 200"),
    ],
)
def test_unusable_input_is_refused_with_its_cause(table, weights, field, cause):
    with pytest.raises(Refusal, match=cause) as refusal:
        Encoder(weights).fit(table)
    assert refusal.value.field == field


def test_a_matrix_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(encoding, "MAX_CELLS", 29)
    with pytest.raises(Refusal, match="6 rows × 5 columns"):
        Encoder().fit_transform(TABLE)
