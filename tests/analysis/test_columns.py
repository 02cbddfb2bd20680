import numpy as np
import pytest
from django.urls import reverse
from pytest import approx

from analysis.models import Dataset
from tests.helpers import run, text_of, upload
from tests.page_forms import form_on

TABLE = """dose;pain;age;income;site
1,5;high;20-30;100;north
999;low;25;1000;south
2,5;Medium;high;10;North
999,0;very high;low;10000;east
3,5;low;61,5;n.d.;
"""
TRIANGLES = [
    {"name": "low", "shape": "triangular", "params": [0, 20, 60]},
    {"name": "high", "shape": "triangular", "params": [20, 60, 100]},
]


@pytest.fixture
def table(api, study):
    return upload(api, study, "datasets", TABLE).json()["id"]


def change(api, table, name, **settings):
    reply = api.patch(f"/api/v1/datasets/{table}/", {"columns": [{"name": name, **settings}]})
    if reply.status_code != 200:
        return str(reply.json())
    return next(column for column in reply.json()["columns"] if column["name"] == name)


def likeness(api, study, table, column, **params):
    done = run(api, study, "similarity", dataset=table, columns=[column], **params)
    return {row["row"]: row["similarity"] for row in done["result"]["neighbours"]}


def test_a_missing_value_code_leaves_the_profile_and_the_models(api, study, table):
    dose = change(api, table, "dose", missing_codes=["999"])
    assert (dose["missing"], dose["profile"]["median"], dose["profile"]["max"]) == (2, 2.5, 3.5)
    assert likeness(api, study, table, "dose")[3] == approx(0.5)
    assert change(api, table, "dose", missing_codes=[])["profile"]["max"] == 999


def test_a_code_can_make_a_column_numeric_and_then_its_logarithm_is_used(api, study, table):
    assert "cannot be a number" in change(api, table, "income", type="number")
    assert change(api, table, "income", missing_codes=["N.D."], log=True)["type"] == "number"
    alike = likeness(api, study, table, "income")
    assert (alike[2], alike[3], alike[4]) == approx((2 / 3, 2 / 3, 1 / 3))


def test_a_report_on_logarithms_keeps_the_datas_own_units(api, study):
    table = upload(api, study, "datasets", "x\n0\n0\n3\n999\n999\n9999\n").json()["id"]
    change(api, table, "x", log=True)
    result = run(api, study, "clustering", dataset=table, k=2, method="kmeans")["result"]
    centres = sorted(cluster["centre"]["x"] for cluster in result["clusters"])
    assert centres == approx([np.cbrt(4) - 1, np.cbrt(1e10) - 1])
    assert sorted(own["median"] for own in result["profiles"]["x"]["clusters"]) == [0, 999]


def test_a_negative_number_has_no_logarithm(api, study):
    table = upload(api, study, "datasets", "x,y\n4,1\n-2,1\n").json()["id"]
    assert "Row 3 of “x” holds -2, which has no logarithm" in change(api, table, "x", log=True)


def test_an_ordinals_words_are_put_in_order_and_can_be_reordered(api, study, table):
    assert change(api, table, "pain", type="ordinal")["levels"] == ["low", "Medium", "high", "very high"]
    assert likeness(api, study, table, "pain")[2] == approx(1 / 3)
    change(api, table, "pain", levels=["high", "low", "very high", "medium"])
    assert likeness(api, study, table, "pain")[2] == approx(2 / 3)
    assert "not one of the column's categories" in change(api, table, "pain", levels=["low", "high"])


def test_a_fuzzy_column_takes_numbers_terms_and_intervals(api, study, table):
    proposed = change(api, table, "age", type="fuzzy")["terms"]
    assert [term["name"] for term in proposed] == ["low", "average", "high"]
    assert change(api, table, "age", terms=TRIANGLES)["profile"]["max"] == 61.5
    alike = likeness(api, study, table, "age", row=2)
    # 25 is (7/8, 1/8), “low” (1, 0), and 20-30 (1, 1/4).
    assert (alike[4], alike[1]) == approx((7 / 8, 7 / 8))
    assert alike[5] == approx(1 / 8)


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [
        ("site", {}, "“north” is not a number, an interval"),
        ("age", {"terms": TRIANGLES[:1]}, "from 2 to 20 terms"),
        ("age", {"terms": [TRIANGLES[0], TRIANGLES[1] | {"params": [3, 2, 1]}]}, "must rise"),
        ("age", {"terms": [TRIANGLES[0], TRIANGLES[1] | {"name": "old"}]}, "“high” is not"),
        ("age", {"terms": [{"name": "low"}]}, "a name, a shape and params"),
    ],
)
def test_terms_that_do_not_fit_are_refused(api, table, name, settings, cause):
    assert cause in change(api, table, name, type="fuzzy", **settings)


def test_terms_of_any_shape_are_proposed_over_rest_and_on_the_page(api, pages, table):
    asked = {"column": "age", "shape": "trapezoidal", "names": "low,high"}
    assert [len(t["params"]) for t in api.get(f"/api/v1/datasets/{table}/terms/", asked).json()] == [4, 4]
    address = reverse("column", args=[table, 3])
    pages.post(address, {"type": "fuzzy", "save": ""})
    proposal = pages.post(
        address, {"type": "fuzzy", "propose": "", "shape": "exponential", "names": "low, high"}
    )
    assert text_of(proposal).count("Left spread") == 2
    assert len(Dataset.objects.get().columns[2]["terms"]) == 3  # not saved yet


def test_the_page_keeps_terms_that_it_refuses(api, pages, table):
    change(api, table, "age", type="fuzzy", terms=TRIANGLES)
    form = {"type": "fuzzy", "save": "", "term": ["low", "high"], "term-shape": ["triangular"] * 2}
    form |= {"params-0": ["0", "20", "60"], "params-1": ["20", "77", "70"]}
    address = reverse("column", args=[table, 3])
    refused = pages.post(address, form)
    assert "must rise" in text_of(refused)
    assert 'value="77"' in refused.content.decode()
    pages.post(address, form | {"params-1": ["20", "77,5", "100"]})
    assert Dataset.objects.get().columns[2]["terms"][1]["params"] == [20, 77.5, 100]


def test_the_dataset_page_profiles_every_column(pages, table):
    text = text_of(pages.get(reverse("dataset", args=[table])))
    assert "From 1.5 to 999, median 3.5." in text
    assert "north (2), " in text


@pytest.mark.parametrize(
    ("conditions", "rows"),
    [
        (["site = NORTH | east"], {3, 4}),
        (["site != south"], {3, 4}),
        (["dose < 3", "site==north"], {3}),
        (["pain >= medium"], {3, 4}),
    ],
)
def test_a_filter_keeps_rows_under_their_own_numbers(api, study, table, conditions, rows):
    change(api, table, "pain", type="ordinal")
    assert set(likeness(api, study, table, "dose", filter=conditions)) == rows


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("height > 2", "is not a column"),
        ("site > north", "has an order"),
        ("site = west", "has no category “west”"),
        ("dose = high", "with a number"),
        ("dose > 5000", "No row meets"),
    ],
)
def test_a_bad_filter_names_its_cause(api, study, table, condition, cause):
    body = {"kind": "similarity", "params": {"dataset": table, "filter": [condition]}}
    assert cause in api.post(f"/api/v1/studies/{study.pk}/runs/", body).json()["filter"][0]


def test_a_number_keeps_its_reading_when_its_column_is_made_fuzzy(api, study):
    content = "name;cost;share;price\na;950,50;66%;€1.416,50\nb;1.250;12%;€900,00\nc;875,00;40%;€75,25\n"
    table = upload(api, study, "datasets", content).json()["id"]
    for name, largest in (("cost", 1250), ("share", 0.66), ("price", 1416.5)):
        plain = change(api, table, name, type="number")["profile"]["max"]
        fuzzy = change(api, table, name, type="fuzzy")
        assert plain == approx(largest)
        assert fuzzy["profile"]["max"] == approx(largest)


@pytest.mark.parametrize(
    "scale",
    [
        ["Unsatisfactory", "Satisfactory", "Good", "Excellent"],
        ["VP", "P", "F", "MG", "G", "VG"],
        ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"],
        ["Never", "Rarely", "Sometimes", "Often", "Always"],
        ["under 18", "18-29", "30-44", "45+"],
    ],
)
def test_the_usual_scales_are_put_in_order(api, study, scale):
    table = upload(api, study, "datasets", "n,word\n" + "".join(f"1,{w}\n" for w in sorted(scale) * 2))
    assert change(api, table.json()["id"], "word", type="ordinal")["levels"] == scale


def test_an_order_that_is_not_known_is_asked_for(api, pages, study):
    table = upload(api, study, "datasets", "n,metal\n" + "1,Zinc\n2,Tin\n3,Iron\n" * 2).json()["id"]
    assert "In which order" in change(api, table, "metal", type="ordinal")
    address = reverse("column", args=[table, 2])
    page = form_on(pages, address, "Save").send("Save", {"type": "ordinal"}, follow=True)
    assert "In which order do these categories come?" in text_of(page)
    form_on(pages, page, "Save").send("Save", {"levels": "Tin\nZinc\nIron"})
    column = api.get(f"/api/v1/datasets/{table}/").json()["columns"][1]
    assert (column["type"], column["levels"]) == ("ordinal", ["Tin", "Zinc", "Iron"])


def test_a_like_name_is_suggested_and_linked_only_on_request(api, pages, make_study):
    study = make_study("Maximum heart rate\nResting heart rate\nAge")
    dataset = upload(api, study, "datasets", "max_heart_rate,rate,wage\n1,2,3\n4,5,7\n").json()
    assert [c["suggested_criterion"] for c in dataset["columns"]] == ["Maximum heart rate", None, None]
    assert not any(column["criterion"] for column in dataset["columns"])
    form_on(pages, reverse("dataset", args=[dataset["id"]]), "Link it").send("Link it")
    assert (
        api.get(f"/api/v1/datasets/{dataset['id']}/").json()["columns"][0]["criterion"]
        == "Maximum heart rate"
    )
