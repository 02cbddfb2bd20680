"""The browser for the tests: the one on PATH, or else one that Playwright fetches."""

import shutil
import subprocess
import sys


def on_path():
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


if __name__ == "__main__" and not on_path():
    subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
