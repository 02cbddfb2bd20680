"""Stored files. Each is written once, through Django's storage, in its dataset's or run's folder."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO
from secrets import token_hex
from typing import TYPE_CHECKING, Any

from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage
from django.db import transaction

from fuzzyweb.errors import DeletedMeanwhile, Unavailable

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)


def parquet_name(stem: str) -> str:
    """New each time, since some storages overwrite a file of the same name."""
    return f"{stem}-{token_hex(4)}.parquet"


def save_frame(name: str, frame: pd.DataFrame, **options: Any) -> str:
    """Returns its whole name."""
    content = BytesIO()
    frame.to_parquet(content, compression="zstd", **options)
    return save(parquet_name(name), ContentFile(content.getvalue()))


def save(name: str, file: File) -> str:
    try:
        return default_storage.save(name, file)
    except OSError as error:
        log.error("%s could not be stored: %s", name, error)
        raise Unavailable("The server could not store a file. Its disk may be full.") from error


def opened(name: str) -> File:
    try:
        return default_storage.open(name)
    except FileNotFoundError as error:
        log.warning("%s is not in the storage.", name)
        raise DeletedMeanwhile from error


def load_frame(name: str, columns: Sequence[str] | None = None) -> pd.DataFrame:
    import pandas as pd

    with opened(name) as file:
        return pd.read_parquet(file, columns=None if columns is None else list(columns))


def remove(folder: str) -> None:
    with suppress(FileNotFoundError, NotADirectoryError):
        for name in default_storage.listdir(folder)[1]:
            default_storage.delete(f"{folder}/{name}")
        default_storage.delete(folder)


def remove_after_commit(folder: str) -> None:
    transaction.on_commit(lambda: remove(folder), robust=True)


def remove_file_after_commit(name: str) -> None:
    if name:
        transaction.on_commit(lambda: default_storage.delete(name), robust=True)
