"""Kombu's filesystem transport, with messages that appear whole, and on Celery's event loop.

Its own messages are created empty and then written, and a worker that reads one in between dies.
Off the event loop, a pool's processes share a lock, and one that is killed can keep it for ever.
"""

import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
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
    channels: Any  # a list, once it is made
    implements = filesystem.Transport.implements.extend(asynchronous=True)

    def register_with_event_loop(self, connection: Any, loop: Any) -> None:
        loop.call_repeatedly(self.polling_interval, self._receive)

    def _receive(self) -> None:
        for channel in self.channels:
            with suppress(Empty):
                while True:
                    channel.drain_events()
