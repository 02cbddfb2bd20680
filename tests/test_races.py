"""Requests that meet, on real threads and connections."""

import time
from concurrent.futures import ThreadPoolExecutor
from copy import copy

import pytest
from django.db import connection
from django.test import Client

from analysis.models import Run
from elicitation.models import Judgement, Study
from elicitation.services.experts import add_experts
from tests.helpers import Visitor, body_of, upload
from tests.page_forms import form_on

pytestmark = pytest.mark.django_db(transaction=True)

TABLE = "x,y\n" + "".join(f"{n % 9},{n % 5}\n" for n in range(40))
DELAYS = [0, 0.002, 0.005, 0.01, 0.02, 0.04]


@pytest.fixture(autouse=True)
def _no_messages(monkeypatch):
    monkeypatch.setattr("fuzzyweb.jobs.queues.publish", lambda job: True)


def together(first, second, delay=0):
    """The two replies' statuses. A server error is raised."""

    def call(request, wait):
        time.sleep(wait)
        try:
            reply = request()
            body_of(reply)
            return reply.status_code
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        return list(pool.map(call, (first, second), (0, delay)))


def test_a_double_click_makes_one_study(pages):
    form = form_on(pages, "/studies/new/", "Make the study")
    twin = copy(form)
    twin.client = Client()
    twin.client.cookies = copy(pages.cookies)
    sends = [lambda each=each: each.send("Make the study", {"name": "Once"}) for each in (form, twin)]
    assert together(*sends) == [302, 302]
    assert Study.objects.count() == 1


def test_an_expert_is_erased_as_they_submit(api, study):
    for delay in DELAYS:
        for order in (1, -1):
            [expert] = add_experts(study, [{"name": "P"}])
            visitor = Visitor(expert).start()
            visitor.answer_by({"Cost": 3, "Speed": 1, "Safety": 1})
            requests = [
                lambda: api.delete(f"/api/v1/experts/{expert.pk}/"),  # noqa: B023
                lambda: Client().post(f"/e/{expert.token}/review/", {"submit": "1"}),  # noqa: B023
            ]
            erased, submitted = together(*requests[::order], delay)[::order]
            assert (erased, submitted in (302, 404), Judgement.objects.count()) == (204, True, 0)


@pytest.mark.parametrize("job", ["run", "export"])
def test_a_dataset_is_deleted_as_work_on_it_starts(api, api_of, owner, study, job):
    other = api_of(owner)
    for delay in DELAYS:
        for order in (1, -1):
            dataset = upload(api, study, "datasets", TABLE).json()["id"]
            body = {"kind": "clustering", "params": {"dataset": dataset}}
            work = {
                "run": lambda: other.post(f"/api/v1/studies/{study.pk}/runs/", body),  # noqa: B023
                "export": lambda: other.get(f"/api/v1/studies/{study.pk}/export.zip"),
            }
            requests = [lambda: api.delete(f"/api/v1/datasets/{dataset}/"), work[job]]  # noqa: B023
            deleted, started = together(*requests[::order], delay)[::order]
            assert (deleted, started in (200, 202, 400, 404, 409), Run.objects.count()) == (204, True, 0)
