"""Every form, sent twice and sent from a stale page. A form that is not in the table fails the test."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from django.apps import apps
from django.db import transaction
from django.test import Client

from analysis.services.runs import start_run
from elicitation.design.hierarchy import Hierarchy
from elicitation.models import Upload
from elicitation.services import answers, team
from elicitation.services.experts import add_experts, update_expert
from elicitation.services.studies import create_study, set_open_link
from fuzzyweb.accounts.models import User
from fuzzyweb.accounts.services import new_sign_in_link
from tests.helpers import as_file, body_of, ranking_of, respond_flat, run, text_of, upload
from tests.page_forms import form_on

TEMPLATES = Path(__file__).parents[1] / "templates"
BOOKKEEPING = ("sessions", "axes", "fuzzyweb.spent", "fuzzyweb.sentform")
TABLE = "cost,speed,kind\n" + "".join(f"{n * n},{n % 7 + 1},{'ab'[n > 9]}\n" for n in range(20))
PAIRS = "expert,a,b,value\nNew,Cost,Speed,2\nNew,Cost,Safety,2\n"
ACCOUNT = {"username": "new", "password1": "a long one 7", "password2": "a long one 7"}
PASSWORDS = {
    "old_password": "correct horse",
    "new_password1": "a long one 7",
    "new_password2": "a long one 7",
}


@dataclass
class Row:
    template: str
    page: str
    button: str
    typed: dict = field(default_factory=dict)
    # For a form that edits: what someone else saves first, to another field and to the same one.
    other: dict | None = None
    rival: dict | None = None
    adds: bool = False  # from another page it rightly adds another
    stores: bool = True
    who: str = "owner"
    first: tuple = ()  # the button and fields of a form that leads to it


S, D, E = "/studies/{study}", "/datasets/{dataset}", "/e/{token}"
FORMS = [
    # Those that edit
    Row("studies/settings", f"{S}/settings/", "Save", {"goal": "Mine"}, {"consent": "I\nagree"}, {"goal": "Theirs"}),
    Row("studies/criteria", f"{S}/criteria/", "Save", {"questions": "all"}, {"criteria": "Cost\nSpeed\nSafety\nSize", "scale": "nine-point"}, {"questions": "short"}),
    Row("panel/expert", "/experts/{expert}/", "Save", {"group": "Mine"}, {"excluded": "on"}, {"group": "Theirs"}),
    Row("panel/overview", f"{S}/panel/", "Set", {"deadline": "2090-01-01T10:00"}, None, {"deadline": "2091-01-01T10:00"}),
    Row("data/detail", f"{D}/", "Save the columns", {"role-kind": "outcome"}, {"type-cost": "fuzzy", "title": "T"}, {"role-kind": "descriptive"}),
    Row("data/detail", f"{D}/", "Read it again", {"encoding": "cp1252"}, {"decimal": ","}, {"encoding": "cp1250"}),
    Row("data/column", f"{D}/columns/2/", "Save", {"missing_codes": "7"}, {"log": "on"}, {"missing_codes": "6"}),
    Row("runs/detail", "/runs/{clusters}/", "Rename", {"title": "Mine"}, None, {"title": "Theirs"}),
    Row("runs/rename", "/runs/{clusters}/names/", "Save", {"0": "Mine"}, {"1": "Second"}, {"0": "Theirs"}),
    Row("runs/threshold", "/runs/{model}/threshold/", "Use this threshold", {"place": "3"}, None, {"place": "4"}),
    Row("expert/compare", E + "/compare/{pair}/", "Save the comment", {"comment": "Mine"}, None, {"comment": "Theirs"}, who="nobody"),
    Row("expert/review", f"{E}/review/", "Done", {"comment": "Mine"}, None, {"comment": "Theirs"}, who="nobody"),
    # Those that add something
    Row("studies/new", "/studies/new/", "Make the study", {"name": "New"}, adds=True),
    Row("studies/settings", f"{S}/settings/", "Copy as a template", adds=True),
    Row("studies/import", "/studies/import/", "Import", {"file": "archive"}, adds=True),
    Row("data/index", f"{S}/data/", "Upload", {"file": TABLE}, adds=True),
    Row("panel/import", f"{S}/import/", "Preview", {"file": PAIRS}, adds=True),
    Row("runs/new", S + "/analyses/new/clustering/?dataset={dataset}", "Find groups", adds=True),
    Row("runs/suspects", S + "/analyses/new/classifier/?dataset={leaky}", "Explain an outcome", {"suspect-days": "known_beforehand"}, adds=True, first=("Explain an outcome", {"target": "kind", "ranking": ""})),
    Row("runs/detail", "/runs/{cancelled}/", "Run it again", adds=True),
    Row("accounts/account", "/account/", "Make a token", adds=True),
    Row("accounts/forgot", "/forgot/", "E-mail me a link", {"name": "owner"}, adds=True, who="nobody"),
    Row("team/overview", f"{S}/team/", "Invite", {"email": "c@example.org"}, adds=True),
    # Those that act once, however many pages send them
    Row("panel/overview", f"{S}/panel/", "Add", {"people": "Someone"}),
    Row("panel/overview", f"{S}/panel/", "E-mail 1 invitation"),
    Row("panel/open_link", f"{S}/panel/open-link/", "Turn the open link off"),
    Row("panel/open_link", "/studies/{bare}/panel/open-link/", "Make an open link"),
    Row("panel/import_preview", "/imports/{upload}/", "Import"),
    Row("confirm", f"{S}/panel/next-round/", "Open round 2"),
    Row("team/overview", f"{S}/team/", "Remove colleague"),
    Row("studies/links", f"{S}/links/", "Turn it off"),
    Row("runs/_files", "/runs/{clusters}/", "Share"),
    Row("runs/_files", "/runs/{model}/", "Revoke the link"),
    Row("runs/detail", "/runs/{queued}/", "Cancel"),
    Row("runs/briefing", "/runs/{test}/briefing/", "Show it from round 2"),
    Row("runs/terms", "/runs/{terms}/terms/", "Save"),
    Row("runs/predict", "/runs/{model}/predict/", "Decide", {"0": "4"}, stores=False),
    Row("runs/predict", "/runs/{model}/predict/", "Decide and download", {"file": TABLE}, stores=False),
    Row("accounts/account", "/account/", "Set the password", PASSWORDS),
    Row("accounts/account", "/account/", "Save the address", {"email": "o@example.org", "password": "correct horse"}),
    Row("accounts/account", "/account/", "Revoke"),
    Row("base", "/account/", "Sign out", stores=False),
    Row("accounts/sign_in", "/sign-in/", "Sign in", {"username": "owner", "password": "correct horse"}, stores=False, who="nobody"),
    Row("accounts/sign_up", "/sign-up/", "Make the account", ACCOUNT, who="nobody"),
    Row("accounts/enter", "{sign_in_link}", "Sign in", who="nobody"),
    Row("team/invitation", "{invitation}", "Make the account and join", ACCOUNT, who="nobody"),
    Row("expert/welcome", "{open_link}", "Start", {"name": "Walk-in"}, who="nobody"),
    Row("expert/matrix", f"{E}/matrix/", "Save", {"pair": "1:Moderate"}, who="nobody"),
    Row("expert/review", f"{E}/review/", "Keep mine", who="nobody"),
    Row("expert/review", "/e/{skipper}/review/", "Answer it after all", who="nobody"),
]  # fmt: skip


@pytest.fixture
def world(api, owner, study, settings):
    settings.OPEN_SIGN_UP = settings.SENDS_EMAIL = True
    User.objects.update(email="owner@example.org")
    experts = [respond_flat(study, f"P{n}", [9, 1 / 9, 9] if n else [2, 4, 2]) for n in range(3)]
    [skipper] = add_experts(study, [{"name": "Skipper", "email": "s@example.org"}])
    [group] = Hierarchy.of(study).groups.values()
    answers.skip_group(answers.start(skipper), group)
    dataset, ranking = upload(api, study, "datasets", TABLE).json()["id"], ranking_of(study).pk
    leaky = "x,days,kind\n" + "".join(f"{n % 7},{n // 40 * 99 + n % 9},{'ab'[n // 40]}\n" for n in range(80))
    model = run(api, study, "classifier", dataset=dataset, target="kind", folds=2, known_beforehand=["cost"])
    api.post(f"/api/v1/runs/{model['id']}/share/")
    set_open_link(study, enabled=True)
    study.members.create(user=User.objects.create_user("colleague"), role="viewer")
    done = {
        "clusters": run(api, study, "clustering", dataset=dataset, k=2)["id"],
        "terms": run(api, study, "frequencies", table="x,a,b\n1,9,1\n2,5,5\n3,1,9")["id"],
        "test": run(api, study, "agreement", dataset=dataset, target="kind", ranking=ranking, folds=2)["id"],
    }
    cancelled, queued = (start_run(study, "clustering", {"dataset": dataset}).pk for _ in range(2))
    api.post(f"/api/v1/runs/{cancelled}/cancel/")
    return done | {
        "study": study.pk,
        "bare": create_study(owner, name="Bare").pk,
        "dataset": dataset,
        "archive": body_of(api.get(f"/api/v1/studies/{study.pk}/export.zip")),
        "leaky": upload(api, study, "datasets", leaky).json()["id"],
        "model": model["id"],
        "cancelled": cancelled,
        "queued": queued,
        "expert": experts[1].pk,
        "token": experts[1].token,
        "skipper": skipper.token,
        "pair": f"0-{group.items[0].pk}-{group.items[1].pk}",
        "upload": Upload.objects.create(study=study, name="f.csv", content=PAIRS.encode()).pk,
        "open_link": study.open_link,
        "invitation": team.invite(study, "viewer")[1],
        "sign_in_link": new_sign_in_link(owner),
    }


def everything_stored(*, less=()):
    """Every row of every table, but for the times of sign-ins."""
    models = (m for m in apps.get_models() if not m._meta.label_lower.startswith((*BOOKKEEPING, *less)))
    return {
        model._meta.label: [
            {name: value for name, value in row.items() if name not in ("last_login", "revision", "due_at")}
            for row in model._base_manager.order_by("pk").values()
        ]
        for model in models
    }


@pytest.fixture
def each_form(world, owner):
    """Gives each row, a way to open its form in a new tab, and its fields. All is undone in between."""

    def forms(rows):
        for row in rows:
            client = Client(enforce_csrf_checks=True)
            if row.who == "owner":
                client.force_login(owner, "django.contrib.auth.backends.ModelBackend")

            def new_tab(row=row, client=client):
                page = row.page.format(**world)
                if row.first:
                    page = form_on(client, page, row.first[0]).send(*row.first)
                return form_on(client, page, row.button)

            typed = {
                world.get(name, name): as_file(world.get(value, value)) if name == "file" else value
                for name, value in row.typed.items()
            }
            with transaction.atomic():
                yield row, new_tab, typed
                transaction.set_rollback(True)

    return forms


def test_every_form_is_in_the_table():
    found = Counter(
        str(path.relative_to(TEMPLATES).with_suffix(""))
        for path in TEMPLATES.rglob("*.html")
        for _ in re.findall(r'<form [^>]*?method="post"', path.read_text())
    )
    assert Counter(row.template for row in FORMS) == found


def test_a_form_that_is_sent_twice_acts_once(each_form):
    for row, new_tab, typed in each_form(FORMS):
        form, before = new_tab(), everything_stored()
        assert form.send(row.button, typed).status_code in (200, 302), row
        once = everything_stored()
        assert (once != before) == row.stores, row
        assert form.send(row.button, typed).status_code < 500, row
        assert everything_stored() == once, row


def test_an_older_tab_repeats_no_action(each_form):
    for row, new_tab, typed in each_form(row for row in FORMS if not row.rival and not row.adds):
        older, newer = new_tab(), new_tab()
        newer.send(row.button, typed)
        once = everything_stored(less=["elicitation.change"])
        assert older.send(row.button, typed).status_code < 500, row
        assert everything_stored(less=["elicitation.change"]) == once, row


def test_an_older_tab_saves_only_what_it_changed(each_form):
    for row, new_tab, typed in each_form(row for row in FORMS if row.rival):
        older, untouched = new_tab(), new_tab()
        if row.other:
            assert new_tab().send(row.button, row.other).status_code == 302, row
        assert older.send(row.button, typed).status_code == 302, row
        assert untouched.send(row.button).status_code == 302, row
        assert (typed | (row.other or {})).items() <= new_tab().fields.items(), row


def test_a_true_conflict_shows_both_versions_and_then_saves(each_form):
    for row, new_tab, typed in each_form(row for row in FORMS if row.rival):
        older = new_tab()
        new_tab().send(row.button, row.rival)
        reply = older.send(row.button, typed)
        assert re.search(r"The other version is: “.+?”", text_of(reply)), row
        assert row.rival.items() <= new_tab().fields.items(), row
        again = form_on(older.client, reply, row.button)
        assert typed.items() <= again.fields.items(), row
        assert again.send(row.button).status_code == 302, row
        assert typed.items() <= new_tab().fields.items(), row


def test_a_conflict_quotes_the_other_version_as_text(pages, expert):
    older = form_on(pages, f"/experts/{expert.pk}/", "Save")
    update_expert(expert, group="<b>Nurses</b>")
    assert "“&lt;b&gt;Nurses&lt;/b&gt;”" in older.send("Save", {"group": "Surgeons"}).content.decode()
