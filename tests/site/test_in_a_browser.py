import re

import pytest
from playwright.sync_api import expect

from tests.helpers import EXAMPLES, judgements
from tests.shared import shared_file

pytestmark = pytest.mark.site


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def counted(page, done, total):
    expect(page.locator("#count")).to_have_text(f"{done} of {total}")


def new_study(page, name, criteria=""):
    follow(page, "New study")
    page.get_by_label("Name").fill(name)
    page.get_by_label("Criteria").fill(criteria)
    press(page, "Make the study")


def upload_table(page, path):
    follow(page, "Data")
    page.get_by_label("File", exact=True).set_input_files(path)
    press(page, "Upload")


def test_the_printed_link_makes_the_first_account(site, device):
    """Before any other test makes one on this site."""
    page = device()
    page.goto(site.printed_link)
    page.get_by_label("Username").fill("first")
    for field in page.get_by_label("Password").all():
        field.fill("a long phrase")
    press(page, "Make the account")
    expect(page.get_by_text("Make your first study")).to_be_visible()


def test_from_the_published_panel_and_a_fourth_expert_to_a_cluster_report(analyst, device):
    new_study(analyst, "AIDS survival")
    follow(analyst, "Panel")
    analyst.get_by_label("Experts to add").fill("Fourth")
    press(analyst, "Add")
    link = analyst.get_by_role("textbox", name="the link of Fourth").input_value()
    follow(analyst, "Import judgements")
    analyst.get_by_label("Files").set_input_files(EXAMPLES / "aids_panel.csv")
    press(analyst, "Preview")
    expect(analyst.get_by_text("“Age” and “CD4” in both directions")).to_be_visible()
    press(analyst, "Import")
    table = analyst.locator("#criteria")
    expect(table.get_by_role("row").nth(1)).to_contain_text("Exposure risk26.0%")

    phone = device(phone=True)
    phone.goto(link)
    press(phone, "Start")
    for done in range(45):
        counted(phone, done, 45)
        favourite = phone.get_by_role("button", name="Exposure risk is very strongly")
        (favourite if favourite.count() else phone.locator(".choice.equal")).press("Enter")
    press(phone, "Submit")
    expect(phone.get_by_role("heading", name="Thank you")).to_be_visible()
    expect(analyst.locator("#experts")).to_contain_text("Fourth")  # with no reload
    expect(table).not_to_contain_text("26.0%")

    upload_table(analyst, shared_file("data/actg175.csv"))
    analyst.get_by_label("Criterion of race").select_option("Ethnicity")
    press(analyst, "Save the columns")
    follow(analyst, "Find groups")
    analyst.get_by_label("Keep the top").fill("4")
    expect(analyst.locator("#used li")).to_have_count(4)
    press(analyst, "Find groups")
    expect(analyst.locator(".headline")).to_contain_text("merely restate one column, exposure_risk")


@pytest.mark.once
def test_the_penguins_report_and_every_analysts_page_at_both_widths(analyst, check_page):
    new_study(analyst, "Penguins", "Bill length mm\nBody mass g")
    study = analyst.url
    upload_table(analyst, EXAMPLES / "penguins.csv")
    for column in ("island", "sex", "year"):
        analyst.get_by_label(f"Role of {column}").select_option("Descriptive")
    press(analyst, "Save the columns")
    addresses = [analyst.url]
    follow(analyst, "Find groups")
    addresses.append(analyst.url)
    analyst.get_by_label("Number of clusters").fill("3")
    analyst.get_by_text("Options").click()
    expect(analyst.get_by_label("Fuzziness (m)")).to_be_visible()
    expect(analyst.get_by_label("Linkage")).to_be_hidden()
    analyst.get_by_label("Compare with").select_option("species")
    press(analyst, "Find groups")
    expect(analyst.locator(".finding")).to_contain_text(re.compile(r"3 real groups.*in 9\d%", re.S))
    with analyst.expect_download() as download:
        follow(analyst, "rows.csv")
    assert len(download.value.path().read_text().splitlines()) == 345

    tabs = ("", "criteria/", "panel/", "ranking/", "data/", "analyses/", "settings/", "import/")
    addresses += [analyst.url, *(study + tab for tab in tabs)]
    for width, scheme in ((360, "dark"), (1200, "light")):
        analyst.set_viewport_size({"width": width, "height": 800})
        analyst.emulate_media(color_scheme=scheme)
        for address in addresses:
            analyst.goto(address)
            check_page(analyst)


@pytest.mark.once
def test_three_levels_by_keyboard_and_touch_through_a_dropped_connection(site, device, check_page):
    tree = [
        {"name": "Care", "children": [{"name": "Safety", "children": ["Falls", "Infections"]}, "Comfort"]},
        {"name": "Cost", "description": "Over five years", "children": ["Staff", "Kit", "Space"]},
    ]
    study = site.call("POST", "studies/", {"name": "Ward", "criteria": tree, "consent": "Publish."})
    expert = site.call("POST", f"studies/{study['id']}/experts/", {"name": "P1"})

    def stored():
        return len(site.call("GET", f"experts/{expert['id']}/judgements/"))

    page = device(phone=True)
    page.goto(expert["link"])
    check_page(page)
    for key in ("Tab", "Space", "Tab", "Enter"):  # agree, and start
        page.keyboard.press(key)
    counted(page, 0, 6)
    check_page(page)
    expect(page.locator("h1")).to_be_focused()
    for key in ("ArrowLeft", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("status")).to_contain_text(re.compile("Saved.* is strongly more"))
    page.keyboard.press("b")
    expect(page.locator("[aria-pressed=true]")).to_contain_text("Strong")
    press(page, "Keep this answer")
    expect(page.get_by_text("Part 2 of 4")).to_be_visible()

    page.context.set_offline(True)
    page.locator(".choice.equal").tap()
    expect(page.get_by_role("status")).to_contain_text("Not saved yet")
    check_page(page)
    assert stored() == 1
    page.context.set_offline(False)
    counted(page, 2, 6)

    page.context.set_offline(True)  # and this time the tab is closed before the connection is back
    page.locator(".choice.equal").tap()
    expect(page.get_by_role("status")).to_contain_text("Not saved yet")
    context = page.context
    page.close()
    context.set_offline(False)
    page = context.new_page()
    page.goto(expert["link"])
    press(page, "Continue")
    counted(page, 3, 6)

    follow(page, "Matrix")
    for done, cell in enumerate(("Staff / Kit", "Kit / Space", "Staff / Space"), 4):
        page.get_by_label(cell).select_option(label="More: Strong" if done < 6 else "Less: Strong")
        counted(page, done, 6)
    check_page(page)
    follow(page, "Review and submit")
    expect(page.get_by_text("You put Staff above Kit and Kit above Space, but")).to_be_visible()
    check_page(page)
    press(page, "Use this")
    expect(page.get_by_role("status")).to_contain_text("very strongly")
    page.get_by_role("button", name="Submit").press("Enter")
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    check_page(page)
    assert stored() == 6
    ranked = site.call("GET", f"studies/{study['id']}/ranking/?wait=20")["result"]["criteria"]
    assert len(ranked) == 6


@pytest.mark.once
def test_an_expert_needs_no_javascript(site, device):
    study = site.call("POST", "studies/", {"name": "Plain", "criteria": ["A", "B"]})
    page = device(java_script_enabled=False)
    page.goto(site.call("POST", f"studies/{study['id']}/experts/", {"name": "P1"})["link"])
    press(page, "Start")
    page.get_by_role("button", name="B is strongly more important than A").click()
    press(page, "Submit")
    ranking = site.call("GET", f"studies/{study['id']}/ranking/?wait=20")
    assert ranking["result"]["criteria"][0]["name"] == "B"


@pytest.mark.once
def test_a_full_dashboard_and_panel_are_accessible(site, analyst, check_page):
    study = site.call("POST", "studies/", {"name": "S", "criteria": list("ABC"), "alternatives": ["X", "Y"]})
    for number in range(1, 5):
        expert = site.call("POST", f"studies/{study['id']}/experts/", {"name": f"P{number}", "group": "G"})
        rows = judgements("ABC", ["Strong", number, 1 / number])
        rows += [row for leaf in "ABC" for row in judgements("XY", [number], under=leaf)]
        site.call("PUT", f"experts/{expert['id']}/judgements/", rows)
    site.call("GET", f"studies/{study['id']}/ranking/?wait=20")
    analyst.set_viewport_size({"width": 360, "height": 800})
    for path in (
        f"studies/{study['id']}/ranking/",
        f"studies/{study['id']}/panel/",
        f"experts/{expert['id']}/",
    ):
        analyst.goto(f"{site.url}/{path}")
        check_page(analyst)


@pytest.mark.once
def test_the_rest_api_is_browsable(site, device):
    page = device()
    page.goto(f"{site.url}/api/v1/docs/")
    expect(page.get_by_text("/api/v1/studies/{id}/runs/").first).to_be_visible()


@pytest.mark.once
def test_a_term_is_dragged_on_its_histogram_and_used_to_find_similar_cases(analyst, check_page):
    new_study(analyst, "Terms")
    upload_table(analyst, EXAMPLES / "penguins.csv")
    analyst.get_by_label("Type of body_mass_g").select_option("Fuzzy")
    press(analyst, "Save the columns")
    dataset = analyst.url
    follow(analyst, "body_mass_g")
    check_page(analyst)
    curve, centre = analyst.locator("polyline").nth(1), analyst.get_by_label("Centre").nth(1)
    before, handle = curve.get_attribute("points"), analyst.locator("circle").nth(2)
    handle.drag_to(analyst.locator(".tick").nth(2))  # the middle of 2,700 to 6,300 g
    expect(curve).not_to_have_attribute("points", before)
    press(analyst, "Save")
    assert float(centre.input_value()) == pytest.approx(4_500, abs=30)

    analyst.goto(dataset)
    follow(analyst, "Find similar cases")
    analyst.get_by_label("Like which row?").fill("200")
    press(analyst, "Find similar cases")
    expect(analyst.locator(".headline")).to_contain_text("is the most like row 200")
    check_page(analyst)


@pytest.mark.once
def test_a_table_is_copied_and_a_report_shared(site, analyst, device, check_page):
    study = site.call("POST", "studies/", {"name": "Shared"})["id"]
    site.call("POST", f"studies/{study}/imports/", file=(EXAMPLES / "aids_panel.csv").read_bytes())
    analyst.context.grant_permissions(["clipboard-read", "clipboard-write"])
    analyst.goto(f"{site.url}/studies/{study}/ranking/")
    follow(analyst, "Copy LaTeX of Ranked criteria")
    expect(analyst.get_by_text("Copied")).to_be_visible()
    assert r"1 & Exposure risk & 26.0\%" in analyst.evaluate("navigator.clipboard.readText()")

    press(analyst, "Share")
    reader = device(phone=True)
    reader.goto(analyst.get_by_role("textbox", name="the shared link").input_value())
    expect(reader.locator("#methods-chart .on-narrow svg")).to_be_visible()
    assert "Expert 1" not in reader.content()
    check_page(reader)
    press(analyst, "Revoke the link")
    assert reader.reload().status == 404
