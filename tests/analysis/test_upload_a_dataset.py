import pytest
from django.conf import settings
from django.urls import reverse

from analysis import storage
from analysis.models import Dataset, Run
from analysis.services import datasets
from fuzzyweb.jobs.worker import work
from tests.helpers import as_file, drain, run, text_of, upload, workbook


def columns(reply, field):
    return {column["name"]: column[field] for column in reply["columns"]}


def change(api, dataset, **body):
    return api.patch(f"/api/v1/datasets/{dataset['id']}/", body)


def test_columns_are_typed_and_matched_to_criteria_by_name(dataset):
    assert (dataset["status"], dataset["rows"]) == ("done", 40)
    assert list(columns(dataset, "type").values()) == ["ignored", *["number"] * 3, "nominal", "number"]
    assert list(columns(dataset, "criterion").values()) == [None, "Cost", "Speed", None, None, None]


def test_a_workbook_reads_like_a_csv_file(api, study):
    reply = upload(api, study, "datasets", workbook(Data=[["Title"], [], ["a", "b"], [1, "x"], [2.5, ""]]))
    assert reply.status_code == 201
    assert columns(reply.json(), "missing") == {"a": 0, "b": 1}


def test_links_follow_a_renamed_criterion_and_can_be_undone(api, study, dataset):
    api.patch(
        f"/api/v1/studies/{study.pk}/", {"criteria": [{"name": "Price", "was": "Cost"}, "Speed", "Colour"]}
    )
    changed = change(api, dataset, columns=[{"name": "SPEED!", "criterion": None}]).json()
    assert list(columns(changed, "criterion").values()) == [None, "Price", None, None, "Colour", None]


def test_words_cannot_be_typed_as_numbers_and_the_form_keeps_the_other_choices(pages, dataset):
    form = {"type-cost": "nominal", "role-cost": "outcome", "type-colour": "number", "save": ""}
    page = pages.post(reverse("dataset", args=[dataset["id"]]), form)
    assert "“colour” cannot be a number: row 2 holds “blue”" in text_of(page)
    assert '<option value="outcome" selected>' in page.content.decode()
    assert {column["role"] for column in Dataset.objects.get().columns} == {"feature"}


def test_reading_again_keeps_the_analysts_choices_and_earlier_runs(api, study, dataset):
    change(api, dataset, columns=[{"name": "result", "type": "nominal", "role": "outcome"}])
    done = run(api, study, "clustering", dataset=dataset["id"], k=2)
    again = change(api, dataset, reading={"decimal": "."}).json()
    assert (columns(again, "type")["result"], columns(again, "role")["result"]) == ("nominal", "outcome")
    assert change(api, dataset, reading={"header_row": 2}).json()["rows"] == 39
    assert api.get(f"/api/v1/runs/{done['id']}/").json()["outdated"]
    assert api.get(f"/api/v1/runs/{done['id']}/rows.csv").status_code == 200


@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, b"a,b\n"])
def test_a_bad_file_is_refused_and_leaves_nothing(pages, study, content):
    before = set(settings.MEDIA_ROOT.rglob("*"))
    page = pages.post(reverse("data", args=[study.pk]), {"file": as_file(content)})
    assert page.context["form"].errors["file"]
    assert not Dataset.objects.exists()
    assert {path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()} <= before


def test_a_large_file_is_read_by_the_worker(api, pages, study, monkeypatch):
    monkeypatch.setattr(datasets, "READ_AT_ONCE", 5)
    reply = upload(api, study, "datasets", "a,b\n1,2\n3,4\n")
    assert (reply.status_code, reply.json()["status"]) == (202, "queued")
    assert "Waiting to start" in text_of(pages.get(reverse("dataset", args=[reply.json()["id"]])))
    drain()
    assert api.get(f"/api/v1/datasets/{reply.json()['id']}/").json()["rows"] == 2


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("model", [Dataset, Run])
def test_a_job_deleted_as_it_stores_its_file_leaves_none(api, study, dataset, monkeypatch, model):
    run(api, study, "topsis", dataset=dataset["id"])
    model.objects.update(status="queued")
    job, save = model.objects.get(), storage.save
    monkeypatch.setattr(storage, "save", lambda *file: job.row().delete() and save(*file))
    work(job)
    assert not job.row().exists()
    assert not (settings.MEDIA_ROOT / job.folder).exists()


def test_features_can_become_the_criteria(api, pages, make_study):
    study = make_study("")
    dataset = upload(api, study, "datasets", "age,mass\n1,2\n5,4\n").json()
    pages.post(reverse("adopt-columns", args=[dataset["id"]]))
    assert [item.name for item in study.items.all()] == ["age", "mass"]


def test_deleting_a_study_removes_its_runs_and_files(api, study, dataset, django_capture_on_commit_callbacks):
    run(api, study, "clustering", dataset=dataset["id"], k=2)
    folders = [settings.MEDIA_ROOT / model.objects.get().folder for model in (Dataset, Run)]
    assert all(folder.exists() for folder in folders)
    with django_capture_on_commit_callbacks(execute=True):
        assert api.delete(f"/api/v1/studies/{study.pk}/").status_code == 204
    assert not any(folder.exists() for folder in folders)


def test_a_wait_that_is_refused_stores_nothing(api, study, dataset):
    address, body = f"/api/v1/studies/{study.pk}", {"file": as_file("a,b\n1,2\n")}
    assert "wait" in api.post(f"{address}/datasets/?wait=soon", body, format="multipart").json()
    body = {"kind": "topsis", "params": {"dataset": dataset["id"]}}
    assert "wait" in api.post(f"{address}/runs/?wait=-1", body).json()
    assert (Dataset.objects.count(), Run.objects.count()) == (1, 0)


@pytest.mark.django_db(transaction=True)
def test_a_dataset_deleted_as_it_is_read_again_stays_deleted(api, dataset, monkeypatch):
    row, save = Dataset.objects.get(), storage.save
    monkeypatch.setattr(storage, "save", lambda *file: row.row().delete() and save(*file))
    reply = api.patch(f"/api/v1/datasets/{row.pk}/", {"reading": {"delimiter": ","}})
    assert (reply.status_code, Dataset.objects.count()) == (400, 0)
    assert not (settings.MEDIA_ROOT / row.folder).exists()
