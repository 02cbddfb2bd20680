"""What an expert does on their own pages. Each act is stored before it is acknowledged."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from elicitation.asking.questionnaire import Questionnaire
from elicitation.design.hierarchy import Group, Pair
from elicitation.design.scales import Answer, Scale
from elicitation.models import Expert, Judgement, Response
from elicitation.models.response import PAIR
from elicitation.services.changes import announce_change, editing
from fuzzyweb.errors import Refusal
from fuzzyweb.text import name_key


class RoundClosed(Refusal):
    pass


def needs_consent(expert: Expert) -> bool:
    """A changed text is asked for again, and both records are kept."""
    text = expert.study.consent
    return bool(text) and not expert.consents.filter(text=text).exists()


def current_response(expert: Expert) -> Response | None:
    return expert.responses.filter(round=expert.study.round).first()


def start(expert: Expert, *, consent: str = "") -> Response:
    """Begin this round, from the expert's own last answers if they have any."""
    with editing(expert.study):
        _check_open(expert, expert.study.round)
        if consent:
            expert.consents.get_or_create(text=consent)
        if response := current_response(expert):
            return response
        last = expert.responses.order_by("round").last()
        response = expert.responses.create(
            round=expert.study.round,
            skipped_groups=last.skipped_groups if last else [],
            stopped_groups=last.stopped_groups if last else [],
        )
        if last:
            carried = last.judgements.order_by("pk").values(
                "a_id", "b_id", "under_id", "low", "middle", "high", "label"
            )
            Judgement.objects.bulk_create(
                Judgement(response=response, carried=True, **row) for row in carried
            )
            put_on_scale(response.judgements.all(), expert.study.labels)
        return response


def put_on_scale(judgements: QuerySet[Judgement], scale: Scale) -> None:
    """Experts answer in words, so each answer takes the numbers that its label has now.

    An answer whose label is gone keeps the numbers that it had.
    """
    levels = {name_key(level.label): level for level in scale.levels}
    for label in set(judgements.values_list("label", flat=True).distinct()):
        if level := levels.get(name_key(label)):
            for side, answer in (("middle__gte", level), ("middle__lt", level.flipped())):
                low, middle, high = answer.value
                matching = judgements.filter(label=label, **{side: 1})
                matching.update(low=low, middle=middle, high=high, label=answer.label)


def save_answers(response: Response, answers: Mapping[Pair, Answer | None]) -> None:
    """None skips a pair. An answer in a group that was skipped takes the group up again."""
    with _changing(response):
        for pair, answer in answers.items():
            under, a, b = pair.key
            place = {"under_id": under, "a_id": a, "b_id": b}
            judgement = response.judgements.filter(**place).first()
            judgement = judgement or Judgement(response=response, **place)
            judgement.revise(pair.orient(answer))
            judgement.save()
            if answer and pair.group.key in response.skipped_groups:
                response.skipped_groups.remove(pair.group.key)
                response.save(update_fields=["skipped_groups"])


def save_comment(response: Response, pair: Pair | None, comment: str) -> None:
    """On a pair, which stays open if it was, or on the whole response."""
    with _changing(response, matters=False):
        if pair:
            place = dict(zip(PAIR, pair.key, strict=True))
            new = {"comment": comment, "carried": True}
            response.judgements.update_or_create(**place, defaults={"comment": comment}, create_defaults=new)
        else:
            response.comment = comment
            response.save(update_fields=["comment"])


def keep_answer(response: Response, pair: Pair) -> None:
    under, a, b = pair.key
    with _changing(response, matters=False):
        response.judgements.filter(under_id=under, a_id=a, b_id=b).update(kept=True)


def skip_group(response: Response, group: Group, *, skipped: bool = True) -> None:
    """Answers already given in it are kept, and count again if it is taken up again."""
    with _changing(response):
        others = [key for key in response.skipped_groups if key != group.key]
        response.skipped_groups = [*others, group.key] if skipped else others
        response.save(update_fields=["skipped_groups"])


def stop_group(response: Response, group: Group) -> None:
    """Ask no more here, if the study allows that and the ranking has settled."""
    with _changing(response, matters=False):
        if Questionnaire.of(response.expert.study, response).sections[group.key].may_stop:
            response.stopped_groups.append(group.key)
            response.save(update_fields=["stopped_groups"])


def submit(response: Response) -> None:
    """From now on the response counts, later revisions included."""
    with _changing(response):
        questionnaire = Questionnaire.of(response.expert.study, response)
        if not questionnaire.started:
            raise Refusal(_("There are no answers to submit yet."))
        if pair := questionnaire.joining_pair:
            pattern = _("One more answer is needed to link the others: %(a)s against %(b)s.")
            raise Refusal(pattern % {"a": pair.a, "b": pair.b})
        response.submitted_at = response.submitted_at or timezone.now()
        response.judgements.filter(carried=True).update(carried=False)
        response.save(update_fields=["submitted_at"])


@contextmanager
def _changing(response: Response, *, matters: bool = True) -> Iterator[None]:
    expert = response.expert
    with editing(expert.study):
        _check_open(expert, response.round)
        response.refresh_from_db(fields=["submitted_at", "skipped_groups", "stopped_groups"])
        yield
        if matters and response.submitted_at:
            response.lacking_groups = None
            response.save(update_fields=["lacking_groups"])
            announce_change(expert.study)


def _check_open(expert: Expert, round: int) -> None:
    """Called with the study locked. Raises `Expert.DoesNotExist` if they have just been erased."""
    expert.refresh_from_db(fields=["token"])
    if not expert.study.is_open or expert.study.round != round:
        raise RoundClosed(_("This round has closed, so that change was not saved."))
