from elicitation.models.expert import Consent, Expert, Mailing
from elicitation.models.response import Judgement, Response, Upload
from elicitation.models.study import Item, Study

__all__ = ["Consent", "Expert", "Item", "Judgement", "Mailing", "Response", "Study", "Upload"]
