import uuid
from datetime import timedelta
from typing import ClassVar

from django.apps import apps
from django.conf import settings
from django.db import models
from django.dispatch import Signal
from django.utils import timezone


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


PENDING = (Status.QUEUED, Status.RUNNING)
SWEEPER = "sweeper"  # its pulse, beside those of the queues
BACKUP = "backup"  # the start of the name of a pulse that stands while a backup is being made

# Sent for an `instance` that was deleted while a worker had it, and may have stored files since.
deleted_meanwhile = Signal()

# Sent with the `fields` that a worker made for a job that was no longer its own.
discarded = Signal()


class Job(models.Model):
    """A row that a worker completes."""

    # The dotted path of `perform(job, progress)`, which returns the fields to store.
    performer: ClassVar[str]
    time_allowed: ClassVar[timedelta] = settings.TIME_ALLOWED

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    status = models.CharField(max_length=9, choices=Status, default=Status.QUEUED, db_index=True)
    attempt = models.PositiveSmallIntegerField(default=0)
    progress = models.FloatField(default=0, help_text="From 0 to 1.")
    step = models.CharField(max_length=200, blank=True, help_text="What it is doing now.")
    error = models.TextField(blank=True)
    notices = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(default=timezone.now)
    published_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True

    @property
    def queue(self) -> str:
        return "analyses"

    @property
    def pending(self) -> bool:
        return self.status in PENDING

    def row(self) -> models.QuerySet:
        """This job's row as it is now, for conditional updates."""
        return type(self)._base_manager.filter(pk=self.pk)


def job_models() -> list[type[Job]]:
    return [model for model in apps.get_models() if issubclass(model, Job)]


class Pulse(models.Model):
    """When a worker of a queue, or the sweeper, was last alive."""

    queue = models.CharField(max_length=20, primary_key=True)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.queue
