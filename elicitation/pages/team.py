"""Who shares a study, how they join it, and what they have changed."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from elicitation.models import Member, Role
from elicitation.models.team import INVITED_ROLES
from elicitation.services import team
from elicitation.services.access import get_part, get_study
from fuzzyweb.accounts.forms import NewAccountForm
from fuzzyweb.accounts.services import analyst, sign_in
from fuzzyweb.web.forms import ask_first, posted, refusals_as_messages, refusals_on

CHANGES_A_PAGE = 50


class InvitationForm(forms.Form):
    role = forms.ChoiceField(
        choices=INVITED_ROLES,
        initial=Role.VIEWER,
        help_text="Both see the experts’ answers and the data. An editor can also change and delete them.",
    )
    email = forms.EmailField(
        label="E-mail", required=False, max_length=254, help_text="Optional. You get the link too."
    )


@never_cache
def overview(request: HttpRequest, id: UUID) -> HttpResponse:
    study = get_study(request, id, None if request.method in ("GET", "HEAD") else Role.OWNER)
    form = InvitationForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            _, link, sent = team.invite(study, **form.cleaned_data)
            request.session[f"invitation {id}"] = {"link": link, "sent": sent}
            return redirect("team", id)
    context = {
        "study": study,
        "form": form,
        "invitation": request.session.pop(f"invitation {id}", None),
        "members": study.members.select_related("user"),
        "expired_before": timezone.now() - team.INVITATION_LIFETIME,
        "page": Paginator(study.changes.all(), CHANGES_A_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "team/overview.html", context)


@require_POST
def change(request: HttpRequest, id: UUID) -> HttpResponse:
    member = get_part(request, Member.objects.all(), id, Role.OWNER)
    removes, role = "remove" in request.POST, request.POST.get("role", "")
    renews = member.has_seen_links and (removes or role == Role.VIEWER)
    if renews and "confirmed" not in request.POST:
        return _ask_about_links(request, member, removes=removes)
    keep_links = "keep_links" in request.POST
    if removes:
        team.remove(member, keep_links=keep_links)
    elif role in dict(INVITED_ROLES):
        team.change_role(member, role, keep_links=keep_links)
    if renews and not keep_links:
        messages.success(
            request, "Every link is renewed. Send the experts their new ones from the Panel tab."
        )
    return redirect("team", member.study_id)


def _ask_about_links(request: HttpRequest, member: Member, *, removes: bool) -> HttpResponse:
    form = forms.Form()
    action = {"remove": "1"} if removes else {"role": Role.VIEWER.value}
    for name, value in (action | {"confirmed": "1"}).items():
        form.fields[name] = forms.CharField(initial=value, widget=forms.HiddenInput)
    form.fields["keep_links"] = forms.BooleanField(required=False, label="Keep the links as they are")
    loss = (
        f"{member} has seen the experts’ links, the open link and the shared links, so these will be "
        "renewed. The answers stay, but you must send out the new links."
    )
    button = f"Remove {member}" if removes else f"Make {member} a viewer"
    return ask_first(request, f"{button}?", loss, button, reverse("team", args=[member.study_id]), form=form)


@login_not_required
@never_cache
def invitation(request: HttpRequest, secret: str) -> HttpResponse:
    """Only a POST uses it up. Someone with no account makes one here."""
    member = team.open_invitation(secret).first()
    if member is None:
        return render(request, "accounts/link_expired.html", status=404)
    known = request.user.is_authenticated
    form = NewAccountForm(None if known else posted(request), initial={"email": member.email})
    if request.method == "POST" and (known or form.is_valid()):
        with refusals_as_messages(request):
            user = analyst(request) if known else form.save(commit=False)
            study = team.accept(secret, user)
            sign_in(request, user)
            return redirect(study)
    return render(request, "team/invitation.html", {"member": member, "form": form})
