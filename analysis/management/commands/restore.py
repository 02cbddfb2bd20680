from pathlib import Path

from analysis.management.commands import backup
from analysis.services import backups


class Command(backup.Command):
    help = "Fill a new, stopped site from a backup, whichever database that was made on."
    done = "Restored"

    def carry_out(self, file: Path) -> dict[str, int]:
        return backups.restore(file)
