"""Kombu's filesystem transport, with messages that appear whole.

Its own are created empty and then written, and a worker that reads one in between dies.
"""

import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps


class Channel(filesystem.Channel):
    def _put(self, queue: str, payload: Any, **options: Any) -> None:  # type: ignore[override]
        draft = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4()}")
        draft.write_text(dumps(payload), encoding="utf-8")
        draft.rename(f"{draft}.{queue}.msg")  # the only names that a worker looks at


class Transport(filesystem.Transport):
    Channel = Channel
