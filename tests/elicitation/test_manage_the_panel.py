import json

import pytest
from django.test import Client
from django.urls import reverse
from pytest import approx

from analysis.models import Run
from elicitation.services.experts import add_experts, erase_expert
from elicitation.services.mail import deliver, start_mailing
from fuzzyweb.errors import Refusal
from tests.helpers import Visitor, drain, ranking_of, respond_flat, text_of, weights_of
from tests.site.running import free_port
from tests.smtp import mail_server


@pytest.fixture
def smtp_port(settings):
    port, backend = free_port(), "django.core.mail.backends.smtp.EmailBackend"
    settings.MAILERS = {"default": {"BACKEND": backend, "OPTIONS": {"host": "127.0.0.1", "port": port}}}
    settings.SENDS_EMAIL = True
    return port


@pytest.fixture
def inbox(smtp_port):
    with mail_server(smtp_port) as received:
        yield received


def mail(api, study, kind):
    reply = api.post(f"/api/v1/studies/{study.pk}/mailings/", {"kind": kind})
    drain()
    return reply if reply.status_code != 202 else study.mailings.first()


def test_a_pasted_list_is_added_whole_or_not_at_all(pages, study):
    address = reverse("panel", args=[study.pk])
    refused = pages.post(address, {"people": "P1\nP2, p2@example.org\np1"})
    assert "“p1” is already on the panel" in text_of(refused)
    assert "P2, p2@example.org" in refused.content.decode()
    assert not study.experts.exists()
    page = pages.post(address, {"people": "P1\nP2, p2@example.org, Nurses, 2"}, follow=True)
    assert all(expert.link in page.content.decode() for expert in study.experts.all())
    assert list(study.experts.values_list("group", "weight")) == [("", 1), ("Nurses", 2)]


def test_a_panel_has_at_most_5000(study):
    with pytest.raises(Refusal, match="at most 5,000 experts"):
        add_experts(study, [{"name": f"P{number}"} for number in range(5_001)])


def test_invited_started_and_finished_are_counted(api, study, expert):
    Visitor(expert).start()
    respond_flat(study, "P2", [1, 1, 1])
    add_experts(study, [{"name": "P3"}])
    turnout = api.get(f"/api/v1/studies/{study.pk}/").json()["turnout"]
    assert turnout == {"invited": 3, "started": 2, "finished": 1}


def test_invitations_go_once_and_reminders_to_those_not_finished(api, make_study, inbox):
    study = make_study(name="R&D\nBcc: x@example.org <b>")
    people = [{"name": name, "email": f"{name}@example.org"} for name in ("p1", "nobody", "p2")]
    first, _, second = add_experts(study, people)
    mailing = mail(api, study, "invitation")
    assert (mailing.status, mailing.sent) == ("done", 2)
    assert "nobody@example.org" in mailing.notices[0]
    assert [message["To"] for message in inbox] == ["p1@example.org", "p2@example.org"]
    assert inbox[0]["Subject"] == "Invitation: R&D Bcc: x@example.org <b>"
    assert first.link in inbox[0].get_content()
    assert second.link not in inbox[0].get_content()

    assert mail(api, study, "invitation").sent == 0
    respond_flat(study, "p1", [1, 1, 1])
    mail(api, study, "reminder")
    assert [message["To"] for message in inbox[2:]] == ["p2@example.org"]


def test_experts_erased_during_a_mailing_get_no_message_and_no_notice(study, inbox):
    people = [{"name": name, "email": f"{name}@example.org"} for name in ("nobody", "p2", "p3")]
    refused, unreached, _ = add_experts(study, people)

    def erase_after_the_first(share, step):
        if share == 1 / 3:
            erase_expert(refused)
            erase_expert(unreached)

    assert deliver(start_mailing(study, "invitation"), erase_after_the_first) == {"notices": []}
    assert [message["To"] for message in inbox] == ["p3@example.org"]


def test_an_erased_experts_number_is_not_given_again(study):
    erase_expert(add_experts(study, [{"name": "P1"}])[0])
    assert add_experts(study, [{"name": "P2"}])[0].position == 2


def test_a_mail_server_that_is_down_is_named_and_nobody_is_marked(api, study, smtp_port):
    add_experts(study, [{"name": "P1", "email": "p1@example.org"}])
    assert "The mail server failed" in mail(api, study, "invitation").error
    assert study.experts.get().invited_at is None


def test_without_email_url_mail_is_refused(api, study):
    assert "EMAIL_URL" in str(mail(api, study, "invitation").json())


def test_the_open_link_gives_each_a_link_of_their_own(pages, study, expert):
    poster = pages.post(reverse("open-link", args=[study.pk]), follow=True)
    assert "data:image/svg+xml" in poster.content.decode()
    study.refresh_from_db()
    phone = Client()
    joined = phone.post(study.open_link, {"name": expert.name}, follow=True)
    assert "Which matters more" in text_of(joined)
    newcomer = study.experts.last()
    assert newcomer.name == "First expert (2)"
    assert newcomer.token not in phone.get(study.open_link).content.decode()
    pages.post(reverse("open-link", args=[study.pk]), {"disable": ""})
    assert phone.get(study.open_link).status_code == 404


def test_a_link_can_be_renewed_and_revoked(api, client, expert):
    renewed = api.post(f"/api/v1/experts/{expert.pk}/link/").json()["link"]
    assert (client.get(expert.link).status_code, client.get(renewed).status_code) == (404, 200)
    api.delete(f"/api/v1/experts/{expert.pk}/link/")
    assert client.get(renewed).status_code == 404


def test_weights_and_leaving_out_change_the_ranking(api, make_study):
    study = make_study("A\nB")
    first = respond_flat(study, "P1", [4])
    respond_flat(study, "P2", [1])
    assert weights_of(study)["A"] == approx((0.8 + 0.5) / 2)
    api.patch(f"/api/v1/experts/{first.pk}/", {"weight": 3})
    assert weights_of(study)["A"] == approx((3 * 0.8 + 0.5) / 4)
    api.patch(f"/api/v1/experts/{first.pk}/", {"excluded": True})
    assert weights_of(study)["A"] == approx(0.5)


def test_erasing_leaves_no_trace_in_any_run(pages, study):
    gone = respond_flat(study, "Wants to go", [7.77, 7.77, 1], group="Only them")
    respond_flat(study, "Stays", [1, 1, 1])
    earlier = ranking_of(study)
    assert "gone for good" in text_of(pages.get(reverse("erase-expert", args=[gone.pk])))
    pages.post(reverse("erase-expert", args=[gone.pk]))
    assert weights_of(study)["Cost"] == approx(1 / 3)
    stored = json.dumps(list(Run.objects.values("inputs", "result", "notices")))
    assert not any(trace in stored for trace in ("Wants to go", "Only them", "7.77,", str(gone.pk)))
    assert "without an expert who has been erased" in text_of(pages.get(earlier.get_absolute_url()))
