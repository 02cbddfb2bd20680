"""The other methods, the clinical table, survival, names, new rows and comparisons."""

import io

import numpy as np
import pandas as pd
import pytest
from django.urls import reverse
from pytest import approx
from scipy import stats

from tests.helpers import as_file, body_of, pdf_text, run, sheets, text_of, upload

pytestmark = pytest.mark.once

rng = np.random.default_rng(0)
ill = np.arange(120) < 70
PATIENTS = pd.DataFrame(
    {
        "age": rng.normal(np.where(ill, 70, 35), 4).round(),
        "CD8": rng.normal(np.where(ill, 1400, 600), 90).round(),
        "smoker": np.where(ill, "yes", "no"),
        "height": rng.normal(170, 8, 120).round(),
        "days": rng.exponential(np.where(ill, 200, 900)).round() + 1,
        "status": rng.choice([1, 2], 120, p=[0.3, 0.7]),
    }
)
FEATURES = ["age", "CD8", "smoker"]


@pytest.fixture
def cluster(api, study):
    table = upload(api, study, "datasets", PATIENTS.to_csv(index=False)).json()["id"]
    return lambda **params: run(api, study, "clustering", **{"dataset": table, "columns": FEATURES} | params)


def report(pages, done):
    return text_of(pages.get(reverse("run", args=[done["id"]])))


@pytest.mark.parametrize("method", ["fcm", "kmeans", "fcmax", "medoids", "hierarchical", "indiscernibility"])
def test_every_method_finds_two_plain_groups_and_assigns_new_rows(api, cluster, method):
    done = cluster(method=method, k=2)
    assert [c["size"] for c in done["result"]["clusters"]] == [70, 50]
    assert ("The top of the tree" in pdf_text(api.get(f"/api/v1/runs/{done['id']}/report.pdf"))) == (
        method in ("hierarchical", "indiscernibility")
    )
    rows = [{"age": 33, "CD8": 590.5, "smoker": "NO"}, {"age": "72", "smoker": "pipe"}]
    young, old = api.post(f"/api/v1/runs/{done['id']}/predict/", {"rows": rows}).json()["predictions"]
    assert (young["value"], old["value"]) == (2, 1)
    assert "taken as missing: “pipe”" in old["because"]
    assert sum(young["memberships"].values()) == approx(1)


def test_k_is_chosen_and_clusters_are_named_by_their_traits(pages, cluster):
    done = cluster(columns=["age", "CD8"])
    names = [sorted(c["name"].split(", ")) for c in done["result"]["clusters"]]
    assert names == [["high CD8", "older"], ["low CD8", "younger"]]
    text = report(pages, done)
    assert "How the number of clusters was chosen" in text
    assert "They come back when the rows are resampled" in text
    assert all((row["row"] <= 70) == (row["cluster"] == 1) for row in done["result"]["typical"])


def test_the_clinical_table_tests_only_the_columns_that_were_not_used(api, pages, cluster):
    done = cluster(k=2)
    profiles, heights = done["result"]["profiles"], PATIENTS["height"]
    assert [profiles[name]["p"] for name in FEATURES] == [None] * 3
    assert profiles["height"]["p"] == approx(stats.kruskal(heights[ill], heights[~ill]).pvalue)
    assert (profiles["status"]["levels"], profiles["status"]["test"]) == (["1", "2"], "chi-squared")
    assert "70 (100%)" in report(pages, done)
    table = sheets(api.get(f"/api/v1/runs/{done['id']}/report.xlsx"))["profiles"]
    assert ["height", "median", heights[ill].median()] in [row[:3] for row in table]


def test_survival_by_cluster(api, pages, study, cluster):
    done = cluster(k=2, time="days", event="status", event_value="2")
    groups = (PATIENTS[members] for members in (ill, ~ill))
    censored = [stats.CensoredData.right_censored(g["days"], g["status"] == 1) for g in groups]
    assert done["result"]["survival"]["log_rank"]["p"] == approx(stats.logrank(*censored).pvalue)
    assert "Survival differs between them" in report(pages, done)
    ambiguous = {"kind": "clustering", "params": done["params"] | {"event_value": None}}
    assert (
        "Say which means" in api.post(f"/api/v1/studies/{study.pk}/runs/", ambiguous).json()["event_value"][0]
    )


def test_a_setting_that_the_method_would_ignore_is_refused(api, study, cluster):
    body = {"kind": "clustering", "params": cluster(k=2)["params"] | {"measure": "tversky"}}
    assert "no use in" in api.post(f"/api/v1/studies/{study.pk}/runs/", body).json()["measure"][0]


def test_renamed_clusters_show_in_the_report(api, pages, cluster):
    done = cluster(k=2)
    pages.post(reverse("rename-clusters", args=[done["id"]]), {"0": "Frail", "1": ""})
    assert "1 · Frail" in report(pages, done)
    assert api.patch(f"/api/v1/runs/{done['id']}/", {"names": ["Only one"]}).status_code == 400
    assert api.patch(f"/api/v1/runs/{done['id']}/", {"names": ["A", "B"]}).json()["names"] == ["A", "B"]


def test_new_rows_on_the_page_typed_and_from_a_file(pages, cluster):
    address = reverse("predict", args=[cluster(k=2)["id"]])
    assert "going by 1 of the 3 columns" in text_of(pages.post(address, {"0": "30"}))
    refused = pages.post(address, {"0": "thirty"})
    assert "“thirty” is not a number" in text_of(refused)
    assert list(refused.context["case"].errors) == ["0"]
    assert "at least one value" in text_of(pages.post(address, {}))
    assert 'value="thirty"' in refused.content.decode()
    reply = pages.post(
        address, {"upload": "", "file": as_file("id;AGE;cd8;smoker\nA;71,5;1300;yes\nB;30;;no")}
    )
    assert pd.read_csv(io.BytesIO(body_of(reply)))[["id", "cluster"]].to_numpy().tolist() == [
        ["A", 1],
        ["B", 2],
    ]
    assert "has no column “smoker”" in text_of(
        pages.post(address, {"upload": "", "file": as_file("age,CD8\n1,2")})
    )


@pytest.mark.parametrize("rows", [[], [{"agee": 3}], [{"age": [1]}], [{"age": "old"}]])
def test_bad_new_rows_are_refused(api, cluster, rows):
    assert list(api.post(f"/api/v1/runs/{cluster(k=2)['id']}/predict/", {"rows": rows}).json()) == ["rows"]


def test_a_finer_cut_is_told_from_a_different_one_and_its_rows_export_as_numbers(api, pages, cluster):
    coarse, fine = cluster(k=2), cluster(k=4, method="kmeans")
    page = pages.get(reverse("compare-runs", args=[coarse["id"]]))
    assert "The second run divides the first’s clusters further" in text_of(page)
    header, first = sheets(api.get(f"/api/v1/runs/{fine['id']}/report.xlsx"))["typical"][3:5]
    assert first[header.index("age")] in set(PATIENTS["age"])


def test_two_runs_are_compared_on_the_rows_that_they_share(api, pages, cluster):
    whole, part = cluster(k=2), cluster(k=2, method="medoids", filter=["height >= 170"])
    found = api.get(f"/api/v1/runs/{whole['id']}/compare/?with={part['id']}").json()
    assert (found["rows"], found["ari"]) == ((PATIENTS["height"] >= 170).sum(), 1)
    address = reverse("compare-runs", args=[whole["id"]])
    assert "much the same groups" in text_of(pages.get(address))
    assert b"First run," in pages.get(address, {"with": part["id"], "file": "crossing.csv"}).content
