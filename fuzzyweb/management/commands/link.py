import os

from django.conf import settings

from fuzzyweb.accounts import services
from fuzzyweb.accounts.models import User
from fuzzyweb.management.commands import token
from fuzzyweb.serving.home import last_served_address


class Command(token.Command):
    help = "Print a one-time sign-in link, for a new colleague or a forgotten password."

    def credential(self, user: User) -> str:
        if not os.environ.get("FUZZYWEB_URL"):
            settings.PUBLIC_URL = last_served_address(settings.HOME) or settings.PUBLIC_URL
        return services.new_sign_in_link(user)
