from fuzzyweb.accounts import services
from fuzzyweb.accounts.models import User
from fuzzyweb.management.commands import token


class Command(token.Command):
    help = "Print a one-time sign-in link, for a new colleague or a forgotten password."

    def credential(self, user: User) -> str:
        return services.new_sign_in_link(user)
