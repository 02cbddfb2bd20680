from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from fuzzyweb.accounts import pages

urlpatterns = [
    path("sign-in/", LoginView.as_view(template_name="accounts/sign_in.html"), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("enter/<slug:secret>/", pages.enter, name="enter"),
    path("account/", pages.account, name="account"),
    path("account/tokens/<slug:key>/revoke/", pages.revoke_token, name="revoke-token"),
]
