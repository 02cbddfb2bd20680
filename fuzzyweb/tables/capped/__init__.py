"""Binary files are opened in a process of their own, whose memory is capped.

A few bytes can ask a library for gigabytes, or crash it. There, that costs nothing.
"""

import os
import pickle
import subprocess
import sys
import weakref
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from fuzzyweb.errors import Refusal

from . import script

# Arrow's own allocator and BLAS's threads reserve far more than they use, which would count.
FRUGAL = {"ARROW_DEFAULT_MEMORY_POOL": "system", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
LEAST_MEMORY = 400_000_000
TOO_LARGE = (
    "The file is past the limit of memory for one of its size. Look for a stray cell far from the data, "
    "or save the table as CSV."
)


class CappedReader:
    """Runs one of the script's `READERS`, and gives its replies one at a time."""

    def __init__(self, reader: str, arguments: tuple, spare_bytes: int, problems: Mapping[int, str]) -> None:
        self._problems = problems
        self._process = subprocess.Popen(
            [sys.executable, "-P", script.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | FRUGAL,
        )
        self.close = weakref.finalize(self, _stop, self._process)
        assert self._process.stdin
        with suppress(BrokenPipeError), self._process.stdin as pipe:
            pickle.dump((reader, arguments, LEAST_MEMORY + spare_bytes), pipe)

    def next_reply(self) -> Any:
        assert self._process.stdout
        try:
            return pickle.load(self._process.stdout)
        except EOFError, pickle.UnpicklingError:
            code = self._process.wait()
            problem = self._problems.get(script.DAMAGED if code == script.CRASHED else code, TOO_LARGE)
            raise Refusal(problem, "file") from None


def _stop(process: subprocess.Popen) -> None:
    with process:  # which closes its pipes, and waits for it
        process.kill()
