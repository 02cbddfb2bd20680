from elicitation.models.expert import Consent, Expert, Mailing
from elicitation.models.response import Judgement, Response, Upload
from elicitation.models.study import Item, Role, Study
from elicitation.models.team import Change, Member

__all__ = [
    "Change",
    "Consent",
    "Expert",
    "Item",
    "Judgement",
    "Mailing",
    "Member",
    "Response",
    "Role",
    "Study",
    "Upload",
]
