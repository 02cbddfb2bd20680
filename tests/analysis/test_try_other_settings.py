import pytest
from django.urls import reverse

from analysis.models import Run
from analysis.services.runs import start_run
from tests.helpers import ranking_of, respond_flat, text_of


def form_of(pages, run):
    return pages.get(reverse("new-run", args=[run.study_id, run.kind]), {"like": run.pk})


def send(pages, page, **changes):
    """What a browser would send from the form as it stands."""
    shown = {field.name: field.value() for field in page.context["form"]} | changes
    data = {name: value for name, value in shown.items() if value is not None and value is not False}
    return pages.post(page.request["PATH_INFO"], data)


@pytest.mark.parametrize(
    ("kind", "params"),
    [
        ("clustering", {"k": 3, "weights": {"cost": 3, "colour": 0.5}, "filter": ["cost > 1"]}),
        ("reducts", {"target": "result", "cuts": {"cost": [2, 10.5]}}),
        (
            "classifier",
            {"target": "cost", "target_cuts": [2, 11], "method": "tree", "merge_categories": False},
        ),
        (
            "comparison",
            {
                "target": "result",
                "candidates": ["rules", "tree, merge_categories=no"],
                "without": ["cost", "SPEED!"],
                "known_beforehand": ["safety_score", "colour"],
            },
        ),
        ("topsis", {"costs": ["cost"], "columns": ["cost", "safety_score"]}),
    ],
)
def test_a_runs_settings_fill_the_form_and_come_back_the_same(pages, study, dataset, kind, params):
    first = start_run(study, kind, params | {"dataset": dataset["id"]})
    page = form_of(pages, first)
    assert "Columns that it will use" in text_of(page)
    assert send(pages, page, start="").status_code == 302
    assert Run.objects.exclude(pk=first.pk).get().params == first.params


def test_runs_of_one_title_are_told_apart(pages, study, dataset):
    for k in (2, 3):
        start_run(study, "clustering", {"dataset": dataset["id"], "k": k})
    listed = text_of(pages.get(reverse("analyses", args=[study.pk])))
    assert "Equal weights · Number of clusters: 2" in listed
    assert "Number of clusters: 3" in listed


def test_own_weights_replace_the_panels_and_a_clash_is_named(pages, study, dataset):
    respond_flat(study, "P1", [3, 5, 1])
    params = {"dataset": dataset["id"], "ranking": ranking_of(study).pk}
    page = form_of(pages, start_run(study, "clustering", params))
    assert page.context["form"]["ranking"].value() == "current"
    assert "colour100%" in text_of(send(pages, page, weights="colour: 1"))
    assert "Give top or share, not both." in text_of(send(pages, page, top=2, share=0.5))


def test_settings_come_only_from_a_run_of_this_study(pages, study, make_study, dataset):
    first = start_run(study, "clustering", {"dataset": dataset["id"], "k": 7})
    for like in (first.pk, "gone"):
        page = pages.get(reverse("new-run", args=[make_study().pk, "clustering"]), {"like": like})
        assert page.context["form"]["k"].value() is None
