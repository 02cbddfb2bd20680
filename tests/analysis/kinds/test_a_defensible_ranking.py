import re

import numpy as np
import pytest
from django.urls import reverse
from pytest import approx

from tests.helpers import judgements, ranking_of, respond, respond_flat, run, text_of, upload

pytestmark = pytest.mark.once


def dashboard(pages, study):
    ranking_of(study)
    return text_of(pages.get(reverse("ranking", args=[study.pk])))


def test_three_experts_who_all_put_one_first_make_it_clear(pages, aids):
    text = dashboard(pages, aids)
    assert "Exposure risk leads, clearly above all the rest" in text
    assert "The experts agree in part, and by more than chance" in text
    assert "Without the inconsistent experts, which leaves 1, Exposure risk still leads" in text
    result = ranking_of(aids).result
    assert len(result["criteria"][0]["above"]) == 9
    assert min(result["criteria"][0]["above"].values()) >= result["criteria"][0]["rank_chances"][0] > 0.95
    assert sum(result["criteria"][1]["rank_chances"]) == approx(1)
    assert max(result["experts"], key=lambda e: abs(e["without"]["change"]))["name"] == "Expert 2"


def test_a_lead_is_clear_only_when_the_paired_interval_says_so(pages, make_study):
    study = make_study("A\nB")
    respond_flat(study, "P1", [5])
    assert "rests on a lone expert" in dashboard(pages, study)
    assert ranking_of(study).result["criteria"][0]["interval"] is None
    respond_flat(study, "P2", [1.5])
    assert "two experts are too few" in dashboard(pages, study)
    for number in range(3, 7):
        respond_flat(study, f"P{number}", [number])
    assert "A leads, clearly above all the rest." in dashboard(pages, study)


def test_camps_and_groups_get_their_own_weights(pages, study):
    for number in range(10):
        ratio = (4 + number / 10) ** (1 if number < 6 else -1)
        respond_flat(study, f"P{number}", [ratio, ratio, 1], group="Nurses" if number % 2 else "")
    assert "two camps: camp 1 puts Cost first" in dashboard(pages, study)
    result = ranking_of(study).result
    assert [expert["camp"] for expert in result["experts"]] == [1] * 6 + [2] * 4
    nurses = np.mean([expert["weights"]["Cost"] for expert in result["experts"][1::2]])
    assert [(g["name"], g["experts"], g["weights"]["Cost"]) for g in result["groups"]] == [
        ("Nurses", 5, approx(nurses))
    ]


@pytest.mark.parametrize("aggregation", ["weights", "judgements"])
@pytest.mark.parametrize("method", ["lambda-max", "geometric-mean", "llsm", "extent"])
def test_each_way_runs_by_itself_as_it_stands_in_the_comparison(api, aids, method, aggregation):
    ways = ranking_of(aids).result["methods"]
    [way] = [w for w in ways if (w["method"], w["aggregation"]) == (method, aggregation)]
    done = run(api, aids, "ranking", method=method, aggregation=aggregation)
    assert {c["name"]: c["weight"] for c in done["result"]["criteria"]} == approx(way["weights"])
    assert api.get(f"/api/v1/runs/{done['id']}/report/").status_code == 200


def test_the_worked_steps_of_one_expert(api, pages, aids):
    ranking = ranking_of(aids)
    _, matrix, weights = api.get(f"/api/v1/runs/{ranking.pk}/report/?steps=expert 2").json()
    assert len(matrix["rows"]) == 100
    assert weights["rows"][0][0] == "Exposure risk"
    assert weights["rows"][0][4:] == approx([0.302291338103, 0.506430800561])
    assert "K_l = " in text_of(pages.get(ranking.get_absolute_url(), {"steps": "Expert 2"}))
    assert api.get(f"/api/v1/runs/{ranking.pk}/report/?steps=nobody").status_code == 404


def test_the_smallest_change_that_changes_the_winner(pages, make_study):
    study = make_study("A\nB", "X\nY")
    merits = judgements("XY", [3], under="A") + judgements("XY", [1 / 4], under="B")
    respond(study, "P1", judgements("AB", [3]) + merits)
    # X and Y are level where 0.75w + 0.2(1 − w) = 0.5.
    assert re.search("from (75.0% to 54.5|25.0% to 45.5)%, past which Y wins", dashboard(pages, study))
    winner = ranking_of(study).result["alternatives"][0]
    assert winner["by_criterion"] == approx({"A": 0.75 * 0.75, "B": 0.25 * 0.2})


def test_feature_selection_says_how_firm_its_cut_is(api, pages, aids):
    table = "Exposure risk,CD8,Viral load,Age\n" + "".join(
        f"{n * n},{n % 3},{n % 4},{n % 5}\n" for n in range(12)
    )
    dataset = upload(api, aids, "datasets", table).json()
    done = run(api, aids, "clustering", dataset=dataset["id"], ranking=ranking_of(aids).pk, top=2, k=2)
    chances = done["result"]["selection"]["chances"]
    assert sum(chances.values()) == approx(2)
    assert chances["Exposure risk"] > 0.95 > chances["CD8"] > chances["Viral load"] > chances["Age"]
    assert "The cut is not firm" in text_of(pages.get(reverse("run", args=[done["id"]])))


def test_a_lone_criterion_with_alternatives_is_reported(api, pages, make_study):
    study = make_study("Only", "X\nY")
    for name, ratio in (("P1", 3), ("P2", 4)):
        respond(study, name, judgements("XY", [ratio], under="Only"))
    assert "X leads" in dashboard(pages, study)
    assert api.get(f"/api/v1/runs/{ranking_of(study).pk}/report.pdf").status_code == 200


def test_a_lone_expert_gets_no_chances(pages, study):
    respond_flat(study, "P1", [3, 5, 3])
    assert "chance of each rank" not in dashboard(pages, study)
    first = ranking_of(study).result["criteria"][0]
    assert (first["interval"], first["rank_chances"], first["above"]) == (None, None, {})
