"""The colleagues who share a study."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from elicitation.models import Expert, Member, Role, Study
from elicitation.models.expert import new_token
from elicitation.services.changes import editing
from elicitation.services.log import record
from elicitation.signals import links_renewed
from fuzzyweb.accounts.models import User
from fuzzyweb.accounts.services import digest_of, send_link
from fuzzyweb.errors import Refusal
from fuzzyweb.web import rates

INVITATION_LIFETIME = timedelta(days=7)
MOST_MEMBERS = 100


def invite(study: Study, role: str, email: str = "") -> tuple[Member, str, bool]:
    """Also its one-time link, which is not stored, and whether that was e-mailed."""
    rates.spend(rates.INVITATIONS, study.owner_id)
    secret = secrets.token_urlsafe(24)
    with editing(study):
        if email:  # one live invitation is enough, and a spare one would outlast a removal
            study.members.filter(user=None, email__iexact=email).delete()
        if study.members.count() >= MOST_MEMBERS:
            raise Refusal(f"A study has at most {MOST_MEMBERS} colleagues and invitations.")
        member = study.members.create(role=role, email=email, digest=digest_of(secret))
        record(study, f"Invited {member} as {role}")
    link = settings.PUBLIC_URL + reverse("invitation", args=[secret])
    words = f"{study.owner} invites you to “{study}”, as {role}. This link works once, within a week:"
    return member, link, send_link(email, f"Invitation: {study}", words, link)


def open_invitation(secret: str) -> QuerySet[Member]:
    since = timezone.now() - INVITATION_LIFETIME
    return Member.objects.filter(digest=digest_of(secret), invited_at__gt=since)


@transaction.atomic
def accept(secret: str, user: User) -> Study:
    """A new `user` is saved only if the invitation still stands. An editor is not demoted."""
    member = open_invitation(secret).select_for_update().first()
    if member is None:
        raise Refusal("This invitation is used or has expired.")
    study = member.study
    if user == study.owner:
        raise Refusal("You own this study. Pass the link on to your colleague.")
    if user.pk is None:
        user.save()
    if study.members.filter(user=user, role=Role.EDITOR).exists():
        member.role = Role.EDITOR
    study.members.filter(user=user).delete()
    member.user, member.digest = user, None
    member.save()
    study.changes.create(who=user.username, what=f"Joined as {member.role}")
    return study


def change_role(member: Member, role: str, *, keep_links: bool = False) -> None:
    with editing(member.study):
        if role != Role.EDITOR and member.has_seen_links and not keep_links:
            renew_links(member.study)
        member.role = role
        member.save(update_fields=["role"])
        record(member.study, f"Made {member} {role}")


def remove(member: Member, *, keep_links: bool = False) -> None:
    """Any other invitation to their address goes too."""
    study = member.study
    with editing(study):
        record(study, f"{'Removed' if member.user else 'Withdrew the invitation of'} {member}")
        if member.has_seen_links and not keep_links:
            renew_links(study)
        for address in filter(None, (member.email, member.user and member.user.email)):
            study.members.filter(user=None, email__iexact=address).delete()
        member.delete()


def renew_links(study: Study) -> None:
    """While `editing`: replace every live link that an editor can see. Invitations are then due again."""
    experts = list(study.experts.exclude(token=None).only("study"))
    for expert in experts:
        expert.token, expert.invited_at = new_token(), None
    Expert.objects.bulk_update(experts, ["token", "invited_at"], batch_size=200)
    study.open_token = study.open_token and new_token()
    study.save(update_fields=["open_token"])
    links_renewed.send(Study, study=study)
    record(study, "Renewed every link")
