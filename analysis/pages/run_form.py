"""A kind's form, made from the serializer of its parameters, which also does the checking."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.utils.timezone import localtime
from rest_framework import serializers

from analysis.kinds.common.features import ColumnName
from analysis.kinds.common.options import ByMethod
from analysis.kinds.kind import Kind
from analysis.kinds.study_report.parts import ORDER
from analysis.kinds.topsis.ratings import can_rate
from analysis.models import Run
from analysis.pages.run_settings import as_typed, changed, menu_entry
from analysis.services import rankings
from analysis.services.columns import is_feature
from analysis.services.runs import listed_runs
from elicitation.models import Study
from fuzzyweb.jobs.models import Status
from fuzzyweb.web.forms import LinesField, refusals_on

CURRENT = "current"  # stands for the panel's ranking, which may be replaced while the form is open
UNSET = [("", "The default"), ("True", "Yes"), ("False", "No")]


class RunForm(forms.Form):
    def __init__(self, data: Any, study: Study, kind: Kind, dataset_id: str | None) -> None:
        super().__init__(data)
        self.study, self.kind = study, kind
        self.copied: set[str] = set()  # the fields that an earlier run has changed
        self.datasets = list(study.datasets.filter(status=Status.DONE))
        chosen = [dataset for dataset in self.datasets if str(dataset.pk) == dataset_id]
        self.dataset = next(iter(chosen or self.datasets), None)
        self.declared = kind.params().fields
        lineage = [getattr(base, "_declared_fields", {}) for base in kind.params.__mro__]
        self.depths = {str(n): sum(n in fields for fields in lineage) for n in self.declared}
        for name, field in self.declared.items():
            self.fields[name] = made = self._field(name, field)
            made.label, made.help_text, made.required = field.label, field.help_text or "", False
            if methods := field.style.get("methods"):
                made.widget.attrs["data-methods"] = " ".join(methods)
            if made.initial is None and field.default is not serializers.empty:
                made.initial = field.default() if callable(field.default) else field.default
            elif isinstance(field, serializers.ChoiceField) and not field.required:
                made.initial = getattr(study, name, None)  # it defaults to the study's setting

    def start_from(self, run: Run) -> None:
        """Show this run's settings. One that followed the panel's ranking goes on following it."""
        self.copied = set(changed(run))
        for name in self.fields.keys() & run.params.keys() - {"ranking"}:
            self.fields[name].initial = as_typed(name, run.params[name])
        used = run.params.get("ranking") or ""
        if "ranking" in self.fields and used in dict(self._rankings()):
            self.fields["ranking"].initial = used

    def primary(self) -> list[forms.BoundField]:
        """The dataset and its outcome first, then the columns, then the kind's own."""
        names = [name for name in self.fields if self.declared[name].style.get("primary")]
        names.sort(key=lambda name: (name not in ("dataset", "target"), name != "time", -self.depths[name]))
        return [self[name] for name in names]

    def folded(self) -> list[forms.BoundField]:
        """The kind's own first, then those that it shares with other kinds."""
        names = [name for name in self.fields if not self.declared[name].style.get("primary")]
        return [self[name] for name in sorted(names, key=lambda name: self.depths[name])]

    def unfolds(self) -> bool:
        return any(field.errors or field.name in self.copied for field in self.folded())

    def params(self) -> dict[str, Any]:
        values = self.cleaned_data if self.is_bound else {f.name: _at_first(f) for f in self}
        params = {name: value for name, value in values.items() if value not in ("", None, [], {})}
        if issubclass(self.kind.params, ByMethod):
            # A hidden tick box is not sent, which would read as turning it off.
            idle = self.kind.params.idle({f.name: f.initial for f in self} | params)
            params = {n: value for n, value in params.items() if value is not False or n not in idle}
        if params.get("ranking") == CURRENT and "weights" in params:
            del params["ranking"]  # it was chosen for them, and they have typed their own
        if params.get("ranking") == CURRENT and (latest := rankings.latest(self.study)):
            params["ranking"] = latest.pk
        return params

    @contextmanager
    def showing_errors(self) -> Iterator[None]:
        try:
            with refusals_on(self):
                yield
        except serializers.ValidationError as error:
            details: Any = error.detail
            for name, problems in details.items():
                if isinstance(problems, dict):
                    problems = list(_flattened(problems))
                self.add_error(name if name in self.fields else None, list(map(str, problems)))

    def first_problem(self, error: serializers.ValidationError) -> str:
        details: Any = error.detail
        if "target" in details and not self.params().get("target"):
            return "Choose the outcome."
        name, problems = next(iter(details.items()))
        text = next(_flattened(problems)) if isinstance(problems, dict) else problems[0]
        return f"{self.fields[name].label}: {text}" if name in self.fields else str(text)

    def _field(self, name: str, field: serializers.Field) -> forms.Field:
        columns = self.dataset.columns if self.dataset else []
        if name == "dataset":
            choices = [(str(dataset.pk), dataset.name) for dataset in self.datasets]
            return forms.ChoiceField(choices=choices, initial=self.dataset and str(self.dataset.pk))
        if name == "ranking":
            choices = self._rankings()
            return forms.ChoiceField(choices=choices, initial=choices[0][0])
        if name == "runs":
            done = listed_runs(self.study).filter(status=Status.DONE, automatic=False)
            titles = [(str(r.pk), menu_entry(r)) for r in done.filter(kind__in=ORDER)[:100]]
            return forms.MultipleChoiceField(choices=titles, widget=forms.CheckboxSelectMultiple)
        if name == "datasets":
            others = [(str(each.pk), each.name) for each in self.datasets if each != self.dataset]
            return forms.MultipleChoiceField(choices=others, widget=forms.CheckboxSelectMultiple)
        if rows := field.style.get("rows"):
            area = forms.Textarea({"rows": rows, "placeholder": field.style["placeholder"]})
            return (LinesField if isinstance(field, serializers.ListField) else forms.CharField)(widget=area)
        if isinstance(field, ColumnName):
            names = [(column["name"], column["name"]) for column in columns]
            wanted = field.required or field.style.get("outcome")
            outcomes = [c for c in columns if wanted and c["role"] == "outcome"]
            likeliest = min(outcomes, key=lambda column: column["distinct"], default={"name": ""})["name"]
            blank = ("", "Choose a column" if field.required else "None")
            return forms.ChoiceField(choices=[blank, *names], initial=likeliest)
        if isinstance(field, serializers.ListField) and isinstance(field.child, ColumnName):
            if name in ("gains", "costs"):  # only what has an order can be better or worse
                columns = list(filter(can_rate, columns))
            names = [(column["name"], column["name"]) for column in columns if is_feature(column)]
            return forms.MultipleChoiceField(choices=names, widget=forms.CheckboxSelectMultiple)
        if isinstance(field, serializers.DictField):
            return MappingField(rows=3)
        if isinstance(field, serializers.ListField):
            return LinesField()
        if isinstance(field, serializers.ChoiceField):
            return forms.ChoiceField(
                choices=[("", "The default")] * field.allow_null + [*field.choices.items()]
            )
        if isinstance(field, serializers.BooleanField):
            return (
                forms.NullBooleanField(widget=forms.Select(choices=UNSET))
                if field.allow_null
                else forms.BooleanField()
            )
        if isinstance(field, serializers.IntegerField):
            return forms.IntegerField()
        return forms.CharField() if isinstance(field, serializers.CharField) else forms.FloatField()

    def _rankings(self) -> list[tuple[str, str]]:
        current = [(CURRENT, "From the panel’s ranking")] if rankings.latest(self.study) else []
        others = [
            (str(run.pk), f"From “{run}”, {localtime(run.created_at):%d %b %Y %H:%M}")
            for run in rankings.finished(self.study).filter(automatic=False)[:20]
        ]
        optional = "weights" in self.declared
        rest = "Every feature, weighing the same" if optional else "There is no ranking yet"
        return [*current, *others, *[("", rest)] * (optional or not current)]


class MappingField(LinesField):
    """Typed as `name: value`, one a line."""

    def prepare_value(self, value: Any) -> Any:
        return value or ""

    def clean(self, value: Any) -> dict[str, str]:
        lines = (line.rpartition(":") for line in super().clean(value))
        entries = {name.strip(): number.strip() for name, _, number in lines}
        if "" in entries:
            raise forms.ValidationError(f"Write “{entries['']}” as a name, a colon and a number.")
        return entries


def _at_first(field: forms.BoundField) -> Any:
    is_mapping = isinstance(field.field, MappingField)
    return field.field.clean(field.initial or "") if is_mapping else field.initial


def _flattened(problems: dict[Any, Any]) -> Iterator[str]:
    """A list's problems come by place, and may each have fields of their own."""
    for key, texts in problems.items():
        place = f"Line {key + 1}" if isinstance(key, int) else key
        yield from (f"{place}: {text}" for text in (_flattened(texts) if isinstance(texts, dict) else texts))
