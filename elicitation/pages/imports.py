"""Importing judgements: choose files, see how they are read, correct that, and confirm."""

import json
from dataclasses import replace
from itertools import combinations
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from elicitation.asking import wording
from elicitation.design.hierarchy import Hierarchy
from elicitation.design.scales import Answer
from elicitation.design.values import write_value
from elicitation.importers import ImportOptions, Reading
from elicitation.importers.matrices.block import sheet_key
from elicitation.importers.reading import Correction, SurveyMap
from elicitation.models import Role, Study, Upload
from elicitation.pages.sheet_view import view_of
from elicitation.services import imports
from elicitation.services.access import get_part, get_study
from elicitation.services.blank_workbook import blank_workbook
from fuzzyweb.errors import Refusal
from fuzzyweb.text import counted, listed, tidy
from fuzzyweb.web.forms import posted, refusals_as_messages, refusals_on

IGNORE = "ignore"
MOST_BLOCKS = 60  # of one sheet, that the page lets the analyst correct


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class ManyFilesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [super(ManyFilesField, self).clean(file, initial) for file in data or [None]]


class FilesForm(forms.Form):
    file = ManyFilesField(
        label="Files",
        allow_empty_file=True,  # the reader words that refusal
        widget=ManyFilesInput,
        help_text="CSV files or workbooks. Choose several at once if each expert has their own.",
    )


class OptionsForm(forms.Form):
    transpose = forms.BooleanField(
        required=False,
        label="The file means the opposite",
        help_text="Tick this if the preview’s example is the wrong way round.",
    )
    numbers = forms.ChoiceField(
        required=False,
        label="Plain numbers",
        choices=[("crisp", "Take them as they are"), ("scale", "Put them on the study’s scale")],
        help_text="On the scale, each becomes the nearest label, with its fuzzy range.",
    )
    expert = forms.CharField(
        required=False, label="Expert’s name", help_text="Used where the file names nobody."
    )
    sheet = forms.CharField(required=False, help_text="Name one sheet to read it alone.")
    expert_column = forms.CharField(required=False, label="Column of experts’ names")


def upload(request: HttpRequest, id: UUID) -> HttpResponse:
    study = get_study(request, id, Role.EDITOR)
    form = FilesForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form, "file"):
            held = Upload.objects.bulk_create(imports.uploads_of(study, form.cleaned_data["file"]))
            return redirect("import-preview", held[0].pk)
    return render(request, "panel/import.html", {"study": study, "form": form})


def blank(request: HttpRequest, id: UUID) -> HttpResponse:
    with refusals_as_messages(request):
        return blank_workbook(get_study(request, id))
    return redirect("panel", id)


def preview(request: HttpRequest, id: UUID) -> HttpResponse:
    first = get_part(request, Upload.objects.all(), id, Role.EDITOR)
    study, held, data = first.study, [first, *first.others.order_by("created_at", "name")], request.POST
    form, corrections = OptionsForm(data), _corrections(data)
    options = ImportOptions(**form.cleaned_data) if form.is_valid() else ImportOptions()
    replies = {name.removeprefix("reply "): str(data[name]) for name in data if name.startswith("reply ")}
    try:
        reading = imports.read(held, replace(options, replies=replies, blocks=corrections, **_mapping(data)))
    except Refusal as refusal:
        reading = Reading(problem=str(refusal))
    outcome = imports.preview(study, reading)
    if "confirm" in data and outcome.experts:
        with refusals_as_messages(request):
            outcome = imports.import_reading(study, reading)
            first.delete()
            messages.success(request, f"Imported the answers of {counted(len(outcome.experts), 'expert')}.")
            return redirect("ranking", study.pk)
    found = {block.key for block in reading.blocks}
    context = {
        "study": study,
        "title": listed((each.name for each in held), 3),
        "form": form,
        "reading": reading,
        "outcome": outcome,
        # A range that was mistyped is told of once, and then forgotten.
        "corrections": json.dumps(
            {key: own for key, own in corrections.items() if key in found or not found}
        ),
    }
    if reading.survey:
        context |= _mapping_context(study, reading.survey, data)
    return render(request, "panel/import_preview.html", context | _sheet_context(study, reading, data))


def _corrections(data: QueryDict) -> dict[str, Correction]:
    """Those made so far, with whatever differs on this page from what it showed."""
    try:
        earlier = json.loads(data.get("corrections", "{}"))
        corrections: dict[str, Any] = {
            key: {f: own[f] for f in own if _is_sound(f, own[f])} for key, own in earlier.items()
        }
    except AttributeError, TypeError, ValueError, RecursionError:
        corrections = {}
    for at, key in enumerate(data.getlist("block")):
        for name in ("use", "expert", "under", "names"):
            typed = data.get(f"{name}-{at}")
            if typed is not None and typed != data.get(f"was-{name}-{at}"):
                names = [tidy(each) for each in typed.split(";")]
                corrections.setdefault(key, {})[name] = names if name == "names" else tidy(typed)
    if picked := data.get("range", "").strip():
        corrections[data.get("shown-sheet", "") + picked.upper()] = {}
    return corrections


def _is_sound(name: str, value: object) -> bool:
    if name == "names":
        return isinstance(value, list) and all(isinstance(each, str) for each in value)
    return name in ("use", "expert", "under") and isinstance(value, str)


def _sheet_context(study: Study, reading: Reading, data: QueryDict) -> dict[str, Any]:
    sheets = {sheet_key(file, sheet): sheet for file in reading.files for sheet in file.sheets}
    if not sheets:
        return {}
    with_blocks = (sheet_key(block.file, block.sheet) for block in reading.blocks if block.is_used)
    shown = str(data["show"]) if data.get("show") in sheets else next(with_blocks, next(iter(sheets)))
    blocks = [block for block in reading.blocks if block.sheet is sheets[shown]][:MOST_BLOCKS]
    criteria = [item.name for item in Hierarchy.of(study).criteria]
    return {
        "sheets": {key: key.rstrip("!").replace("]", "] ") for key in sheets},
        "shown": shown,
        "view": view_of(sheets[shown], blocks),
        "blocks": blocks,
        "parents": criteria or list(dict.fromkeys(name for block in reading.blocks for name in block.names)),
    }


def _mapping(data: QueryDict) -> dict[str, Any]:
    """A meaning that is as the page showed it stays a guess, so that a later reply can change it."""
    sides = (data.getlist(name) for name in ("header", "first", "second", "under"))
    columns = {
        header: list(filter(None, (a, b, under))) if a and b else []
        for header, a, b, under in zip(*sides, strict=False)
    }
    guessed = dict(zip(data.getlist("code"), data.getlist("guessed"), strict=False))
    meanings = zip(data.getlist("code"), data.getlist("meaning"), strict=False)
    values = {
        code: None if meaning == IGNORE else meaning
        for code, meaning in meanings
        if meaning not in ("", guessed.get(code))
    }
    return {"columns": columns, "values": values}


def _mapping_context(study: Study, survey: SurveyMap, data: QueryDict) -> dict[str, Any]:
    hierarchy = Hierarchy.of(study)
    columns = survey.columns
    pairs = [
        [a.name, b.name, *([group.under.name] if group.under and group.of_alternatives else [])]
        for group in hierarchy.groups.values()
        for a, b in combinations(group.items, 2)
    ]
    suggested = not any(columns.values()) and len(columns) == len(pairs)
    if suggested:  # as many columns as pairs: most likely in the usual order
        columns = dict(zip(columns, pairs, strict=True))

    crisp = [Answer((n, n, n)) for n in (9, 8, 7, 6, 5, 4, 3, 2)]
    answers = [*study.labels.steps.values(), *crisp, *(n.flipped() for n in crisp[::-1])]
    answers += map(study.labels.labelled, filter(None, survey.values.values()))
    chosen = {code: IGNORE if value is None else value for code, value in _mapping(data)["values"].items()}
    guessed = {code: write_value(a) if a and code not in chosen else "" for code, a in survey.values.items()}
    return {
        "survey": survey,
        "suggested": suggested,
        "names": [item.name for item in hierarchy.items.values()],
        "has_alternatives": bool(hierarchy.alternatives),
        "columns": [(header, survey.examples[header], pair) for header, pair in columns.items()],
        "codes": [(code, chosen.get(code, guess), guess) for code, guess in guessed.items()],
        "meanings": {write_value(a): _meaning(a) for a in answers} | {IGNORE: "No answer"},
    }


def _meaning(answer: Answer) -> str:
    """Short, since a phone's menu shows only its start."""
    if not answer.side:
        return "Equal"
    return f"{'First' if answer.side > 0 else 'Second'} wins: {wording.strength(answer)}"
