import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone

from elicitation.models.study import Role, Study

INVITED_ROLES = [(Role.EDITOR.value, Role.EDITOR.label), (Role.VIEWER.value, Role.VIEWER.label)]


class Member(models.Model):
    """A colleague's place in a study; until they take it, an invitation."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    study = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="members")
    role = models.CharField(max_length=6, choices=INVITED_ROLES)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.CASCADE)
    email = models.EmailField(blank=True, help_text="Where the invitation is sent, if anywhere.")
    digest = models.CharField(max_length=64, null=True, unique=True)  # of the invitation's secret
    invited_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["invited_at"]
        constraints = [models.UniqueConstraint(fields=["study", "user"], name="a_member_once")]

    def __str__(self) -> str:
        return str(self.user or self.email or "someone by link")

    @property
    def has_seen_links(self) -> bool:
        return self.user_id is not None and self.role == Role.EDITOR


class Change(models.Model):
    """A line of a study's log. It names no expert, so that erasing one leaves nothing here."""

    study = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="changes")
    who = models.CharField(max_length=150)
    what = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.who}: {self.what}"
