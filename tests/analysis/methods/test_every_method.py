import json
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score, silhouette_samples

from analysis.methods import METHODS, Similarity, Term, assign, find_clusters, profiles
from analysis.methods.clustering import job, spaces
from fuzzyweb.errors import Refusal

IRIS = load_iris(as_frame=True).data
GOWER = cdist(*[IRIS / (IRIS.max() - IRIS.min())] * 2, "cityblock") / 4
WORDS = ["low", "middle", "high"]
TERMS = [
    Term(word, "triangular", (at - 10, at, at + 10)) for word, at in zip(WORDS, (0, 10, 20), strict=True)
]
every_method = pytest.mark.parametrize("method", METHODS)


def three_groups(sizes=(70, 50, 30)):
    rng, truth = np.random.default_rng(0), np.repeat([0, 1, 2], sizes)
    table = pd.DataFrame(15 * np.eye(3)[truth] + rng.normal(size=(len(truth), 3)))
    table["kind"] = np.array(["a", "b", "c"])[truth]
    table["grade"] = pd.Categorical.from_codes(truth, ["poor", "fair", "good"], ordered=True)
    table["dose"] = [(WORDS[c], 10 * c + 1, f"{10 * c}-{10 * c + 2}")[i % 3] for i, c in enumerate(truth)]
    return table.mask(rng.random(table.shape) < 0.03), truth


@every_method
def test_groups_in_a_table_of_every_kind_of_column_are_found_and_can_be_assigned(method):
    table, truth = three_groups()
    table.loc[150] = None
    result = find_clusters(table, method=method, terms={"dose": TERMS})
    assert (result.k, result.verdict) == (3, "real")
    assert result.labels.tolist() == [*truth, 0]  # an empty row joins the largest
    assert min(result.stability) > 0.95
    assert [round(centre["dose"], -1) for centre in result.centres] == [0, 10, 20]
    assert [truth[rows].tolist() for rows in result.typical] == [[0] * 3, [1] * 3, [2] * 3]
    assert (result.m is None) == (method not in ("fcm", "fcmax"))
    assert (result.m is None) == (result.indices["xie_beni"] is None)
    assert (result.m is None) == np.isin(result.memberships, (0, 1)).all()

    labels, memberships = assign(json.loads(json.dumps(result.model, allow_nan=False)), table)
    assert_array_equal(labels, result.labels)
    assert_allclose(memberships, result.memberships)
    new = pd.DataFrame([[0, "15", 0, "unseen", "fair", "middle"]], columns=table.columns)
    assert assign(result.model, new)[0].tolist() == [1]


@every_method
def test_one_cloud_with_a_few_outliers_is_not_called_groups(method):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 1)) + rng.normal(size=(200, 4))
    X[:3] += 25
    result = find_clusters(pd.DataFrame(X), method=method, k=2)
    assert result.verdict in ("none", "continuum")
    assert result.only_outliers == (np.bincount(result.labels)[1] <= 3)


@pytest.mark.parametrize("method", ["fcm", "medoids"])
@pytest.mark.parametrize("in_words", [False, True])
def test_one_cloud_of_fuzzy_columns_is_not_called_real(method, in_words):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(10 + 4 * rng.normal(size=(300, 1)) + 2 * rng.normal(size=(300, 4)))
    table = table.map(lambda x: WORDS[np.clip(round(x / 10), 0, 2)]) if in_words else table
    result = find_clusters(table, method=method, k=3, terms=dict.fromkeys(table, TERMS))
    assert result.verdict in ("none", "continuum")


def test_sets_of_equal_ratings_in_one_cloud_are_not_called_groups():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(600, 1)) + rng.normal(size=(600, 3)) / 2).round().clip(-2, 2)
    assert find_clusters(table, method="indiscernibility", threshold=0.01).verdict in ("none", "continuum")


def test_a_similarity_methods_silhouettes_and_notable_rows_are_in_its_own_distances():
    result = find_clusters(IRIS, method="medoids", k=3)
    values = silhouette_samples(GOWER, result.labels, metric="precomputed")
    means = pd.DataFrame(GOWER).groupby(result.labels).mean().to_numpy()
    assert result.indices["silhouette"] == pytest.approx(values.mean())
    for c in range(3):
        members = np.flatnonzero(result.labels == c)
        assert_allclose(result.silhouette_plot[c], np.sort(values[members])[::-1])
        assert_allclose(means[c, result.typical[c]], np.sort(means[c, members])[:3])
    assert_allclose([each["margin"] for each in result.ambiguous], np.sort(values)[:10])
    for each in result.ambiguous:
        assert {each["cluster"], each["rival"]} == set(means[:, each["row"]].argsort()[:2])


def test_a_fuzzy_methods_ambiguous_rows_have_the_closest_memberships():
    result = find_clusters(IRIS, k=3)
    leads = np.diff(np.sort(result.memberships))[:, -1]
    assert_allclose([each["margin"] for each in result.ambiguous], np.sort(leads)[:10])


def test_slices_of_a_round_cloud_are_unstable():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 8)))
    assert find_clusters(table, method="kmeans", k=4).indices["stability"] < 0.6


def test_the_similarity_is_given_the_jobs_weights_and_left_unfitted():
    measure, petals = Similarity(kappa=1), IRIS.columns[2:]
    options = {"method": "medoids", "k": 3, "similarity": measure}
    weighed = find_clusters(IRIS, weights=dict.fromkeys(petals, 1), **options)
    assert weighed.indices == find_clusters(IRIS[petals], **options).indices
    assert (measure.weights, hasattr(measure, "unused_")) == (None, False)


def test_the_dendrogram_is_cut_where_the_clusters_part():
    result = find_clusters(IRIS, method="hierarchical", k=3, linkage="complete")
    leaves, heights = pd.DataFrame(result.dendrogram["leaves"]), result.dendrogram["links"]
    assert_array_equal(leaves.groupby("cluster")["size"].sum(), np.bincount(result.labels))
    assert (len(leaves), sum(link["y"][1] > result.threshold for link in heights)) == (30, 2)
    assert max(link["y"][1] for link in heights) == pytest.approx(GOWER.max())
    again = find_clusters(IRIS, method="hierarchical", threshold=result.threshold, linkage="complete")
    assert_array_equal(again.labels, result.labels)


@every_method
def test_a_large_table_never_has_all_its_distances_in_memory(method, monkeypatch):
    monkeypatch.setattr(job, "EVIDENCE_ROWS", 300)
    truth = np.arange(20_000) % 2
    table = pd.DataFrame(20 * truth[:, None] + np.random.default_rng(0).normal(size=(20_000, 2)))
    tracemalloc.start()
    result = find_clusters(table, method=method, k=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6
    assert adjusted_rand_score(truth, result.labels) == 1
    assert result.fitted_rows == (20_000 if method in ("fcm", "kmeans") else 300)
    assert sum(map(len, result.silhouette_plot)) == pytest.approx(200, abs=1)


def test_a_table_too_wide_to_encode_at_once_is_fitted_on_a_sample(monkeypatch):
    monkeypatch.setattr(job, "EVIDENCE_ROWS", 50)
    monkeypatch.setattr(spaces, "FITTED_CELLS", 400)
    result = find_clusters(IRIS, k=2)
    assert (result.fitted_rows, result.labels.tolist()) == (100, [1] * 50 + [0] * 100)


@pytest.mark.parametrize(
    ("options", "field", "cause"),
    [
        ({"method": "guess"}, "method", "one of"),
        ({"method": "fcmax", "m": 1}, "m", "greater than 1"),
        ({"method": "hierarchical", "linkage": "median"}, "linkage", "one of"),
        ({"method": "indiscernibility", "threshold": -1}, "threshold", "above 0"),
        ({"method": "indiscernibility", "threshold": 0.9}, "threshold", "one cluster"),
        ({"method": "indiscernibility", "threshold": 1e-6}, "threshold", "149 clusters"),
        ({"method": "indiscernibility", "threshold": 0.1, "k": 2}, "threshold", "not both"),
    ],
)
def test_bad_settings_are_refused(options, field, cause):
    with pytest.raises(Refusal, match=cause) as refusal:
        find_clusters(IRIS, **options)
    assert refusal.value.field == field


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    rows=st.lists(
        st.tuples(*[st.sampled_from([0, 1, 2.5, np.nan])] * 2, st.sampled_from([*"abc", None])),
        min_size=2,
        max_size=9,
    ),
    k=st.none() | st.integers(2, 4),
    method=st.sampled_from(list(METHODS)),
)
def test_any_tiny_table_is_refused_or_gives_json_that_reproduces_its_labels(rows, k, method):
    table = pd.DataFrame(rows, columns=["x", "y", "kind"])
    try:
        result = find_clusters(table, k=k, method=method)
    except Refusal:
        return
    stored = json.loads(json.dumps(vars(result), allow_nan=False, default=np.ndarray.tolist))
    assert_array_equal(assign(stored["model"], table)[0], result.labels)
    assert (np.diff(np.bincount(result.labels)) <= 0).all()
    assert result.memberships.shape == (len(rows), result.k)


def test_a_fuzzy_column_is_profiled_as_numbers():
    table = pd.DataFrame({"dose": ["low", "2-6", 30, "high"]})
    dose = profiles(table, np.array([0, 0, 1, 1]), 2, {"dose": TERMS})["dose"]
    assert (dose["type"], [each["mean"] for each in dose["clusters"]]) == ("number", [2, 25])
