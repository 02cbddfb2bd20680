"""What only a real browser shows of stale pages, double clicks and comments in mid-sentence."""

import subprocess

import pytest
from playwright.sync_api import expect

from tests.site.experts import panel_study
from tests.site.running import until

pytestmark = [pytest.mark.site, pytest.mark.once]


def test_a_comment_outlives_leaving_the_page_at_once(site, device):
    study = panel_study(site, 3)
    expert = site.call("POST", f"{study}/experts/", {"name": "P1"})
    page = device(phone=True)
    page.goto(expert["link"])
    page.get_by_role("button", name="Start").click()
    page.get_by_text("Add a comment").click()
    page.locator("#comment").press_sequentially("It depends ")
    expect(page.get_by_role("status")).not_to_contain_text("Saving")
    page.locator("#comment").press_sequentially("on the ward")
    page.get_by_role("link", name="Review").click()
    expect(page.get_by_role("status")).not_to_contain_text("Saving")
    page.get_by_role("link", name="Pairs").click()
    expect(page.locator("#comment")).to_have_value("It depends on the ward")
    page.locator("#comment").press_sequentially("! ")
    page.locator(".choice").first.click()
    [answer] = until(lambda: site.call("GET", f"experts/{expert['id']}/judgements/"))
    assert "!" in answer["comment"]
    expect(page.locator("#count")).to_have_text("1 of 3")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_two_tabs_of_settings_keep_both_changes_or_show_both_versions(site, analyst, check_page):
    study = panel_study(site, 3)
    first, second = analyst, analyst.context.new_page()
    for page in (first, second):
        page.goto(f"{site.url}/{study}/settings/")
    for page, typed in (
        (first, {"Consent text": "I agree\nto this", "Goal": "theirs"}),
        (second, {"Goal": "mine"}),
    ):
        for label, text in typed.items():
            page.get_by_label(label).fill(text)
        page.get_by_role("button", name="Save").click()
    expect(second.get_by_role("alert")).to_contain_text("The other version is: “theirs”")
    check_page(second)
    second.get_by_role("button", name="Save").dblclick()
    expect(second.get_by_role("alert")).to_have_count(0)
    stored = site.call("GET", f"{study}/")
    assert (stored["goal"], stored["consent"].split()) == ("mine", ["I", "agree", "to", "this"])
    second.goto(f"{site.url}/{study}/links/")
    check_page(second)


def test_the_link_command_names_the_port_that_the_site_uses(site):
    printed = subprocess.check_output([*site.program, "link", "another", "--create"], env=site.environment)
    assert printed.decode().startswith(f"{site.url}/enter/")
