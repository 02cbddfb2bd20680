import hashlib
import secrets
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from knox.models import AuthToken
from rest_framework.request import Request

from fuzzyweb.accounts.models import SignInLink, User
from fuzzyweb.errors import Refusal

LINK_LIFETIME = timedelta(hours=1)


def analyst(request: HttpRequest | Request) -> User:
    """Who is signed in. Middleware and DRF have turned anonymous callers away by now."""
    assert isinstance(request.user, User)
    return request.user


def find_account(username: str, *, create: bool = False) -> User:
    if user := User.objects.filter(username=username).first():
        return user
    if not create:
        raise Refusal(f"There is no account “{username}”. Add --create to make it.")
    try:
        User._meta.get_field("username").clean(username, None)
    except ValidationError as error:
        raise Refusal(" ".join(error.messages)) from None
    return User.objects.create_user(username)


def new_token(user: User) -> str:
    return AuthToken.objects.create(user)[1]


def new_sign_in_link(user: User | None) -> str:
    secret = secrets.token_urlsafe(24)
    now = timezone.now()
    SignInLink.objects.filter(expires_at__lt=now).delete()
    SignInLink.objects.create(digest=_digest(secret), user=user, expires_at=now + LINK_LIFETIME)
    return settings.PUBLIC_URL + reverse("enter", args=[secret])


def usable_link(secret: str) -> QuerySet[SignInLink]:
    links = SignInLink.objects.filter(digest=_digest(secret), expires_at__gt=timezone.now())
    return links.exclude(user=None) if User.objects.exists() else links


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
