import io
import logging
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from fuzzyweb.accounts.services import new_sign_in_link
from fuzzyweb.models import SignInLink
from fuzzyweb.serving.logs import LinkHidingFormatter

PASSWORDS = {"password1": "a long phrase", "password2": "a long phrase"}


def signed_in(client):
    return client.get(reverse("studies")).status_code == 200


def test_a_link_is_used_up_by_a_post_and_not_by_a_look(client, owner):
    link = new_sign_in_link(owner)
    client.get(link)
    assert not signed_in(client)
    client.post(link)
    assert signed_in(client)
    assert Client().post(link).status_code == 404


def test_a_link_expires(client, owner):
    link = new_sign_in_link(owner)
    SignInLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert client.post(link).status_code == 404


def test_only_the_first_account_is_made_by_link(client, db):
    link, spare = new_sign_in_link(None), new_sign_in_link(None)
    client.post(link, {"username": "first", "password1": "1", "password2": "1"})
    assert not signed_in(client)
    client.post(link, {"username": "first", **PASSWORDS})
    assert signed_in(client)
    assert Client().post(spare, {"username": "second", **PASSWORDS}).status_code == 404


def test_wrong_passwords_lock_one_name_and_not_the_address(client, owner, django_user_model):
    django_user_model.objects.create_user("colleague", password="another one")
    for password in ["wrong"] * 10 + ["correct horse"]:
        client.post(reverse("sign-in"), {"username": "owner", "password": password})
    assert not signed_in(client)
    client.post(reverse("sign-in"), {"username": "colleague", "password": "another one"})
    assert signed_in(client)


def test_a_password_is_reset_without_the_old_one_only_after_a_link(client, pages, owner):
    new = {f"new_{name}": value for name, value in PASSWORDS.items()}
    assert pages.post(reverse("account"), new).status_code == 200
    client.post(new_sign_in_link(owner))
    assert client.post(reverse("account"), new).status_code == 302


@pytest.mark.django_db(transaction=True)
def test_the_token_command_prints_a_token_and_nothing_else(client):
    with pytest.raises(CommandError, match="--create"):
        call_command("token", "script")
    printed = io.StringIO()
    call_command("token", "script", "--create", stdout=printed)
    [token] = printed.getvalue().splitlines()
    assert client.get("/api/v1/studies/", headers={"Authorization": f"Bearer {token}"}).status_code == 200


def test_a_token_made_on_the_page_can_be_revoked_there(client, pages):
    page = pages.post(reverse("account"), {"token": ""}, follow=True)
    headers = {"Authorization": f"Bearer {page.context['new_token']}"}
    assert client.get("/api/v1/studies/", headers=headers).status_code == 200
    pages.post(reverse("revoke-token", args=[page.context["tokens"][0].token_key]))
    assert client.get("/api/v1/studies/", headers=headers).status_code == 401


def test_private_links_stay_out_of_logs(expert):
    record = logging.makeLogRecord({"msg": "Error: %s", "args": (expert.link,)})
    assert expert.token not in LinkHidingFormatter().format(record)


def test_a_weak_password_is_faulted_where_it_was_chosen(client, db):
    typed = {"username": "first", "password1": "123", "password2": "123"}
    assert list(client.post(new_sign_in_link(None), typed).context["form"].errors) == ["password1"]


def test_sign_in_takes_an_e_mail_address_even_one_that_two_accounts_share(client, django_user_model):
    for name in ("first", "second"):
        django_user_model.objects.create_user(name, "lab@example.org", f"password of {name}")
    reply = client.post(
        "/sign-in/", {"username": "Lab@example.org", "password": "password of second"}, follow=True
    )
    assert reply.context["user"].username == "second"
