import io
import re
import zipfile

import pytest
from pytest import approx

from tests.helpers import sheets, upload, weights_of, workbook


@pytest.mark.parametrize("language", ["en", "es"])
def test_the_workbook_comes_back_filled_in_and_imports_with_no_question(api, make_study, language):
    study = make_study("=Cost\n Buy\n Run\nCare", "North\nSouth")
    assert api.patch(f"/api/v1/studies/{study.pk}/", {"language": language}).status_code == 200
    blank = api.get(f"/api/v1/studies/{study.pk}/blank.xlsx")
    rows, choices = sheets(blank).values()
    drawn = zipfile.ZipFile(io.BytesIO(blank.content)).read("xl/worksheets/sheet1.xml").decode()
    assert len(re.findall('<dataValidation type="list"', drawn)) == len(choices) == 5
    rows[3][1] = "Ana"
    for row, own in zip(rows[-5:], choices, strict=True):
        winners = ("=Cost", "Run", "South")
        row[3] = next(choice for choice in own if choice.startswith(winners))
    reply = upload(api, study, "imports", workbook(Filled=literal(rows)))
    assert reply.status_code == 201, reply.json()
    assert (study.experts.get().name, reply.json()["notices"]) == ("Ana", [])
    weights = weights_of(study)
    assert weights["Run"] > weights["Buy"]
    assert weights["Run"] + weights["Buy"] > weights["Care"]
    assert weights_of(study, "alternatives")["South"] == approx(0.8, abs=0.1)


def literal(rows):
    """As a spreadsheet keeps text that starts like a formula."""
    return [[f"'{cell}" if cell.startswith("=") else cell for cell in row] for row in rows]


def test_an_empty_study_has_no_workbook(api, make_study):
    assert "Add criteria first" in str(api.get(f"/api/v1/studies/{make_study('').pk}/blank.xlsx").json())
