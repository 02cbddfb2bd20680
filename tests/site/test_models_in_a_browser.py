import pytest
from playwright.sync_api import expect

from tests.analysis.tables import trial
from tests.site.test_in_a_browser import follow, new_study, press, upload_table

pytestmark = [pytest.mark.site, pytest.mark.once]


def test_from_a_trials_table_to_one_patients_risk(analyst, check_page, tmp_path):
    page = analyst
    trial().to_csv(tmp_path / "trial.csv", index=False)
    new_study(page, "Trial")
    upload_table(page, tmp_path / "trial.csv")
    follow(page, "Analyses")
    page.get_by_role("link", name="Explain an outcome").click()
    page.get_by_label("Outcome", exact=True).select_option("died")
    press(page, "Explain an outcome")
    expect(page.get_by_text("“years” looks like the follow-up time")).to_be_visible()
    check_page(page)
    page.get_by_label("It is the follow-up time").check()
    press(page, "Explain an outcome")
    expect(page.locator(".headline")).to_contain_text(
        "predict died with a concordance of 0.7", timeout=60_000
    )
    check_page(page)

    follow(page, "Move the threshold")
    page.get_by_label("Flag from this risk").fill("109")
    expect(page.locator("#risk")).to_have_text("20%")
    check_page(page)
    press(page, "Use this threshold")
    expect(page.locator(".finding")).to_contain_text("Flagging a risk of 20% or more")

    follow(page, "Decide new cases")
    page.get_by_label("bili").fill("2")
    press(page, "Decide")
    expect(page.get_by_role("status")).to_contain_text("Flagged: that reaches the threshold of 20%")
    expect(page.get_by_role("cell", name="bili is").first).to_be_visible()
    check_page(page)
