"""Trees, membership functions, boxes, associations and comparisons, as users reach them."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from django.urls import reverse
from pytest import approx

from tests.helpers import EXAMPLES, as_file, body_of, drain, pdf_text, run, text_of, upload

pytestmark = pytest.mark.once

SCORES = "score;fail;pass\n0-20;14;1\n20-40;31;6\n40-60;12;25\n60-80;3;40\n80-100;;18\n"


def finding_of(api, found):
    return api.get(f"/api/v1/runs/{found['id']}/report/").json()[0]


@pytest.mark.parametrize(
    ("method", "words"),
    [
        ("tree", "Each bar shows the classes"),
        ("membership", "The functions’ parameters"),
        ("minmax", "Each rule is a box"),
    ],
)
def test_each_classifier_reports_and_decides(api, pages, study, penguins, method, words):
    form = {"dataset": penguins["id"], "target": "species", "method": method, "folds": 3, "start": ""}
    pages.post(reverse("new-run", args=[study.pk, "classifier"]), form)
    drain()
    address = f"/api/v1/runs/{study.runs.get().pk}"
    assert api.get(f"{address}/").json()["result"]["evaluation"]["accuracy"] > 0.9
    assert words in pdf_text(api.get(f"{address}/report.pdf"))
    bird = {"flipper_length_mm": 225, "body_mass_g": 5500, "bill_depth_mm": 14, "island": "Biscoe"}
    [found] = api.post(f"{address}/predict/", {"rows": [bird]}).json()["predictions"]
    assert found["value"] == "Gentoo"


def test_a_trees_prediction_shows_its_paths_and_their_weights(api, study, penguins):
    found = run(api, study, "classifier", dataset=penguins["id"], target="species", method="tree")
    [blank] = api.post(f"/api/v1/runs/{found['id']}/predict/", {"rows": [{}]}).json()["predictions"]
    assert blank["step"] == "unknown"
    assert sum(rule["degree"] for rule in blank["matched"] + blank["conflicting"]) == approx(1)
    assert blank["memberships"] == approx(
        {"Adelie": 152 / 344, "Chinstrap": 68 / 344, "Gentoo": 124 / 344}, abs=1e-6
    )


def test_fitted_functions_become_a_columns_terms(api, pages, study, penguins):
    found = run(api, study, "classifier", dataset=penguins["id"], target="year", method="membership")
    address = reverse("save-terms", args=[found["id"]])
    [key] = [
        key
        for key, name in pages.get(address).context["form"].fields["column"].choices
        if name == "body_mass_g"
    ]
    assert pages.post(address, {"column": key}).status_code == 302
    [column] = [
        c for c in api.get(f"/api/v1/datasets/{penguins['id']}/").json()["columns"] if c["type"] == "fuzzy"
    ]
    [fitted] = [entry for entry in found["result"]["memberships"] if entry["column"] == "body_mass_g"]
    assert column["terms"] == fitted["terms"]
    assert {term["name"] for term in column["terms"]} == {"class 2007", "class 2008", "class 2009"}


def test_a_typed_frequency_table(api, study):
    found = run(api, study, "frequencies", table=SCORES)
    [entry], (fail, passing) = found["result"]["memberships"], found["result"]["ranges"]
    assert [term["params"][0] for term in entry["terms"]] == [30, 70]
    assert [own["fallback"] for own in entry["classes"]] == [["left"], ["right"]]
    assert (fail["class"], fail["from"], passing["class"], passing["to"]) == ("fail", 0, "pass", 100)
    assert 40 < fail["to"] == passing["from"] < 50
    assert found["result"]["fit"] == approx((14 + 31 + 25 + 40 + 18) / 150)
    assert "the three fits" in pdf_text(api.get(f"/api/v1/runs/{found['id']}/report.pdf"))


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("x,a\n1,2\nlow,3", "row 2, “low” is not a midpoint"),
        ("x,a\n1,2\n>5,3", "range with two ends"),
        ("x,a\n1,2\n2,-3", "“-3” is not a frequency"),
        ("x,a\n1,2\n0-2,3", "“1” and “0-2” overlap"),
        ("0-20,14,1\n20-40,31,6\n40-60,1,9", "Begin with a line of names"),
        ("x;a\n0-1,000;2\n2000-3000;1", "decimals or thousands"),
        ("x,a,b\n1,2,0\n2,3,0", "“b” has no frequency"),
        ("x,a\n1,2", "2 to 500 bins"),
    ],
)
def test_a_bad_frequency_table_names_its_cause(refusal, table, cause):
    assert cause in refusal("frequencies", table=table)["table"][0]


def test_a_total_column_and_unequal_bins(api, study):
    table = "age\ta\tb\tTotal\n0–5\t10\t1\t11\n5–10\t12\t2\t14\n10–20\t14\t9\t23\n20–100\t16\t80\t96"
    found = run(api, study, "frequencies", table=table)
    ranges, [entry] = found["result"]["ranges"], found["result"]["memberships"]
    assert found["notices"] == ["“Total” is the sum of the others, and so was left out."]
    assert (ranges[0]["from"], ranges[-1]["to"]) == (0, 100)
    assert [term["params"][0] for term in entry["terms"]] == [7.5, 60]  # by density


@pytest.mark.parametrize("params", [{"method": "membership"}, {"method": "minmax"}, {}])
def test_a_shared_report_gives_away_no_lone_value(api, client, study, params):
    staff = "".join(f"staff,{40_000 + 500 * n},{30 + n % 9}\n" for n in range(40))
    text = "group,salary,age\n" + staff + "board,187654,60\n" + "board,,61\n" * 9
    dataset = upload(api, study, "datasets", text).json()["id"]
    found = run(
        api, study, "classifier" if params else "associations", dataset=dataset, target="group", **params
    )
    page = text_of(client.get(api.post(f"/api/v1/runs/{found['id']}/share/").json()["share_link"]))
    assert "Columns used" in page
    assert not re.search("187,?654|1.877e|59,?500|What the terms mean", page)


def test_associations_about_a_target_and_their_rows(api, pages, study, penguins):
    found = run(api, study, "associations", dataset=penguins["id"], target="species")
    rules, birds = found["result"]["rules"], pd.read_csv(EXAMPLES / "penguins.csv")
    assert {rule["then"].split(" = ")[0] for rule in rules} == {"species"}
    [biscoe] = [rule for rule in rules if rule["text"] == "If island = Biscoe, then species = Gentoo"]
    assert [biscoe[key] for key in ("support", "confidence", "lift")] == approx(
        [124 / 344, 124 / 168, 344 / 168]
    )
    fuzzy = next(rule for rule in rules if " is " in rule["text"])
    rows = pd.read_csv(
        io.BytesIO(body_of(api.get(f"/api/v1/runs/{found['id']}/rules/{fuzzy['number']}/rows.csv")))
    )
    assert (rows.meets * rows.holds).sum() / len(birds) == approx(fuzzy["support"])
    assert "It applies" in text_of(pages.get(reverse("rule", args=[found["id"], fuzzy["number"]])))
    lifted = api.get(f"/api/v1/runs/{found['id']}/rules/", {"min_lift": 2.5}).json()["count"]
    assert lifted == sum(rule["lift"] >= 2.5 for rule in rules)
    assert "What the terms mean" in pdf_text(api.get(f"/api/v1/runs/{found['id']}/report.pdf"))


@pytest.mark.parametrize(
    ("params", "advice"),
    [
        ({"min_support": 0.9}, "Lower the least support from 0.9."),
        ({"min_lift": 50}, "Lower the least lift from 50."),
        ({"min_confidence": 1, "columns": ["sex", "body_mass_g"]}, "Lower the least confidence from 1."),
    ],
)
def test_when_no_rule_passes_the_report_names_the_threshold(api, study, penguins, params, advice):
    found = run(api, study, "associations", dataset=penguins["id"], **params)
    assert (found["result"]["rules"], finding_of(api, found)["headline"]) == ([], f"No rule passes. {advice}")


def test_a_comparison_is_on_the_folds_that_each_would_have_alone(api, study, penguins):
    shared = {"dataset": penguins["id"], "target": "species", "folds": 5}
    candidates = ["tree", {"method": "tree", "min_cases": 150, "name": "Stump"}, "minmax, theta=0.3"]
    found = run(api, study, "comparison", candidates=candidates, **shared)
    tree, stump, boxes = found["result"]["candidates"]
    alone = run(api, study, "classifier", method="tree", **shared)["result"]["evaluation"]
    assert (tree["accuracy"], tree["rules"]) == (alone["accuracy"], alone["mean_rules"])
    assert (stump["name"], boxes["name"]) == ("Stump", "Fuzzy min-max network, theta 0.3")
    assert len(found["result"]["tests"]) == 6
    finding = finding_of(api, found)
    assert "no real difference" in finding["headline"]
    assert "Clearly behind the best: “Stump”." in finding["details"]
    assert api.post(f"/api/v1/runs/{found['id']}/repeat/").json()["params"] == found["params"]


def test_on_noise_nothing_beats_the_baseline(api, study):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(150, 4)).round(2), columns=[*"abcd"])
    dataset = upload(api, study, "datasets", noise.to_csv(index=False)).json()["id"]
    finding = finding_of(api, run(api, study, "comparison", dataset=dataset, target="d"))
    assert finding["headline"] == "There is no real difference in AUC between the five."
    assert finding["weak"]


def test_the_two_presets(api, study, penguins):
    shared = {"dataset": penguins["id"], "target": "species", "folds": 2}
    found = run(api, study, "comparison", preset="olson", repeats=1, **shared)
    assert len(found["result"]["candidates"]) == 60
    assert [f["name"] for f in found["result"]["families"]] == [
        "Crisp",
        "Fuzzy",
        "Ordinal",
        "Ordinal-fuzzy",
        "Categorical",
    ]
    assert "Rules and test error by least cases" in pdf_text(
        api.get(f"/api/v1/runs/{found['id']}/report.pdf")
    )
    shapes = run(api, study, "comparison", preset="membership", **shared)["result"]["candidates"]
    assert [each["name"] for each in shapes] == ["Closed form", "Refined by least squares", "Symmetric"]


def test_several_datasets_move_with_the_study_and_go_with_their_data(api, refusal, study, penguins, dataset):
    params = {"dataset": penguins["id"], "target": "species", "datasets": [dataset["id"]], "folds": 3}
    assert "give just one column the role of outcome" in refusal("comparison", **params)["datasets"][0]
    api.patch(f"/api/v1/datasets/{dataset['id']}/", {"columns": [{"name": "result", "role": "outcome"}]})
    found = run(api, study, "comparison", **params)
    tables = found["result"]["datasets"]
    assert [(table["target"], table["rows"]) for table in tables] == [("species", 344), ("result", 40)]
    assert found["result"]["candidates"][0]["accuracy"] == approx(np.mean([t["accuracy"][0] for t in tables]))

    archive = as_file(body_of(api.get(f"/api/v1/studies/{study.pk}/export.zip")), "study.zip")
    copy = api.post("/api/v1/studies/import/", {"file": archive}, format="multipart").json()
    [moved] = api.get(f"/api/v1/studies/{copy['id']}/runs/").json()["results"]
    assert api.post(f"/api/v1/runs/{moved['id']}/repeat/").status_code == 202
    api.delete(f"/api/v1/datasets/{dataset['id']}/")
    assert not study.runs.exists()
    assert api.get(f"/api/v1/runs/{moved['id']}/").status_code == 200


def test_a_mistyped_candidate_is_named_by_its_line(pages, study, penguins):
    form = {"dataset": penguins["id"], "target": "species", "candidates": "rules\ntree, theta=1", "start": ""}
    page = text_of(pages.post(reverse("new-run", args=[study.pk, "comparison"]), form))
    assert "Line 2: theta: This has no use in “Decision tree”." in page
