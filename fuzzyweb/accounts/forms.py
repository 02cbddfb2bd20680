from typing import Any

from django import forms
from django.contrib.auth.forms import (
    AuthenticationForm,
    PasswordChangeForm,
    SetPasswordForm,
    UserCreationForm,
)

from fuzzyweb.accounts.models import User
from fuzzyweb.web import rates


class NewPassword(forms.BaseForm):
    """Says the rules in a line, and puts a weak password's fault under the box that it was chosen in."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.first, again = (name for name in self.fields if name.endswith(("1", "2")))
        self.fields[self.first].help_text = "At least 8 characters. Not a common one, or only digits."
        self.fields[again].label, self.fields[again].help_text = "Password again", ""

    def validate_password_for_user(self, user: User, password_field_name: str = "") -> None:
        super().validate_password_for_user(user, self.first)  # type: ignore[misc]


class ResetForm(NewPassword, SetPasswordForm):
    pass


class ChangeForm(NewPassword, PasswordChangeForm):
    pass


class NewAccountForm(NewPassword, UserCreationForm):
    class Meta:
        model = User
        fields = ["username", "email"]
        labels = {"email": "E-mail"}
        help_texts = {"username": "", "email": "Optional. A forgotten password is reset through it."}


class SignInForm(AuthenticationForm):
    username = forms.CharField(
        label="Username or e-mail",
        widget=forms.TextInput({"autofocus": True, "autocapitalize": "none", "autocomplete": "username"}),
    )

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        name: Any = self.fields["username"]
        name.max_length = name.widget.attrs["maxlength"] = 254

    def clean_username(self) -> str:
        """An address stands for its account. Several may share one, and then the password chooses."""
        name = self.cleaned_data["username"]
        if User.objects.filter(username=name).exists():
            return name
        users = list(User.objects.filter(email__iexact=name).order_by("pk")[:5])
        if len(users) > 1:
            users.sort(key=lambda user: not user.check_password(self.data.get("password", "")))
        return users[0].username if users else name

    def clean(self) -> dict[str, Any]:
        """Beside the lock on each name, this stops one address from trying name after name."""
        assert self.request
        rates.spend(rates.SIGN_INS, rates.address_of(self.request))
        return super().clean()


class EmailForm(forms.Form):
    """Whoever sets the address can reset the password, so that takes the password."""

    email = forms.EmailField(label="E-mail", required=False, max_length=254)
    password = forms.CharField(label="Your password", strip=False, widget=forms.PasswordInput)

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data, initial={"email": user.email})
        self.user = user

    def clean_password(self) -> str:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That is not your password.")
        return ""


class ForgotForm(forms.Form):
    name = forms.CharField(label="Username or e-mail", max_length=254)
