from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    """An analyst. Experts have no account."""


class SignInLink(models.Model):
    """A one-time link. One that has no user makes the site's first account."""

    digest = models.CharField(max_length=64, primary_key=True)
    user = models.ForeignKey(User, null=True, on_delete=models.CASCADE)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Sign-in link for {self.user or 'the first account'}"
