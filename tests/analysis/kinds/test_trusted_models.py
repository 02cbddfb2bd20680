"""A run's risks, its threshold, censored times, and the leaks that it must not pass."""

import io

import numpy as np
import pandas as pd
import pytest
from django.urls import reverse
from pytest import approx
from sklearn import metrics

from tests.analysis.tables import animals, rare_illness, ship, trial, visits
from tests.helpers import as_file, body_of, drain, pdf_text, respond_flat, run, text_of, upload

pytestmark = pytest.mark.once


@pytest.fixture
def load(api, study):
    return lambda table: upload(api, study, "datasets", table.to_csv(index=False)).json()["id"]


@pytest.fixture
def explain(api, study, load):
    return lambda table, target, **params: run(
        api, study, "classifier", dataset=load(table), target=target, **params
    )


def joined(cases):
    return pd.concat(cases, axis=1)


def rows_of(api, found):
    return pd.read_csv(io.BytesIO(body_of(api.get(f"/api/v1/runs/{found['id']}/rows.csv"))))


def finding_of(api, found):
    return api.get(f"/api/v1/runs/{found['id']}/report/").json()[0]


def columns_of(found):
    return [feature["column"] for feature in found["result"]["features"]]


def births():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"age": rng.integers(15, 45, 200), "smoke": rng.integers(2, size=200)})
    table["bwt"] = (rng.normal(3100, 600, 200) - 500 * table.smoke).round()
    return table.assign(low=(table.bwt < 2500) * 1)


def test_a_rare_outcome_is_judged_by_its_auc(api, explain):
    found = explain(joined(rare_illness()), "ill")
    tested, rows = found["result"]["evaluation"], rows_of(api, found)
    ill, risk = rows.ill == "yes", rows.probability_yes
    assert found["params"]["method"] == "fuzzy-rules"
    assert tested["auc"] == approx(metrics.roc_auc_score(ill, risk), abs=1e-4)
    assert tested["brier_skill"] == approx(1 - np.mean((risk - ill) ** 2) / ill.var(ddof=0), abs=1e-4)
    assert [tested["auc"], tested["reference"]["auc"]] == approx([0.8, 0.8], abs=0.04)
    assert tested["accuracy"] < tested["baseline"] + 0.005
    finding = finding_of(api, found)
    assert f"predict ill with an AUC of {tested['auc']:.2f}" in finding["headline"]
    assert not finding["weak"]
    assert "Do the risks come true?" in pdf_text(api.get(f"/api/v1/runs/{found['id']}/report.pdf"))


def test_the_threshold_moves_the_report_and_new_cases(api, pages, explain):
    found = explain(joined(rare_illness()), "ill")
    address, rows = f"/api/v1/runs/{found['id']}/", rows_of(api, found)
    case = {"rows": [{"marker": 1, "pressure": 0.7, "a": 0, "b": 0, "c": 0}]}
    assert found["threshold"] == approx(np.mean(rows.ill == "yes"), abs=0.001)
    assert api.post(f"{address}predict/", case).json()["predictions"][0]["flagged"]
    assert api.patch(address, {"threshold": 0.25}).json()["threshold"] == 0.25
    assert not api.post(f"{address}predict/", case).json()["predictions"][0]["flagged"]
    sensitivity = metrics.recall_score(rows.ill == "yes", rows.probability_yes >= 0.25)
    assert f"25% or more finds {sensitivity:.0%} of" in " ".join(finding_of(api, found)["details"])
    page = reverse("threshold", args=[found["id"]])
    specificity = np.mean(rows.probability_yes[rows.ill == "no"] < 0.1)
    assert f"Specificity{specificity:.0%}" in text_of(pages.get(page, {"place": 99}))
    pages.post(page, {"place": 99})
    assert api.get(address).json()["threshold"] == 0.1


def test_only_two_classes_have_a_threshold(api, pages, explain):
    found = explain(joined(animals()), "kind")
    assert (
        "two classes" in api.patch(f"/api/v1/runs/{found['id']}/", {"threshold": 0.2}).json()["threshold"][0]
    )
    assert pages.get(reverse("threshold", args=[found["id"]])).status_code == 404


def test_a_new_case_shows_what_moved_its_risk(api, pages, explain):
    found = explain(joined(ship()), "lived")
    rows = [{"sex": "female", "age": 30, "travel": "1st"}, {"sex": "male"}]
    known, vague = api.post(f"/api/v1/runs/{found['id']}/predict/", {"rows": rows}).json()["predictions"]
    for each in known, vague:
        path = each["path"]
        assert path["start"] + sum(move["change"] for move in path["moves"]) == approx(each["risk"])
    assert known["risk"] > 0.9
    assert vague["because"].startswith("Not known: ")
    page = text_of(pages.post(reverse("predict", args=[found["id"]]), {"0": "female", "1": "30", "2": "1st"}))
    assert f"The chance of lived = yes is {known['risk']:.0%}" in page
    assert f"Rule {known['path']['moves'][0]['number']}: " in page


def test_a_file_of_cases_names_the_spellings_that_were_not_recognised(pages, explain):
    X, y = animals()
    address = reverse("predict", args=[explain(joined((X, y)), "kind")["id"]])
    file = as_file(X[:2].assign(milk=["YES", "ja"]).to_csv(index=False))
    rows = pd.read_csv(io.BytesIO(body_of(pages.post(address, {"upload": "", "file": file}))))
    assert rows.not_recognised.fillna("").tolist() == ["", "milk: ja"]
    assert rows.decision.tolist() == ["mammal", "mammal"]


def test_rules_that_memorise_are_found_out_on_unseen_rows(explain):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.choice([*"pqr"], (400, 8))).add_prefix("c")
    table["y"] = np.where((table.c0 == "p") | (rng.random(400) < 0.15), "ill", "well")
    rules = explain(table, "y", method="rules", prune=False)["result"]["rules"]
    true, *chance = (rule for rule in rules if rule["then"] == "ill" and rule["certain"])
    assert (true["when"], true["unseen"], true["unseen_from"]) == ("c0 = p", 1, approx(0.97, abs=0.01))
    assert np.mean([rule["unseen"] for rule in chance if rule["unseen_rows"]]) < 0.7


def test_settings_of_rough_rules_choose_that_method(explain):
    assert explain(joined(animals()), "kind", preset="liu-zhai")["params"]["method"] == "rules"


@pytest.mark.parametrize("name", ["id", "Patient no", "pasien"])
def test_a_persons_rows_share_a_fold_and_their_number_is_no_feature(api, explain, name):
    found = explain(visits().rename(columns={"id": name}), "status", method="minmax")
    assert columns_of(found) == [*"abcd"]
    assert rows_of(api, found).groupby(name).fold.nunique().max() == 1
    assert found["result"]["evaluation"]["auc"] < 0.62
    assert f"“{name}” recurs" in finding_of(api, found)["details"][0]


@pytest.mark.parametrize("coarse", [False, True])
def test_a_table_pasted_twice_scores_as_it_does_once(api, explain, coarse):
    table = joined(ship())[:400] if coarse else visits(200)[::5].drop(columns="id")
    target = table.columns[-1]
    once, twice = (explain(t, target, method="minmax", theta=0.01) for t in (table, pd.concat([table] * 2)))
    folds = rows_of(api, twice).fold.to_numpy()
    assert (folds[: len(table)] == folds[len(table) :]).all()
    assert twice["result"]["evaluation"]["auc"] < once["result"]["evaluation"]["auc"] + 0.08
    assert f"Copies of other rows: {len(table)} rows" in twice["notices"][-1]


def test_twins_in_a_coarse_table_are_not_copies(explain):
    assert explain(joined(ship()).drop(columns="age"), "lived")["notices"] == []


def test_a_giveaway_leads_the_finding_with_the_honest_figure(api, study, load, explain):
    found, honest = explain(births(), "low"), explain(births(), "low", without=["bwt"])
    finding, auc = finding_of(api, found), honest["result"]["evaluation"]["auc"]
    assert finding["headline"].startswith("“bwt” gives low away")
    assert finding["weak"]
    assert found["result"]["evaluation"]["without_giveaways"]["auc"] == approx(auc, abs=0.03)
    assert "AUC of 1.00" in finding_of(api, explain(births(), "low", known_beforehand=["bwt"]))["headline"]
    compared = run(api, study, "comparison", dataset=load(births()), target="low")
    assert finding_of(api, compared)["headline"] == finding["headline"]


def test_a_follow_up_time_is_left_out_and_leads_the_finding(api, explain):
    found = explain(trial(), "died")
    assert "years" not in columns_of(found)
    assert finding_of(api, found)["headline"].startswith("Without “years”, ")
    assert "years" in columns_of(explain(trial(), "died", known_beforehand=["years"]))


@pytest.mark.parametrize(
    ("table", "target", "column", "answer", "value"),
    [(births(), "low", "bwt", "without", ["bwt"]), (trial(), "died", "years", "time", "years")],
)
def test_the_form_asks_before_it_runs(pages, study, load, table, target, column, answer, value):
    address = reverse("new-run", args=[study.pk, "classifier"])
    asked = pages.post(address, {"dataset": load(table), "target": target, "folds": 4, "start": ""})
    carried = dict(asked.context["questions"].carried) | {"answered": 1, "start": ""}
    assert f"“{column}”" in text_of(asked)
    assert "required" in text_of(pages.post(address, carried))
    assert not study.runs.exists()
    pages.post(address, carried | {f"suspect-{column}": answer})
    params = study.runs.get().params
    assert (params[answer], params["folds"]) == (value, 4)


@pytest.mark.parametrize("method", ["fuzzy-rules", "rules", "tree", "membership", "minmax", "dominance"])
def test_each_method_learns_from_censored_times(api, explain, method):
    table = trial().replace({"died": {"yes": "2", "no": "0"}})
    table.loc[(table.died == "0") & (table.index % 7 == 0), "died"] = "1"  # another way to be censored
    table.loc[3, "years"] = None
    found = explain(table, "died", time="years", event_value="2", method=method)
    tested, rows = found["result"]["evaluation"], rows_of(api, found).dropna(subset="fold")
    risk, time = rows.probability_2.to_numpy(), rows.years.to_numpy()
    first = (rows.died == 2).to_numpy()[:, None] & (time[:, None] < time)
    credit = (risk[:, None] > risk) + (risk[:, None] == risk) / 2
    assert tested["concordance"] == approx(credit[first].mean(), abs=0.003)
    assert tested["concordance"] > 0.6
    low, *_, high = (curve["events"] / curve["n"] for curve in tested["survival"]["curves"])
    assert high > 1.5 * low
    assert "no “died” or “years”: 1 row" in found["notices"][0]
    assert "Survival by risk group" in str(api.get(f"/api/v1/runs/{found['id']}/report/").json())


def test_times_that_cannot_be_used(refusal, load):
    shared = {"dataset": load(trial().assign(status=np.arange(600) % 3)), "time": "years"}
    assert "Say which" in refusal("classifier", **shared, target="status")["event_value"][0]
    assert "within the follow-up" in refusal("classifier", **shared, target="died", horizon=99)["horizon"][0]
    assert (
        "must be a number"
        in refusal("classifier", **shared | {"time": "new_assay"}, target="died")["time"][0]
    )
    assert "cannot also be" in refusal("classifier", **shared, target="years")["time"][0]


def test_a_comparison_and_the_whole_study_take_times(api, make_study):
    study = make_study("bili\nage\nnoise\nnew_assay")
    respond_flat(study, "A", [2, 4, 6, 2, 4, 2])
    drain()
    dataset = upload(api, study, "datasets", trial().to_csv(index=False)).json()["id"]
    shared = {"dataset": dataset, "target": "died", "time": "years"}
    compared = run(api, study, "comparison", **shared, candidates=["fuzzy-rules", "tree"])["result"]
    assert compared["tests"][0]["a"] == "Fuzzy rules"
    assert compared["candidates"][0]["concordance"] == approx(compared["reference"]["concordance"], abs=0.02)
    parts = {part["kind"]: part["id"] for part in run(api, study, "chain", **shared)["result"]["runs"]}
    clusters, rules, panel = (
        api.get(f"/api/v1/runs/{parts[kind]}/").json()["result"]
        for kind in ("clustering", "classifier", "agreement")
    )
    assert clusters["survival"]["curves"]
    assert rules["evaluation"]["concordance"] > 0.7
    assert panel["selection"]["score"] == "concordance"
    assert panel["selection"]["recommended"] == 2
    assert "overlooked" not in [criterion["standing"] for criterion in panel["criteria"]]


def test_a_frequency_table_names_the_class_that_is_commonest(api, study):
    table = "value,well,ill\n" + "\n".join(
        f"{at},{well},{ill}"
        for at, (well, ill) in enumerate(zip([500, 400, 200, 50, 10], [1, 3, 8, 10, 4], strict=True))
    )
    found = run(api, study, "frequencies", table=table)
    assert [each["class"] for each in found["result"]["ranges"]] == ["well"]
    assert "Nowhere the commonest: ill." in finding_of(api, found)["details"]
