"""Every address, crossed with every role. An address that is not in the table fails the test."""

import re

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver
from rest_framework.test import APIClient

from elicitation.models import Upload
from elicitation.services.studies import create_study, set_open_link
from tests.helpers import body_of, ranking_of, respond_flat, run, upload

pytestmark = pytest.mark.once

# For each address: the least role that may look at it (GET), and that may send to it (POST, PUT,
# PATCH, DELETE). "–" marks what it does not take. An "account" is anyone who is signed in, and a
# "secret" is whoever has the link.
TABLE = """
healthz                                      anyone   anyone
sign-in/                                     anyone   anyone
sign-out/                                    –        anyone
sign-up/                                     nobody   nobody
forgot/                                      anyone   anyone
api/v1/schema/                               anyone   –
api/v1/docs/                                 anyone   –
enter/SECRET/                                secret   secret
invitation/SECRET/                           secret   secret
join/SECRET/                                 secret   secret
e/SECRET/                                    secret   secret
e/SECRET/compare/                            secret   secret
e/SECRET/compare/SLUG/                       secret   secret
e/SECRET/matrix/                             secret   secret
e/SECRET/review/                             secret   secret
e/SECRET/thanks/                             secret   secret
r/SECRET/                                    secret   secret
r/SECRET/report.EXTENSION                    secret   secret
r/SECRET/report/SLUG.EXTENSION               secret   secret
.                                            account  account
account/                                     account  account
account/tokens/KEY/revoke/                   –        account
studies/new/                                 account  account
studies/import/                              account  account
studies/ID/                                  viewer   editor
studies/ID/criteria/                         viewer   editor
studies/ID/preview/                          viewer   editor
studies/ID/settings/                         editor   editor
studies/ID/team/                             viewer   owner
studies/ID/links/                            editor   editor
studies/ID/copy/                             –        editor
studies/ID/delete/                           owner    owner
studies/ID/export/                           editor   editor
studies/ID/panel/                            viewer   editor
studies/ID/panel/mail/                       –        editor
studies/ID/panel/open-link/                  editor   editor
studies/ID/panel/round/                      –        editor
studies/ID/panel/next-round/                 editor   editor
studies/ID/judgements.EXTENSION              viewer   editor
studies/ID/blank.xlsx                        viewer   editor
studies/ID/import/                           editor   editor
studies/ID/ranking/                          viewer   editor
studies/ID/data/                             viewer   editor
studies/ID/analyses/                         viewer   editor
studies/ID/analyses/new/KIND/                editor   editor
imports/ID/                                  editor   editor
members/ID/                                  –        owner
experts/ID/                                  viewer   editor
experts/ID/renew/                            editor   editor
experts/ID/revoke/                           editor   editor
experts/ID/erase/                            editor   editor
datasets/ID/                                 viewer   editor
datasets/ID/columns/NUMBER/                  viewer   editor
datasets/ID/as-criteria/                     –        editor
datasets/ID/delete/                          editor   editor
runs/ID/                                     viewer   editor
runs/ID/cancel/                              –        editor
runs/ID/repeat/                              –        editor
runs/ID/delete/                              editor   editor
runs/ID/names/                               viewer   editor
runs/ID/predict/                             viewer   viewer
runs/ID/threshold/                           viewer   editor
runs/ID/briefing/                            editor   editor
runs/ID/terms/                               editor   editor
runs/ID/rules/                               viewer   editor
runs/ID/rules.EXTENSION                      viewer   editor
runs/ID/rules/NUMBER/                        viewer   editor
runs/ID/rules/NUMBER/rows.csv                viewer   editor
runs/ID/compare/                             viewer   editor
runs/ID/share/                               –        editor
runs/ID/rows.csv                             viewer   editor
runs/ID/report.EXTENSION                     viewer   editor
runs/ID/report/SLUG.EXTENSION                viewer   editor
api/v1/studies/                              account  account
api/v1/studies/import/                       –        account
api/v1/studies/ID/                           viewer   editor, and DELETE owner
api/v1/studies/ID/copy/                      –        editor
api/v1/studies/ID/rounds/                    –        editor
api/v1/studies/ID/open-link/                 –        editor
api/v1/studies/ID/judgements.EXTENSION       viewer   –
api/v1/studies/ID/blank.xlsx                 viewer   –
api/v1/studies/ID/imports/                   –        editor
api/v1/studies/ID/experts/                   viewer   editor
api/v1/studies/ID/mailings/                  viewer   editor
api/v1/studies/ID/members/                   viewer   owner
api/v1/studies/ID/links/                     editor   –
api/v1/studies/ID/changes/                   viewer   –
api/v1/studies/ID/export.zip                 editor   –
api/v1/studies/ID/datasets/                  viewer   editor
api/v1/studies/ID/runs/                      viewer   editor
api/v1/studies/ID/ranking/                   viewer   –
api/v1/members/ID/                           owner    owner
api/v1/experts/ID/                           viewer   editor
api/v1/experts/ID/link/                      –        editor
api/v1/experts/ID/judgements/                viewer   editor
api/v1/datasets/ID/                          viewer   editor
api/v1/datasets/ID/terms/                    viewer   –
api/v1/runs/ID/                              viewer   editor
api/v1/runs/ID/predict/                      –        viewer
api/v1/runs/ID/rules/                        viewer   –
api/v1/runs/ID/rules.EXTENSION               viewer   –
api/v1/runs/ID/rules/NUMBER/rows.csv         viewer   –
api/v1/runs/ID/compare/                      viewer   –
api/v1/runs/ID/cancel/                       –        editor
api/v1/runs/ID/repeat/                       –        editor
api/v1/runs/ID/rows.csv                      viewer   –
api/v1/runs/ID/report/                       viewer   –
api/v1/runs/ID/report.EXTENSION              viewer   –
api/v1/runs/ID/report/SLUG.EXTENSION         viewer   –
api/v1/runs/ID/briefing/                     –        editor
api/v1/runs/ID/share/                        –        editor
"""
NEEDS = {
    route: (look, send)
    for route, look, send in (line.split(maxsplit=2) for line in TABLE.strip().splitlines())
}
RANKS = ["anyone", "account", "viewer", "editor", "owner"]
CALLERS = (
    dict.fromkeys(["anonymous", "expert", "share link"], "anyone")
    | {"outsider": "account"}
    | {r: r for r in RANKS[2:]}
)


def routes(patterns=None, prefix=""):
    for entry in patterns or get_resolver().url_patterns:
        route = prefix + re.sub(r"<\w+:(\w+)>", lambda match: match[1].upper(), str(entry.pattern))
        route = route.replace("TOKEN", "SECRET")
        yield from (routes(entry.url_patterns, route) if isinstance(entry, URLResolver) else [route or "."])


@pytest.fixture
def world(api, study, django_user_model):
    expert = respond_flat(study, "P1", [2, 4, 2])
    table = "cost,speed,kind\n" + "".join(f"{n * n},{n % 7},{'ab'[n > 9]}\n" for n in range(20))
    dataset, ranking = upload(api, study, "datasets", table).json()["id"], ranking_of(study).pk
    clusters = run(api, study, "clustering", dataset=dataset, k=2)["id"]
    set_open_link(study, enabled=True)
    people = {role: django_user_model.objects.create_user(role) for role in ("viewer", "editor")}
    members = [study.members.create(user=user, role=role) for role, user in people.items()]
    shared = api.post(f"/api/v1/runs/{clusters}/share/").json()["share_link"]
    return {
        "people": people,
        "expert": expert.token,
        "share link": shared.split("/")[-2],
        "open link": study.open_token,
        "studies": study.pk,
        "members": members[0].pk,
        "experts": expert.pk,
        "datasets": dataset,
        "runs": clusters,
        **dict.fromkeys(
            ["rules", "threshold"],
            run(api, study, "classifier", dataset=dataset, target="kind", folds=2)["id"],
        ),
        "terms": run(api, study, "frequencies", table="x,a\n1,2\n2,1")["id"],
        "briefing": run(api, study, "agreement", dataset=dataset, k=2, ranking=ranking)["id"],
        "imports": Upload.objects.create(study=study, name="f.csv", content=b"a,b,value").pk,
    }


def address(route, world, secret=""):
    ids = world | {
        "runs": world[
            next((p for p in ("rules", "threshold", "terms", "briefing") if f"/{p}" in route), "runs")
        ]
    }
    words = {"KIND": "clustering", "SLUG": "features", "KEY": "none", "NUMBER": "1", "SECRET": secret}
    words["EXTENSION"] = "xlsx" if "report." in route else "csv"
    filled = re.sub(r"(\w+)/ID|[A-Z]+", lambda m: f"{m[1]}/{ids[m[1]]}" if m[1] else words[m[0]], route)
    return "/" + filled.removeprefix(".")


def attempts(route):
    look, send = NEEDS[route]
    usual, _, deleting = send.partition(", and DELETE ")
    return [("get", look), ("post", usual), ("put", usual), ("patch", usual), ("delete", deleting or usual)]


def outcome(client, method, target):
    """Whatever it changed is undone."""
    cookies = client.cookies.output()
    with transaction.atomic():
        reply = getattr(client, method)(target)
        body = body_of(reply)
        transaction.set_rollback(True)
    client.cookies.load(cookies.replace("Set-Cookie: ", ""))
    if reply.status_code == 401 or reply.headers.get("Location", "").startswith("/sign-in/?next"):
        return "sign in", body
    refusals = {403: "forbidden", 404: "absent", 405: "no such method"}
    return refusals.get(reply.status_code, "served"), body


def test_every_address_is_in_the_table():
    assert sorted(routes()) == sorted(NEEDS)


@pytest.mark.parametrize("caller", CALLERS)
def test_every_address_gives_this_role_its_due(caller, world, owner, outsider, api_of, browser_of):
    user = ({"owner": owner, "outsider": outsider} | world["people"]).get(caller)
    secret = world.get(caller, "0" * 24) if not user else "0" * 24
    # A link's secret is tried as a token too.
    headers = {"Authorization": f"Bearer {secret}"} if caller in world else {}
    api = api_of(user) if user else APIClient(headers=headers)
    pages, rank = browser_of(user) if user else Client(), RANKS.index(CALLERS[caller])
    for route in NEEDS:
        client = api if route.startswith("api/v1/") and NEEDS[route][0] != "anyone" else pages
        target = address(route, world, secret)
        for method, needs in attempts(route):
            found, body = outcome(client, method, target)
            if needs == "secret":
                own = route.split("/")[0] == {"expert": "e", "share link": "r"}.get(caller)
                wanted = {"served" if own else "absent"}
            elif needs in ("–", "nobody"):
                wanted = {"no such method", "sign in"} if needs == "–" else {"absent"}
            elif rank >= RANKS.index(needs):
                wanted = {"served"}
            else:
                wanted = {["sign in", "absent", "forbidden", "forbidden"][rank]}
            if method != "get":
                wanted.add("no such method")
            assert found in wanted, (route, method)
            if caller not in ("owner", "editor"):  # a link is a credential
                others = {world[name] for name in ("expert", "share link", "open link")} - {secret}
                assert not any(link.encode() in body for link in others), route


def test_a_list_has_only_the_callers_studies(world, outsider, api_of):
    assert api_of(outsider).get("/api/v1/studies/").json()["count"] == 0
    listed = api_of(world["people"]["viewer"]).get("/api/v1/studies/").json()["results"]
    assert [each["role"] for each in listed] == ["viewer"]


def test_ids_inside_parameters_are_checked_too(world, study, api_of):
    """Even for someone who may see both studies."""
    user = world["people"]["editor"]
    theirs, own = api_of(user), create_study(user, name="Theirs")
    table = "cost,speed,kind\n1,2,a\n2,3,a\n8,9,b\n9,9,b\n"
    dataset, ranking = upload(theirs, own, "datasets", table).json()["id"], ranking_of(study).pk
    for kind, field, params in [
        ("clustering", "dataset", {"dataset": world["datasets"]}),
        ("clustering", "ranking", {"dataset": dataset, "ranking": ranking}),
        ("agreement", "ranking", {"dataset": dataset, "ranking": ranking}),
        ("chain", "ranking", {"dataset": dataset, "ranking": ranking}),
        ("comparison", "datasets", {"dataset": dataset, "target": "kind", "datasets": [world["datasets"]]}),
        ("report", "runs", {"runs": [world["runs"]]}),
    ]:
        reply = theirs.post(f"/api/v1/studies/{own.pk}/runs/", {"kind": kind, "params": params})
        assert "no such" in reply.json()[field][0]


def test_a_comparison_of_clusterings_checks_the_second_run(world, outsider, api_of):
    theirs, own = api_of(outsider), create_study(outsider, name="Theirs")
    dataset = upload(theirs, own, "datasets", "a,b\n1,2\n2,3\n8,9\n9,9\n").json()["id"]
    mine = run(theirs, own, "clustering", dataset=dataset, k=2)["id"]
    assert theirs.get(f"/api/v1/runs/{mine}/compare/", {"with": world["runs"]}).status_code == 404
