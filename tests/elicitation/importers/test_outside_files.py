"""Small files that each hold one way in which people keep judgements, with the results given for them."""

import json

import pytest
from pytest import approx

from tests.helpers import as_file, ranking_of, weights_of
from tests.shared import shared_file

pytestmark = pytest.mark.once


def entry(name):
    index = json.loads(shared_file("inputs/index.json").read_text())
    return next(each for each in index if each["files"][0] == name)


@pytest.fixture
def send(api, make_study):
    def send(name, **options):
        study = make_study("\n".join(entry(name).get("study_has", ())))
        files = [as_file(shared_file(f"inputs/{own}").read_bytes(), own) for own in entry(name)["files"]]
        reply = api.post(
            f"/api/v1/studies/{study.pk}/imports/", {"file": files, **options}, format="multipart"
        )
        assert reply.status_code in (200, 201), reply.json()
        return study, reply.json()

    return send


@pytest.mark.parametrize(
    "name",
    [
        "ahp-os-export.csv",
        "bare-matrix.csv",
        "extra-columns-and-sum-row.csv",
        "group-mean-counted-as-expert.csv",
        "long-row-col.csv",
        "normalised-matrix-below.xlsx",
        "numbered-criteria.csv",
        "one-file-each-1.csv",
        "qualtrics-question-row.csv",
        "subgroups-named-out-of-order.csv",
        "title-becomes-expert.csv",
    ],
)
def test_a_file_gives_its_weights_with_no_question(send, name):
    (study, reply), right = send(name), entry(name)["right"]
    assert {key: weights_of(study)[key] for key in right["weights"]} == approx(right["weights"], abs=6e-4)
    assert reply["experts"] == right.get("experts", reply["experts"])


def test_which_one_and_how_much(send):
    study, _ = send("which-and-how-much.csv")
    right = entry("which-and-how-much.csv")["right"]["weights_from_middle_values"]
    middles = {each["name"]: each["fuzzy"][1] for each in ranking_of(study).result["criteria"]}
    assert middles == approx(right, abs=6e-4)


def test_whole_ratios_are_right_after_one_question(send):
    name = "small-panel-whole-ratios.csv"
    assert [question["key"] for question in send(name, preview=True)[1]["questions"]] == ["numbers"]
    study, _ = send(name, replies='{"numbers": "ratios"}')
    assert weights_of(study) == approx(entry(name)["right"]["weights"], abs=6e-4)


def test_triangles_under_repeated_names(api, send):
    study, _ = send("lmu-names-repeated.csv")
    stored = api.get(f"/api/v1/experts/{study.experts.get().pk}/judgements/").json()
    assert {f"{j['a']}>{j['b']}": j["value"] for j in stored} == entry("lmu-names-repeated.csv")["right"][
        "judgements"
    ]


def test_criteria_and_alternatives_into_an_empty_study(send):
    study, _ = send("criteria-and-alternatives.csv")
    for part, right in entry("criteria-and-alternatives.csv")["right"].items():
        assert weights_of(study, part) == approx(right, abs=6e-4)


def test_a_title_is_no_expert(send):
    assert send("title-becomes-expert.csv")[0].experts.get().name == "title-becomes-expert"


def test_a_preview_gives_the_guessed_pairs_and_the_question(send):
    _, reply = send("preview-of-codes.csv", preview=True)
    assert sum(map(bool, reply["columns"].values())) == 3
    assert [question["key"] for question in reply["questions"]] == ["numbers"]
