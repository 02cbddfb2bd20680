import pytest
from django.urls import reverse
from pytest import approx

from tests.helpers import body_of, run, text_of, upload

TABLE = "x,y,kind\n-10,1,a\n-5,,a\n0,3,b\n"


@pytest.fixture
def table(api, study):
    return upload(api, study, "datasets", TABLE).json()["id"]


def test_the_nearest_rows_and_why(api, pages, study, table):
    done = run(api, study, "similarity", dataset=table, row=1)
    nearest, farthest = done["result"]["neighbours"]
    assert (nearest["row"], nearest["similarity"]) == (2, approx((0.5 + 0 + 1) / 3))
    assert nearest["by_column"] == {"x": approx(0.5), "y": None, "kind": 1}
    assert (farthest["row"], farthest["similarity"]) == (3, approx(0))
    text = text_of(pages.get(reverse("run", args=[done["id"]])))
    assert "Row 2 is the most like row 1." in text
    assert "They differ most in x: -5 against -10." in text
    assert (
        body_of(api.get(f"/api/v1/runs/{done['id']}/rows.csv"))
        .splitlines()[2]
        .split(b",")[-1]
        .startswith(b"0.5")
    )


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({"kappa": 1}, (0.5 / 1.5 + 0 + 1) / 3),
        ({"aggregation": "minimum"}, 0.5 * 2 / 3),
        ({"weights": {"x": 3, "kind": 1}}, 0.625),
    ],
)
def test_the_measures_settings(api, study, table, params, expected):
    done = run(api, study, "similarity", dataset=table, **params)
    assert done["result"]["neighbours"][0]["similarity"] == approx(expected)


@pytest.mark.parametrize("measure", ["geometric", "tversky", "context"])
def test_every_measure_finds_a_penguin_of_the_same_species(api, study, penguins, measure):
    done = run(api, study, "similarity", dataset=penguins["id"], row=200, measure=measure)
    assert {row["cells"]["species"] for row in done["result"]["neighbours"]} == {"Gentoo"}
    assert api.get(f"/api/v1/runs/{done['id']}/report.pdf").status_code == 200


def test_a_row_that_is_not_there_is_refused(api, study, table):
    body = {"kind": "similarity", "params": {"dataset": table, "row": 4}}
    assert "only 3 rows" in api.post(f"/api/v1/studies/{study.pk}/runs/", body).json()["row"][0]
