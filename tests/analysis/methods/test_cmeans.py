import numba
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris, make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from analysis.methods import FuzzyCMeans, warm_up
from analysis.methods.clustering import cmeans, kernel
from analysis.methods.clustering.power import power
from fuzzyweb.errors import Refusal

IRIS = load_iris().data


@parametrize_with_checks([FuzzyCMeans(n_init=2)])
def test_it_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("m", "objective", "sizes", "third_centre", "row_51"),
    [  # from scikit-fuzzy 0.5.0
        (1.5, 74.3821842, [50, 61, 39], [6.8272885, 3.0661508, 5.7057414, 2.0667789], 0.5104445),
        (2, 60.5057106, [50, 60, 40], [6.7750112, 3.0523823, 5.6467818, 2.0535467], 0.5011648),
        (3, 29.0736096, [50, 59, 41], [6.6950359, 3.0374334, 5.5514408, 2.0354308], 0.4530496),
    ],
)
def test_iris_matches_a_peer(m, objective, sizes, third_centre, row_51):
    model = FuzzyCMeans(3, m, init=IRIS[[0, 50, 100]], tol=1e-10).fit(IRIS)
    assert model.objective_ == pytest.approx(objective, abs=1e-6)
    assert np.bincount(model.labels_).tolist() == sizes
    assert_allclose(model.cluster_centers_[2], third_centre, atol=1e-6)
    assert model.memberships_[50, 2] == pytest.approx(row_51, abs=1e-6)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    rows=st.integers(10, 700),
    k=st.integers(2, 5),
    m=st.sampled_from([2, 1.5, 1.1]) | st.floats(1.05, 6),
    missing=st.sampled_from([0, 0.3]),
)
def test_an_iteration_follows_the_textbook_formulas(rows, k, m, missing):
    rng = np.random.default_rng(rows)
    X, start = rng.normal(size=(rows, 4)), rng.normal(size=(k, 4))
    X[1:, 1:][rng.random((rows - 1, 3)) < missing] = np.nan

    def memberships(centres):
        d = np.nansum((X[:, None] - centres) ** 2, axis=2)
        return 1 / ((d[:, :, None] / d[:, None, :]) ** (1 / (m - 1))).sum(axis=2), d

    pull = memberships(start)[0].T ** m
    centres = pull @ np.nan_to_num(X) / (pull @ ~np.isnan(X))
    u, d = memberships(centres)

    model = FuzzyCMeans(k, m, init=start, max_iter=1).fit(X)
    assert_allclose(model.cluster_centers_, centres, atol=1e-7)
    assert_allclose(model.memberships_, u, atol=1e-7)
    assert model.objective_ == pytest.approx((u**m * d).sum())


@pytest.mark.parametrize("exponent", [0.001, 0.5, 1, 1.43, 7, 16, 17, 1000.5])
def test_the_fast_power_matches_numpy(exponent):
    base = np.concatenate([np.geomspace(1e-300, 1, 999), np.linspace(0.5, 1.9, 999)])
    out = np.empty_like(base)
    power(base, float(exponent), len(base), out)
    assert_allclose(out, base**exponent, rtol=1e-12, atol=1e-300)


@pytest.mark.parametrize(("dimensions", "m"), [(1, 2), (3, 2), (4, 1.5), (12, 1.1)])
def test_the_default_m_falls_as_the_data_spread_over_more_directions(dimensions, m):
    axes = np.vstack([np.eye(dimensions), -np.eye(dimensions)])  # λ = 1/dimensions
    assert FuzzyCMeans(2, random_state=0).fit(axes).m_ == pytest.approx(m)


def test_a_given_m_is_kept_and_its_collapse_is_reported():
    X = np.random.default_rng(0).normal(size=(300, 20))
    model = FuzzyCMeans(3, m=2, random_state=0).fit(X)
    assert (model.m_, model.collapsed_) == (2, True)
    assert_allclose(model.memberships_, 1 / 3, atol=0.01)


def test_a_default_m_that_collapses_is_lowered(monkeypatch):
    monkeypatch.setattr(cmeans, "default_p", lambda X: 1)
    model = FuzzyCMeans(3, random_state=0).fit(np.random.default_rng(0).normal(size=(300, 20)))
    assert model.m_ < 2
    assert not model.collapsed_


def test_close_clusters_beside_a_distant_one_are_not_a_collapse():
    X, _ = make_blobs(90, centers=[[0], [20], [1e5]], random_state=0)
    assert not FuzzyCMeans(3, random_state=0).fit(X).collapsed_


def test_25_blobs_in_50_dimensions_are_all_found():
    X, truth = make_blobs(1000, 50, centers=25, random_state=0)
    assert adjusted_rand_score(truth, FuzzyCMeans(25, random_state=0).fit_predict(X)) == 1


@pytest.mark.parametrize("m", [1 + 1e-12, 1.001, 1000, 1e12])
def test_an_extreme_m_gives_finite_memberships(m):
    model = FuzzyCMeans(3, m, random_state=0).fit(IRIS)
    assert_allclose(model.memberships_.sum(axis=1), 1)
    assert np.isfinite(model.cluster_centers_).all()


@pytest.mark.parametrize("m", [1, 0.5, -2, np.nan, np.inf])
def test_an_m_not_above_1_is_refused(m):
    with pytest.raises(Refusal, match="greater than 1") as refusal:
        FuzzyCMeans(3, m).fit(IRIS)
    assert refusal.value.field == "m"


def test_rows_on_a_centre_belong_to_it_wholly():
    model = FuzzyCMeans(2, init=[[0], [5]]).fit([[0], [0], [5]])
    assert_allclose(model.memberships_, [[1, 0], [1, 0], [0, 1]], atol=1e-12)


def test_a_row_with_nothing_known_is_shared_equally():
    model = FuzzyCMeans(3, random_state=0).fit(np.vstack([IRIS, [np.nan] * 4]))
    assert_allclose(model.memberships_[-1], 1 / 3)


def test_a_distinct_row_that_the_sample_misses_still_gets_a_centre(monkeypatch):
    monkeypatch.setattr(cmeans, "SAMPLE_ROWS", 10)
    model = FuzzyCMeans(2, random_state=0).fit([[0]] * 5000 + [[1]])
    assert sorted(np.bincount(model.labels_)) == [1, 5000]


def test_a_mixed_frame_is_encoded_for_fitting_and_predicting():
    frame = pd.DataFrame({"size": [1, 2, 3, 11, 12, None], "kind": list("aaabbb")})
    model = FuzzyCMeans(2, random_state=0).fit(frame)
    assert adjusted_rand_score(frame.kind, model.labels_) == 1
    assert_array_equal(model.predict(frame.tail(2)), model.labels_[-2:])


def test_the_result_is_the_same_on_any_number_of_threads(monkeypatch):
    whole = FuzzyCMeans(3, random_state=0, n_init=1).fit(IRIS).memberships_
    monkeypatch.setattr(kernel, "PART", 100)
    results = []
    for count in 1, 5:
        with monkeypatch.context() as patch:
            patch.setattr(numba.config, "NUMBA_NUM_THREADS", count)
            results.append(FuzzyCMeans(3, random_state=0, n_init=1).fit(IRIS).memberships_)
    assert_array_equal(*results)
    assert_allclose(results[0], whole, atol=1e-9)


def test_warming_up_leaves_nothing_to_compile():
    kernels = kernel._iterate, kernel._sweep, kernel._move
    warm_up()
    warmed = [each.signatures for each in kernels]
    for X in IRIS, IRIS[:, :1], IRIS[::2].astype("float32"), pd.DataFrame(IRIS):
        FuzzyCMeans(2, m=2).fit(X).predict(X[:1])
    assert [each.signatures for each in kernels] == warmed
    # An earlier test may have compiled more. Only a literal, met while one kernel compiles
    # another, may add a signature: no call from Python needs it.
    for signatures in warmed:
        assert len({tuple(map(numba.types.unliteral, each)) for each in signatures}) == 1
