from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from fuzzyweb.accounts import pages
from fuzzyweb.accounts.forms import SignInForm

sign_in = LoginView.as_view(
    template_name="accounts/sign_in.html",
    form_class=SignInForm,
    extra_context={"open_sign_up": settings.OPEN_SIGN_UP},
)

urlpatterns = [
    path("sign-in/", sign_in, name="sign-in"),
    path("sign-up/", pages.sign_up, name="sign-up"),
    path("forgot/", pages.forgot, name="forgot"),
    path("sign-out/", login_not_required(LogoutView.as_view()), name="sign-out"),
    path("enter/<slug:secret>/", pages.enter, name="enter"),
    path("account/", pages.account, name="account"),
    path("account/tokens/<slug:key>/revoke/", pages.revoke_token, name="revoke-token"),
]
