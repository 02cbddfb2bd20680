"""Who is on the panel."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db.models import Count, Max, Q

from elicitation import limits
from elicitation.models import Expert, Response, Study
from elicitation.models.expert import new_token
from elicitation.services import log
from elicitation.services.changes import announce_change, editing
from elicitation.services.gaps import submitted_responses
from elicitation.signals import expert_erased
from fuzzyweb.accounts.services import digest_of
from fuzzyweb.errors import Refusal
from fuzzyweb.text import name_key, tidy
from fuzzyweb.web import rates

RANKING_FIELDS = {"name", "weight", "group", "excluded"}


@dataclass(frozen=True)
class Turnout:
    """This round's. Everyone on the panel counts as invited, by e-mail or by a copied link."""

    invited: int
    started: int
    submitted: int
    finished: int  # of those, the ones who lack no part

    @property
    def submitted_with_gaps(self) -> int:
        return self.submitted - self.finished


def add_experts(study: Study, people: Sequence[dict[str, Any]]) -> list[Expert]:
    with editing(study):
        taken = _names(study)
        if len(taken) + len(people) > limits.EXPERTS:
            raise Refusal(f"A panel has at most {limits.EXPERTS:,} experts.")
        last = max(study.last_erased, study.experts.aggregate(last=Max("position"))["last"] or 0)
        experts = [
            Expert(study=study, position=position, **person)
            for position, person in enumerate(people, last + 1)
        ]
        for expert in experts:
            _check(expert, taken)
            taken.add(name_key(expert.name))
        if experts:
            numbers = f"s {last + 1} to {last + len(experts)}" if experts[1:] else f" {last + 1}"
            log.record(study, f"Added expert{numbers}")
        return Expert.objects.bulk_create(experts)


def join(study: Study, name: str, device: str, address: str) -> Expert:
    """By the open link, once for each name on each device.

    A name that was taken on another device gets a number, since a refusal would tell who is here.
    """
    rates.spend(rates.JOINS, f"{study.pk} {address}")
    joined_as = digest_of(f"{device} {name_key(name)}")
    with editing(study):
        if known := study.experts.filter(joined_as=joined_as).first():
            return known
        taken = _names(study)
        candidates = (name if number == 1 else f"{name} ({number})" for number in count(1))
        free = next(candidate for candidate in candidates if name_key(candidate) not in taken)
        return add_experts(study, [{"name": free, "joined_as": joined_as}])[0]


def update_expert(expert: Expert, **fields: Any) -> None:
    with editing(expert.study):
        expert.refresh_from_db(fields=list(fields))
        changed = {name for name, value in fields.items() if getattr(expert, name) != value}
        for name in changed:
            setattr(expert, name, fields[name])
        _check(expert, _names(expert.study, but=expert))
        if changed:
            fields_named = log.in_words("link" if name == "token" else name for name in changed)
            log.record(expert.study, f"Changed expert {expert.position}: {fields_named}")
        if changed & {"email", "token"}:
            expert.invited_at = None  # what was sent before no longer leads them here
            changed.add("invited_at")
        expert.save(update_fields=changed)
        if changed & RANKING_FIELDS and _has_submitted(expert):
            announce_change(expert.study)


def set_link(expert: Expert, *, enabled: bool) -> None:
    """Renew or revoke. Either way the old link stops working, and the answers stay."""
    update_expert(expert, token=new_token() if enabled else None)


def erase_expert(expert: Expert) -> None:
    study = expert.study
    with editing(study):
        expert.refresh_from_db(fields=["token"])  # which raises if another request has erased them
        had_counted = _has_submitted(expert)
        expert_erased.send(Expert, expert=expert)
        log.record(study, f"Erased expert {expert.position}")
        study.last_erased = max(study.last_erased, expert.position)
        study.erasures += 1
        study.save(update_fields=["last_erased", "erasures"])
        expert.delete()
        study.mailings.update(notices=[])  # they may name the expert
        study.uploads.all().delete()
        if had_counted:
            announce_change(study)


def turnout(study: Study) -> Turnout:
    started = Response.objects.filter(expert__study=study, round=study.round).count()
    counts = submitted_responses(study, study.round).aggregate(
        submitted=Count("pk"), finished=Count("pk", filter=Q(lacking_groups=[]))
    )
    return Turnout(invited=study.experts.count(), started=started, **counts)


def _has_submitted(expert: Expert) -> bool:
    return expert.responses.exclude(submitted_at=None).exists()


def _names(study: Study, but: Expert | None = None) -> set[str]:
    others = study.experts.exclude(pk=but.pk) if but else study.experts.all()
    return {name_key(name) for name in others.values_list("name", flat=True)}


def _check(expert: Expert, taken: set[str]) -> None:
    expert.name, expert.group = tidy(expert.name), tidy(expert.group)
    for field, text in (("name", expert.name), ("group", expert.group)):
        if len(text) > limits.NAME_LENGTH:
            raise Refusal(f"“{text[:40]}…” is over {limits.NAME_LENGTH} characters.", field)
    if not expert.name:
        raise Refusal("An expert needs a name.", "name")
    if name_key(expert.name) in taken:
        raise Refusal(f"“{expert.name}” is already on the panel. Give each their own name.", "name")
    if not 1e-6 <= expert.weight <= 1e6:
        raise Refusal(f"The weight of “{expert.name}” must be above 0, up to a million.", "weight")
    try:
        if expert.email:
            validate_email(expert.email[:255])
    except ValidationError:
        raise Refusal(f"“{expert.email[:80]}” is not an e-mail address.", "email") from None
