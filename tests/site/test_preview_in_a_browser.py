"""The preview of judgements, corrected by hand."""

import pytest
from playwright.sync_api import expect

from tests.helpers import workbook

pytestmark = [pytest.mark.site, pytest.mark.once]
NAMES = ["Cost", "Speed", "Safety"]


def matrix(title, *worth):
    return [[title], ["", *NAMES], *([n, *(a / b for b in worth)] for n, a in zip(NAMES, worth, strict=True))]


def test_a_thesis_workbook_is_drawn_corrected_and_imported(site, analyst, check_page, tmp_path):
    shares = [["", *NAMES], *([name, *[share / 7] * 3] for name, share in zip(NAMES, (4, 2, 1), strict=True))]
    rows = [
        *matrix("Expert 1", 4, 2, 1),
        ["Sum", 1.75, 3.5, 7],
        [],
        *shares,
        [],
        *matrix("Expert 2", 1, 2, 4),
    ]
    (tmp_path / "thesis.xlsx").write_bytes(workbook(AHP=rows, Notes=[["Collected in May"]]))
    study = site.call("POST", "studies/", {"name": "Thesis"})["id"]
    analyst.goto(f"{site.url}/studies/{study}/import/")
    analyst.get_by_label("Files").set_input_files(tmp_path / "thesis.xlsx")
    analyst.get_by_role("button", name="Preview").click()
    expect(analyst.locator("#reading")).to_contain_text("from 2 experts")
    expect(analyst.get_by_text("is working, since its diagonal is not 1")).to_be_visible()
    for width in (360, 1200):
        analyst.set_viewport_size({"width": width, "height": 800})
        check_page(analyst)

    analyst.get_by_label("Taken for").first.select_option("ignore")
    expect(analyst.locator("#reading")).to_contain_text("from 1 expert")
    analyst.get_by_label("Whose").fill("Ben")
    analyst.get_by_label("Whose").blur()
    expect(analyst.locator("#reading")).to_contain_text("Ben")
    analyst.get_by_role("button", name="Import").click()
    expect(analyst.locator("#criteria").get_by_role("row").nth(1)).to_contain_text("Safety57.1%")
