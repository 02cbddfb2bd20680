from django.contrib import messages
from django.contrib.auth import forms, login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from knox.models import AuthToken

from fuzzyweb.accounts import services
from fuzzyweb.accounts.models import User
from fuzzyweb.accounts.services import analyst
from fuzzyweb.forms import posted


class FirstAccountForm(forms.UserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": ""}


@login_not_required
def enter(request: HttpRequest, secret: str) -> HttpResponse:
    """Only a POST uses the link up, so a terminal or mail scanner that opens it does no harm."""
    links = services.usable_link(secret)
    link = links.first()
    if link is None:
        return render(request, "accounts/link_expired.html", status=404)
    form = FirstAccountForm(posted(request))
    if request.method == "POST" and (link.user or form.is_valid()) and links.delete()[0]:
        login(request, link.user or form.save(), "django.contrib.auth.backends.ModelBackend")
        request.session["may_reset_password"] = True
        return redirect("studies")
    return render(request, "accounts/enter.html", {"link": link, "form": form})


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user = analyst(request)
    # Someone who came in by a link may have forgotten the password, or never had one.
    by_link = request.session.get("may_reset_password")
    form_class = forms.SetPasswordForm if by_link else forms.PasswordChangeForm
    wants_token = "token" in request.POST
    form = form_class(user, None if wants_token else posted(request))
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        request.session.pop("may_reset_password", None)
        messages.success(request, "Your password is set.")
        return redirect("account")
    context = {
        "form": form,
        "new_token": services.new_token(user) if wants_token else None,
        "tokens": AuthToken.objects.filter(user=user).order_by("-created"),
    }
    return render(request, "accounts/account.html", context)


@require_POST
def revoke_token(request: HttpRequest, key: str) -> HttpResponse:
    AuthToken.objects.filter(user=analyst(request), token_key=key).delete()
    messages.success(request, "The token no longer works.")
    return redirect("account")
