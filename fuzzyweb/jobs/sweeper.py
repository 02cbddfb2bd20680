from datetime import timedelta

from django.apps import apps
from django.utils import timezone

from fuzzyweb.jobs.models import Job, Status
from fuzzyweb.jobs.queues import SILENCE, publish
from fuzzyweb.signals import swept

MOST_ATTEMPTS = 3
REPUBLISH_AFTER = timedelta(seconds=15)


def sweep() -> None:
    for model in apps.get_models():
        if issubclass(model, Job):
            _recover(model)
            _republish(model)
    swept.send(None)


def _recover(model: type[Job]) -> None:
    now = timezone.now()
    running = model._base_manager.filter(status=Status.RUNNING)
    minutes = model.time_allowed // timedelta(minutes=1)
    running.filter(started_at__lt=now - model.time_allowed).update(
        status=Status.FAILED,
        error=f"This was stopped at its limit of {minutes} minutes.",
        finished_at=now,
    )
    silent = running.filter(heartbeat_at__lt=now - SILENCE)
    silent.filter(attempt__gte=MOST_ATTEMPTS).update(
        status=Status.FAILED,
        error=f"The worker died on each of {MOST_ATTEMPTS} attempts, perhaps for lack of memory.",
        finished_at=now,
    )
    silent.update(status=Status.QUEUED, progress=0, step="", published_at=now - REPUBLISH_AFTER)


def _republish(model: type[Job]) -> None:
    """Send again in case the broker lost the message. A second copy finds nothing to claim."""
    now = timezone.now()
    waiting = model._base_manager.filter(
        status=Status.QUEUED, published_at__lte=now - REPUBLISH_AFTER
    )
    for job in waiting.order_by("published_at")[:100]:
        if not publish(job):
            return
        job.row().update(published_at=now)
