from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from fuzzyweb.jobs.models import SWEEPER
from fuzzyweb.jobs.queues import QUEUES, is_alive


class Command(BaseCommand):
    help = "Fail unless some worker of a queue, or the sweeper, has lately given a sign of life."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("part", choices=[*QUEUES, SWEEPER])

    def handle(self, *args: Any, part: str, **options: Any) -> None:
        if not is_alive(part):
            raise CommandError(f"There is no sign of life from {part}.")
