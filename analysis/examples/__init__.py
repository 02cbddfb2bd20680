"""The demo's two studies. README.md here credits their data."""

from pathlib import Path

from django.core.files import File

from analysis.models import Run
from analysis.services import columns, datasets, runs
from elicitation.design import outline
from elicitation.importers import ImportOptions
from elicitation.models import Study, Upload
from elicitation.services import experts, imports, studies
from fuzzyweb.accounts.models import User
from fuzzyweb.jobs.worker import work

HERE = Path(__file__).parent

PENGUIN_CRITERIA = """
Bill length: from the base of the bill to its tip
Bill depth: how thick the bill is, from top to bottom
Flipper length: from the shoulder to the tip of the flipper
Body mass: the bird’s weight
Sex: female or male
Plumage: the pattern of the feathers, which the table does not record
"""
PENGUIN_COLUMNS = [
    {"name": "species", "role": "outcome"},
    {"name": "island", "role": "descriptive"},
    {"name": "year", "role": "descriptive"},
    {"name": "bill_length_mm", "criterion": "Bill length"},
    {"name": "bill_depth_mm", "criterion": "Bill depth"},
    {"name": "flipper_length_mm", "criterion": "Flipper length"},
    {"name": "body_mass_g", "criterion": "Body mass"},
]


def add_examples(owner: User) -> None:
    _penguins(owner)
    _aids_panel(owner)


def _aids_panel(owner: User) -> None:
    study = studies.create_study(
        owner,
        name="AIDS survival (published panel)",
        goal="AIDS survival",
        welcome="Three experts’ answers to these questions were published by Saadon, Dom & Rahman "
        "(2017). Add your own, and watch the ranking change.",
    )
    _ranked(study, "aids_panel.csv")
    experts.add_experts(study, [{"name": "You, to try it"}])


def _penguins(owner: User) -> None:
    study = studies.create_study(
        owner,
        outline.parse(PENGUIN_CRITERIA),
        name="Palmer penguins (model-labelled judgements)",
        goal="telling penguin species apart",
        welcome="The example judgements in this study are model-labelled: a language model made "
        "them up, and no expert gave them. The measurements are real (Horst, Hill & Gorman 2020).",
    )
    ranking = _ranked(study, "penguin_judgements.csv")
    with (HERE / "penguins.csv").open("rb") as file:
        dataset = datasets.add_dataset(study, File(file), "Palmer penguins")
    columns.change_columns(dataset, PENGUIN_COLUMNS)
    params = {"dataset": dataset.pk, "ranking": ranking.pk, "top": 4, "target": "species"}
    runs.start_run(study, "chain", params)  # for the workers, so that the demo starts at once


def _ranked(study: Study, filename: str) -> Run:
    upload = Upload(study=study, name=filename, content=(HERE / filename).read_bytes())
    imports.import_reading(study, imports.read([upload], ImportOptions()))
    ranking = study.runs.get()
    work(ranking)
    return ranking
