from fuzzyweb.accounts.models import SignInLink, User
from fuzzyweb.jobs.models import Pulse
from fuzzyweb.rates import Spent

__all__ = ["Pulse", "SignInLink", "Spent", "User"]
