import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn import cluster
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from analysis import methods
from analysis.methods import FCMax, Hierarchical, Indiscernibility, KMeans, KMedoids, Similarity
from analysis.methods.clustering import medoids
from tests.shared import shared_file

IRIS = load_iris().data
EACH = [KMeans, FCMax, KMedoids, Hierarchical, Indiscernibility]
seeded = settings(derandomize=True, deadline=None, max_examples=20)


def case(file, name):
    cases = json.loads(shared_file(f"cases/clustering/{file}.json").read_text())["cases"]
    found = next(each for each in cases if each["id"] == name)
    return found["input"], found["expected"]


def points(seed, rows=30):
    """Random points, and their Gower distances."""
    X = np.random.default_rng(seed).normal(size=(rows, 3))
    z = X / np.ptp(X, axis=0)
    return X, cdist(z, z, "cityblock") / 3


@parametrize_with_checks([method() for method in EACH])
def test_each_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


@pytest.mark.parametrize("method", EACH)
def test_each_takes_a_mixed_frame_with_gaps(method):
    frame = pd.DataFrame({"size": [1, 2, 3, 11, 12, None], "kind": ["a", None, *"abbb"]})
    model = method(2, random_state=0).fit(frame)
    assert adjusted_rand_score([0, 0, 0, 1, 1, 1], model.labels_) == 1
    assert_array_equal(model.predict(frame.tail(2)), model.labels_[-2:])


@pytest.mark.parametrize("method", EACH[1:])
@pytest.mark.parametrize("measure", [Similarity(kappa=2), Similarity("tversky", alpha=0.2)])
def test_a_large_table_is_fitted_on_a_sample_under_any_similarity(method, measure):
    truth = np.arange(600) % 3
    X = 20 * np.eye(3)[truth] + points(0, 600)[0]
    model = method(3, similarity=measure, max_rows=60, random_state=0).fit(X)
    assert (len(model.sample_), adjusted_rand_score(truth, model.labels_)) == (60, 1)


@seeded
@given(st.integers(0, 999), st.integers(2, 4))
def test_k_means_ends_where_scikit_learns_does(seed, k):
    X, _ = points(seed, 60)
    ours, theirs = KMeans(k, init=X[:k]).fit(X), cluster.KMeans(k, init=X[:k], tol=0).fit(X)
    assert_allclose(ours.cluster_centers_, theirs.cluster_centers_, atol=1e-9)
    assert ours.objective_ == pytest.approx(theirs.inertia_)


def test_k_means_and_c_means_reproduce_the_thesis_on_iris():
    X, start = (pd.read_csv(shared_file("data/iris.csv")).to_numpy()[:, :4].astype(float), [0, 50, 100])
    crisp = KMeans(3, init=X[start]).fit(X)
    fuzzy = methods.FuzzyCMeans(3, 2, init=X[start], tol=1e-10).fit(X)
    for model, centres, silhouettes, tolerance in [
        (crisp, "cmeans_table_7_1a", "cmeans_silhouettes", 1e-6),
        (fuzzy, "fcm_table_7_1b", "fcm_table_7_2", 2e-4),
    ]:
        expected = case("thesis_iris", centres)[1] | case("thesis_iris", silhouettes)[1]
        values = pd.Series(methods.silhouette_values(X, model.labels_)).groupby(model.labels_)
        assert_allclose(model.cluster_centers_, expected["centres"], atol=tolerance)
        assert_allclose(values.mean(), expected["silhouettes"], atol=1e-6)
        assert values.size().tolist() == expected["sizes"]
    stopped = methods.FuzzyCMeans(3, 2, init=X[[94, 76, 125]], max_iter=19, tol=0).fit(X)
    printed = case("thesis_iris", "fcm_table_7_1b_exact")[1]["centres"]
    assert_allclose(sorted(stopped.cluster_centers_.tolist()), printed, atol=1e-6)


@pytest.mark.parametrize("name", ["iris", "penguins", "heart_cleveland", "german_credit", "actg175"])
def test_k_medoids_matches_or_beats_the_cost_of_rs_pam(name):
    asked, expected = case("pam", f"pam_{name}")
    table = pd.read_csv(shared_file(f"data/{asked['dataset']}"))[asked["columns"]]
    model = KMedoids(asked["k"], random_state=0)
    model.fit_distances(cdist(table, table)) if name == "iris" else model.fit(table)
    assert model.cost_ <= expected["cost"] + 1e-6


@seeded
@given(st.integers(0, 999), st.integers(1, 4))
def test_no_single_swap_improves_the_medoids(seed, k):
    X = np.random.default_rng(seed).normal(size=(300, 2))  # more than two blocks of candidates
    D = cdist(X, X)
    model = KMedoids(k, n_init=1 + seed % 2, random_state=seed).fit_distances(D)
    assert model.cost_ == pytest.approx(D[model.exemplars_].min(axis=0).sum())
    for kept in combinations(model.exemplars_, k - 1):
        assert min(D[[*kept, row]].min(axis=0).sum() for row in range(300)) > model.cost_ - 1e-9


@seeded
@given(st.integers(0, 999), st.floats(1.2, 4))
def test_fcmax_ends_with_each_centre_the_most_similar_member(seed, m):
    X, D = points(seed)
    model = FCMax(3, m, Similarity(), random_state=0).fit(X)
    for label, centre in enumerate(model.exemplars_):
        members = np.flatnonzero(model.labels_ == label)
        assert D[centre, members].sum() == pytest.approx(D[members][:, members].sum(axis=1).min())
    others = np.setdiff1d(range(30), model.exemplars_)
    u = D[others][:, model.exemplars_] ** (-2 / (m - 1))
    assert_allclose(model.predict_proba(X[others]), u / u.sum(axis=1, keepdims=True))
    assert_allclose(model.predict_proba(X[model.exemplars_]), np.eye(3), atol=1e-12)


@seeded
@given(st.integers(0, 999), st.integers(2, 6), st.sampled_from(["average", "complete", "single"]))
def test_hierarchical_labels_match_scikit_learns(seed, k, linkage):
    X, D = points(seed)
    expected = cluster.AgglomerativeClustering(k, metric="precomputed", linkage=linkage).fit(D)
    assert adjusted_rand_score(expected.labels_, Hierarchical(k, None, linkage).fit_predict(X)) == 1


@seeded
@given(st.integers(0, 999), st.floats(0.02, 0.3), st.integers(2, 6))
def test_indiscernible_rows_are_those_joined_by_a_chain_of_close_pairs(seed, threshold, k):
    X, gower = points(seed)
    scaled = X / np.ptp(X, axis=0) / np.sqrt(X.shape[1])
    for similarity, D in (None, cdist(scaled, scaled)), (Similarity(), gower):
        given_k = Indiscernibility(k, similarity).fit(X)
        assert given_k.n_clusters_ == k
        model = Indiscernibility(2, similarity, threshold).fit(X)
        count, expected = connected_components(threshold > D)
        assert (model.n_clusters_, adjusted_rand_score(expected, model.labels_)) == (count, 1)
        classes = connected_components(given_k.threshold_ > D)[1]
        cores = np.isin(classes, np.argsort(-np.bincount(classes), kind="stable")[:k])
        assert given_k.set_aside_ == np.sum(~cores)
        large = np.bincount(classes)[classes] > np.sort(np.bincount(classes))[-k]  # those not tied for last
        assert adjusted_rand_score(classes[large], given_k.labels_[large]) == 1


def test_outliers_are_set_aside_and_do_not_use_up_the_clusters():
    rng, truth = np.random.default_rng(0), np.arange(300) % 3
    X = rng.normal(size=(300, 3)) + 6 * np.eye(3)[truth]
    X[:4] += 25 * rng.normal(size=(4, 3))
    found = methods.find_clusters(pd.DataFrame(X), method="indiscernibility", k=3)
    assert adjusted_rand_score(truth, found.labels) > 0.95
    assert found.set_aside >= 4


@seeded
@given(st.integers(0, 999), st.integers(1, 6))
def test_each_of_builds_medoids_lowers_the_cost_most(seed, k):
    X = np.random.default_rng(seed).normal(size=(30, 2))
    D, chosen = cdist(X, X), []
    for medoid in medoids.build(D, k):
        costs = [D[[*chosen, row]].min(axis=0).sum() for row in range(30)]
        assert costs[medoid] == pytest.approx(min(costs))
        chosen.append(medoid)


def test_warming_up_compiles_the_swaps():
    methods.warm_up()
    KMedoids(3).fit(IRIS)
    assert len(medoids.swap.signatures) == 1
