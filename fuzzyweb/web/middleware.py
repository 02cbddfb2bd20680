import logging
from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist, ObjectNotUpdated, RequestDataTooBig, TooManyFieldsSent
from django.db import IntegrityError, InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from fuzzyweb.accounts.services import acting
from fuzzyweb.errors import DeletedMeanwhile, TryLater, Unavailable

log = logging.getLogger(__name__)


class Visit:
    """Around each request: nobody is acting yet, and a passing fault is told as one."""

    def __init__(self, respond: Callable[[HttpRequest], HttpResponse]) -> None:
        self.respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponse:
        try:
            return _oversize(request) or self.respond(request)
        finally:
            acting.set(None)  # the thread goes on to another's request

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OperationalError | InterfaceError):
            log.error("The database did not answer %s: %s", request.path, error)
            error = Unavailable("The database did not answer. What was saved before is safe.")
        elif _lost_a_row(error):
            log.warning("%s raced with a deletion: %r", request.path, error)
            error = DeletedMeanwhile()
        if not isinstance(error, TryLater):
            return None
        headers = {"Retry-After": str(error.seconds)}
        if request.path.startswith(("/api/", "/healthz")):
            return JsonResponse({"detail": str(error)}, status=error.status, headers=headers)
        page = render_to_string("try_later.html", {"problem": error})  # with no request, so no query
        return HttpResponse(page, status=error.status, headers=headers)


def _lost_a_row(error: Exception) -> bool:
    """Whether a row that the request had found was gone when it was read again, saved or referred to."""
    if isinstance(error, IntegrityError):
        return "foreign key" in str(error).lower()  # as both databases word it
    return isinstance(error, ObjectDoesNotExist | ObjectNotUpdated)


def _oversize(request: HttpRequest) -> HttpResponse | None:
    """Left to the CSRF check, which reads a form first, the 400 would give no cause."""
    is_form = request.content_type == "application/x-www-form-urlencoded"
    # Without its cookie that check reads nothing, so no file is taken in here either.
    has_cookie = settings.CSRF_COOKIE_NAME in request.COOKIES
    is_upload = request.content_type == "multipart/form-data" and has_cookie
    if not (is_form or is_upload) or request.path.startswith("/api/"):
        return None
    try:
        request.POST  # noqa: B018
    except RequestDataTooBig:
        limit = f"{settings.DATA_UPLOAD_MAX_MEMORY_SIZE >> 20} MB"
    except TooManyFieldsSent:
        limit = f"{settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} fields"
    else:
        return None
    return HttpResponse(render_to_string("too_large.html", {"limit": limit}), status=400)
