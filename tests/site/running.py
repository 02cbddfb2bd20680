"""A real site in its own processes, on whichever database and broker the tests were given."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
import urllib.request
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

FUZZYWEB = sys.executable, str(Path(__file__).parents[2] / "manage.py")


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.1)
    return outcome


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def own_database():
    """The environment of a database made for one site, if the tests run on PostgreSQL."""
    if not (url := os.environ.get("DATABASE_URL")):
        yield {}
        return
    name = f"fuzzyweb_{uuid.uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield {"DATABASE_URL": urlsplit(url)._replace(path=f"/{name}").geturl()}
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


class OwnRedis:
    """A Redis that a test may stop, freeze and wipe."""

    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        until(lambda: listening(self.port))

    def stop(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def own_redis():
    """None, unless the tests run on Redis."""
    if "REDIS_URL" not in os.environ:
        yield None
        return
    (redis := OwnRedis()).start()
    try:
        yield redis
    finally:
        redis.stop()


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Site:
    def __init__(self, home, environment=(), command="serve", program=FUZZYWEB):
        self.home, self.program, self.port = home, program, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = os.environ | {"FUZZYWEB_HOME": str(home)} | dict(environment)
        self.command, self.token = command, None
        if command == "web":  # which, unlike `serve`, does not work its address out
            self.environment["FUZZYWEB_URL"] = self.url

    def __enter__(self):
        log = self.home / "site.log"
        with log.open("w") as output:
            self.process = subprocess.Popen(
                [*self.program, self.command, "--port", str(self.port)],
                env=self.environment,
                cwd=self.home,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            until(lambda: self.ready(log) or self.process.poll() is not None, 120)
            assert self.process.poll() is None, log.read_text()
        except BaseException:
            self.kill()
            raise
        self.printed_link = "".join(re.findall(r"http\S+/enter/\S+", log.read_text()))
        return self

    def ready(self, log):
        return listening(self.port) if self.command == "web" else "is running" in log.read_text()

    def __exit__(self, *details):
        self.process.terminate()
        try:
            self.process.wait(20)
        finally:
            self.kill()

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def run(self, *arguments):
        environment = self.environment | {"FUZZYWEB_URL": self.url}
        printed = subprocess.check_output([*self.program, *arguments], env=environment, text=True)
        return printed.strip()

    def call(self, method, path, body=None, file=None):
        """The reply's JSON, or its bytes. A status of 400 or above raises."""
        self.token = self.token or self.run("token", "analyst", "--create")
        data, kind = json.dumps(body).encode() if body is not None else None, "application/json"
        if file is not None:
            part = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="file.csv"'
            data = b"%s\r\n\r\n%s\r\n--cut--\r\n" % (part, file)
            kind = "multipart/form-data; boundary=cut"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": kind}
        request = urllib.request.Request(f"{self.url}/api/v1/{path}", data, headers, method=method)
        with urllib.request.urlopen(request, timeout=60) as reply:
            is_json = reply.headers.get_content_type() == "application/json"
            return json.load(reply) if is_json else reply.read()

    def workers(self, queue):
        """The processes that do a queue's jobs: the children of its command."""
        search = ["pgrep", "--pgroup", str(self.process.pid), "--full", f"worker {queue}"]
        found = subprocess.run(search, capture_output=True, text=True).stdout.split()
        return [int(pid) for pid in found if Path(f"/proc/{pid}/stat").read_text().split()[3] in found]

    def health(self):
        with urllib.request.urlopen(f"{self.url}/healthz", timeout=30) as reply:
            return json.load(reply)
