import logging
import threading
import time
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from fuzzyweb.celery import app
from fuzzyweb.jobs.models import PENDING, Job, Pulse, Status

log = logging.getLogger(__name__)

SILENCE = timedelta(seconds=30)  # after which a worker is taken for dead
LONGEST_WAIT = 20
_waiters = threading.BoundedSemaphore(settings.WEB_THREADS // 4)


def queues() -> list[str]:
    """Each has its own worker, so that a long analysis holds up nothing else."""
    return ["rankings", "analyses", *(["mail"] if settings.SENDS_EMAIL else [])]


def enqueue(job: Job) -> None:
    transaction.on_commit(lambda: publish(job))


def publish(job: Job) -> bool:
    """Nudge a worker. A failure is tolerated: the row stays queued, and the sweeper tries again."""
    try:
        app.send_task(
            "work",
            args=[job._meta.label, str(job.pk)],
            queue=job.queue,
            eta=job.due_at if job.due_at > timezone.now() else None,
            time_limit=(job.time_allowed + SILENCE).total_seconds(),
        )
    except Exception as error:
        log.warning("The broker did not take %s %s: %s", job._meta.model_name, job.pk, error)
        return False
    return True


def cancel(job: Job) -> None:
    """End a pending job. Its worker finds out at the next heartbeat, and can store nothing."""
    job.row().filter(status__in=PENDING).update(status=Status.CANCELLED, finished_at=timezone.now())
    job.refresh_from_db()


def wait_for(job: Job, seconds: float) -> None:
    """Hold until the job ends or time is up, unless too many threads are held already."""
    if not job.pending or not _waiters.acquire(blocking=False):
        return
    try:
        deadline = time.monotonic() + min(seconds, LONGEST_WAIT)
        while time.monotonic() < deadline and job.row().filter(status__in=PENDING).exists():
            time.sleep(0.03)
    finally:
        _waiters.release()


def unserved_queues(since: datetime | None = None) -> list[str]:
    alive = Pulse.objects.filter(seen_at__gt=since or timezone.now() - SILENCE)
    return sorted(set(queues()) - set(alive.values_list("queue", flat=True)))


def broker_is_up() -> bool:
    try:
        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    except Exception:
        return False
    return True
