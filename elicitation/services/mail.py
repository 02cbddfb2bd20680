"""Invitations and reminders, sent by the worker."""

from smtplib import SMTPDataError, SMTPException, SMTPRecipientsRefused
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage, mailers
from django.db.models import F, Q, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from elicitation.design.hierarchy import Hierarchy
from elicitation.models import Expert, Mailing, Study
from elicitation.services import log
from elicitation.services.changes import editing
from elicitation.services.gaps import finished_responses
from fuzzyweb.errors import Refusal
from fuzzyweb.jobs.models import PENDING
from fuzzyweb.jobs.queues import enqueue
from fuzzyweb.jobs.worker import Progress
from fuzzyweb.text import counted, tidy
from fuzzyweb.web import rates


def recipients(study: Study, kind: str) -> QuerySet[Expert]:
    """Invitations go to those who have had none, reminders to those who have. None has finished."""
    finished = finished_responses(study)
    reachable = study.experts.exclude(email="").exclude(token=None).filter(excluded=False)
    waiting = reachable.exclude(pk__in=finished.values("expert"))
    return waiting.filter(invited_at__isnull=kind == Mailing.Kind.INVITATION)


def start_mailing(study: Study, kind: str) -> Mailing:
    with editing(study):
        if not settings.SENDS_EMAIL:
            raise Refusal("This site has no EMAIL_URL, so copy the links and send them yourself.")
        if not study.is_open:
            raise Refusal("The round is closed, so experts could not answer.")
        if not Hierarchy.of(study).groups:
            raise Refusal("The study has nothing to compare yet. Add criteria first.")
        if pending := study.mailings.filter(kind=kind, status__in=PENDING).first():
            return pending  # a double click
        if not (count := recipients(study, kind).count()):
            raise Refusal(f"No expert with an e-mail address is due any {kind}.")
        rates.spend(rates.EMAILS, study.owner_id, count)
        log.record(study, f"Sent {counted(count, kind)}")
        mailing = study.mailings.create(kind=kind)
        enqueue(mailing)
        return mailing


def deliver(mailing: Mailing, progress: Progress) -> dict[str, Any]:
    """Each expert is marked as their message goes, so another attempt takes up where this ended."""
    study = mailing.study
    stamp = "invited_at" if mailing.kind == Mailing.Kind.INVITATION else "reminded_at"
    not_yet = Q(**{stamp: None}) | Q(**{f"{stamp}__lt": mailing.created_at})
    due = recipients(study, mailing.kind).filter(not_yet)
    experts = list(due.values_list("pk", flat=True))
    minutes = Hierarchy.of(study).minutes(study.questions)
    refused = []
    try:
        with mailers.default as connection, translation.override(study.language):
            for number, pk in enumerate(experts):
                progress(number / len(experts), "Sending")
                if not (expert := due.filter(pk=pk).first()):  # erased or changed meanwhile
                    continue
                try:
                    connection.send_messages([_message(mailing, expert, minutes)])
                except SMTPRecipientsRefused, SMTPDataError:
                    refused.append(pk)
                    continue
                study.experts.filter(pk=expert.pk).update(**{stamp: timezone.now()})
                mailing.row().update(sent=F("sent") + 1)
    except (SMTPException, OSError) as error:
        raise Refusal(f"The mail server failed: {error}. Send again to reach the rest.") from None
    addresses = study.experts.filter(pk__in=refused).values_list("email", flat=True)  # none erased
    return {"notices": [f"The mail server refused the message to {each}." for each in addresses]}


def _message(mailing: Mailing, expert: Expert, minutes: int) -> EmailMessage:
    study = mailing.study
    reminder = mailing.kind == Mailing.Kind.REMINDER
    subject = _("Reminder: %(study)s") if reminder else _("Invitation: %(study)s")
    context = {"study": study, "expert": expert, "minutes": minutes, "reminder": reminder}
    body = render_to_string("expert/invitation.txt", context)
    return EmailMessage(tidy(subject % {"study": study.name}), body, to=[expert.email])
