from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command

from fuzzyweb.accounts import services
from fuzzyweb.accounts.models import User
from fuzzyweb.errors import Refusal


class Command(BaseCommand):
    help = "Print a new API token, and nothing else."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--create", action="store_true", help="make the account if need be")

    def handle(self, *args: Any, username: str, create: bool, **options: Any) -> None:
        call_command("migrate", verbosity=0)
        try:
            user = services.find_account(username, create=create)
        except Refusal as refusal:
            raise CommandError(refusal) from None
        self.stdout.write(self.credential(user))

    def credential(self, user: User) -> str:
        return services.new_token(user)
