"""Every address, crossed with everyone who is not its owner. A new address is covered by itself."""

import re

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from elicitation.models import Upload
from elicitation.services.studies import create_study
from tests.helpers import ranking_of, respond_flat, run, upload

OPEN_TO_ALL = {"healthz", "sign-in/", "sign-out/", "api/v1/schema/", "api/v1/docs/"}
BY_SECRET = re.compile(r"(enter|e|r|join)/<slug:(secret|token)>/")
METHODS = ("get", "post", "put", "patch", "delete")


def routes(patterns=None, prefix=""):
    for entry in patterns or get_resolver().url_patterns:
        route = prefix + str(entry.pattern)
        yield from routes(entry.url_patterns, route) if isinstance(entry, URLResolver) else [route]


PRIVATE = [route for route in routes() if route not in OPEN_TO_ALL and not BY_SECRET.match(route)]


@pytest.fixture
def ids(api, study):
    expert = respond_flat(study, "P1", [2, 4, 2])
    dataset = upload(api, study, "datasets", "cost,speed,kind\n1,2,a\n2,3,a\n8,9,b\n9,9,b\n").json()
    return {
        "studies": study.pk,
        "experts": expert.pk,
        "datasets": dataset["id"],
        "runs": run(api, study, "clustering", dataset=dataset["id"], k=2)["id"],
        "rules": run(api, study, "classifier", dataset=dataset["id"], target="kind")["id"],
        "terms": run(api, study, "frequencies", table="x,a\n1,2\n2,1")["id"],
        "briefing": run(
            api, study, "agreement", dataset=dataset["id"], k=2, ranking=ranking_of(study).pk
        )["id"],
        "imports": Upload.objects.create(study=study, name="f.csv", content=b"a,b,value").pk,
    }


def address(route, ids):
    ids = ids | {
        "runs": ids[next((p for p in ("rules", "terms", "briefing") if f"/{p}" in route), "runs")]
    }
    route = re.sub(r"(\w+)/<uuid:id>", lambda match: f"{match[1]}/{ids[match[1]]}", route)
    slugs = {"kind": "clustering", "slug": "clusters", "key": "none"}
    slugs["extension"] = "xlsx" if "report." in route else "csv"
    route = route.replace("<int:number>", "1")
    return "/" + re.sub(r"<slug:(\w+)>", lambda match: slugs[match[1]], route)


def test_nobody_reaches_anothers_study(ids, api, pages, outsider, api_of, browser_of):
    their_api, their_pages = api_of(outsider), browser_of(outsider)
    for route in (route for route in PRIVATE if "<uuid:id>" in route):
        mine, theirs = (api, their_api) if route.startswith("api/") else (pages, their_pages)
        target = address(route, ids)
        statuses = {getattr(theirs, method)(target).status_code for method in METHODS}
        assert statuses - {405} == {404}, route
        assert mine.get(target).status_code != 404, route  # so the 404 above was a refusal
    assert their_api.get("/api/v1/studies/").json()["count"] == 0


def test_without_an_account_everything_private_asks_for_one(ids):
    for route in PRIVATE:
        for method in METHODS:
            reply = getattr(Client(), method)(address(route, ids))
            if route.startswith("api/"):
                assert reply.status_code == 401, route
            else:
                assert reply.headers["Location"].startswith("/sign-in/"), route


def test_a_wrong_secret_leads_nowhere(client, db):
    for route in filter(BY_SECRET.match, routes()):
        assert client.get("/" + re.sub(r"<[^>]+>", "0-1-2", route)).status_code == 404, route


def test_ids_inside_parameters_are_checked_too(ids, study, outsider, api_of):
    theirs, own = api_of(outsider), create_study(outsider, name="Theirs")
    dataset = upload(theirs, own, "datasets", "cost,speed\n1,2\n2,3\n8,9\n").json()["id"]
    attempts = {
        "dataset": {"dataset": ids["datasets"]},
        "ranking": {"dataset": dataset, "ranking": ranking_of(study).pk},
    }
    for field, params in attempts.items():
        reply = theirs.post(
            f"/api/v1/studies/{own.pk}/runs/", {"kind": "clustering", "params": params}
        )
        assert "no such" in reply.json()[field][0]
