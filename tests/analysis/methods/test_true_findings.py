"""Tables on which a first sentence has said the opposite of the truth."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from analysis.methods import Similarity, find_clusters
from analysis.methods.agreement.worth import worth_of
from analysis.methods.common.cases import Cases
from analysis.methods.common.steps import ignore
from tests.helpers import EXAMPLES

BIRDS = pd.read_csv(EXAMPLES / "penguins.csv")
seeds = pytest.mark.parametrize("seed", [11, 12])


def blobs(centres, columns, seed):
    rng, truth = np.random.default_rng(seed), np.arange(300) % len(centres)
    X = rng.normal(size=(300, columns))
    X[:, : len(centres[0])] += np.array(centres)[truth]
    return pd.DataFrame(X).add_prefix("x"), truth


@seeds
@pytest.mark.parametrize(
    ("centres", "columns"),
    [([[0, 0], [0, 10], [10, 0], [10, 10]], 2), (5 * np.eye(3), 15), ([[0], [8]], 4)],
    ids=["square", "beside noise", "one column"],
)
def test_groups_that_shuffling_keeps_are_real(centres, columns, seed):
    X, truth = blobs(centres, columns, seed)
    found = find_clusters(X)
    assert (found.verdict, found.k) == ("real", len(centres))
    assert adjusted_rand_score(truth, found.labels) > 0.9
    assert found.restates == ("x0" if len(centres) == 2 else None)


@seeds
def test_symptoms_of_one_severity_are_a_continuum_and_those_of_two_illnesses_are_not(seed):
    rng = np.random.default_rng(seed)
    severity, ill = rng.normal(size=(300, 1)), rng.random((300, 1)) < 0.5
    assert find_clusters(pd.DataFrame(1.5 * severity + rng.normal(size=(300, 8)) > 0)).verdict == "continuum"
    assert find_clusters(pd.DataFrame(rng.random((300, 8)) < np.where(ill, 0.9, 0.1))).verdict == "real"


def test_a_category_beside_noise_makes_no_real_groups():
    X, _ = blobs([[0]], 2, 0)
    for levels in "ab", "abc":
        assert find_clusters(X.assign(kind=np.resize([*levels], 300))).verdict == "none"


def test_three_species_by_bill_and_flipper_are_not_nothing():
    assert find_clusters(BIRDS[["bill_length_mm", "flipper_length_mm"]], k=3).verdict != "none"


def test_a_group_that_splits_further_is_offered():
    assert find_clusters(blobs([[0, 0], [0, 7], [30, 30]], 2, 0)[0], k=2).other_k == 3
    assert find_clusters(blobs([[0, 0], [30, 30]], 2, 0)[0]).other_k is None
    assert find_clusters(BIRDS.filter(regex="_mm|_g")).other_k == 3


def test_missing_cells_earn_no_likeness():
    X = BIRDS.drop(columns="species")
    places, scores = Similarity().fit(X).nearest(X, 0, 20)
    assert X.iloc[places].notna().all(axis=None)
    assert scores[0] < 1
    bare = Similarity().fit(X).to_row(X, 0)[3]  # it has only the same island and year
    assert bare == pytest.approx(2 / X.shape[1])


def test_a_right_panel_helps_a_small_sample_and_a_wrong_one_costs_little():
    rng, effects = np.random.default_rng(0), np.array([1.5, 0.8, 0.3, *[0.02] * 9])
    X = rng.normal(size=(800, 12))
    cases = Cases.of(X, X @ effects + rng.logistic(size=800) > 0)
    right, wrong = (worth_of(cases, weights + 0.1, 0, ignore) for weights in (effects, effects[::-1]))
    assert right.without == wrong.without
    assert right.with_panel[1] > right.without[1] + 0.03
    assert np.max(np.subtract(wrong.without, wrong.with_panel)[2:]) < 0.01
    assert wrong.trust[-1] < 0.05 < 0.9 < right.trust[-1]
