import datetime
import json

import pytest
from django.urls import reverse
from pytest import approx

from elicitation.design.hierarchy import Hierarchy
from elicitation.design.outline import write
from tests.helpers import (
    as_file,
    judgements,
    ranking_of,
    respond,
    respond_flat,
    text_of,
    upload,
    weights_of,
    workbook,
)
from tests.shared import shared_file

FOUR_TWO_ONE = approx({"Cost": 4 / 7, "Speed": 2 / 7, "Safety": 1 / 7})
HEADER = ["", "Cost", "Speed", "Safety"]
FULL = [HEADER, ["Cost", 1, 2, 4], ["Speed", "1/2", 1, 2], ["Safety", 0.25, "0,5", 1]]
UPPER = [HEADER, ["Cost", 1, 2, 4], ["Speed", "", 1, 2], ["Safety", "", "", 1]]
LONG = "expert,a,b,value\nP1,Cost,Speed,2\nP1,Safety,Cost,1/4\nP1,Speed,Safety,2\n"


def csv(*rows):
    return "\n".join(";".join(map(str, row)) for row in rows)


@pytest.fixture
def empty(make_study):
    return make_study("")


def imported(api, study, content, **options):
    reply = upload(api, study, "imports", content, **options)
    assert reply.status_code == 201, reply.json()
    return reply.json()


@pytest.mark.parametrize(
    ("content", "experts"),
    [
        (LONG, ["P1"]),
        ("Round one\n\n" + LONG.upper().replace(",", ";"), ["P1"]),
        ("a,b,l,m,u\nCost,Speed,2,2,2\nSpeed,Safety,2,2,2", ["file"]),
        (workbook(Data=[line.split(",") for line in LONG.splitlines()]), ["P1"]),
        ("Cost,Speed,2\nCost,Safety,4\nSpeed,Safety,2", ["file"]),
        (csv(*FULL), ["file"]),
        (csv(*UPPER), ["file"]),
        (workbook(Notes=[["Read me"]], P1=FULL, P2=UPPER), ["P1", "P2"]),
        (workbook(P1=[["Matrix of answers"], *FULL], P2=[["Matrix of answers"], *FULL]), ["P1", "P2"]),
        (csv(["P1"], *FULL, [], ["Expert:", "P2"], *UPPER), ["P1", "P2"]),
        (csv(["P1", *HEADER[1:]], *FULL[1:], ["P2", *HEADER[1:]], *FULL[1:]), ["P1", "P2"]),
        (csv(*FULL, [], *UPPER), ["file 1", "file 2"]),
        (csv(*FULL, [], ["", "Cst", "Speed", "Safety"], *FULL[1:]), ["file 1", "file 2"]),
        (csv(["AHP survey"], ["P1", *HEADER[1:]], *FULL[:0:-1]), ["file"]),
        (LONG + "P2,cost,Speed.,2\nP2,Speed,Safety,2", ["P1", "P2"]),
        ("Cost_Speed,Speed_Safety,start_date\n-2,-2,today", ["file 1"]),
        (csv([*HEADER, "Weight"], *([*row, 0.3] for row in FULL[1:]), ["Sum", 1.75, 3.5, 7]), ["file"]),
        ("id,Cost_Speed,Cost_Safety,Speed_Safety\n7,-2,-4,-2", ["Respondent 7"]),
        ("name,Speed vs Cost,Safety vs Cost,Speed vs Safety\nP1,2,4,-2", ["P1"]),
    ],
    ids=lambda value: "+".join(value) if isinstance(value, list) else "file",
)
@pytest.mark.parametrize("criteria", ["", "Cost\nSpeed\nSafety"], ids=["new", "known"])
def test_every_layout_gives_the_same_weights(api, make_study, criteria, content, experts):
    study = make_study(criteria)
    assert imported(api, study, content)["experts"] == len(experts)
    assert [expert.name for expert in study.experts.all()] == experts
    assert {name.title(): weight for name, weight in weights_of(study).items()} == FOUR_TWO_ONE


def test_a_matrix_of_labels_and_triples(api, study):
    rows = [
        HEADER,
        ["Cost", "Equal", "VS", '"1;3;5"'],
        ["Speed", "", 1, "(1/5, 1/3, 1)"],
        ["Safety", "", "", 1],
    ]
    imported(api, study, csv(*rows))
    stored = api.get(f"/api/v1/experts/{study.experts.get().pk}/judgements/").json()
    assert [(row["a"], row["label"]) for row in stored] == [
        ("Cost", "Very strong"),
        ("Cost", "Moderate"),
        ("Safety", "Moderate"),
    ]


def test_a_matrix_with_three_columns_a_criterion(api, empty):
    rows = [["", "A", "", "", "B", "", ""], ["A", 1, 1, 1, 1, 3, 5], ["B", 0.2, 0.33, 1, 1, 1, 1]]
    assert imported(api, empty, csv(*rows))["notices"] == []
    assert ranking_of(empty).result["criteria"][0]["fuzzy"] == approx([0.559016994375, 0.75, 0.75])


def test_directions_that_disagree_are_named_and_meet_at_their_geometric_mean(api, empty):
    [notice] = imported(api, empty, csv(["", "A", "B"], ["A", 1, 8], ["B", 2, 1]))["notices"]
    assert "“A” and “B” in both directions" in notice
    assert weights_of(empty)["A"] == approx(2 / 3)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "The file is empty"),
        (bytes(range(256)) * 8, "binary|not a"),
        (LONG + "P1,Cost,Looks,3", "row 5, the study has no criterion or alternative “Looks”"),
        (LONG + "P2,Cost,Speed,Huge", "row 5, “Huge” is not a number or a label"),
        (LONG + "P1,Cost,Cost,Equal", "row 5, “Cost” is compared with itself"),
        (LONG + "P1,Cost,Speed,3", "row 5, P1 compares “Cost” and “Speed” again"),
        ("expert,a,b,value\nP1,Cost,Speed,2", "“Cost” and “Safety” must be compared"),
        ("expert,a,b,strength\nP1,Cost,Speed,2", "no column “value”"),
        ("x,y\n1,2", "No judgements were found"),
        (
            workbook(P1=[HEADER, FULL[1], ["Speed", datetime.date(2027, 3, 1), 1, 2], FULL[3]]),
            "cell B3 of sheet “P1”, “2027-03-01” is a date",
        ),
        (csv(*FULL[:3]), "the column “Safety” has no row"),
        (csv(*(row[:3] for row in FULL)), "the row “Safety” has no column"),
        ("a,b,value\nCost,Speed,2\nCost,Speed,3", "no column called “expert”"),
        ("Cost_Speed,Speed_Safety\n3,Strong", "Say what these answers mean: “3”"),
        ("Cost_Speed,Speed_Safety\n(3),-2", "Say what these answers mean: “(3)”"),
    ],
    ids=range(15),
)
def test_a_bad_file_names_the_cause_and_place_and_stores_nothing(api, study, content, cause):
    reply = upload(api, study, "imports", content)
    assert reply.status_code == 400
    assert any(part in reply.json()["file"][0] for part in cause.split("|")), reply.json()
    assert not study.experts.exists()


def test_one_incomplete_response_is_kept_uncounted_and_named(api, study):
    outcome = imported(api, study, LONG + "P2,Cost,Speed,9")
    assert outcome["experts"] == 1
    assert "P2 do not connect" in outcome["notices"][0]
    assert weights_of(study) == FOUR_TWO_ONE
    assert study.experts.get(name="P2").responses.get().judgements.count() == 1


def test_the_preview_states_a_judgement_and_a_transposed_matrix_can_be_turned(pages, empty):
    preview = pages.post(reverse("import", args=[empty.pk]), {"file": as_file(csv(*UPPER))}, follow=True)
    assert "Cost is more important than Safety (4×)." in text_of(preview)
    assert not empty.items.exists()
    address = preview.request["PATH_INFO"]
    assert "Safety is more important than Cost" in text_of(pages.post(address, {"transpose": "on"}))
    pages.post(address, {"transpose": "on", "confirm": ""})
    assert weights_of(empty)["Safety"] == approx(4 / 7)


def test_crisp_numbers_can_be_put_on_the_scale(api, empty):
    imported(api, empty, "a,b,value\nA,B,3", numbers="scale")
    assert ranking_of(empty).result["criteria"][0]["fuzzy"][0] == approx(0.559016994375)


def test_a_forms_export_with_questions_and_label_text(api, study):
    content = (
        "Timestamp,Your name,Which matters more: Cost or Speed?,Speed or Safety?\n"
        "2027/01/01 9:00,P1,Cost a bit more,Speed a bit more\n"
    )
    assert "“{first} a bit more”" in upload(api, study, "imports", content).json()["file"][0]
    imported(api, study, content, values=json.dumps({"{first} a bit more": 2}))
    assert weights_of(study) == FOUR_TWO_ONE


def test_codes_without_signs_are_not_taken_for_signed_numbers(api, study):
    content = "Cost_Speed,Cost_Safety,Speed_Safety\n" + "3,1,7\n" * 9
    assert "Say what these answers mean" in upload(api, study, "imports", content).json()["file"][0]


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_an_export_imports_into_an_empty_study(api, make_study, empty, extension):
    study = make_study("=Cost\n -Buy\n Run\nSpeed", "X\nY")
    rows = judgements(["=Cost", "Speed"], ["1/Strong"]) + judgements(["-Buy", "Run"], [2.5])
    for leaf, value in (("-Buy", 1 / 3), ("Run", "Moderate"), ("Speed", [2, 3, 4])):
        rows += judgements("XY", [value], under=leaf)
    respond(study, "@P1", rows)
    exported = api.get(f"/api/v1/studies/{study.pk}/judgements.{extension}").content
    assert extension == "xlsx" or b"'@P1,Speed,'=Cost" in exported
    imported(api, empty, exported)
    assert empty.experts.get().name == "@P1"
    for part in ("criteria", "alternatives"):
        assert weights_of(empty, part) == approx(weights_of(study, part))


def test_an_import_says_whose_answers_it_replaces(api, study):
    respond_flat(study, "p1", [9, 9, 1])
    assert "replaces earlier answers of “p1”" in imported(api, study, LONG)["notices"][0]
    assert weights_of(study) == FOUR_TWO_ONE


def test_a_real_survey_of_three_groups_of_three(api, empty):
    assert imported(api, empty, shared_file("data/survey_signed.csv").read_bytes())["experts"] == 141
    tree = "Envi Clim BDiv CiEc Soci KEdu Comm Part Econ Qual LVCs Affo"
    assert write(Hierarchy.of(empty).outline()).split() == tree.split()
    first = api.get(f"/api/v1/experts/{empty.experts.first().pk}/judgements/").json()[0]
    assert (first["a"], first["b"], first["value"]) == ("Envi", "Soci", [9, 9, 9])  # from −9


def test_a_real_survey_with_semicolons(api, empty):
    assert imported(api, empty, shared_file("data/survey_semicolons.csv").read_bytes())["experts"] == 11
    assert sorted(weights_of(empty)) == ["SOC1", "SOC2", "SOC3", "SOC4"]


def test_a_real_qualtrics_export_is_mapped_on_the_page(pages, make_study):
    study = make_study("A\nB\nC\nD\nE")
    file = as_file(shared_file("data/survey_qualtrics.csv").read_bytes())
    page = pages.post(reverse("import", args=[study.pk]), {"file": file}, follow=True)
    address, columns = page.request["PATH_INFO"], page.context["columns"]
    assert [f"Comp {a}{b}_1" for _, _, (a, b) in columns] == [header for header, _, _ in columns]
    mapping = {
        "header": [header for header, _, _ in columns],
        "first": [pair[0] for _, _, pair in columns],
        "second": [pair[1] for _, _, pair in columns],
        "under": [""] * 10,
    }
    assert [code for code, *_ in pages.post(address, mapping).context["codes"]] == list("1234567")
    meanings = {"code": list("1234567"), "meaning": ["7", "5", "3", "1", "1/3", "1/5", "1/7"]}
    pages.post(address, mapping | meanings | {"confirm": ""})
    first = study.experts.first().responses.get().judgements.order_by("a", "b").first()
    assert first.middle == approx(1 / 7)  # the first row's 7 favours B most
    assert len(ranking_of(study).result["experts"]) == 12  # four are blank, and one does not connect


def test_a_criterion_may_be_called_weight_or_a_year(api, empty):
    imported(api, empty, csv(["", "Weight", "2030", "Sum"], ["Weight", "1.00", 3, 4], ["2030", "", 1, 1.3]))
    assert weights_of(empty) == approx({"Weight": 0.75, "2030": 0.25})


@pytest.mark.parametrize(("reply", "heaviest"), [("ratios", "Cost"), ("signed", "Safety")])
def test_whole_numbers_are_asked_about(api, study, reply, heaviest):
    content = "Cost_Speed,Speed_Safety\n2,2"
    [question] = upload(api, study, "imports", content, preview=True).json()["questions"]
    assert upload(api, study, "imports", content).status_code == 400
    imported(api, study, content, replies=json.dumps({question["key"]: reply}))
    assert weights_of(study)[heaviest] == approx(4 / 7)


def test_what_borders_a_matrix_is_passed_over_with_a_notice(api, empty):
    [notice] = imported(api, empty, csv([*HEADER, "Remarks"], *([*row, "hm"] for row in FULL[1:])))["notices"]
    assert "not read: “Remarks”" in notice
