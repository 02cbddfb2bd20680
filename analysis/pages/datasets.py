from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from analysis.models import Dataset
from analysis.pages import histogram
from analysis.pages.columns_form import ColumnsForm
from analysis.services import columns, datasets
from elicitation.design.hierarchy import Hierarchy
from elicitation.models import Role
from elicitation.services.access import get_part, get_study
from fuzzyweb.jobs.queues import hold_up
from fuzzyweb.text import counted, quoted
from fuzzyweb.web.edits import EditForm
from fuzzyweb.web.forms import FileForm, ask_first, posted, refusals_as_messages, refusals_on

COLUMNS_A_PAGE = 60
ENCODINGS = ["utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1256"]
ENCODINGS += ["mac_roman", "gb18030", "big5", "cp932", "cp949"]


def _detected_or(choices: dict[Any, str], **options: Any) -> forms.TypedChoiceField:
    listed = [("", "Detect"), *choices.items()]
    return forms.TypedChoiceField(choices=listed, required=False, empty_value=None, **options)


class ReadingForm(EditForm):
    sheet = _detected_or({})
    header_row = forms.IntegerField(required=False, min_value=0, help_text="0 if there is none.")
    delimiter = _detected_or(
        {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space"}, label="Separator"
    )
    decimal = _detected_or({".": "Point: 1.5", ",": "Comma: 1,5"}, label="Decimal mark")
    encoding = _detected_or({name: name for name in ENCODINGS})
    na_is_missing = _detected_or(
        {True: "A missing cell", False: "A category"}, label="NA is", coerce="True".__eq__
    )

    def __init__(self, data: Any, dataset: Dataset) -> None:
        super().__init__(data, initial=dataset.options)
        sheets: Any = self.fields["sheet"]
        sheets.choices += [(name, name) for name in dataset.sheets]
        for name in ("delimiter", "encoding") if dataset.sheets else ("sheet",):
            del self.fields[name]


def index(request: HttpRequest, id: UUID) -> HttpResponse:
    study = get_study(request, id)
    form = FileForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form, "file"):
            return redirect(datasets.add_dataset(study, form.cleaned_data["file"]))
    context = {"study": study, "form": form, "datasets": study.datasets.defer("preview")}
    return render(request, "data/index.html", context)


def detail(request: HttpRequest, id: UUID) -> HttpResponse:
    dataset = get_part(request, Dataset.objects.all(), id)
    if dataset.pending:
        return render(
            request,
            "data/reading.html",
            {"study": dataset.study, "dataset": dataset, "hold_up": hold_up(dataset)},
        )
    form = ReadingForm(request.POST if "read" in request.POST else None, dataset)
    if form.is_valid():
        with refusals_on(form):
            datasets.read_again(dataset, form.cleaned_data)
            return redirect(dataset)
    described = columns.described_columns(dataset)
    page = Paginator(described, COLUMNS_A_PAGE).get_page(request.GET.get("page"))
    leaves = [leaf.name for leaf in Hierarchy.of(dataset.study).leaves]
    columns_form = ColumnsForm(request.POST if "save" in request.POST else None, dataset, page, leaves)
    if columns_form.is_valid():
        with refusals_on(columns_form):
            unordered = _save_columns(dataset, columns_form.changes)
            datasets.rename(dataset, columns_form.edits.get("title", ""))
            if unordered:
                messages.warning(
                    request,
                    f"The order of {quoted(unordered)} is not known yet. The rest is saved.",
                )
                number = next(c["number"] for c in described if c["name"] == unordered[0])
                return redirect(reverse("column", args=[dataset.pk, number]) + "?order")
            messages.success(request, "The columns are saved.")
            return redirect(request.get_full_path())
    suggested = [(c["name"], c["suggested_criterion"]) for c in described if c["suggested_criterion"]]
    if "link" in request.POST:
        columns.change_columns(
            dataset, [{"name": name, "criterion": criterion} for name, criterion in suggested]
        )
        return redirect(request.get_full_path())
    for column in page:
        column |= {"bars": histogram.bars(column["profile"]), "summary": histogram.summary(column["profile"])}
    linked = {column["criterion"] for column in described}
    context = {
        "study": dataset.study,
        "dataset": dataset,
        "form": form,
        "columns_form": columns_form,
        "page": page,
        "preview": [row[page.start_index() - 1 : page.end_index()] for row in dataset.preview],
        "leaves": leaves,
        "suggested": suggested,
        "unlinked": [name for name in leaves if name not in linked],
    }
    return render(request, "data/detail.html", context)


def _save_columns(dataset: Dataset, changes: list[dict[str, str]]) -> list[str]:
    """Returns the columns that cannot be ordered categories until the analyst has given their order."""
    try:
        columns.change_columns(dataset, changes)
    except columns.OrderUnknown as unknown:
        rest = [change for change in changes if change != {"name": unknown.name, "type": "ordinal"}]
        if rest == changes:
            raise
        return [unknown.name, *_save_columns(dataset, rest)]
    return []


@require_POST
def adopt(request: HttpRequest, id: UUID) -> HttpResponse:
    dataset = get_part(request, Dataset.objects.all(), id)
    with refusals_as_messages(request):
        columns.adopt_as_criteria(dataset)
        messages.success(request, "These are the features. Rename or describe them for the experts.")
        return redirect("criteria", dataset.study_id)
    return redirect(dataset)


def delete(request: HttpRequest, id: UUID) -> HttpResponse:
    dataset = get_part(request, Dataset.objects.all(), id, Role.EDITOR)
    if request.method == "POST":
        datasets.delete_dataset(dataset)
        messages.success(request, f"“{dataset}” is deleted.")
        return redirect("data", dataset.study_id)
    reports = counted(dataset.runs.count(), "report")
    loss = f"The file will be gone for good, with the {reports} made from it."
    return ask_first(request, f"Delete “{dataset}”?", loss, "Delete", dataset.get_absolute_url())
