import io

import pandas as pd
import pytest
from django.urls import reverse
from pytest import approx

from tests.helpers import body_of, pdf_text, ranking_of, respond_flat, run, text_of, upload
from tests.shared import shared_file

pytestmark = pytest.mark.once


def page_of(pages, found):
    return text_of(pages.get(reverse("run", args=[found["id"]])))


def test_pawlaks_patients(api, pages, study, flu):
    found = run(api, study, "reducts", dataset=flu, target="Flu")
    result = found["result"]
    assert result["reducts"] == [["Headache", "Temperature"], ["Muscle pain", "Temperature"]]
    assert (result["core"], result["complete"], result["dependency"]) == (
        ["Temperature"],
        True,
        approx(2 / 3),
    )
    assert result["significance"] == approx({"Headache": 0, "Muscle pain": 0, "Temperature": 1 / 2})
    assert [(a["class"], a["lower"], a["upper"]) for a in result["approximations"]] == [
        ("no", 1, 3),
        ("yes", 3, 5),
    ]
    [group] = result["contradictions"]
    assert {(side["class"], *side["rows"]) for side in group["sides"]} == {("yes", 2), ("no", 5)}
    rows = pd.read_csv(io.BytesIO(body_of(api.get(f"/api/v1/runs/{found['id']}/rows.csv"))))
    assert rows["positive_region"].tolist() == [1, 0, 1, 1, 0, 1]
    assert rows["upper_no"].tolist() == [0, 1, 0, 1, 1, 0]
    assert "2 of the 3 columns decide Flu as well as all do: Headache and Temperature." in page_of(
        pages, found
    )
    assert "class of under 5 rows" in str(api.post(f"/api/v1/runs/{found['id']}/share/").json())


def test_a_shared_report_shows_no_row_and_no_cut(api, client, study, penguins):
    found = run(api, study, "reducts", dataset=penguins["id"], target="species")
    page = text_of(client.get(api.post(f"/api/v1/runs/{found['id']}/share/").json()["share_link"]))
    assert found["result"]["contradictions"]
    assert "as well as all do" in page
    assert "contradict each other" not in page
    assert "Where numbers were cut" not in page


def test_the_panel_chooses_among_the_reducts(api, make_study):
    study = make_study("a\nb\nc")
    respond_flat(study, "P1", [1 / 5, 1, 5])
    dataset = upload(api, study, "datasets", "a,b,c,d\n0,0,5,x\n1,1,5,y\n").json()["id"]
    result = run(api, study, "reducts", dataset=dataset, target="d", ranking=ranking_of(study).pk)["result"]
    assert (sorted(result["reducts"]), result["preferred"]) == ([["a"], ["b"]], ["b"])


def test_an_identifier_is_left_out_or_else_is_a_reduct(api, pages, study, dataset):
    def reducts():
        return run(api, study, "reducts", dataset=dataset["id"], target="result")

    assert "id" not in reducts()["result"]["significance"]
    api.patch(f"/api/v1/datasets/{dataset['id']}/", {"columns": [{"name": "id", "type": "nominal"}]})
    assert ["id"] in (found := reducts())["result"]["reducts"]
    assert "100% of the rows are like no other" in page_of(pages, found)


@pytest.mark.parametrize(
    "params",
    [
        {"model": "variable-precision"},
        {"model": "fuzzy-rough"},
        {"model": "dominance", "target": "body_mass_g", "costs": ["bill_depth_mm"]},
        {"missing": "drop", "discretisation": "equal-width", "bins": 5, "search": "greedy"},
        {"missing": "tolerance", "preserve": "generalised", "most": 1},
    ],
)
def test_each_model_reports_in_every_format(api, study, penguins, params):
    found = run(api, study, "reducts", dataset=penguins["id"], **{"target": "species"} | params)
    assert found["status"] == "done", found["error"]
    assert 0.2 < found["result"]["dependency"] <= 1
    assert "as well as all do" in pdf_text(api.get(f"/api/v1/runs/{found['id']}/report.pdf")) or len(
        found["result"]["shortest"]
    ) == len(found["result"]["features"])
    assert api.get(f"/api/v1/runs/{found['id']}/report.xlsx").status_code == 200


def test_own_cuts_and_a_numeric_target_are_shown(api, pages, study, penguins):
    params = {"target": "body_mass_g", "target_cuts": [4000], "cuts": {"flipper_length_mm": "190, 210"}}
    found = run(api, study, "reducts", dataset=penguins["id"], **params)
    cuts = {entry["column"]: entry["cuts"] for entry in found["result"]["intervals"]}
    assert (cuts["body_mass_g"], cuts["flipper_length_mm"]) == ([4000], [190, 210])
    page = page_of(pages, found)
    assert "was cut into the classes “under 4000” and “4000 or more”" in page
    assert "for having no “body_mass_g”: 2 rows" in page
    assert "flipper_length_mm and its cuts" in page


def test_a_numeric_target_is_cut_into_thirds(api, study, penguins):
    sizes = run(api, study, "reducts", dataset=penguins["id"], target="bill_length_mm")["result"]["target"][
        "sizes"
    ]
    assert sizes == approx([114] * 3, abs=2)


@pytest.mark.parametrize(
    ("params", "field", "cause"),
    [
        ({}, "target", "required"),
        ({"target": "colur"}, "target", "no column “colur”"),
        ({"target": "id"}, "target", "looks like an identifier"),
        ({"target": "colour", "filter": ["result = 1"]}, "target", "only one class, “red”"),
        ({"target": "colour", "target_cuts": [1]}, "target_cuts", "cannot be cut"),
        ({"target": "result", "cuts": {"colour": [1]}}, "cuts", "no numbers to cut"),
        ({"target": "result", "cuts": {"cost": "1,5"}}, "cuts", "one number or two"),
        ({"target": "result", "beta": 0.2}, "beta", "no use in “Classic”"),
        ({"target": "result", "bins": 3}, "bins", "unless numbers are cut"),
        ({"target": "result", "model": "fuzzy-rough", "missing": "tolerance"}, "missing", "any value"),
    ],
)
def test_bad_input_names_its_cause(refusal, dataset, params, field, cause):
    assert cause in str(refusal("reducts", dataset=dataset["id"], **params)[field])


def test_dominance_needs_ordered_classes(refusal, penguins):
    problem = refusal("reducts", dataset=penguins["id"], target="species", model="dominance")
    assert "Make it an ordered category" in problem["target"][0]


def test_mushroom_under_each_treatment_of_missing_cells(api, study):
    dataset = upload(api, study, "datasets", shared_file("data/mushroom.csv").read_bytes()).json()["id"]
    for missing, count in {"value": 292, "drop": 156, "tolerance": 507}.items():
        result = run(api, study, "reducts", dataset=dataset, target="class", missing=missing)["result"]
        assert (len(result["reducts"]), result["complete"]) == (count, True)
