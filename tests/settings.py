"""The product's settings, with a data folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

os.environ["FUZZYWEB_HOME"] = tempfile.mkdtemp(prefix="fuzzyweb-tests-")
os.environ.pop("FUZZYWEB_URL", None)
os.environ.pop("EMAIL_URL", None)
atexit.register(shutil.rmtree, os.environ["FUZZYWEB_HOME"], ignore_errors=True)

from fuzzyweb.settings import *  # noqa: E402, F403
from fuzzyweb.settings import DATABASES, HOME  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, as in use: an in-memory database does not let threads take turns.
    DATABASES["default"]["TEST"] = {"NAME": HOME / "test.sqlite3"}
