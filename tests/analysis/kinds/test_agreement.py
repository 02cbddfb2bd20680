"""A panel against planted data, in which a, b and c decide the class and d to g are noise."""

import io
from importlib import import_module
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from django.urls import reverse
from pytest import approx
from scipy.stats import kendalltau

from analysis.methods.agreement import importance
from analysis.methods.common.cases import Cases
from tests.helpers import (
    Visitor,
    as_file,
    body_of,
    drain,
    pdf_text,
    ranking_of,
    respond_flat,
    run,
    sheets,
    text_of,
    upload,
)
from tests.shared import shared_file

pytestmark = pytest.mark.once

NAMES = [*"abcdefg"]


def planted(rows=300):
    rng = np.random.default_rng(0)
    y = np.arange(rows) % 2
    table = pd.DataFrame(rng.normal(size=(rows, 7)) + np.outer(y, [2.6, 2, 1.5, 0, 0, 0, 0]), columns=NAMES)
    return table.round(2).assign(ill=np.where(y, "yes", "no"))


@pytest.fixture
def panel(api, make_study):
    def of(*orders, table=None):
        """An expert for each order, best first."""
        study = make_study("\n".join(NAMES))
        for number, order in enumerate(orders):
            respond_flat(
                study,
                f"P{number}",
                [1.4 ** (order.index(b) - order.index(a)) for a, b in combinations(NAMES, 2)],
            )
        study.ranking = ranking_of(study)
        text = (planted() if table is None else table).to_csv(index=False)
        study.data = upload(api, study, "datasets", text).json()["id"]
        return study

    return of


def check(api, study, **params):
    found = run(api, study, "agreement", dataset=study.data, **{"target": "ill", "folds": 3} | params)
    assert found["status"] == "done", found["error"]
    return found


def test_a_right_panel(api, panel):
    result = check(api, panel("abcdefg"))["result"]
    criteria, selection = result["criteria"], result["selection"]
    assert (selection["verdict"], selection["recommended"] in (2, 3)) == ("better", True)
    assert {criterion["standing"] for criterion in criteria} == {"agreed"}
    assert result["kendall_tau"] == approx(
        kendalltau(*([c[key] for c in criteria] for key in ("panel", "data"))).statistic
    )
    assert result["kendall_tau"] > 0.5
    assert [sum(c[key] for c in criteria) for key in ("panel", "data")] == approx([1, 1])
    assert selection["panel"]["ari"][2] > selection["random"]["ari"][1][2] + 0.2
    assert selection["weighted"]["ari"][-1] >= selection["panel"]["ari"][-1] - 0.02
    assert selection["data"]["accuracy"][0] > 0.85


@pytest.mark.once
def test_a_wrong_panel(api, panel):
    found = check(api, panel("gfedcba"))
    standings = {criterion["name"]: criterion["standing"] for criterion in found["result"]["criteria"]}
    assert found["result"]["selection"]["verdict"] == "worse"
    assert found["result"]["kendall_tau"] < -0.5
    assert (standings["a"], standings["g"]) == ("overlooked", "overrated")
    assert "The data go against the panel" in pdf_text(api.get(f"/api/v1/runs/{found['id']}/report.pdf"))


@pytest.mark.once
def test_a_random_panel(api, pages, panel):
    rng = np.random.default_rng(1)
    found = check(api, panel(*("".join(rng.permutation(NAMES)) for _ in range(5))), measure="information")
    assert "The panel is not shown to beat chance" in text_of(pages.get(reverse("run", args=[found["id"]])))


@pytest.mark.once
def test_an_outcome_that_nothing_predicts_judges_nobody_and_leaks_nothing(api, panel):
    table = planted().assign(ill=np.random.default_rng(3).choice(["yes", "no"], 300))
    found = check(api, panel("abcdefg", table=table), measure="significance")
    selection = found["result"]["selection"]
    assert (selection["verdict"], selection["recommended"]) == ("no-signal", None)
    assert max(selection["data"]["balanced_accuracy"]) < 0.58
    assert "would mislead" in str(api.post(f"/api/v1/runs/{found['id']}/briefing/").json())


@pytest.mark.once
def test_a_strong_column_that_no_criterion_covers_and_a_stated_sample(api, panel, monkeypatch):
    monkeypatch.setattr(import_module("analysis.kinds.agreement.compute"), "MOST_ROWS", 200)
    table = planted().rename(columns={"a": "marker", "d": "shoe size"})
    found = check(api, panel("abcdefg", table=table))
    assert [entry["column"] for entry in found["result"]["uncovered"]] == ["marker"]
    assert "This used a sample of 200 of the 300 rows." in found["notices"]


def test_without_an_outcome_the_clusters_judge(api, panel):
    table = planted().drop(columns="ill")
    table[["a", "b", "c"]] += 3 * (np.arange(300) % 2)[:, None]
    table["g"] = table["f"]
    found = check(api, panel("abcdefg", table=table), target=None)
    selection, redundancy = found["result"]["selection"], np.array(found["result"]["redundancy"])
    assert (selection["verdict"], selection["k"]) == ("better", 2)
    assert np.argmax(selection["panel"]["silhouette"]) == 0  # which is why it is not the judge
    assert selection["panel"]["gap"][0] == approx(0, abs=0.02)
    assert selection["recommended"] == 3
    assert min(selection["stability"][:3]) > 0.95
    assert (redundancy[5, 6], redundancy[3, 4] < 0.2) == (approx(1), True)
    assert "f with g (1.00)" in pdf_text(api.get(f"/api/v1/runs/{found['id']}/report.pdf"))


@pytest.mark.once
def test_rows_move_only_if_the_experts_disagree(api, panel):
    def keeps(*orders):
        found = check(api, panel(*orders), top=2, measure="information")
        rows = pd.read_csv(io.BytesIO(body_of(api.get(f"/api/v1/runs/{found['id']}/rows.csv"))))
        assert found["result"]["firmness"]["firm"] == approx((rows.keeps_its_cluster >= 0.9).mean())
        assert "cluster_by_geometric_mean" in rows
        return rows.keeps_its_cluster.mean()

    assert keeps(*["abcdefg"] * 3) == 1
    assert keeps("abcdefg", "gfedcba", "decfgab") < 0.9


def test_mutual_information_and_significance_by_hand():
    X = pd.DataFrame({"copy": [*"ppqq"] * 250, "idle": [*"pqpq"] * 250})
    cases = Cases.of(X, X["copy"])
    assert importance.information(cases, [[0], [1]]) == approx([1, 0], abs=1e-3)
    assert importance.significance(cases, [[0], [1]]).tolist() == [1, 0]


def test_it_needs_a_ranking(refusal, dataset):
    assert "needs the panel’s ranking" in refusal("agreement", dataset=dataset["id"])["ranking"][0]


@pytest.mark.parametrize("experts", [1, 3])
def test_the_experts_see_the_findings_in_the_next_round_only(api, pages, panel, experts):
    study = panel(*["gfedcba"] * experts, table=planted(100))
    found, expert = check(api, study, measure="information"), study.experts.first()
    address = reverse("brief-experts", args=[found["id"]])
    assert "Show it from round 2" in text_of(pages.get(address))
    pages.post(address)
    assert "What the data say" not in Visitor(expert).text
    api.post(f"/api/v1/studies/{study.pk}/rounds/")
    page = Visitor(expert).text
    assert "helped to predict ill in 100 cases" in page
    assert ("The data place it higher." in page) == (experts == 3)  # or it would show one's answers
    assert ("The data a " in page) == (experts == 1)  # not even in its order
    api.delete(f"/api/v1/datasets/{study.data}/")
    assert "What the data say" not in Visitor(expert).text


def test_one_button_runs_the_chain_and_joins_it_in_order(api, pages, client, panel):
    study = panel(*["abcdefg"] * 3, table=planted(100))
    form = {"dataset": study.data, "target": "ill", "ranking": "current", "top": 3, "start": ""}
    report = pages.post(reverse("new-run", args=[study.pk, "chain"]), form).url
    drain()
    address = f"/api/v1{report}"
    assert [part["kind"] for part in api.get(address).json()["result"]["runs"]] == [
        "ranking",
        "clustering",
        "classifier",
        "agreement",
    ]
    blocks = api.get(f"{address}report/").json()
    assert [block["text"] for block in blocks if block["block"] == "heading" and not block["minor"]] == [
        *("1. Panel", "2. Consistency", "3. Ranking", "4. Selection", "5. Groups in file"),
        *("6. Fuzzy rules for ill", "7. The panel against ill"),
    ]
    assert blocks[0]["headline"].startswith("The data bear the panel out")
    assert (blocks[-1]["block"], blocks[-1]["text"].count("Parameters:")) == ("method", 4)
    assert "7. The panel against ill" in pdf_text(api.get(f"{address}report.pdf"))
    assert {"3-criteria", "7-criteria"} <= sheets(api.get(f"{address}report.xlsx")).keys()
    assert "P1" in text_of(pages.get(report))
    assert "P1" not in text_of(client.get(api.post(f"{address}share/").json()["share_link"]))

    api.post(f"/api/v1/runs/{study.runs.get(kind='agreement').pk}/briefing/")
    archive = as_file(body_of(api.get(f"/api/v1/studies/{study.pk}/export.zip")), "study.zip")
    copy = api.post("/api/v1/studies/import/", {"file": archive}, format="multipart").json()["id"]
    moved = api.get(f"/api/v1/studies/{copy}/runs/").json()["results"][0]["id"]
    assert len(api.get(f"/api/v1/runs/{moved}/report/").json()) == len(blocks)
    study.runs.get(kind="clustering").delete()
    assert "Left out, as deleted or unfinished: 1 run." in text_of(pages.get(report))


def test_cancelling_the_chain_cancels_its_parts(api, panel):
    study = panel("abcdefg")
    started = api.post(
        f"/api/v1/studies/{study.pk}/runs/", {"kind": "chain", "params": {"dataset": study.data}}
    )
    api.post(f"/api/v1/runs/{started.json()['id']}/cancel/")
    statuses = dict(study.runs.values_list("kind", "status"))
    cancelled = dict.fromkeys(["clustering", "agreement", "chain"], "cancelled")
    assert statuses == {"ranking": "done"} | cancelled


def test_chosen_runs_are_joined_with_the_ranking_that_they_used(api, refusal, study, panel):
    own = panel("abcdefg")
    reducts = run(api, own, "reducts", dataset=own.data, target="ill")
    clusters = run(api, own, "clustering", dataset=own.data, k=2, ranking=own.ranking.pk)
    for params in {"runs": [reducts["id"], clusters["id"]]}, {}:
        parts = run(api, own, "report", **params)["result"]["runs"]
        assert [part["id"] for part in parts] == [str(own.ranking.pk), clusters["id"], reducts["id"]]
    assert "no such finished run" in refusal("report", runs=[clusters["id"]])["runs"][0]


@pytest.mark.once
def test_a_panel_with_no_preference_gets_no_credit_for_the_order_of_the_list(api, panel):
    study = panel("abcdefg")
    respond_flat(study, "P0", [1] * 21)
    drain()
    assert check(api, study, measure="information")["result"]["selection"]["verdict"] == "chance"


def test_runs_on_different_rankings_are_not_joined(api, panel):
    study = panel("abcdefg")
    old = run(api, study, "clustering", dataset=study.data, k=2, ranking=study.ranking.pk)
    joined = run(api, study, "report")
    respond_flat(study, "P0", [2] * 21)
    params = {"runs": [old["id"], ranking_of(study).pk]}
    assert "different rankings" in str(
        api.post(f"/api/v1/studies/{study.pk}/runs/", {"kind": "report", "params": params}).json()
    )
    assert api.get(f"/api/v1/runs/{joined['id']}/").json()["outdated"]


def test_without_an_outcome_one_cloud_earns_the_panel_no_praise(api, panel):
    rng = np.random.default_rng(0)
    cloud = rng.normal(size=(300, 7)) + np.outer(rng.normal(size=300), [3, 3, 3, 0, 0, 0, 0])
    study = panel(NAMES, table=pd.DataFrame(cloud.round(2), columns=NAMES))
    assert run(api, study, "agreement", dataset=study.data)["result"]["selection"]["verdict"] == "no-signal"


def test_the_right_order_for_censored_times_is_recognised(api, make_study):
    order = ["bili", "age", "albumin", "protime", "new_assay"]
    study = make_study("\n".join(order))
    respond_flat(study, "P1", [1.6 ** (b - a) for a, b in combinations(range(5), 2)])
    drain()
    dataset = upload(api, study, "datasets", shared_file("inputs/censored-simulated.csv").read_bytes()).json()
    found = run(api, study, "agreement", dataset=dataset["id"], target="died", time="years")
    assert found["result"]["selection"]["verdict"] == "better"
    assert {criterion["standing"] for criterion in found["result"]["criteria"]} == {"agreed"}
    assert "Concordance against the number of rows" in pdf_text(
        api.get(f"/api/v1/runs/{found['id']}/report.pdf")
    )
