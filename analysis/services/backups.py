"""Everything that a site stores, as one ZIP file that any later release restores, on either database.

It has `backup.json`, a file of JSON lines for each table, and the stored files. The rows are those
of the migrations that it names, so restoring goes to those first, and migrates on from there.
"""

import json
import os
import shutil
import zipfile
import zlib
from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path, PurePosixPath
from secrets import token_hex
from tempfile import NamedTemporaryFile
from typing import Any

from django.apps.registry import Apps
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from analysis import storage
from analysis.models import Dataset, Run
from fuzzyweb import __version__
from fuzzyweb.accounts.models import User
from fuzzyweb.errors import DeletedMeanwhile, Refusal
from fuzzyweb.jobs.models import BACKUP, PENDING, Pulse
from fuzzyweb.records import one_moment

FORMAT = 1
MANIFEST = "backup.json"
APPS = ("fuzzyweb", "knox", "elicitation", "analysis")
# These say nothing once the site has stopped.
PASSING = ("fuzzyweb.pulse", "fuzzyweb.spent", "fuzzyweb.sentform")
TRIES = 3
BATCH = 500


def back_up(path: Path) -> dict[str, int]:
    """Of a live site, as it stood at one moment. Returns each table's number of rows."""
    for _ in range(TRIES):
        with (
            _pruning_paused(),
            NamedTemporaryFile(dir=path.parent, suffix=".part") as draft,
        ):  # private to its owner
            with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                with one_moment():
                    counts, names = _write_tables(archive), _stored_names()
                missing = _write_files(archive, names)
            if not missing:
                draft.flush()
                os.fsync(draft.fileno())
                os.link(draft.name, whole := f"{draft.name}.zip")
                Path(whole).replace(path)
                return counts
    raise Refusal(f"No backup was made: the stored file {missing} cannot be found.")


def restore(path: Path) -> dict[str, int]:
    """Into a site that has no account yet. All the rows are stored, or none."""
    try:
        with zipfile.ZipFile(path) as archive:
            if damaged := archive.testzip():  # first, since no transaction takes files back
                raise zipfile.BadZipFile(damaged)
            manifest = json.loads(archive.read(MANIFEST))
            apps = _prepare(manifest)
            try:
                with transaction.atomic():
                    _read_tables(archive, apps, manifest["rows"])
                    _read_files(archive)
            finally:
                call_command("migrate", verbosity=0)
    except (zipfile.BadZipFile, zlib.error, KeyError, json.JSONDecodeError) as error:
        raise Refusal(f"{path} is not a backup of fuzzyweb, or it is damaged: {error}") from None
    return manifest["rows"]


@contextmanager
def _pruning_paused() -> Iterator[None]:
    """On a busy site, superseded rankings would be pruned with their files faster than we could copy."""
    name = f"{BACKUP} {token_hex(4)}"
    can_tell = Pulse._meta.db_table in connection.introspection.table_names()
    pulse = can_tell and Pulse.objects.create(queue=name, seen_at=timezone.now())
    try:
        yield
    finally:
        if pulse:
            pulse.delete()


def _write_tables(archive: zipfile.ZipFile) -> dict[str, int]:
    loader = MigrationLoader(connection)
    applied = {app: name for app, name in sorted(loader.applied_migrations) if app in APPS}
    if not applied:
        raise Refusal("This site has nothing stored. Check FUZZYWEB_HOME and DATABASE_URL.")
    counts = {}
    for model in _models(loader.project_state(list(applied.items())).apps):
        label = model._meta.label_lower
        with archive.open(f"tables/{label}.jsonl", "w", force_zip64=True) as file:
            counts[label] = 0
            for row in model._base_manager.order_by("pk").values().iterator(BATCH):
                file.write(json.dumps(row, default=_as_text).encode() + b"\n")
                counts[label] += 1
    manifest = {"format": FORMAT, "version": __version__, "migrations": applied, "rows": counts}
    archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return counts


def _stored_names() -> list[str]:
    datasets = Dataset.objects.values_list("original", "cells")
    runs = Run.objects.values_list("rows", "inputs__data__cells")
    further = Run.objects.filter(status__in=PENDING).values_list("inputs__others", flat=True)
    compared = [run["inputs"]["data"]["cells"] for others in further for run in others or ()]
    return sorted({name for names in (*datasets, *runs, compared) for name in names if name})


def _write_files(archive: zipfile.ZipFile, names: Iterable[str]) -> str | None:
    """Files never change, but one may have been deleted since the snapshot. Returns that one."""
    for name in names:
        try:
            with (
                storage.opened(name) as source,
                archive.open(f"files/{name}", "w", force_zip64=True) as target,
            ):
                shutil.copyfileobj(source, target)
        except DeletedMeanwhile:
            return name
    return None


def _prepare(manifest: dict[str, Any]) -> Apps:
    """Bring an empty database to the backup's migrations, and give the models as they were then."""
    loader, wanted = MigrationLoader(connection), list(manifest["migrations"].items())
    if manifest["format"] > FORMAT or not set(wanted) <= set(loader.graph.nodes):
        raise Refusal(f"This backup is from a later release, {manifest['version']}. Upgrade first.")
    if User._meta.db_table in connection.introspection.table_names() and User.objects.exists():
        raise Refusal("This site has accounts already. Restore into an empty database.")
    for app, name in wanted:
        call_command("migrate", app, name, verbosity=0)
    return loader.project_state(wanted).apps


def _read_tables(archive: zipfile.ZipFile, apps: Apps, counts: dict[str, int]) -> None:
    models = list(map(apps.get_model, counts))
    for model in models:
        for field in model._meta.concrete_fields:
            field.auto_now_add = False  # or the time of the restore would replace the row's own
        model._base_manager.all().delete()  # a link to make the first account may be waiting
    for model in models:
        fields = {field.attname: field for field in model._meta.concrete_fields}
        with archive.open(f"tables/{model._meta.label_lower}.jsonl") as file:
            rows = (
                model(**{n: fields[n].to_python(v) for n, v in json.loads(line).items()}) for line in file
            )
            while batch := list(islice(rows, BATCH)):
                model._base_manager.bulk_create(batch)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _read_files(archive: zipfile.ZipFile) -> None:
    for member in (PurePosixPath(name) for name in archive.namelist() if name.startswith("files/")):
        name = str(member.relative_to("files"))
        default_storage.delete(name)  # the storage would give a second one another name
        with archive.open(str(member)) as source:
            default_storage.save(name, File(source))


def _models(apps: Apps) -> list[Any]:
    ours = (model for model in apps.get_models() if model._meta.app_label in APPS)
    return [model for model in ours if model._meta.label_lower not in PASSING]


def _as_text(value: Any) -> str:
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)
