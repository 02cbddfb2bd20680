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

from fuzzyweb.errors import Unavailable

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)


def save_frame(name: str, frame: pd.DataFrame, **options: Any) -> str:
    """Returns its whole name, which is new each time, since some storages overwrite."""
    content = BytesIO()
    frame.to_parquet(content, compression="zstd", **options)
    return save(f"{name}-{token_hex(4)}.parquet", ContentFile(content.getvalue()))


def save(name: str, file: File) -> str:
    try:
        return default_storage.save(name, file)
    except OSError as error:
        log.error("%s could not be stored: %s", name, error)
        raise Unavailable("The server could not store a file. Its disk may be full.") from error


def load_frame(name: str, columns: Sequence[str] | None = None) -> pd.DataFrame:
    import pandas as pd

    with default_storage.open(name) as file:
        return pd.read_parquet(file, columns=None if columns is None else list(columns))


def remove(folder: str) -> None:
    with suppress(FileNotFoundError, NotADirectoryError):
        for name in default_storage.listdir(folder)[1]:
            default_storage.delete(f"{folder}/{name}")
        default_storage.delete(folder)


def remove_after_commit(folder: str) -> None:
    transaction.on_commit(lambda: remove(folder), robust=True)
