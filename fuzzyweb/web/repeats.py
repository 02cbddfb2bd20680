"""A form that is sent twice, by a double click or a reload, acts once.

Django masks the CSRF token afresh for each page that it renders. So two requests that are the same
in every field, the token included, came from one filling of one form.
"""

import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.db import models
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac

from fuzzyweb.errors import Unavailable

REMEMBERED = timedelta(days=7)
WAIT_SECONDS = 20  # for the first request to end
ABANDONED_AFTER = timedelta(minutes=5)  # then the process that had the first request must have died


class SentForm(models.Model):
    """A form that is being acted on or, once it has a `destination`, has been."""

    key = models.CharField(max_length=64, primary_key=True)
    destination = models.TextField(blank=True)
    sent_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.key


class ActOnce:
    """A page redirects after it has acted. A repeat gets the same redirect, and never reaches the page."""

    def __init__(self, respond: Callable[[HttpRequest], HttpResponse]) -> None:
        self.respond = respond

    def __call__(self, request: Any) -> HttpResponse:
        request.sent_form, session = None, request.session.session_key
        reply = self.respond(request)
        if request.sent_form:
            sent = SentForm.objects.filter(key=request.sent_form)
            # A sign-in lives in the reply's cookie, which a repeat of the redirect would lack.
            if isinstance(reply, HttpResponseRedirect) and request.session.session_key == session:
                sent.update(destination=reply.url)
            else:
                sent.delete()
        return reply

    def process_view(self, request: Any, view: Any, *arguments: Any) -> HttpResponse | None:
        is_preview_or_rest = request.htmx or getattr(view, "csrf_exempt", False)
        if request.method != "POST" or is_preview_or_rest or "csrfmiddlewaretoken" not in request.POST:
            return None
        key, deadline = _key(request), time.monotonic() + WAIT_SECONDS
        while time.monotonic() < deadline:
            sent, is_first = SentForm.objects.get_or_create(key=key)
            if is_first:
                request.sent_form = key
                return None
            if sent.destination:
                messages.success(request, "That form was sent twice, and acted on once.")
                return HttpResponseRedirect(sent.destination)
            time.sleep(0.05)
        raise Unavailable("This form was sent twice, and the first is still being worked on.")


def forget_old_forms() -> None:
    now = timezone.now()
    SentForm.objects.filter(sent_at__lt=now - REMEMBERED).delete()
    SentForm.objects.filter(sent_at__lt=now - ABANDONED_AFTER, destination="").delete()


def _key(request: HttpRequest) -> str:
    """Keyed with the site's secret, since a form may hold a password."""
    files = [(file.name, file.size) for _, chosen in request.FILES.lists() for file in chosen]
    content = repr([request.user.pk, request.get_full_path(), sorted(request.POST.lists()), files])
    return salted_hmac("sent form", content, algorithm="sha256").hexdigest()
