from fuzzyweb.accounts.models import SignInLink, User
from fuzzyweb.jobs.models import Pulse

__all__ = ["Pulse", "SignInLink", "User"]
