import numpy as np
import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from analysis.methods.topsis import fuzzy_topsis
from tests.helpers import body_of, drain, ranking_of, respond_flat, run, text_of, upload

CHEN = [
    [(5.7, 7.7, 9.3), (5, 7, 9), (5.7, 7.7, 9), (8.33, 9.67, 10), (3, 5, 7)],
    [(6.3, 8.3, 9.7), (9, 10, 10), (8.3, 9.7, 10), (9, 10, 10), (7, 9, 10)],
    [(6.3, 8, 9), (7, 9, 10), (7, 9, 10), (7, 9, 10), (6.3, 8.3, 9.7)],
]
WEIGHTS = [(0.7, 0.9, 1), (0.9, 1, 1), (0.77, 0.93, 1), (0.9, 1, 1), (0.43, 0.63, 0.83)]
CARS = "model,cost,speed,safety,colour\nAlfa,20,Good,5,red\nBeta,10,very good,,red\nGamma,40,poor,2,blue\n"


def test_chens_example_as_r_fuzzymcdm_computes_it():
    assert fuzzy_topsis(CHEN, WEIGHTS, ideals="absolute") == approx(
        [0.639793839407, 0.765675954281, 0.707064148283], abs=1e-9
    )


def test_a_cost_is_the_least_lower_value_over_the_rating():
    as_benefit = np.array([[(2 / 4, 2 / 3, 1)], [(2 / 8, 2 / 5, 2 / 4)]])
    assert fuzzy_topsis([[(2, 3, 4)], [(4, 5, 8)]], [(1, 1, 1)], [True]) == approx(
        fuzzy_topsis(as_benefit, [(1, 1, 1)])
    )


def test_a_gap_neither_helps_nor_harms():
    crisp = np.array([[4, 10], [2, 5], [2, np.nan], [np.nan, np.nan]])[..., None] * np.ones(3)
    closeness = fuzzy_topsis(crisp, np.full((2, 3), 0.5))
    assert closeness[2] == approx(closeness[1])
    assert np.isnan(closeness[3])


def test_numbers_and_words_are_ranked_by_the_panels_fuzzy_weights(api, pages, study):
    respond_flat(study, "P1", ["Moderate", "Strong", "Moderate"])
    ranking, cars = (ranking_of(study), upload(api, study, "datasets", CARS.replace(",,", ",4,")).json())
    done = run(api, study, "topsis", dataset=cars["id"], ranking=ranking.pk, costs=["cost"])
    rated = [
        [(20,) * 3, (7, 9, 10), (5,) * 3],
        [(10,) * 3, (9, 10, 10), (4,) * 3],
        [(40,) * 3, (0, 1, 3), (2,) * 3],
    ]
    expected = fuzzy_topsis(rated, [c["fuzzy"] for c in ranking.result["criteria"]], [True, False, False])
    assert [(row["row"], row["rank"], row["closeness"]) for row in done["result"]["rows"]] == [
        (2, 1, approx(expected[1])),
        (1, 2, approx(expected[0])),
        (3, 3, approx(expected[2])),
    ]
    assert "Beta (row 2) is the best of 3" in text_of(pages.get(reverse("run", args=[done["id"]])))
    assert b'"rank","closeness"' in body_of(api.get(f"/api/v1/runs/{done['id']}/rows.csv"))


def test_a_column_of_plain_categories_is_left_out_or_refused(api, study):
    cars = upload(api, study, "datasets", CARS).json()
    assert "“colour”" in run(api, study, "topsis", dataset=cars["id"])["notices"][0]
    body = {"kind": "topsis", "params": {"dataset": cars["id"], "columns": ["colour"]}}
    assert "neither numbers nor ratings" in str(api.post(f"/api/v1/studies/{study.pk}/runs/", body).json())


@pytest.mark.parametrize(("costs", "order"), [([], [1, 3, 2]), (["x"], [2, 3, 1])])
def test_a_column_that_reaches_below_zero_counts_from_its_worst(api, study, costs, order):
    dataset = upload(api, study, "datasets", "x,y\n5,1\n-1,1\n0,1\n").json()
    done = run(api, study, "topsis", dataset=dataset["id"], costs=costs)
    assert [row["row"] for row in done["result"]["rows"]] == order
    assert "“x”" in done["notices"][0]


def test_a_winner_with_gaps_is_not_called_the_best(api, pages, study):
    dataset = upload(api, study, "datasets", "x,y\n5,7\n2,6\n,9\n").json()
    done = run(api, study, "topsis", dataset=dataset["id"])
    assert "Row 3 may be the best of 3" in text_of(pages.get(reverse("run", args=[done["id"]])))


def test_a_shifted_column_of_triangles_is_named_too(api, study):
    dataset = upload(api, study, "datasets", 'x,y\n"(0, 1, 3)",1\n"(3, 5, 7)",2\n').json()
    done = run(api, study, "topsis", dataset=dataset["id"], costs=["x"])
    assert done["notices"] == ["Counted from the worst value, for reaching 0 or below: “x”."]


@pytest.mark.parametrize(("kind", "logged"), [("topsis", False), ("similarity", True)])
def test_the_method_claims_a_logarithm_only_where_one_was_taken(api, study, kind, logged):
    dataset = upload(api, study, "datasets", "x,y\n5,7\n2,6\n90,9\n").json()
    api.patch(f"/api/v1/datasets/{dataset['id']}/", {"columns": [{"name": "x", "log": True}]})
    done = run(api, study, kind, dataset=dataset["id"])
    method = api.get(f"/api/v1/runs/{done['id']}/report/").json()[-1]
    assert ("The logarithm was taken of x." in method["text"]) is logged


def test_a_ranking_does_not_miss_a_column_that_has_no_criterion(api, study):
    respond_flat(study, "P1", ["Moderate", "Strong", "Moderate"])
    cars = upload(api, study, "datasets", CARS).json()
    done = run(api, study, "topsis", dataset=cars["id"], ranking=ranking_of(study).pk)
    assert "colour" not in str(done["notices"])


def test_the_best_rows_show_their_cells_if_the_result_has_them(api, pages, study):
    cars = upload(api, study, "datasets", CARS).json()
    done = run(api, study, "topsis", dataset=cars["id"], costs=["cost"])
    assert done["result"]["rows"][0]["cells"] == {"cost": "10", "speed": "very good", "safety": ""}
    page = reverse("run", args=[done["id"]])
    assert "very good" in text_of(pages.get(page))

    for row in done["result"]["rows"]:
        del row["cells"]
    study.runs.filter(pk=done["id"]).update(result=done["result"])
    text = text_of(pages.get(page))
    assert "Ranked rows" in text
    assert "side by side" not in text


def test_a_misspelt_kind_is_told_the_kinds(api, study):
    reply = api.post(f"/api/v1/studies/{study.pk}/runs/", {"kind": "topsys"})
    assert "topsis" in reply.json()["kind"][0]


def test_observed_ideals_by_hand():
    # Weighted, the rows are (0.25, 0.5, 1) and (0.125, 0.25, 0.5), and the ideals 1 and 0.125.
    near, far = np.sqrt(np.mean([0.75**2, 0.5**2, 0])), np.sqrt(np.mean([0.125**2, 0.375**2, 0.875**2]))
    assert fuzzy_topsis([[(4, 4, 4)], [(2, 2, 2)]], [(0.25, 0.5, 1)])[0] == approx(far / (near + far))


@given(st.integers(0, 10**6), st.sampled_from(["observed", "absolute"]), st.sampled_from([0.3, 1, 5]))
def test_a_dominated_row_never_wins(seed, ideals, size):
    rng = np.random.default_rng(seed)
    columns = rng.integers(1, 5)
    ratings, weights = np.sort(rng.uniform(1, 10, (6, columns, 3))), size * np.sort(rng.random((columns, 3)))
    costs = rng.random(columns) < 0.5
    worse = rng.uniform(1, 1.5, columns) ** np.where(costs, 1, -1)
    closeness = fuzzy_topsis(np.vstack([ratings, ratings * worse[:, None]]), weights, costs, ideals)
    assert (closeness[:6] > closeness[6:]).all()


@pytest.fixture
def by_geometric_mean(api, study):
    respond_flat(study, "P1", ["Strong", "Very strong", "Moderate"])
    return run(api, study, "ranking", method="geometric-mean")["id"]


def test_the_lowest_price_wins_whatever_the_weight(api, study, by_geometric_mean):
    dataset = upload(api, study, "datasets", "Cost,Speed\n900,8\n950,8\n1000,8\n1300,8\n1800,8\n").json()[
        "id"
    ]
    done = run(api, study, "topsis", dataset=dataset, ranking=by_geometric_mean, top=1, costs=["Cost"])
    assert [row["row"] for row in done["result"]["rows"]] == [1, 2, 3, 4, 5]


def test_running_again_keeps_the_method_of_the_ranking_and_names_it(api, study, by_geometric_mean):
    dataset = upload(api, study, "datasets", CARS).json()["id"]
    first = run(api, study, "topsis", dataset=dataset, ranking=by_geometric_mean)
    respond_flat(study, "P2", [1, 1, 1])
    drain()
    again = api.post(f"/api/v1/runs/{first['id']}/repeat/").json()
    drain()
    ranking = api.get(f"/api/v1/runs/{again['params']['ranking']}/").json()
    assert (ranking["params"]["method"], len(ranking["result"]["experts"])) == ("geometric-mean", 2)
    assert (
        "2 experts (Geometric mean, round 1)"
        in api.get(f"/api/v1/runs/{again['id']}/report/").json()[-1]["text"]
    )


def test_a_cost_that_would_not_count_is_refused(api, study, refusal, by_geometric_mean):
    dataset = upload(api, study, "datasets", "Cost,Speed,Defects\n9,8,1\n7,5,3\n").json()["id"]
    shared = {"dataset": dataset, "ranking": by_geometric_mean}
    assert "“Defects” has no criterion" in refusal("topsis", **shared, costs=["Defects"])["costs"][0]
    assert (
        "which the cut left out" in run(api, study, "topsis", **shared, top=1, costs=["Speed"])["notices"][0]
    )


def test_distinct_words_never_share_a_rating(api, study, refusal):
    dataset = upload(api, study, "datasets", "x\nVery good\nExcellent\nVG\nGood\n").json()["id"]
    ranks = {row["row"]: row["rank"] for row in run(api, study, "topsis", dataset=dataset)["result"]["rows"]}
    assert ranks == {2: 1, 1: 2, 3: 2, 4: 4}
    dataset = upload(api, study, "datasets", "x\nPoor\nBad\nGood\n").json()["id"]
    assert "“Bad” and “Poor” would get the same rating" in refusal("topsis", dataset=dataset)["columns"][0]
