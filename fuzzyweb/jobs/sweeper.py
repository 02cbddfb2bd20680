import logging
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from fuzzyweb.jobs.models import SWEEPER, Job, Pulse, Status, job_models
from fuzzyweb.jobs.queues import publish
from fuzzyweb.serving.signals import swept
from fuzzyweb.web import rates, repeats

log = logging.getLogger(__name__)

MOST_ATTEMPTS = 3
REPUBLISH_AFTER = settings.SILENCE / 2


def sweep() -> None:
    for model in job_models():
        _recover(model)
        _republish(model)
    rates.forget_ended()
    repeats.forget_old_forms()
    Pulse.objects.update_or_create(queue=SWEEPER, defaults={"seen_at": timezone.now()})
    swept.send(None)


def _recover(model: type[Job]) -> None:
    now = timezone.now()
    running = model._base_manager.filter(status=Status.RUNNING)
    silent = running.filter(heartbeat_at__lt=now - settings.SILENCE)
    late = running.filter(started_at__lt=now - model.time_allowed)
    hopeless = silent.filter(attempt__gte=MOST_ATTEMPTS)
    name, minutes = model._meta.model_name, model.time_allowed / timedelta(minutes=1)
    failures = {
        f"This was stopped at its limit of {minutes:g} minutes.": late,
        f"The worker died on each of {MOST_ATTEMPTS} attempts, perhaps for lack of memory.": hopeless,
    }
    for error, jobs in failures.items():
        if count := jobs.update(status=Status.FAILED, error=error, finished_at=now):
            log.warning("Failed %d of kind %s. %s", count, name, error)
    overdue = now - REPUBLISH_AFTER
    if count := silent.update(status=Status.QUEUED, progress=0, step="", published_at=overdue):
        log.warning("Queued %d of kind %s again, as their workers fell silent.", count, name)


def _republish(model: type[Job]) -> None:
    """Send again in case the broker lost the message. A second copy finds nothing to claim."""
    now = timezone.now()
    waiting = model._base_manager.filter(status=Status.QUEUED, published_at__lte=now - REPUBLISH_AFTER)
    for job in waiting.order_by("published_at")[:100]:
        if not publish(job):
            return
        job.row().update(published_at=now)
