"""Uploading a table, and reading it."""

from dataclasses import asdict
from pathlib import PurePath
from typing import Any

from django.core.files import File
from django.db import transaction
from django.utils import timezone

from analysis import cell_files, storage
from analysis.methods.common.steps import ignore
from analysis.models import Dataset
from analysis.services.columns import first_columns, settings_set_aside
from elicitation.models import Study
from elicitation.services import log
from elicitation.services.changes import editing
from fuzzyweb.errors import Refusal
from fuzzyweb.jobs.models import Status, deleted_meanwhile
from fuzzyweb.jobs.queues import enqueue
from fuzzyweb.jobs.worker import Progress
from fuzzyweb.tables import ReadOptions, read_table
from fuzzyweb.tables.limits import check_bytes
from fuzzyweb.text import tidy

READ_AT_ONCE = 20 * 2**20  # larger files are read by the worker
PREVIEW_ROWS = 8


def add_dataset(study: Study, file: File, name: str = "", options: dict[str, Any] | None = None) -> Dataset:
    check_bytes(file.size, "The file is")
    path = PurePath(file.name or "")
    name = tidy(name or path.stem)[:200] or "Dataset"
    dataset = Dataset(study=study, name=name, size=file.size)
    try:
        dataset.original = storage.save(f"{dataset.folder}/original", file)
        read_with(dataset, options or {})
    except BaseException:
        storage.remove(dataset.folder)
        raise
    log.record(study, f"Uploaded “{dataset}”")
    return dataset


def read_again(dataset: Dataset, options: dict[str, Any]) -> None:
    read_with(dataset, options)
    log.record(dataset.study, f"Changed how “{dataset}” is read")


def delete_dataset(dataset: Dataset) -> None:
    with editing(dataset.study):  # so that no run of it is stored meanwhile
        log.record(dataset.study, f"Deleted “{dataset}”, with its reports")
        dataset.delete()


def read_with(dataset: Dataset, options: dict[str, Any]) -> None:
    """Read the file, or read it again. If that is refused, the dataset stays as it was."""
    ReadOptions(**options)
    dataset.options, dataset.error = options, ""
    if dataset.size <= READ_AT_ONCE:
        for field, value in perform(dataset, ignore).items():
            setattr(dataset, field, value)
        if not dataset._state.adding and not dataset.row().exists():  # saving would bring it back
            deleted_meanwhile.send(Dataset, instance=dataset)
            raise Refusal(f"“{dataset}” has been deleted.")
        dataset.status, dataset.progress, dataset.finished_at = Status.DONE, 1, timezone.now()
        dataset.save()
    else:
        with transaction.atomic():
            dataset.status, dataset.progress = Status.QUEUED, 0
            dataset.save()
            enqueue(dataset)


def perform(dataset: Dataset, progress: Progress) -> dict[str, Any]:
    with storage.opened(dataset.original) as file:
        table = read_table(
            file.read(),
            ReadOptions(**dataset.options),
            progress=lambda share: progress(0.6 * share, "Reading the file"),
        )
    columns, guessed = first_columns(
        dataset, table, lambda share: progress(0.6 + 0.3 * share, "Looking at the columns")
    )
    progress(0.9, "Storing the table")
    stored = cell_files.save(f"{dataset.folder}/cells", table.cells, guessed)
    head = table.cells.head(PREVIEW_ROWS)
    return {
        "cells": stored,
        "reading": asdict(table.options),
        "sheets": table.sheets,
        "rows": len(table.cells),
        "preview": [[tidy(text)[:80] for text in row] for row in head.to_numpy().tolist()],
        "columns": columns,
        "set_aside": settings_set_aside(dataset, columns),
        "notices": table.notices,
        "revision": dataset.revision + 1,
    }


def check_ready(dataset: Dataset) -> None:
    if dataset.status != Status.DONE:
        state = "is still being read" if dataset.pending else "could not be read"
        raise Refusal(f"“{dataset}” {state}.", "dataset")


def rename(dataset: Dataset, name: str) -> None:
    if tidy(name) not in ("", dataset.name):
        log.record(dataset.study, f"Renamed “{dataset}” as “{tidy(name)}”")
        dataset.name = tidy(name)
        dataset.save(update_fields=["name"])
