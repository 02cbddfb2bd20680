"""Backups, and what earlier releases stored. `tests/stored` is never made again: it is added to."""

import io
import json
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from uuid import uuid4

import pytest

from tests.helpers import EXAMPLES
from tests.site.experts import Expert, panel_study
from tests.site.running import Site, own_database, until

pytestmark = pytest.mark.site

STORED = Path(__file__).parents[1] / "stored"
EMBEDDED = {"DATABASE_URL": "", "REDIS_URL": ""}
GENTOO = {"flipper_length_mm": 230, "body_mass_g": 6000, "bill_depth_mm": 15}


def contents(path):
    """Each table's rows, and each file's bytes."""
    with zipfile.ZipFile(path) as archive:
        return {
            name: sorted(json.dumps(json.loads(line), sort_keys=True) for line in archive.open(name))
            if name.startswith("tables/")
            else archive.read(name)
            for name in archive.namelist()
        }


def test_a_live_sqlite_site_is_restored_whole_on_this_database(tmp_path_factory):
    old, new, files = (tmp_path_factory.mktemp(name) for name in ("old", "new", "backups"))
    with Site(old, EMBEDDED) as source:
        study = panel_study(source, 10)
        dataset = source.call("POST", f"{study}/datasets/", file=(EXAMPLES / "penguins.csv").read_bytes())
        body = {"kind": "classifier", "params": {"dataset": dataset["id"], "target": "species"}}
        run = "runs/" + source.call("POST", f"{study}/runs/", body)["id"]
        until(lambda: source.call("GET", f"{run}/?wait=20")["result"])
        expert, rows = Expert(source, study, "P1"), source.call("GET", f"{run}/rows.csv")
        expert.answer()
        with ThreadPoolExecutor() as pool:
            backing_up = pool.submit(source.run, "backup", files / "live.zip")
            while not backing_up.done():  # writes go on meanwhile
                source.call("POST", f"{study}/experts/", {"name": f"Late {uuid4()}"})
        assert backing_up.result() == "Backed up 1 study of 1 account."
        assert (files / "live.zip").stat().st_mode & 0o777 == 0o600

    with own_database() as database:
        target = Site(new, database, "web")
        target.run("restore", files / "live.zip")
        target.run("backup", files / "again.zip")
        assert contents(files / "again.zip") == contents(files / "live.zip")
        with pytest.raises(subprocess.CalledProcessError):
            target.run("restore", files / "live.zip")  # it would overwrite
        with target:
            target.token = source.token
            assert target.call("GET", f"{run}/rows.csv") == rows
            expert.site, expert.next = target, expert.next.replace(source.url, target.url)
            expert.answer()  # by the same link, into a table whose numbering goes on
            assert len(expert.stored()) == 2


def test_a_damaged_backup_restores_nothing(tmp_path):
    with zipfile.ZipFile(STORED / "backup-1.zip") as whole, zipfile.ZipFile(tmp_path / "cut.zip", "w") as cut:
        for name in whole.namelist():
            cut.writestr(name, whole.read(name)[: -20 if name.endswith("analysis.run.jsonl") else None])
    with own_database() as database:
        site = Site(tmp_path, database)
        with pytest.raises(subprocess.CalledProcessError):
            site.run("restore", tmp_path / "cut.zip")
        assert "Restored" in site.run("restore", STORED / "backup-1.zip")  # so it was left empty


def test_what_earlier_releases_stored_still_opens(tmp_path):
    with own_database() as database:
        site = Site(tmp_path, database, "web")
        site.run("restore", STORED / "backup-1.zip")
        with site:
            site.call("POST", "studies/import/", file=(STORED / "study-1.zip").read_bytes())
            studies, kinds = site.call("GET", "studies/")["results"], set()
            for study in studies:
                assert study["turnout"]["finished"] >= 3
                for run in site.call("GET", f"studies/{study['id']}/runs/")["results"]:
                    kinds.add(run["kind"])
                    assert site.call("GET", f"runs/{run['id']}/report/")[0]["headline"]
                    book = site.call("GET", f"runs/{run['id']}/report.xlsx")
                    assert zipfile.is_zipfile(io.BytesIO(book))
                    if run["kind"] in ("classifier", "clustering"):
                        reply = site.call("POST", f"runs/{run['id']}/predict/", {"rows": [GENTOO]})
                        [found], target = reply["predictions"], run["params"].get("target")
                        assert found["value"] == "Gentoo" or target != "species"
            assert (len(studies), len(kinds)) == (2, 12)


def test_a_backup_with_declared_columns_still_opens(tmp_path):
    with own_database() as database:
        site = Site(tmp_path, database, "web")
        assert "2 studies" in site.run("restore", STORED / "backup-2.zip")
        with site:
            studies = site.call("GET", "studies/")["results"]
            listed = (site.call("GET", f"studies/{study['id']}/datasets/")["results"] for study in studies)
            tables = [site.call("GET", f"datasets/{each['id']}/") for own in listed for each in own]
    levels = [column["levels"] for table in tables for column in table["columns"]]
    assert ["tiny", "fair", "vast"] in levels
