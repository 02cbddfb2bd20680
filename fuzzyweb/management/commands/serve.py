import os
import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection
from django.utils import timezone

from fuzzyweb.accounts.models import User
from fuzzyweb.accounts.services import new_sign_in_link
from fuzzyweb.jobs.queues import queues, unserved_queues
from fuzzyweb.management.commands.web import add_address, address
from fuzzyweb.serving.home import note_served_address
from fuzzyweb.serving.supervisor import supervise

LOOPBACK_OF = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Command(BaseCommand):
    help = "Migrate, then run the web server, the workers and the sweeper until stopped."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        _check_free(host, port)
        reachable = LOOPBACK_OF.get(host, host)
        if not os.environ.get("FUZZYWEB_URL"):
            settings.PUBLIC_URL = f"http://{address(reachable, port)}"
            if host in LOOPBACK_OF:
                self.stderr.write("Other devices get in once FUZZYWEB_URL is the address they use.")
        note_served_address(settings.HOME, settings.PUBLIC_URL)
        self.stdout.write("Starting. After an install or an upgrade, this can take half a minute.")
        self.stdout.flush()
        call_command("migrate", verbosity=0)
        greeting = self.prepare()
        started = timezone.now()

        def announce() -> bool:
            try:
                socket.create_connection((reachable, port), timeout=1).close()
            except OSError:
                return False
            if unserved_queues(since=started):
                return False
            connection.close()
            self.stdout.write(f"fuzzyweb is running at {settings.PUBLIC_URL} (Ctrl-C stops it).")
            self.stdout.write(f"Its data folder is {settings.HOME}\n{greeting}")
            self.stdout.flush()
            return True

        workers = [["worker", queue] for queue in queues()]
        commands = [["web", f"--host={host}", f"--port={port}"], *workers, ["sweeper"]]
        supervise(commands, os.environ | {"FUZZYWEB_URL": settings.PUBLIC_URL}, announce)

    def prepare(self) -> str:
        """Get the site ready, and return what to tell the person who started it."""
        if User.objects.exists():
            return ""
        return f"Make the first account within an hour:\n\n    {new_sign_in_link(None)}\n"


def _check_free(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on port {port}: {error}. Try another --port.") from None
