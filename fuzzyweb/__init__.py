"""The base that both apps stand on: settings, accounts, background jobs and the table reader."""

__version__ = "0.1.0"
