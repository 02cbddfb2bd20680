"""A whole study as one ZIP file: `study.json`, and the files of its datasets and runs."""

import json
import shutil
import zipfile
import zlib
from tempfile import TemporaryFile
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import DatabaseError, transaction
from django.http import FileResponse

from analysis import cell_files, storage
from analysis.kinds import KINDS
from analysis.kinds.ranking import RANKING
from analysis.kinds.ranking.stored import renumber
from analysis.models import Dataset, Run
from elicitation.models import Study
from elicitation.services import log, rounds, transfer
from fuzzyweb.accounts.models import User
from fuzzyweb.errors import Refusal
from fuzzyweb.jobs.models import Status
from fuzzyweb.records import from_record, one_moment, to_json, to_record
from fuzzyweb.web.downloads import TYPES, file_name

FORMAT = 1
MANIFEST = "study.json"
MANIFEST_BYTES = 500 * 10**6
UNPACKED_BYTES = 5 * 10**9
# What a damaged archive raises: in unpacking, in its JSON, and in storing its records.
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError),
    *(LookupError, TypeError, ValueError, AttributeError, ArithmeticError),
    *(ValidationError, DatabaseError),
)
JOB = ("status", "progress", "notices", "created_at", "finished_at")
DATASET = (
    *(*JOB, "name", "size", "options", "revision"),
    *("reading", "sheets", "rows", "preview", "columns", "set_aside"),
)
RUN = (
    *(*JOB, "kind", "title", "params", "inputs", "result", "model", "names", "version"),
    *("panel_revision", "data_revision", "automatic", "standard", "round"),
)


def export_study(study: Study) -> FileResponse:
    """Everything finished. Links are left out, since the file may be passed around."""
    log.record(study, "Exported the study")
    with one_moment():
        study.refresh_from_db()
        datasets = list(study.datasets.exclude(cells="").order_by("created_at"))
        runs = list(study.runs.filter(status=Status.DONE).order_by("created_at"))
        panel = transfer.dump(study)
    manifest = {
        "format": FORMAT,
        "study": panel,
        "datasets": [to_record(d, ("id", "original", "cells", *DATASET)) for d in datasets],
        "runs": [to_record(run, ("id", "dataset_id", "ranking_id", "rows", *RUN)) for run in runs],
    }
    names = {name for dataset in datasets for name in (dataset.original, dataset.cells)}
    names |= {run.rows for run in runs} | {_cells(run) for run in runs}
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(MANIFEST, to_json(manifest))
        # The runs' files go first, since a superseded ranking's are the likeliest to be pruned meanwhile.
        for name in sorted(names - {""}, reverse=True):
            # Parquet is compressed already, and a member given by its record is stored as it is.
            member = zipfile.ZipInfo(name) if name.endswith(".parquet") else name
            with storage.opened(name) as source, archive.open(member, "w", force_zip64=True) as target:
                shutil.copyfileobj(source, target)
    file.seek(0)
    name = file_name(study.name, "zip")
    return FileResponse(file, as_attachment=True, filename=name, content_type=TYPES["zip"])


def import_study(owner: User, file: IO[bytes]) -> Study:
    """As a new study with new ids and links. All of it is stored, or none."""
    folders: list[str] = []
    try:
        with zipfile.ZipFile(file) as archive, transaction.atomic():
            return _restore(owner, archive, _manifest(archive), folders)
    except BaseException as error:
        for folder in folders:
            storage.remove(folder)
        if isinstance(error, DAMAGE) and not isinstance(error, Refusal):
            problem = "This is not a study exported from fuzzyweb, or it is damaged."
            raise Refusal(problem, "file") from error
        raise


def check_size(unpacked: int, manifest: int = 0) -> None:
    if unpacked > UNPACKED_BYTES or manifest > MANIFEST_BYTES:
        raise Refusal("The archive unpacks to over 5 GB, or its study.json to over 500 MB.", "file")


def _manifest(archive: zipfile.ZipFile) -> dict[str, Any]:
    unpacked = sum(member.file_size for member in archive.infolist())
    check_size(unpacked, archive.getinfo(MANIFEST).file_size)
    manifest = json.loads(archive.read(MANIFEST))
    if manifest["format"] > FORMAT:
        raise Refusal("This file is from a later release of fuzzyweb. Upgrade to open it.", "file")
    return manifest


def _restore(owner: User, archive: zipfile.ZipFile, manifest: dict[str, Any], folders: list[str]) -> Study:
    study, item_keys, expert_ids = transfer.load(owner, manifest["study"])
    copies: dict[str, str] = {}

    def copy(member: str, holder: Dataset | Run, name: str) -> str:
        """Stored names are always our own, so that an archive cannot point at another's files."""
        if member not in copies:
            folders.append(holder.folder)
            with archive.open(member) as source:
                copies[member] = storage.save(f"{holder.folder}/{name}", File(source))
        return copies[member]

    datasets: dict[str, Dataset] = {}
    for record in manifest["datasets"]:
        dataset = datasets[record["id"]] = from_record(Dataset, record, DATASET, study=study)
        dataset.original = copy(record["original"], dataset, "original")
        dataset.cells = copy(record["cells"], dataset, storage.parquet_name("cells"))
        cell_files.check_whole(dataset.cells, [column["name"] for column in dataset.columns], dataset.rows)
        dataset.status, dataset.progress = Status.DONE, 1
        for column in *dataset.columns, *dataset.set_aside.values():
            if column.get("link"):
                column["link"] = item_keys[column["link"]]
        dataset.save()

    runs: dict[str, Run] = {}
    for record in manifest["runs"]:
        run = runs[record["id"]] = from_record(Run, record, RUN, study=study)
        run.status, run.ranking = Status.DONE, runs.get(record["ranking_id"])
        if run.ranking and "ranking" in run.params:
            run.params["ranking"] = str(run.ranking.pk)
        run.rows = record["rows"] and copy(record["rows"], run, storage.parquet_name("rows"))
        if run.rows:
            storage.load_frame(run.rows)  # which raises if the file is damaged
        if record["dataset_id"] or "data" in run.inputs:
            run.dataset = datasets[record["dataset_id"]]
            run.params["dataset"] = str(run.dataset.pk)
            if further := run.params.get("datasets"):
                run.params["datasets"] = [str(datasets[key].pk) for key in further]
            run.inputs.pop("others", None)  # which only the computation reads
            run.inputs["data"]["cells"] = copy(_cells(run), run.dataset, storage.parquet_name("cells"))
            if (data := run.inputs["data"])["cells"] != run.dataset.cells:
                cell_files.check_whole(
                    data["cells"], [column["name"] for column in data["columns"]], data["rows"]
                )
        if KINDS[run.kind] is RANKING:
            renumber(run, item_keys, expert_ids)
        run.save()
    _follow_new_ids(study, runs)
    log.record(study, "Imported the study")
    return study


def _follow_new_ids(study: Study, runs: dict[str, Run]) -> None:
    """Where a study report or the experts' briefing cites runs."""
    ids = {old: str(run.pk) for old, run in runs.items()}
    for run in (run for run in runs.values() if "parts" in run.inputs):
        run.inputs["parts"] = [ids[key] for key in run.inputs["parts"] if key in ids]
        parts = (part for part in (run.result or {})["runs"] if part["id"] in ids)
        run.result = {"runs": [part | {"id": ids[part["id"]]} for part in parts]}
        if "runs" in run.params:
            run.params["runs"] = [ids[key] for key in run.params["runs"] if key in ids]
        run.save()
    if study.briefing:
        rounds.set_briefing(study, study.briefing | {"source": ids[study.briefing["source"]]})


def _cells(run: Run) -> str:
    return run.inputs.get("data", {}).get("cells", "")
