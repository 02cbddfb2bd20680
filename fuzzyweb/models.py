from fuzzyweb.accounts.models import SignInLink, User
from fuzzyweb.jobs.models import Pulse
from fuzzyweb.web.rates import Spent
from fuzzyweb.web.repeats import SentForm

__all__ = ["Pulse", "SentForm", "SignInLink", "Spent", "User"]
