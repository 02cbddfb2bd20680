"""The data folder, which holds everything that an embedded site stores."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    chosen = os.environ.get("FUZZYWEB_HOME")
    return private_folder(Path(chosen).expanduser() if chosen else user_data_path("fuzzyweb"))


def private_folder(path: Path) -> Path:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path.resolve()


def private_file(path: Path) -> Path:
    """SQLite gives its journals the permissions of this file. It holds the experts' links."""
    if not path.exists():
        path.touch(0o600)
    path.chmod(0o600)
    return path


def stored_secret(path: Path) -> str:
    """The secret in this file, made on first use."""
    if not path.exists():
        # Linked into place when whole, so that processes starting together read the same one.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()


def note_served_address(home: Path, address: str) -> None:
    """For commands that print a link, and are not told the port."""
    (home / "address").write_text(address)


def last_served_address(home: Path) -> str:
    path = home / "address"
    return path.read_text().strip() if path.exists() else ""
