"""Small files that each hold one way in which people save a table, with the results given for them."""

import pytest

from tests.helpers import run, upload
from tests.shared import shared_file

pytestmark = pytest.mark.once


@pytest.fixture
def send(api, study):
    def send(name):
        reply = upload(api, study, "datasets", shared_file(f"inputs/{name}").read_bytes(), name=name).json()
        return reply | {"types": {column["name"]: column["type"] for column in reply.get("columns", ())}}

    return send


@pytest.mark.parametrize(
    ("name", "rows", "types"),
    [
        ("qualtrics.csv", 20, dict.fromkeys(["Duration (in seconds)", "Q1", "Q2"], "number")),
        ("surveymonkey-grid.csv", 20, {"Respondent ID": "ignored", "Do you cycle?": "nominal"}),
        ("summary-rows-at-foot.xlsx", 14, {"No": "ignored", "Area": "number", "People": "number"}),
        ("phone-as-feature.csv", None, {"record_id": "ignored", "phone": "ignored"}),
        ("zero-padded-amounts.csv", None, {"amount": "number"}),
        *(
            (name, 12, {"height": "number", "kind": "nominal"})
            for name in ("weka.arff", "spss.sav", "table.parquet", "csv-lines-in-one-column.xlsx")
        ),
    ],
)
def test_a_table_has_its_rows_and_types(send, name, rows, types):
    dataset = send(name)
    assert dataset["rows"] == (rows or dataset["rows"])
    assert {column: dataset["types"][column] for column in types} == types


def test_a_grids_second_header_row_names_its_columns(send):
    names = list(send("surveymonkey-grid.csv")["types"])
    assert names[2:] == ["Price", "Speed", "Safety", "Comfort", "Noise", "Age band"]


def test_a_format_that_we_do_not_read_is_named(send):
    assert "Rseslib" in str(send("rseslib.dat"))


def test_baskets_give_their_rules(api, study, send):
    dataset = send("baskets.csv")
    assert dataset["rows"] == 6
    rules = run(api, study, "associations", dataset=dataset["id"])["result"]["rules"]
    assert {rule["text"]: (rule["support"], rule["confidence"], rule["lift"]) for rule in rules} == {
        "If milk, then tea": pytest.approx((4 / 6, 1, 1.2)),
        "If tea, then milk": pytest.approx((4 / 6, 0.8, 1.2)),
    }
