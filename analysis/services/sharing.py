"""Read-only links to reports, and every other link that leads into a study."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils import timezone

from analysis.kinds.common.anonymity import why_too_few
from analysis.kinds.kind import SMALLEST_GROUP, any_small
from analysis.kinds.study_report.parts import parts_of
from analysis.models.run import BULKY, Run
from elicitation.models import Member, Study
from elicitation.models.expert import new_token
from elicitation.services import log
from elicitation.services.team import INVITATION_LIFETIME
from fuzzyweb.errors import Refusal
from fuzzyweb.jobs.models import Status


@dataclass(frozen=True)
class LiveLinks:
    reports: list[Run]
    open_link: str | None
    experts: int  # who have a private link
    invitations: list[Member]


def set_shared(run: Run, *, shared: bool) -> None:
    """Sharing again keeps the link. After it is revoked, the next one is new."""
    if shared and (problem := why_not_shareable(run)):
        raise Refusal(problem)
    run.share_token = (run.share_token or new_token()) if shared else None
    run.save(update_fields=["share_token"])
    log.record(run.study, f"{'Shared' if shared else 'Stopped sharing'} “{run}”")


def why_not_shareable(run: Run) -> str:
    """Or nothing. Each visit to a link asks again, since an erasure can shrink the panel behind it."""
    if run.status != Status.DONE:
        return "Only a finished run has a report to share."
    for part in [run, *parts_of(run)]:
        if part.dataset_id and part.inputs["data"]["kept"] < SMALLEST_GROUP:
            return f"A report on fewer than {SMALLEST_GROUP} rows cannot be shared."
        if any_small(part.inputs.get("target", {}).get("sizes", [])):
            return f"A report that names a class of under {SMALLEST_GROUP} rows cannot be shared."
        if problem := why_too_few(part):
            return problem
    return ""


def shared_runs(study: Study) -> QuerySet[Run]:
    return study.runs.exclude(share_token=None).defer(*BULKY)


def live_links(study: Study) -> LiveLinks:
    invitations = study.members.filter(user=None, invited_at__gt=timezone.now() - INVITATION_LIFETIME)
    experts = study.experts.exclude(token=None).count()
    return LiveLinks(list(shared_runs(study)), study.open_link, experts, list(invitations))


def renew_shared_links(study: Study) -> None:
    for run in shared_runs(study):
        run.row().update(share_token=new_token())
