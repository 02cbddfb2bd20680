"""One set of settings for both ways to run. docs/site/running.md lists the environment variables."""

import json
import os
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.conf import global_settings

from fuzzyweb import __version__
from fuzzyweb.serving.home import data_folder, private_file, private_folder, stored_secret

env = environ.Env()
PACKAGES = Path(__file__).resolve().parent.parent
HOME = data_folder()
if "NUMBA_CACHE_DIR" not in os.environ:
    # Beside the source, one compilation serves every site and notebook. That may be read-only.
    os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = "InTreeCacheLocator,UserProvidedCacheLocator"
    os.environ["NUMBA_CACHE_DIR"] = str(HOME / "compiled")

# Address and security

DEBUG = False
SECRET_KEY = env.str("FUZZYWEB_SECRET_KEY", "") or stored_secret(HOME / "secret-key")
PUBLIC_URL = (env.str("FUZZYWEB_URL", "") or "http://127.0.0.1:8000").rstrip("/")
_address = urlsplit(PUBLIC_URL)
if _address.scheme not in ("http", "https") or not _address.hostname or _address.path:
    raise SystemExit(f"FUZZYWEB_URL must look like https://panel.example.org, not {PUBLIC_URL}")
ALLOWED_HOSTS = [_address.hostname, "localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _address.scheme == "https"
# Our server speaks plain HTTP, so an https address means that a proxy stands in front.
PROXIES = env.int("FUZZYWEB_PROXIES", int(_address.scheme == "https"))
if _address.scheme == "https":
    SECURE_PROXY_SSL_HEADER = "HTTP_X_FORWARDED_PROTO", "https"
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST, SECURE_REDIRECT_EXEMPT = _address.netloc, ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # These two checks ask us to pin the subdomains too, which are other people's sites.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
SECURE_REFERRER_POLICY = "strict-origin"  # a path may be a private link, so it never goes
SECURE_CSP = {
    "default-src": ["'self'"],
    "img-src": ["'self'", "data:"],
    "object-src": ["'none'"],
    "base-uri": ["'none'"],
    "form-action": ["'self'"],
    "frame-ancestors": ["'none'"],
}
DATA_UPLOAD_MAX_MEMORY_SIZE = 10 * 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000  # a widest dataset's form has three for each column

# Django

INSTALLED_APPS = [
    "fuzzyweb",
    "elicitation",
    "analysis",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "django.forms",
    "axes",
    "django_htmx",
    "rest_framework",
    "knox",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "fuzzyweb.web.middleware.Visit",
    "fuzzyweb.web.repeats.ActOnce",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "fuzzyweb.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PACKAGES / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.templatetags.static", "django.templatetags.i18n"],
        },
    }
]
FORM_RENDERER = "fuzzyweb.web.forms.Renderer"
LANGUAGE_CODE = "en"
LOCALE_PATHS = [PACKAGES / "elicitation" / "locale", HOME / "locale"]
TIME_ZONE = env.str("FUZZYWEB_TIME_ZONE", "UTC")
STATIC_URL = "/static/"
STATICFILES_DIRS = [PACKAGES / "static"]
WHITENOISE_USE_FINDERS = True  # no collectstatic step

# Storage

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
MEDIA_ROOT = HOME / "files"
FILE_UPLOAD_PERMISSIONS, FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o600, 0o700
STORAGES = global_settings.STORAGES | {
    "default": json.loads(env.str("FUZZYWEB_STORAGE", "") or "{}") or global_settings.STORAGES["default"]
}
_database: dict[str, Any] = (
    env.db_url("DATABASE_URL")
    if env.str("DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": private_file(HOME / "fuzzyweb.sqlite3")}
)
if _database["ENGINE"].endswith("sqlite3"):
    # Without WAL and the other two, many writers at once get "database is locked".
    _database["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",  # erased rows are overwritten
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
    }
else:  # or a host that has gone would hold each request for minutes
    _database["OPTIONS"] = {"connect_timeout": 5, **_database.get("OPTIONS", {})}
DATABASES = {"default": {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True, **_database}}

# Accounts

AUTH_USER_MODEL = "fuzzyweb.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "studies"
OPEN_SIGN_UP = env.bool("FUZZYWEB_OPEN_SIGN_UP", False)
AXES_CLIENT_IP_CALLABLE = "fuzzyweb.web.rates.address_of"
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]  # colleagues share an address
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"

# REST

REST_KNOX = {"AUTH_HEADER_PREFIX": "Bearer", "TOKEN_TTL": None}
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["knox.auth.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["fuzzyweb.web.rest.BoundedJSONParser"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "fuzzyweb.web.rest.FirstRenderer",
    "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "fuzzyweb.web.rest.handle_exception",
    "PAGE_SIZE": 100,
    "UNICODE_JSON": False,  # an error may quote input that UTF-8 cannot encode
}
SPECTACULAR_SETTINGS = {
    "TITLE": "fuzzyweb",
    "DESCRIPTION": "Make a token on your account page, and send `Authorization: Bearer TOKEN`.",
    "VERSION": __version__,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    # Kinds give one name, such as `method`, to different choices, so each keeps its own inline.
    "POSTPROCESSING_HOOKS": [],
    "SWAGGER_UI_DIST": "SIDECAR",
}

# Background jobs

WEB_THREADS = 16
SILENCE = timedelta(seconds=env.float("FUZZYWEB_SILENCE_SECONDS", 30))  # then a worker is dead
TIME_ALLOWED = timedelta(minutes=env.float("FUZZYWEB_RUN_MINUTES", 120))
WORKER_BYTES = int(env.float("FUZZYWEB_WORKER_GB", 0) * 10**9)
if 0 < WORKER_BYTES < 3 * 10**9:  # the libraries reserve much, and hang if they cannot start
    raise SystemExit("FUZZYWEB_WORKER_GB must be at least 3.")
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False  # the sweeper publishes again
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_URL = env.str("REDIS_URL", "") or "filesystem://localhost"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if CELERY_BROKER_URL.startswith("filesystem:"):
    CELERY_BROKER_TRANSPORT = "fuzzyweb.jobs.folder_broker:Transport"
    _queue = str(private_folder(HOME / "queue"))
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": _queue,
        "data_folder_out": _queue,
        "control_folder": str(private_folder(HOME / "queue-control")),
        "polling_interval": 0.05,
    }
else:
    # A frozen Redis would otherwise hold a request for over 40 seconds.
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_timeout": 1, "socket_connect_timeout": 1, "max_retries": 0}

# E-mail

SENDS_EMAIL = bool(env.str("EMAIL_URL", ""))
_server = env.email_url("EMAIL_URL") if SENDS_EMAIL else {}
MAILERS = {
    "default": {
        "BACKEND": "django.core.mail.backends.smtp.EmailBackend",
        "OPTIONS": {
            "host": _server.get("EMAIL_HOST") or "localhost",
            "port": _server.get("EMAIL_PORT"),
            "username": _server.get("EMAIL_HOST_USER"),
            "password": _server.get("EMAIL_HOST_PASSWORD"),
            "use_tls": _server.get("EMAIL_USE_TLS"),
            "use_ssl": _server.get("EMAIL_USE_SSL"),
            "timeout": 20,
        },
    }
}
DEFAULT_FROM_EMAIL = env.str("FUZZYWEB_EMAIL_FROM", f"fuzzyweb@{_address.hostname}")

# Logs

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "fuzzyweb.serving.logs.LinkHidingFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "fuzzyweb": {"level": env.str("FUZZYWEB_LOG_LEVEL", "INFO").upper()},
    },
}
