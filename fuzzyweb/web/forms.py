"""What every page's form shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib import messages
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from fuzzyweb.errors import Refusal, TryLater


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def posted(request: HttpRequest) -> Any:
    """The data to bind a form to: None unless the request is a POST, even an empty one."""
    return request.POST if request.method == "POST" else None


@contextmanager
def refusals_on(form: forms.BaseForm, field: str | None = None) -> Iterator[None]:
    """Show a service's refusal on the form, which keeps what the user typed."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(refusal.field if refusal.field in form.fields else field, str(refusal))
    except TryLater as problem:
        form.add_error(None, str(problem))


@contextmanager
def refusals_as_messages(request: HttpRequest) -> Iterator[None]:
    """For a button, which has no form to show a refusal on."""
    try:
        yield
    except (Refusal, TryLater) as refusal:
        messages.error(request, str(refusal))


def ask_first(
    request: HttpRequest, question: str, loss: str, button: str, back: str, **context: Any
) -> HttpResponse:
    """The page before a destructive action, which a POST to the same address carries out.

    The context may hold a `form`, of what else that POST should say.
    """
    words = {"question": question, "loss": loss, "button": button, "back": back}
    return render(request, "confirm.html", words | context)


class FileForm(forms.Form):
    file = forms.FileField(
        label="File",
        help_text="CSV, Excel, OpenDocument, SPSS, Stata, SAS, Parquet or ARFF.",
        allow_empty_file=True,  # the reader words that refusal
    )


class LinesField(forms.CharField):
    """A list, typed one item a line."""

    def __init__(self, rows: int = 2, **options: Any) -> None:
        options.setdefault("widget", forms.Textarea({"rows": rows}))
        super().__init__(required=False, **options)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> Any:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]
