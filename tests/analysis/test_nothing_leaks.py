"""No single expert's weights in anything shared, and no erased expert's in anything stored."""

import io
import json
import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from django.core.files.storage import default_storage
from django.db import transaction
from django.test import Client
from django.urls import reverse
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pytest import approx

from analysis.models import Run
from analysis.services import sharing
from elicitation.services import rounds
from elicitation.services.experts import erase_expert, update_expert
from elicitation.services.studies import set_open_link
from fuzzyweb.errors import Refusal
from tests.helpers import drain, ranking_of, respond, respond_flat, run, sheets, text_of
from tests.page_forms import form_on

GROUPS = {"the choice": "AB", "A": "xyz", "B": "vw"}
TREE = "A\n  x\n  y\n  z\nB\n  v\n  w"


def answer(study, name, groups, rng, **person):
    """Consistently and in plain numbers, so that their weights are known, and are nobody else's."""
    own = {group: rng.dirichlet(np.full(len(GROUPS[group]), 9)) for group in groups}
    rows = [
        {"a": a, "b": b, "value": float(first / second)}
        for group, weights in own.items()
        for (a, first), (b, second) in combinations(zip(GROUPS[group], weights, strict=True), 2)
    ]
    respond(study, name, rows, **person)
    return own


def numbers_in(value):
    return np.array(re.findall(r"0\.\d{6,}", json.dumps(value, default=str)), float)


def holds(numbers, weights):
    return bool(np.isclose(numbers[:, None], weights, rtol=0, atol=1e-9).any())


def shared_tables(ranking):
    """None, if it may not be shared."""
    try:
        sharing.set_shared(ranking, shared=True)
    except Refusal:
        return None
    return sheets(Client().get(reverse("shared-file", args=[ranking.share_token, "xlsx"])))


def stored(study):
    runs = list(study.runs.values("inputs", "result", "notices", "rows"))
    files = (pd.read_parquet(io.BytesIO(default_storage.open(r["rows"]).read())) for r in runs if r["rows"])
    return runs, [frame.to_numpy().round(12).tolist() for frame in files]


parts = st.sets(st.sampled_from(list(GROUPS)), min_size=1) | st.just(set(GROUPS))
panels = st.lists(st.lists(parts | st.just(set(GROUPS)), min_size=1, max_size=7), min_size=1, max_size=2)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(panels, st.integers(0, 6), st.integers(0, 99))
def test_no_experts_own_weights_are_shared_or_outlive_their_erasure(make_study, panel, erased, seed):
    with transaction.atomic():
        study, twin = make_study(TREE), make_study(TREE)  # the twin never had the erased expert
        said = {}
        for round, experts in enumerate(panel, 1):
            for at, groups in enumerate(experts):
                groups = sorted(GROUPS if at == 0 else groups)
                for each in (study, twin) if at != erased else (study,):
                    rng = np.random.default_rng([seed, round, at])
                    said[round, at] = answer(each, f"P{at}", groups, rng, group="GH"[at % 2])
            ranking_of(study)
            for each in (study, twin):
                each.round = round + 1
                each.save(update_fields=["round"])
        everyones = np.concatenate([weights for own in said.values() for weights in own.values()])
        fewest = min(sum(g in own for (r, _), own in said.items() if r == len(panel)) for g in GROUPS)
        tables = shared_tables(ranking_of(study))
        assert (tables is None) == (fewest < 3)
        assert not holds(numbers_in(tables), everyones)
        assert ("90% from" in json.dumps(tables)) == (fewest >= 5)
        assert ("Kendall’s W" in json.dumps(tables and tables.get("consensus"), ensure_ascii=False)) == (
            fewest >= 5
        )

        if expert := study.experts.filter(name=f"P{erased}").first():
            with_them = [r.result for r in study.runs.filter(status="done")]
            erase_expert(expert)
            drain()
            theirs = [weights for (_, at), own in said.items() if at == erased for weights in own.values()]
            after = numbers_in(stored(study))
            assert not holds(after, np.concatenate(theirs))
            # Beside the mean without them, a mean that counted them would give them by subtraction.
            for result in with_them:
                if complete := [
                    e
                    for e in result["experts"]
                    if e["name"] == expert.name and None not in e["weights"].values()
                ]:
                    assert not holds(after, [criterion["weight"] for criterion in result["criteria"]]), (
                        complete
                    )
            if (left := ranking_of(study)) and (never := ranking_of(twin)) and left.round == never.round:
                assert numbers_in(left.result["criteria"]) == approx(numbers_in(never.result["criteria"]))
        transaction.set_rollback(True)


def test_a_round_that_few_answered_is_left_out_of_a_shared_ranking(make_study):
    study, rng = make_study(TREE), np.random.default_rng(0)
    for count in (1, 5, 5):
        for at in range(count):
            answer(study, f"P{at}", GROUPS, rng)
        ranking = ranking_of(study)
        rounds.open_next_round(study)
    assert shared_tables(ranking)["rounds"][3] == ["Criterion", "Round 2", "Round 3"]


def test_a_panel_whose_weight_is_mostly_one_experts_is_not_shared(study):
    experts = [respond_flat(study, f"P{n}", [n + 1, 2, 2]) for n in range(6)]
    update_expert(experts[0], weight=100)
    assert shared_tables(ranking_of(study)) is None


def test_what_rests_on_a_ranking_is_as_private_as_the_ranking(api, study, dataset):
    def share(count):
        for n in range(count):
            respond_flat(study, f"P{n}", [n + 1, 2, 2])
        done = run(api, study, "agreement", dataset=dataset["id"], ranking=ranking_of(study).pk, top=1, k=2)
        return api.post(f"/api/v1/runs/{done['id']}/share/").json()

    assert "fewer than 3 experts" in str(share(2))
    few, enough = (text_of(Client().get(share(count)["share_link"])) for count in (4, 5))
    assert ("disagreement" in few, "disagreement" in enough) == (False, True)


def test_erasure_computes_again_all_that_used_the_ranking(
    api, study, dataset, django_capture_on_commit_callbacks
):
    gone = respond_flat(study, "Gone", [1 / 9, 1 / 9, 1])
    for n in range(2):
        respond_flat(study, f"P{n}", [3, 3, 1])
    ranking = ranking_of(study)
    clusters = run(api, study, "clustering", dataset=dataset["id"], ranking=ranking.pk, k=2)["id"]
    whole = run(api, study, "chain", dataset=dataset["id"])["id"]
    api.patch(f"/api/v1/runs/{clusters}/", {"names": ["Mine", ""]})
    link = api.post(f"/api/v1/runs/{clusters}/share/").json()["share_link"]
    counted_them = [feature["weight"] for feature in Run.objects.get(pk=clusters).inputs["features"]]
    with django_capture_on_commit_callbacks(execute=True):
        api.delete(f"/api/v1/experts/{gone.pk}/")
    assert not default_storage.exists(ranking.rows)
    assert not holds(numbers_in(stored(study)), counted_them)
    drain()
    assert set(Run.objects.values_list("status", flat=True)) == {"done"}
    again = api.get(f"/api/v1/runs/{clusters}/").json()
    assert [feature["weight"] for feature in again["result"]["features"]] == approx([0.75, 0.25])
    assert "“Mine”" in again["notices"][1]
    assert api.get(f"/api/v1/runs/{whole}/report.xlsx").status_code == 200
    assert Client().get(link).status_code == 404  # two experts are left


def test_a_superseded_rankings_link_can_be_found_and_revoked(api, pages, study):
    for n in range(3):
        respond_flat(study, f"P{n}", [n + 1, 2, 2])
    link = api.post(f"/api/v1/runs/{ranking_of(study).pk}/share/").json()["share_link"]
    respond_flat(study, "Late", [1, 1, 1])
    ranking_of(study)
    assert "1 earlier ranking is still shared" in text_of(pages.get(reverse("ranking", args=[study.pk])))
    assert [
        each["share_link"] for each in api.get(f"/api/v1/studies/{study.pk}/links/").json()["reports"]
    ] == [link]
    revoke = "Revoke the link of Ranking"
    form_on(pages, reverse("links", args=[study.pk]), revoke).send(revoke)
    assert Client().get(link).status_code == 404


@pytest.mark.parametrize("keep", [False, True])
@pytest.mark.parametrize("way", ["Remove outsider", "Make viewer", "rest"])
def test_an_editor_who_goes_loses_the_links_that_they_saw(api, pages, study, outsider, way, keep):
    experts = [respond_flat(study, f"P{n}", [n + 1, 2, 2]) for n in range(3)]
    set_open_link(study, enabled=True)
    shared = api.post(f"/api/v1/runs/{ranking_of(study).pk}/share/").json()["share_link"]
    seen = [experts[0].link, study.open_link, shared]
    member = study.members.create(user=outsider, role="editor")
    if way == "rest":
        api.delete(f"/api/v1/members/{member.pk}/" + ("?keep_links=true" if keep else ""))
    else:
        asked = form_on(pages, reverse("team", args=[study.pk]), way).send(way)
        button = way.replace("Make", "Make outsider a")
        form_on(pages, asked, button).send(button, {"keep_links": "on" if keep else None})
    assert not study.members.filter(role="editor").exists()
    assert {Client().get(link).status_code for link in seen} == {200 if keep else 404}
    now = api.get(f"/api/v1/studies/{study.pk}/links/").json()
    renewed = [study.experts.first().link, now["open_link"], now["reports"][0]["share_link"]]
    assert {Client().get(link).status_code for link in renewed} == {200}
