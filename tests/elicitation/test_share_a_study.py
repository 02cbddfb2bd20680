from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from tests.helpers import run, text_of, upload

ACCOUNT = {"username": "colleague", "password1": "a long phrase", "password2": "a long phrase"}


@pytest.fixture
def invitation(api, study):
    return api.post(f"/api/v1/studies/{study.pk}/members/", {"role": "viewer"}).json()


def test_an_invitation_makes_an_account_once(client, study, invitation):
    client.get(invitation["link"])
    assert client.post(invitation["link"], ACCOUNT).url == study.get_absolute_url()
    assert "View only" in text_of(client.get(study.get_absolute_url()))
    assert Client().post(invitation["link"], ACCOUNT | {"username": "second"}).status_code == 404


def test_someone_with_an_account_joins_and_the_owner_cannot_use_it_up(
    pages, outsider, browser_of, study, invitation
):
    assert "You own this study" in text_of(pages.post(invitation["link"]))
    browser_of(outsider).post(invitation["link"])
    assert study.members.get().user == outsider


def test_an_invitation_expires_or_is_withdrawn(api, client, study, invitation):
    study.members.update(invited_at=timezone.now() - timedelta(days=7, seconds=1))
    assert client.get(invitation["link"]).status_code == 404
    second = api.post(f"/api/v1/studies/{study.pk}/members/", {"role": "editor"}).json()
    api.delete(f"/api/v1/members/{second['id']}/")
    assert client.get(second["link"]).status_code == 404


def test_an_invitation_is_e_mailed(pages, study, settings, mailoutbox):
    settings.SENDS_EMAIL = True
    page = pages.post(
        reverse("team", args=[study.pk]), {"role": "editor", "email": "c@example.org"}, follow=True
    )
    assert (mailoutbox[0].to, page.context["invitation"]["link"] in mailoutbox[0].body) == (
        ["c@example.org"],
        True,
    )


def test_a_changed_role_and_a_removal_count_at_once(pages, api_of, outsider, study):
    member, theirs = study.members.create(user=outsider, role="viewer"), api_of(outsider)

    def rename():
        return theirs.patch(f"/api/v1/studies/{study.pk}/", {"name": "New"}).status_code

    assert rename() == 403
    pages.post(reverse("member", args=[member.pk]), {"role": "editor"})
    assert rename() == 200
    pages.post(reverse("member", args=[member.pk]), {"remove": "", "confirmed": "1"})
    assert rename() == 404


def test_the_log_says_who_changed_what_and_names_no_expert(api, api_of, client, outsider, study):
    study.members.create(user=outsider, role="editor")
    theirs, address = api_of(outsider), f"/api/v1/studies/{study.pk}/"
    theirs.patch(address, {"goal": "another", "criteria": ["Cost", "Speed", "Size"]})
    expert = api.post(f"{address}experts/", {"name": "Private Person"}).json()
    client.post(expert["link"])  # the expert's own doing
    theirs.patch(f"/api/v1/experts/{expert['id']}/", {"weight": 2})
    theirs.patch(f"/api/v1/experts/{expert['id']}/", {"weight": -1})  # refused
    upload(api, study, "imports", "a,b,value\nCost,Speed,3", preview=True)
    dataset = upload(theirs, study, "datasets", "a,b\n1,2\n2,3\n8,9\n9,9\n", name="t.csv").json()["id"]
    run(api, study, "clustering", dataset=dataset, k=2)
    api.delete(f"/api/v1/datasets/{dataset}/")
    api.delete(f"/api/v1/experts/{expert['id']}/")
    assert [(line["who"], line["what"]) for line in api.get(f"{address}changes/").json()["results"]][
        ::-1
    ] == [
        ("outsider", "Changed the study’s goal"),
        ("outsider", "Changed what is compared: added Size; removed Safety"),
        ("owner", "Added expert 1"),
        ("outsider", "Changed expert 1: weight"),
        ("outsider", "Uploaded “t”"),
        ("owner", "Started “Groups in t”"),
        ("owner", "Deleted “t”, with its reports"),
        ("owner", "Erased expert 1"),
    ]


def test_deleting_a_study_removes_its_files(api, study, django_capture_on_commit_callbacks):
    dataset = upload(api, study, "datasets", "a,b\n1,2\n2,3\n8,9\n9,9\n").json()["id"]
    folders = [f"datasets/{dataset}", f"runs/{run(api, study, 'clustering', dataset=dataset, k=2)['id']}"]
    assert all(map(default_storage.exists, folders))
    with django_capture_on_commit_callbacks(execute=True):
        api.delete(f"/api/v1/studies/{study.pk}/")
    assert not any(map(default_storage.exists, folders))
