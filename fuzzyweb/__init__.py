"""The base that both apps stand on: settings, accounts, background jobs and the table reader."""

from importlib.metadata import version

__version__ = version("fuzzyweb")
