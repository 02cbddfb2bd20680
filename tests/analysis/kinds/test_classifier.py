import io

import pandas as pd
import pytest
from django.urls import reverse
from pytest import approx

from tests.helpers import EXAMPLES, as_file, body_of, drain, pdf_text, run, sheets, text_of, upload

BIRDS = pd.read_csv(EXAMPLES / "penguins.csv")


def table_of(reply):
    return pd.read_csv(io.BytesIO(body_of(reply)))


@pytest.fixture
def fitted(api, study, penguins):
    return run(
        api, study, "classifier", dataset=penguins["id"], target="species", method="rules", prune=False
    )


def test_pawlaks_rules_and_their_measures(api, study, flu):
    found = run(api, study, "classifier", dataset=flu, target="Flu", method="rules")
    rules = {rule["text"]: rule for rule in found["result"]["rules"]}
    measures = ("then", "support", "strength", "certainty", "coverage", "certain")
    sure, unsure = (
        "If Temperature = very high, then Flu = yes",
        "If Muscle pain = no, then Flu may be no (50%)",
    )
    assert [rules[sure][name] for name in measures] == ["yes", 2, approx(1 / 3), 1, 1 / 2, True]
    assert [rules[unsure][name] for name in measures] == ["no", 1, approx(1 / 6), 1 / 2, 1 / 2, False]
    assert "Too small to be in each of the 4 folds" in found["notices"][0]


def test_the_evaluation_is_of_held_out_rows(api, pages, fitted):
    tested, rows = (
        fitted["result"]["evaluation"],
        table_of(api.get(f"/api/v1/runs/{fitted['id']}/rows.csv")),
    )
    assert tested["accuracy"] == approx((rows.predicted == rows.species).mean())
    assert tested["accuracy"] > 0.95
    assert tested["baseline"] == approx(152 / 344)
    assert tested["confusion"] == pd.crosstab(rows.species, rows.predicted).to_numpy().tolist()
    assert rows.fold.nunique() == 10
    assert "It is right for 9" in text_of(pages.get(reverse("run", args=[fitted["id"]])))
    assert "True classes against decisions" in pdf_text(api.get(f"/api/v1/runs/{fitted['id']}/report.pdf"))


def test_a_group_is_kept_whole_and_is_no_feature(api, study, penguins):
    found = run(api, study, "classifier", dataset=penguins["id"], target="species", group="year")
    rows = table_of(api.get(f"/api/v1/runs/{found['id']}/rows.csv"))
    assert rows.groupby("year").fold.nunique().tolist() == [1, 1, 1]
    assert "year" not in [feature["column"] for feature in found["result"]["features"]]


def test_a_model_that_learns_nothing_says_so(api, pages, study, dataset):
    found = run(api, study, "classifier", dataset=dataset["id"], target="result", columns=["safety_score"])
    assert "not predict result clearly better than guessing" in text_of(
        pages.get(reverse("run", args=[found["id"]]))
    )


def test_classes_too_small_for_the_folds(refusal, flu):
    assert (
        "“no” has 2 rows, too few for 3 folds"
        in refusal("classifier", dataset=flu, target="Flu", folds=3)["folds"][0]
    )


def test_rules_sort_filter_invert_and_export(api, pages, fitted):
    address, every = f"/api/v1/runs/{fitted['id']}/rules", fitted["result"]["rules"]
    query = {"then": "Adelie", "min_support": 2, "contains": "BILL_length", "sort": "-coverage"}
    listed = api.get(f"{address}/", query).json()["results"]
    wanted = [r for r in every if r["then"] == "Adelie" and r["support"] > 1 and "bill_length" in r["text"]]
    assert listed == sorted(wanted, key=lambda rule: -rule["coverage"]) != []
    assert table_of(api.get(f"{address}.csv", query))["Rule"].tolist() == [rule["text"] for rule in listed]
    [sheet] = sheets(pages.get(reverse("rules-file", args=[fitted["id"], "xlsx"]), query)).values()
    assert len(sheet) == 1 + len(listed)
    inverse = api.get(f"{address}/", {"inverse": "true"}).json()["results"][0]
    assert inverse["text"] == f"If species = {every[0]['then']}, then {every[0]['when']}"
    assert inverse["certainty"] == every[0]["coverage"]
    page = text_of(pages.get(reverse("rules", args=[fitted["id"]]), {"min_coverage": 50}))
    assert f"{sum(rule['coverage'] >= 0.5 for rule in every)} of {len(every)} rules" in page
    assert "Sort by one of" in api.get(f"{address}/", {"sort": "size"}).json()["sort"][0]


def test_the_rows_behind_a_rule(api, pages, study, flu):
    found = run(api, study, "classifier", dataset=flu, target="Flu", method="rules")
    [number] = [
        r["number"]
        for r in found["result"]["rules"]
        if r["text"].endswith("pain = no, then Flu may be no (50%)")
    ]
    rows = table_of(api.get(f"/api/v1/runs/{found['id']}/rules/{number}/rows.csv"))
    assert rows[["patient", "holds"]].to_numpy().tolist() == [["p2", False], ["p5", True]]
    assert "It matches 2 rows" in text_of(pages.get(reverse("rule", args=[found["id"], number])))
    assert pages.get(reverse("rule", args=[found["id"], 99])).status_code == 404


@pytest.mark.parametrize(
    "settings",
    [
        {"missing": "drop"},
        {"method": "fuzzy-rules"},
        {"method": "tree", "numbers": "ordinal"},
        {"method": "tree", "min_cases": 300},  # whose one rule has no conditions
    ],
)
def test_the_rows_behind_each_rule_are_those_that_it_was_measured_on(api, study, settings):
    table = BIRDS.assign(species=BIRDS.species.mask(BIRDS.index % 9 == 0))
    dataset = upload(api, study, "datasets", table.to_csv(index=False)).json()["id"]
    found = run(api, study, "classifier", dataset=dataset, target="species", **settings)
    for rule in found["result"]["rules"]:
        holds = table_of(api.get(f"/api/v1/runs/{found['id']}/rules/{rule['number']}/rows.csv"))["holds"]
        assert (holds.sum(), holds.mean()) == (rule["support"], approx(rule["certainty"]))


def test_a_slip_in_the_form_is_told_without_a_row(pages, fitted):
    at = [feature["column"] for feature in fitted["result"]["features"]].index("body_mass_g")
    page = text_of(pages.post(reverse("predict", args=[fitted["id"]]), {str(at): "heavy"}))
    assert "body_mass_g “heavy” is not a number." in page


def test_a_case_over_rest_gets_a_decision_and_its_grounds(api, fitted):
    gentoo = BIRDS.drop(columns="species").iloc[200].to_dict()
    rows = [gentoo, gentoo | {"island": " BISCOE"}, {"island": "Atlantis", "bill_length_mm": 35}, {}]
    reply = api.post(f"/api/v1/runs/{fitted['id']}/predict/", {"rows": rows})
    known, shouted, strange, blank = reply.json()["predictions"]
    assert (known["value"], known["step"], known["conflicting"]) == ("Gentoo", "agreement", [])
    assert known["matched"][0]["text"] in known["because"]
    assert shouted == known
    assert strange["value"] == "Adelie"
    assert "Never seen before: “Atlantis”" in strange["because"]
    assert sum(blank["memberships"].values()) == approx(1)


def test_a_case_in_the_form_and_a_file_of_them(pages, study, api, flu):
    api.patch(
        f"/api/v1/datasets/{flu}/",
        {"columns": [{"name": "Temperature", "type": "ordinal", "levels": ["normal", "high", "very high"]}]},
    )
    address = reverse(
        "predict", args=[run(api, study, "classifier", dataset=flu, target="Flu", method="rules")["id"]]
    )
    page = text_of(pages.post(address, {"0": "no", "1": "yes", "2": "normal"}))
    assert "Not flagged" in page
    assert "Rules for it Rule" in page
    file = as_file("temperature;headache;Muscle pain\nVery High;;\nfreezing;yes;no\n")
    rows = table_of(pages.post(address, {"upload": "", "file": file}))
    assert (rows.decision[0], rows.settled_by[0], rows.rules_for[0].split()[0]) == ("yes", "unknown", "#1")
    assert rows.not_recognised[1] == "Temperature: freezing"


def test_the_form_starts_from_the_outcome_column(api, pages, study, penguins):
    address = reverse("new-run", args=[study.pk, "classifier"])
    assert "Choose the outcome." in text_of(pages.get(address))
    api.patch(f"/api/v1/datasets/{penguins['id']}/", {"columns": [{"name": "species", "role": "outcome"}]})
    assert "Classes of species Adelie · Chinstrap · Gentoo" in text_of(pages.get(address))
    fields = {
        "dataset": penguins["id"],
        "target": "species",
        "cuts": "body_mass_g: 4000, 5000",
        "preset": "liu-zhai",
    }
    assert pages.post(address, fields | {"start": ""}).status_code == 302
    drain()
    made = study.runs.get()
    assert (made.params["cuts"], made.params["induction"]) == (
        {"body_mass_g": [4000, 5000]},
        "value-reduction",
    )
    assert made.result["reduct"]


def test_dominance_rules_keep_the_datas_units_under_a_logarithm(api, study):
    text = "income,debt,rating\n" + "".join(
        f"{1000 * n},{n % 3},{1 + (n > 10) + (n > 20)}\n" for n in range(1, 31)
    )
    dataset = upload(api, study, "datasets", text).json()["id"]
    api.patch(f"/api/v1/datasets/{dataset}/", {"columns": [{"name": "income", "log": True}]})
    found = run(api, study, "classifier", dataset=dataset, target="rating", method="dominance")
    assert "If income ≥ 21000, then rating ≥ 3" in [rule["text"] for rule in found["result"]["rules"]]
    reply = api.post(f"/api/v1/runs/{found['id']}/predict/", {"rows": [{"income": 15_000}]})
    assert reply.json()["predictions"][0]["value"] == "2"


def test_a_shared_report_has_no_rule_of_a_few_rows(api, client, fitted):
    page = text_of(client.get(api.post(f"/api/v1/runs/{fitted['id']}/share/").json()["share_link"]))
    rules = fitted["result"]["rules"]
    assert rules[0]["text"] in page
    assert rules[-1]["support"] < 5
    assert rules[-1]["text"] not in page
    assert "see their rows" not in page


def test_a_typed_point_where_the_dataset_has_decimal_commas(api, study):
    text = "temp;state\n" + "".join(
        f"{35 + n // 4},{n % 4}5;{'ill' if n > 11 else 'well'}\n" for n in range(24)
    )
    found = run(
        api, study, "classifier", dataset=upload(api, study, "datasets", text).json()["id"], target="state"
    )

    def decide(*cells):
        return api.post(f"/api/v1/runs/{found['id']}/predict/", {"rows": [{"temp": c} for c in cells]}).json()

    assert {each["value"] for each in decide("36.5", "36,5", 36.5, 36.125)["predictions"]} == {"well"}
    assert "could be 36,500 or 36500" in decide("36.500")["rows"][0]
