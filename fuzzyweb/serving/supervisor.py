"""Keeps the site's processes running, for `serve`."""

import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import fuzzyweb

log = logging.getLogger(__name__)

GRACE_SECONDS = 5
RESTART_SECONDS = 1


def supervise(
    commands: Sequence[Sequence[str]], environment: Mapping[str, str], ready: Callable[[], bool]
) -> None:
    """Run each `fuzzyweb` command, restarting any that ends, until a signal says stop.

    `ready` is called on every beat until it returns True.
    """
    stops: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, frame: stops.append(received))

    # The children import this very copy of fuzzyweb, installed or not. -P keeps them from importing a
    # folder named `analysis` where the user happens to stand.
    paths = [str(Path(fuzzyweb.__file__).parents[1]), environment.get("PYTHONPATH")]
    environment = {**environment, "PYTHONPATH": os.pathsep.join(filter(None, paths))}

    def start(command: Sequence[str]) -> subprocess.Popen:
        return subprocess.Popen([sys.executable, "-P", "-m", "fuzzyweb", *command], env=environment)

    children = [start(command) for command in commands]
    announced = False
    try:
        while not stops:
            announced = announced or ready()
            for place, command in enumerate(commands):
                if children[place].poll() is not None:
                    time.sleep(RESTART_SECONDS)
                    if not stops:
                        log.warning("`%s` ended, and is starting again.", " ".join(command))
                        children[place] = start(command)
            time.sleep(0.1)
    finally:
        _stop(children)


def _stop(children: Sequence[subprocess.Popen]) -> None:
    for child in children:
        child.terminate()
    deadline = time.monotonic() + GRACE_SECONDS
    for child in children:
        try:
            child.wait(max(0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            child.kill()  # its job is requeued by the sweeper at the next start
