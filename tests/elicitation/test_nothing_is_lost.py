"""Answers, comments and people that must be neither lost nor counted twice."""

from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from pytest import approx

from elicitation.importers import roster
from elicitation.services import mail, rounds, team
from elicitation.services.experts import turnout
from elicitation.services.studies import set_open_link, update_study
from tests.helpers import Visitor, judgements, ranking_of, respond, respond_flat, text_of, weights_of
from tests.page_forms import form_on


def save_criteria(pages, study, criteria):
    return form_on(pages, reverse("criteria", args=[study.pk]), "Save").send("Save", {"criteria": criteria})


def test_a_rename_in_a_round_that_nobody_has_started_is_asked_about(pages, study):
    respond_flat(study, "P1", [2, 4, 2])
    rounds.open_next_round(study)
    asked = save_criteria(pages, study, "Price\nSpeed\nSafety")
    assert "“Cost”, with 2 answers, was" in text_of(asked)
    cost = study.items.get(name="Cost")
    form_on(pages, asked, "Confirm and save").send("Confirm and save", {f"became-{cost.pk}": "Price"})
    assert weights_of(study)["Price"] == approx(4 / 7)


def test_answers_carried_into_a_round_take_the_new_scale(study):
    expert = respond_flat(study, "P1", ["Strong", "Very strong", "Moderate"])
    rounds.open_next_round(study)
    update_study(study, scale="nine-point")
    Visitor(expert).start()
    carried = expert.responses.get(round=2).judgements.values_list("low", "middle", "high")
    assert sorted(carried) == [(2, 3, 4), (4, 5, 6), (6, 7, 8)]


def test_moving_an_answered_criterion_is_asked_about_first(pages, make_study):
    study = make_study("A\n  x\n  y\n  z\nB\n  v\n  w")
    respond(study, "P1", judgements("AB", [2]) + judgements("xyz", [2, 4, 2]) + judgements("vw", [3]))
    asked = save_criteria(pages, study, "A\n  x\n  y\nB\n  v\n  w\n  z")
    assert "“z” takes another place in the tree, so 2 answers about it will stop" in text_of(asked)
    assert study.items.get(name="z").parent.name == "A"
    saved = form_on(pages, asked, "Confirm and save").send("Confirm and save", follow=True)
    assert study.items.get(name="z").parent.name == "B"
    assert "1 expert who had submitted must now answer more" in text_of(saved)


def test_the_panel_reminders_and_the_ranking_agree_on_who_lacks_what(api, pages, study):
    late, prompt = (respond_flat(study, name, [2, 4, 2], email=f"{name}@example.org") for name in "LP")
    study.experts.update(invited_at=timezone.now())
    save_criteria(pages, study, "Cost\n  Price\n  Upkeep\nSpeed\nSafety")
    Visitor(prompt).go("resume").choose(1)
    assert (turnout(study).finished, list(mail.recipients(study, "reminder"))) == (1, [late])
    assert "L 3 of 4 answered Consistent, CR 0.00 Submitted, but lacks “Cost”." in text_of(
        pages.get(reverse("panel", args=[study.pk]))
    )
    assert api.get(f"/api/v1/experts/{late.pk}/").json()["lacks"] == ["“Cost”"]
    ranking = ranking_of(study)
    assert "The weights of “Cost” leave out 1 expert" in ranking.notices[0]
    assert (
        pages.get(reverse("run-block", args=[ranking.pk, "gaps", "csv"]))
        .content.decode()
        .endswith("L,“Cost”\r\n")
    )
    Visitor(late).go("resume").press(answer="skip-group")
    assert (turnout(study).finished, ranking_of(study).notices) == (2, [])


def test_an_older_tab_that_skips_or_submits_leaves_a_comment_alone(expert):
    visitor = Visitor(expert).start()
    older = form_on(visitor.client, visitor.page, "Skip")
    visitor.choose(1, comment="On the pair").answer_by({"Cost": 1, "Speed": 1, "Safety": 1})
    older_review = form_on(visitor.client, visitor.go("review").page, "Submit")
    visitor.submit("On the whole")
    older.send("Skip")
    older_review.send("Submit")
    response = expert.responses.get()
    assert (response.comment, response.judgements.exclude(comment="").get().comment) == (
        "On the whole",
        "On the pair",
    )


def test_a_comment_alone_is_kept_and_leaves_its_pair_open(expert):
    visitor = Visitor(expert).start()
    pair = visitor.pair
    visitor.press(answer="comment", comment="Not sure yet").go("resume")
    assert (visitor.pair.key, "Not sure yet" in visitor.text, "0 of 3" in visitor.text) == (
        pair.key,
        True,
        True,
    )


def test_reopening_takes_the_deadline_typed_beside_it(pages, study):
    update_study(study, deadline=timezone.now() - timedelta(days=1))
    form = form_on(pages, reverse("panel", args=[study.pk]), "Reopen the round")
    assert "That time has passed" in text_of(form.send("Reopen the round", {"deadline": "2001-01-01T10:00"}))
    form.send("Reopen the round", {"deadline": "2090-01-01T10:00"})
    study.refresh_from_db()
    assert (study.is_open, study.deadline.year) == (True, 2090)


def test_a_page_of_one_round_does_not_close_the_next(pages, study):
    respond_flat(study, "P1", [2, 4, 2])
    older = form_on(pages, reverse("panel", args=[study.pk]), "Close the round")
    rounds.open_next_round(study)
    assert "Round 2 has opened since" in text_of(older.send("Close the round", follow=True))
    study.refresh_from_db()
    assert study.is_open


@pytest.mark.parametrize(("reply", "person"), [("name", ("Smith, John", "")), ("group", ("Smith", "John"))])
def test_what_follows_a_bare_comma_is_asked(pages, study, reply, person):
    asked = form_on(pages, reverse("panel", args=[study.pk]), "Add").send("Add", {"people": "Smith, John"})
    assert "is “John” a part of the name, or the group of “Smith”?" in text_of(asked)
    form_on(pages, asked, "Add").send("Add", {"after_comma": reply})
    assert list(study.experts.values_list("name", "group")) == [person]


@pytest.mark.parametrize(
    "text", ["Smith, John, j@example.org, Nurses", "Smith, John\tNurses", '"Smith, John", Nurses']
)
def test_a_line_that_is_clear_is_not_asked_about(text):
    [person] = roster.parse(text)
    assert (person["name"], person["group"]) == ("Smith, John", "Nurses")


def test_one_tablet_serves_several_people_and_each_counts_once(study):
    set_open_link(study, enabled=True)
    tablet = Client()

    def scan(name):
        return form_on(tablet, study.open_link, "Start").send("Start", {"name": name}).url

    first, second, first_again = scan("Ann Lee"), scan("Bo"), scan("ann lee")
    assert first == first_again != second
    assert [expert.name for expert in study.experts.all()] == ["Ann Lee", "Bo"]
    assert "/e/" not in tablet.get(study.open_link).content.decode()


def test_a_double_tap_counts_once_without_cookies(study):
    set_open_link(study, enabled=True)
    form = form_on(Client(), study.open_link, "Start")
    for _ in range(2):
        form.client = Client()
        form.send("Start", {"name": "Ann"})
    assert study.experts.count() == 1


def test_an_editor_who_opens_a_viewers_invitation_stays_an_editor(study, outsider):
    study.members.create(user=outsider, role="editor")
    team.accept(team.invite(study, "viewer")[1].split("/")[-2], outsider)
    assert study.members.get().role == "editor"


def test_one_address_has_one_live_invitation_and_none_after_a_removal(client, study, outsider):
    first, second = (team.invite(study, "editor", "c@example.org")[1] for _ in range(2))
    assert client.get(first).status_code == 404
    team.accept(second.split("/")[-2], outsider)
    spare = team.invite(study, "editor", "C@example.org")[1]
    team.remove(study.members.get(user=outsider))
    assert client.get(spare).status_code == 404
