import secrets
import uuid
from datetime import timedelta

from django.db import models
from django.utils import timezone

from elicitation.limits import NAME_LENGTH
from elicitation.models.study import Study
from fuzzyweb.jobs.models import Job


def new_token() -> str:
    return secrets.token_urlsafe(18)


class Expert(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    study = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="experts")
    position = models.PositiveIntegerField()
    name = models.CharField(max_length=NAME_LENGTH)
    email = models.EmailField(blank=True)
    weight = models.FloatField(default=1)
    group = models.CharField(max_length=NAME_LENGTH, blank=True)
    excluded = models.BooleanField(default=False)
    token = models.CharField(max_length=40, null=True, unique=True, default=new_token)
    # For someone who came by the open link: a digest of their device and the name that they gave.
    joined_as = models.CharField(max_length=64, blank=True)
    invited_at = models.DateTimeField(null=True)
    reminded_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["position"]
        indexes = [models.Index(fields=["study", "position"])]
        constraints = [
            models.UniqueConstraint(fields=["study", "name"], name="expert_name_is_unique"),
            models.CheckConstraint(condition=models.Q(weight__gt=0), name="expert_weighs_something"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def link(self) -> str | None:
        """The private link, unless it is revoked."""
        return self.study.private_link("welcome", self.token)


class Consent(models.Model):
    expert = models.ForeignKey(Expert, on_delete=models.CASCADE, related_name="consents")
    text = models.TextField()
    given_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["given_at"]

    def __str__(self) -> str:
        return f"Consent of {self.given_at:%Y-%m-%d}"


class Mailing(Job):
    """One batch of invitations or reminders."""

    performer = "elicitation.services.mail.deliver"
    time_allowed = timedelta(hours=3)

    class Kind(models.TextChoices):
        INVITATION = "invitation"
        REMINDER = "reminder"

    study = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="mailings")
    kind = models.CharField(max_length=10, choices=Kind)
    sent = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return f"{self.kind} mailing"

    @property
    def queue(self) -> str:
        return "mail"
