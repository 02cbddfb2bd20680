"""The demo, from a built wheel and away from the checkout."""

import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.site.running import Site

pytestmark = pytest.mark.site


def test_the_demo_runs_from_a_wheel_and_leaves_real_data_alone(tmp_path, device):
    root, packages = Path(__file__).parents[2], tmp_path / "packages"
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=root, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    subprocess.run([sys.executable, "-m", "zipfile", "-e", wheel, packages], check=True)
    environment = {"PYTHONPATH": str(packages), "DATABASE_URL": "postgres://nobody@127.0.0.1:1/none"}
    with Site(tmp_path, environment, "demo", program=[sys.executable, "-P", "-m", "fuzzyweb"]) as site:
        page = device()
        page.goto(site.printed_link)
        page.get_by_role("button", name="Sign in").click()
        page.get_by_text("AIDS survival (published panel)").click()
        expect(page.get_by_text("Exposure risk leads")).to_be_visible()
        page.go_back()
        page.get_by_text("Palmer penguins (model-labelled judgements)").click()
        page.get_by_role("link", name="Report", exact=True).click()
        summary = page.locator(".finding").first
        expect(summary).to_contain_text("The rows fall into 3 real groups.", timeout=120_000)
        expect(summary).to_have_css("border-radius", "14px")  # its style sheet came
    assert (tmp_path / "demo").stat().st_mode & 0o777 == 0o700
    assert not (tmp_path / "fuzzyweb.sqlite3").exists()
