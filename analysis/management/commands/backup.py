from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from analysis.services import backups
from fuzzyweb.errors import Refusal
from fuzzyweb.text import counted


class Command(BaseCommand):
    help = "Write everything stored into one archive. The site may keep running."
    requires_system_checks = []
    done = "Backed up"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            rows = self.carry_out(file)
        except (Refusal, OSError) as error:
            raise CommandError(error) from None
        studies = counted(rows["elicitation.study"], "study", "studies")
        self.stdout.write(f"{self.done} {studies} of {counted(rows['fuzzyweb.user'], 'account')}.")

    def carry_out(self, file: Path) -> dict[str, int]:
        return backups.back_up(file)
