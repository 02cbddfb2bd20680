import logging
import threading
import time
from collections.abc import Callable
from typing import Any

from django.apps import apps
from django.db import DatabaseError, InterfaceError, OperationalError, connection
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string

from fuzzyweb.celery import app
from fuzzyweb.errors import Refusal, TryLater
from fuzzyweb.jobs.models import PENDING, Job, Status, deleted_meanwhile, discarded
from fuzzyweb.jobs.queues import publish

log = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 1.0

# Takes the share that is done and the step's name. Raises when the work should stop.
Progress = Callable[[float, str], None]


class Abandoned(Exception):  # noqa: N818
    """The job was cancelled, deleted or given to another worker."""


@app.task(name="work")
def receive(model: str, pk: str) -> None:
    job = apps.get_model(model)._base_manager.filter(pk=pk, status=Status.QUEUED).first()
    if job is None:
        return
    if job.due_at > timezone.now():
        publish(job)  # it was put off after this message was sent
    else:
        work(job)


def work(job: Job) -> None:
    """Claim a queued job and complete it. Of several workers that try, one succeeds."""
    now = timezone.now()
    unclaimed = job.row().filter(status=Status.QUEUED, attempt=job.attempt)
    if not unclaimed.update(
        status=Status.RUNNING, attempt=F("attempt") + 1, started_at=now, heartbeat_at=now
    ):
        return
    job.attempt += 1
    heartbeat = Heartbeat(job)
    heartbeat.start()
    try:
        if error := _perform(job, heartbeat):
            heartbeat.finish(status=Status.FAILED, error=error)
    finally:
        heartbeat.stop()
    if not job.row().exists():
        deleted_meanwhile.send(type(job), instance=job)
    name, seconds = f"{job._meta.model_name} {job.pk}", (timezone.now() - now).total_seconds()
    log.info("%s, attempt %d: %s after %.1f s", name, job.attempt, heartbeat.ending, seconds)


def complete(job: Job) -> None:
    """For a job that needs another's result: do that one here, or wait for the worker that has it."""
    while current := job.row().filter(status__in=PENDING).first():
        if current.status == Status.QUEUED:
            work(current)
        else:
            time.sleep(0.1)


def _perform(job: Job, heartbeat: Heartbeat) -> str | None:
    """Returns what to tell the user, if it failed."""
    try:
        fields = import_string(job.performer)(job, heartbeat.report)
        heartbeat.finish(**fields, status=Status.DONE, progress=1)
        if heartbeat.ending != Status.DONE:
            discarded.send(type(job), fields=fields)
    except Abandoned:
        pass
    except OperationalError, InterfaceError:
        raise  # the database is away: the row stays running, so the sweeper tries it again
    except (Refusal, TryLater) as refusal:
        return str(refusal)
    except MemoryError:
        return "The server ran out of memory. Try fewer rows or columns."
    except Exception:
        log.exception("%s %s failed", job._meta.model_name, job.pk)
        return f"A fault in fuzzyweb stopped this. The server's log has it under {job.pk}."
    return None


class Heartbeat(threading.Thread):
    """Writes progress once a second, for as long as the row still belongs to this attempt."""

    def __init__(self, job: Job) -> None:
        super().__init__(daemon=True)
        self.ours = job.row().filter(status=Status.RUNNING, attempt=job.attempt)
        self.latest: dict[str, Any] = {}
        self.lost, self.ending = False, "abandoned"
        self.stopping = threading.Event()

    def report(self, progress: float, step: str) -> None:
        if self.lost:
            raise Abandoned
        self.latest = {"progress": progress, "step": step}

    def run(self) -> None:
        while not self.lost and not self.stopping.wait(HEARTBEAT_SECONDS):
            try:
                self.lost = not self.ours.update(heartbeat_at=timezone.now(), **self.latest)
            except DatabaseError as error:
                log.warning("A heartbeat was not stored: %s", error)
                connection.close()
        connection.close()

    def finish(self, **fields: Any) -> None:
        if self.ours.update(**fields, step="", finished_at=timezone.now()):
            self.ending = fields["status"]

    def stop(self) -> None:
        self.stopping.set()
        self.join()
