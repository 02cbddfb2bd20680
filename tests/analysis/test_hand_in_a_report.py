import io
import re
import zipfile
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from pytest import approx

from analysis.models import Run
from analysis.reports import xlsx
from analysis.reports.blocks import Column, Document, Table
from analysis.reports.latex import render_table
from fuzzyweb.jobs.sweeper import sweep
from tests.helpers import pdf_text, ranking_of, respond_flat, run, sheets, text_of, upload


def everything_at(client, link):
    """All that a link gives, as text."""
    page = client.get(link)
    assert page.status_code == 200
    files = pdf_text(client.get(f"{link}report.pdf")), str(sheets(client.get(f"{link}report.xlsx")))
    return " ".join([page.content.decode(), *files])


def share(api, pk):
    return api.post(f"/api/v1/runs/{pk}/share/").json()["share_link"]


def test_the_pdf_has_the_finding_methods_citations_parameters_and_steps(api, aids):
    text = pdf_text(api.get(f"/api/v1/runs/{ranking_of(aids).pk}/report.pdf"))
    for part in ("Exposure risk leads", "Csutora, R.", "aggregation = weights", "Judgements: Expert 3"):
        assert part in text


def test_the_workbook_has_real_numbers(api, aids):
    book = sheets(api.get(f"/api/v1/runs/{ranking_of(aids).pk}/report.xlsx"))
    assert book["criteria"][4][:3] == [1, "Exposure risk", approx(0.259691383659)]
    assert book["alpha-cuts"][4] == ["Exposure risk", 1, approx(0.267409891009), approx(0.267409891009)]
    assert "Csutora" in str(book["Summary"])


def test_a_workbooks_columns_are_as_wide_as_their_figures_are_shown():
    table = Table("t", "T", [Column("a", ".2%"), Column("b", ",.2f")], [[1, 1_000_000]])
    book = zipfile.ZipFile(io.BytesIO(xlsx.render(Document("", "", [table]))))
    widths = re.findall(r'<col [^>]*width="([\d.]+)"', book.read("xl/worksheets/sheet2.xml").decode())
    assert float(widths[0]) > len("100.00%")  # a width counts digits
    assert float(widths[1]) > len("1,000,000.00")


def test_pseudonyms_replace_every_name(api, pages, aids):
    pk = ranking_of(aids).pk
    files = [api.get(f"/api/v1/runs/{pk}/report.{kind}?pseudonyms=true") for kind in ("pdf", "xlsx")]
    page = pages.get(reverse("run", args=[pk]), {"pseudonyms": 1}).content.decode()
    for text in (pdf_text(files[0]), str(sheets(files[1])), page):
        assert "Panellist 3" in text
        assert not any(f"Expert {number}" in text for number in (1, 2, 3))


def test_latex_is_escaped():
    table = Table(
        "t", "A & B", [Column("x_1"), Column("Share", ".0%")], [[r"\input{a}", -0.5], ["[1]", None]]
    )
    assert render_table(table).splitlines()[2:9] == [
        r"\caption{A \& B}",
        r"\begin{tabular}{lr}",
        r"\toprule",
        r"x\_1 & Share \\",
        r"\midrule",
        r"\textbackslash{}input\{a\} & $-$50\% \\",
        r"{[}1] & – \\",
    ]


def test_a_shared_ranking_names_no_expert_or_small_group_and_can_be_revoked(api, client, study):
    for number in range(11):
        group = "Lone" if number == 0 else "Many" if number > 5 else "Cover"
        respond_flat(study, f"Secret{number}", [2 + number, 3, 1], group=group)
    ranking = ranking_of(study)
    link = share(api, ranking.pk)
    shown = everything_at(client, link)
    assert "Cost leads" in shown
    # With both large groups, the lone expert's weights would follow by subtraction.
    assert ("Many (5)" in shown) != ("Cover (5)" in shown)
    assert not any(word in shown for word in ("Secret", "Lone", "Panellist"))
    assert "K_l" not in text_of(client.get(link, {"steps": "Secret1"}))
    for private in ("experts.csv", "experts-chart.svg", "without-each.xlsx"):
        assert client.get(f"{link}report/{private}").status_code == 404
    api.delete(f"/api/v1/runs/{ranking.pk}/share/")
    assert client.get(link).status_code == client.get(f"{link}report.pdf").status_code == 404


@pytest.mark.parametrize("kind", ["clustering", "topsis"])
def test_a_shared_analysis_shows_no_row_and_no_small_group(api, client, study, kind):
    rows = [
        f"patient{n},{1 + n % 2 * 50 + n / 10},{1 + n % 2 * 9 + n % 3},{'rare' if n == 7 else 'ab'[n % 2]}"
        for n in range(40)
    ]
    outliers = ["patientX,987.6,777,a", "patientY,987.6,777,a"]
    dataset = upload(api, study, "datasets", "\n".join(["id,x,y,kind", *rows, *outliers])).json()
    done = run(api, study, kind, dataset=dataset["id"], **({"k": 3} if kind == "clustering" else {}))
    own = api.get(f"/api/v1/runs/{done['id']}/report/").content.decode()
    assert "patient" in own or "rare" in own
    link = share(api, done["id"])
    shown = text_of(client.get(link)) + everything_at(client, link).partition("</html>")[2]
    assert re.findall(r"patient|rare|Row \d|(?<![\d.])98[78]", shown) == []


def test_a_shared_ranking_is_not_pruned(api, study):
    for name in "ABC":
        respond_flat(study, name, [1, 1, 1])
    shared = ranking_of(study)
    share(api, shared.pk)
    respond_flat(study, "P2", [2, 2, 1])
    ranking_of(study)
    Run.objects.update(finished_at=timezone.now() - timedelta(minutes=2))
    sweep()
    assert Run.objects.filter(pk=shared.pk).exists()
