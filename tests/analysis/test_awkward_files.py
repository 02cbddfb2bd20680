"""Tables and archives that once gave a wrong result or a server error."""

import io
import re
import zipfile

import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.urls import reverse
from django.utils import timezone

from analysis.kinds.common.frames import Data
from analysis.models import Dataset, Run
from analysis.reports.blocks import Column, Table
from analysis.reports.latex import render_table
from analysis.services import backups, rankings
from fuzzyweb.web import downloads
from tests.helpers import as_file, body_of, pdf_text, ranking_of, respond_flat, run, sheets, text_of, upload
from tests.page_forms import form_on


def columns_of(api, dataset, **changes):
    return {c["name"]: c for c in api.patch(f"/api/v1/datasets/{dataset['id']}/", changes).json()["columns"]}


def import_(api, content):
    return api.post("/api/v1/studies/import/", {"file": as_file(content)}, format="multipart")


@pytest.mark.parametrize("detour", [{"header_row": 3}, {"header_row": 0}, {"decimal": ","}])
def test_trying_another_reading_and_returning_keeps_every_setting(api, dataset, detour):
    changes = [
        {"name": "cost", "type": "fuzzy", "criterion": "Safety"},
        {"name": "result", "type": "nominal", "role": "outcome"},
        {"name": "safety_score", "missing_codes": ["6"], "log": True},
    ]
    chosen = columns_of(api, dataset, columns=changes)
    columns_of(api, dataset, reading=detour)
    assert columns_of(api, dataset, reading={}) == chosen


@pytest.mark.parametrize("codes", [["−99", "999"], ["-99, 999"], ["–99;999"], ["-99,999"]])
def test_missing_codes_match_as_people_type_them(api, study, codes):
    dataset = upload(api, study, "datasets", "x,y\n1.5,a\n-99,b\n999.0,a\n4,b\n−99,a\n").json()
    assert columns_of(api, dataset, columns=[{"name": "x", "missing_codes": codes}])["x"]["missing"] == 3


def test_a_refusal_and_a_notice_name_the_same_row_of_the_file(api, pages, study):
    table = "A title\n\nx,y\n" + "".join(f"{n * 1.5},{n % 2}\n" for n in range(30)) + "\nsoon,1\n2,0\n"
    dataset = upload(api, study, "datasets", table).json()
    form = form_on(pages, reverse("dataset", args=[dataset["id"]]), "Save the columns")
    shown = text_of(form.send("Save the columns", {"type-x": "number"}))
    assert shown.index("“x” cannot be a number: row 35 holds “soon”") < shown.index("First rows")
    assert "mostly numbers, but row 35 holds" in shown


@pytest.mark.parametrize(
    "kind", ["clustering", "classifier", "similarity", "topsis", "associations", "reducts"]
)
def test_the_size_of_a_columns_unit_changes_no_finding(api, study, kind):
    values = np.random.default_rng(0).normal(np.repeat([[10, 10], [18, 16]], 30, axis=0)).tolist()

    def headline(unit):
        rows = (
            f"{x * unit!r},{y!r},1704067200000000000,{'ab'[n // 30]}\n" for n, (x, y) in enumerate(values)
        )
        dataset = upload(api, study, "datasets", "x,y,stamp,kind\n" + "".join(rows)).json()
        own = {"classifier": {"target": "kind"}, "reducts": {"target": "kind"}, "similarity": {"row": 1}}
        done = run(api, study, kind, dataset=dataset["id"], columns=["x", "y", "stamp"], **own.get(kind, {}))
        assert done["error"] == ""
        assert api.get(f"/api/v1/runs/{done['id']}/report.pdf").status_code == 200
        return api.get(f"/api/v1/runs/{done['id']}/report/").json()[0]["headline"]

    usual, extreme = headline(1), headline(1e-200)
    assert extreme == usual or kind == "associations"


def test_names_that_javascript_objects_inherit_are_drawn(api, pages, make_study):
    study = make_study("constructor\ntoString\n__proto__")
    for n in range(2):
        respond_flat(study, f"P{n}", [n + 2, 4, 2], group="valueOf")
    table = "constructor,toString\n" + "".join(
        f"{n % 2 * 9 + n / 50},{n % 2}{'abc'[n % 3]}\n" for n in range(40)
    )
    clusters = run(api, study, "clustering", dataset=upload(api, study, "datasets", table).json()["id"], k=2)
    for pk in (ranking_of(study).pk, clusters["id"]):
        assert re.search(
            r"<text[^>]*>[^<]*(<tspan[^>]*>)?[^<]*constructor",
            pages.get(reverse("run", args=[pk])).content.decode(),
        )
        assert "toString" in pdf_text(api.get(f"/api/v1/runs/{pk}/report.pdf"))


def test_latex_spells_out_signs_and_greek():
    latex = render_table(Table("t", "γ ≥ 0.5", [Column("Δ × λ₁")], [["x ≠ y"]]))
    assert latex.isascii()
    assert r"\caption{$\gamma$ $\geq$ 0.5}" in latex
    assert r"$\Delta$ $\times$ $\lambda$$_1$" in latex


def test_a_workbook_goes_on_in_another_sheet(monkeypatch):
    monkeypatch.setattr(downloads, "SHEET_ROWS", 4)
    monkeypatch.setattr(downloads, "FITTED_ROWS", 2)
    reply = downloads.table_file("t", "xlsx", ["n"], ([n] for n in range(7)))
    assert list(sheets(reply).values()) == [[["n"], [0], [1], [2]], [["n"], [3], [4], [5]], [["n"], [6]]]


def test_the_files_of_an_out_of_date_run_say_so(api, study):
    respond_flat(study, "P1", [2, 4, 2])
    address = f"/api/v1/runs/{ranking_of(study).pk}/report"
    assert "Out of date" not in pdf_text(api.get(f"{address}.pdf"))
    respond_flat(study, "P2", [1, 1, 1])
    assert "Out of date" in pdf_text(api.get(f"{address}.pdf"))
    assert "Out of date" in str(sheets(api.get(f"{address}.xlsx"))["Summary"])


def test_an_import_keeps_two_readings_apart_on_a_storage_that_overwrites(api, study, dataset, monkeypatch):
    run(api, study, "clustering", dataset=dataset["id"], k=2)
    columns_of(api, dataset, reading={"header_row": 3})
    monkeypatch.setattr(default_storage._wrapped, "_allow_overwrite", True)
    copy = import_(api, body_of(api.get(f"/api/v1/studies/{study.pk}/export.zip"))).json()["id"]
    earlier = Run.objects.get(study=copy)
    assert earlier.inputs["data"]["cells"] != Dataset.objects.get(study=copy).cells
    assert len(Data(earlier).column("cost")) == 40


@pytest.mark.parametrize("which", ["cells", "rows"])
def test_an_archive_with_a_cut_table_is_refused(api, study, dataset, which):
    run(api, study, "clustering", dataset=dataset["id"], k=2)
    whole, cut = (
        zipfile.ZipFile(io.BytesIO(body_of(api.get(f"/api/v1/studies/{study.pk}/export.zip")))),
        io.BytesIO(),
    )
    with zipfile.ZipFile(cut, "w") as archive:
        for name in whole.namelist():
            archive.writestr(name, whole.read(name)[: -50 if f"/{which}-" in name else None])
    assert "damaged" in import_(api, cut.getvalue()).json()["file"][0]
    assert Dataset.objects.count() == 1


def test_a_backup_outlasts_the_pruning_of_rankings(
    study, tmp_path, monkeypatch, django_capture_on_commit_callbacks
):
    copy_files = backups._write_files

    def after_a_submission(archive, names):
        with django_capture_on_commit_callbacks(execute=True):
            respond_flat(study, f"P{study.experts.count()}", [2, 4, 2])
            ranking_of(study)
            Run.objects.update(finished_at=timezone.now() - 2 * rankings.KEPT_WHEN_SUPERSEDED)
            rankings.prune()
        return copy_files(archive, names)

    respond_flat(study, "First", [2, 4, 2])
    ranking_of(study)
    monkeypatch.setattr(backups, "_write_files", after_a_submission)
    assert backups.back_up(tmp_path / "site.zip")["analysis.run"] == 1
    rankings.prune()
    assert Run.objects.count() == 1


def test_a_study_report_links_only_to_the_parts_that_remain(api, pages, study, dataset):
    parts = [run(api, study, "clustering", dataset=dataset["id"], k=k)["id"] for k in (2, 3)]
    report = run(api, study, "report", runs=parts)["id"]
    api.delete(f"/api/v1/runs/{parts[0]}/")
    page = pages.get(reverse("run", args=[report])).content.decode()
    assert [part in page for part in parts] == [False, True]


def test_rows_csv_has_the_names_given_to_the_clusters(api, study, dataset):
    done = run(api, study, "clustering", dataset=dataset["id"], k=2)["id"]
    api.patch(f"/api/v1/runs/{done}/", {"names": ["=First", "Second"]})
    header, *rows = body_of(api.get(f"/api/v1/runs/{done}/rows.csv")).decode().splitlines()
    assert header.endswith('"cluster_name"')
    assert {(row.split(",")[-4], row.split(",")[-1]) for row in rows} == {
        ("1", '"\'=First"'),
        ("2", '"Second"'),
    }


def test_an_inverse_rule_opens_on_its_class_and_words_match_in_any_order(api, pages, study):
    table = "sky,play\n" + "sun,yes\n" * 20 + "cloud,yes\n" * 10 + "rain,no\n" * 20
    dataset = upload(api, study, "datasets", table).json()["id"]
    asked = {"target": "play", "method": "rules", "known_beforehand": ["sky"]}
    done = run(api, study, "classifier", dataset=dataset, **asked)["id"]
    listing = pages.get(reverse("rules", args=[done]), {"contains": "yes SUN", "inverse": "on"})
    [(rule, _)] = listing.context["rules"]
    address = reverse("rule", args=[done, rule["number"]]) + "?inverse=on"
    assert f'href="{address}"' in listing.content.decode()
    opened = pages.get(address)
    assert opened.context["rule"]["text"].startswith("If play = yes, then")
    assert sorted(holds for _, _, holds, _ in opened.context["rows"]) == [0] * 10 + [1] * 20
