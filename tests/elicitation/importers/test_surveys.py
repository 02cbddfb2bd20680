"""One respondent, to whom Cost, Speed and Safety are worth 3, 9 and 1, as each survey tool exports them."""

import pytest
from pytest import approx

from tests.helpers import upload, weights_of

pytestmark = pytest.mark.once

PAIRS = [("Cost", "Speed"), ("Cost", "Safety"), ("Speed", "Safety")]
WINNERS, STRENGTHS, SIGNED = ["Speed", "Cost", "Speed"], [3, 3, 9], [3, -3, -9]


def table(*rows):
    return "\n".join("\t".join(map(str, row)) for row in rows)


def two_columns(which, how_much):
    return [text.format(a, b) for a, b in PAIRS for text in (which, how_much)]


ANSWERS = [cell for pair in zip(WINNERS, STRENGTHS, strict=True) for cell in pair]
EXPORTS = {
    "Google Forms": table(
        ["Timestamp", *two_columns("Mana yang lebih penting: {} atau {}?", "Seberapa penting?")],
        ["2027/01/04 9:00", *ANSWERS],
    ),
    "Microsoft Forms": table(
        ["ID", "Start time", "Email", "Name", *two_columns("{} or {}?", "By how much? ({} or {})")],
        [1, "1/4/27 9:00", "anonymous", "", *ANSWERS],
    ),
    "Kobo": table(
        ["start", *two_columns("ahp/{}_vs_{}", "ahp/{}_vs_{}_score"), "_id"],
        ["2027-01-04", *(str(cell).lower() for cell in ANSWERS), 881],
    ),
    "LimeSurvey": table(
        ["Response ID", "Last page", *(f"Which matters more? [{a} | {b}]" for a, b in PAIRS)], [4, 2, *SIGNED]
    ),
    "Qualtrics": table(
        ["ResponseId", "Q1", "Q2", "Q3"],
        ["Response ID", *(f"{a} vs {b}" for a, b in PAIRS)],
        [f'{{"ImportId":"{name}"}}' for name in ("_recordId", "QID1", "QID2", "QID3")],
        ["R_1", *SIGNED],
    ),
    "SurveyMonkey": table(
        ["Respondent ID", "Collector ID", "Compare each pair", "", ""],
        ["", "", *(f"{a} vs {b}" for a, b in PAIRS)],
        [11803, 42, *SIGNED],
    ),
}


@pytest.mark.parametrize("criteria", ["", "Cost\nSpeed\nSafety"], ids=["new", "known"])
@pytest.mark.parametrize("tool", EXPORTS)
def test_an_export_is_read_with_no_question(api, make_study, criteria, tool):
    study = make_study(criteria)
    reply = upload(api, study, "imports", EXPORTS[tool])
    assert reply.status_code == 201, reply.json()
    assert weights_of(study) == approx({"Cost": 3 / 13, "Speed": 9 / 13, "Safety": 1 / 13})


def test_sides_that_name_no_item_are_asked_about(api, study):
    content = table(two_columns("{} vs {}", "{} vs {}: strength"), ["Kanan", 3, "Kiri", 3, "Kiri", 9])
    [question] = upload(api, study, "imports", content, preview=True).json()["questions"]
    assert list(question["choices"]) == ["Kanan", "Kiri"]
    upload(api, study, "imports", content, replies=f'{{"{question["key"]}": "Kiri"}}')
    assert weights_of(study)["Speed"] == approx(9 / 13)
