from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from knox.models import AuthToken

from fuzzyweb.accounts import services
from fuzzyweb.accounts.forms import ChangeForm, EmailForm, ForgotForm, NewAccountForm, ResetForm
from fuzzyweb.accounts.models import SignInLink, User
from fuzzyweb.accounts.services import analyst
from fuzzyweb.web import rates
from fuzzyweb.web.forms import posted


@login_not_required
def enter(request: HttpRequest, secret: str) -> HttpResponse:
    """Only a POST uses the link up, so a terminal or mail scanner that opens it does no harm."""
    links = services.usable_link(secret)
    link = links.first()
    if link is None:
        return render(request, "accounts/link_expired.html", status=404)
    form = NewAccountForm(posted(request))
    if request.method == "POST" and (link.user or form.is_valid()) and links.delete()[0]:
        services.sign_in(request, link.user or form.save())
        request.session["may_reset_password"] = bool(link.user)
        return redirect("account" if link.user and link.user.has_usable_password() else "studies")
    return render(request, "accounts/enter.html", {"link": link, "form": form})


@login_not_required
def sign_up(request: HttpRequest) -> HttpResponse:
    if not settings.OPEN_SIGN_UP:
        raise Http404
    form = NewAccountForm(posted(request))
    if request.method == "POST":
        rates.spend(rates.SIGN_UPS, rates.address_of(request))
    if form.is_valid():
        services.sign_in(request, form.save())
        return redirect("studies")
    return render(request, "accounts/sign_up.html", {"form": form})


@login_not_required
def forgot(request: HttpRequest) -> HttpResponse:
    form = ForgotForm(posted(request))
    if form.is_valid() and settings.SENDS_EMAIL:
        rates.spend(rates.RESETS_ASKED, rates.address_of(request))
        services.send_resets(form.cleaned_data["name"])
        messages.success(request, "If that account has an e-mail address, a link is on its way.")
        return redirect("sign-in")
    return render(request, "accounts/forgot.html", {"form": form, "sends_email": settings.SENDS_EMAIL})


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user = analyst(request)
    # Someone who came in by a link may have forgotten the password, or never had one.
    by_link = request.session.get("may_reset_password")
    form_class = ResetForm if by_link else ChangeForm
    if "token" in request.POST:
        request.session["new_token"] = services.new_token(user)
        return redirect(f"{request.path}#tokens")
    sets_email = "email" in request.POST
    form = form_class(user, None if sets_email else posted(request))
    email_form = EmailForm(user, request.POST if sets_email else None)
    if form.is_bound or email_form.is_bound:
        rates.spend(rates.PASSWORD_CHECKS, user.pk)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        request.session.pop("may_reset_password", None)
        SignInLink.objects.filter(user=user).delete()
        messages.success(request, "Your password is set.")
        return redirect("account")
    if email_form.is_valid():
        User.objects.filter(pk=user.pk).update(email=email_form.cleaned_data["email"])
        messages.success(request, "Your e-mail address is saved.")
        return redirect("account")
    context = {
        "form": form,
        "by_link": by_link,
        "email_form": email_form,
        "new_token": request.session.pop("new_token", None),
        "tokens": AuthToken.objects.filter(user=user).order_by("-created"),
    }
    return render(request, "accounts/account.html", context)


@require_POST
def revoke_token(request: HttpRequest, key: str) -> HttpResponse:
    AuthToken.objects.filter(user=analyst(request), token_key=key).delete()
    messages.success(request, "The token no longer works.")
    return redirect("account")
