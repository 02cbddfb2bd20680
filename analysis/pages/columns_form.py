"""The form of a dataset's columns, a page of them at a time."""

from collections.abc import Iterable, Sequence
from typing import Any

from django import forms

from analysis.cells import Column
from analysis.models import Dataset
from analysis.models.dataset import ROLES, TYPES
from fuzzyweb.web.edits import EditForm

SETTINGS = ("type", "role", "criterion")


class ColumnsForm(EditForm):
    """A field goes by its column's name, since reading the file again can change the column's place."""

    title = forms.CharField(label="Name of the dataset", required=False, max_length=200)

    def __init__(self, data: Any, dataset: Dataset, columns: Iterable[Column], leaves: Sequence[str]) -> None:
        super().__init__(data, initial={"title": dataset.name})
        self.columns = list(columns)
        criteria = {"": "None"} | {name: name for name in leaves}
        for column in self.columns:
            for setting, choices in zip(SETTINGS, (TYPES, ROLES, criteria), strict=True):
                self.fields[f"{setting}-{column['name']}"] = forms.ChoiceField(
                    label=setting.capitalize(),
                    choices=choices,
                    initial=column[setting] or "",
                    required=setting != "criterion",
                )

    @property
    def rows(self) -> list[tuple[Column, list[forms.BoundField]]]:
        return [(c, [self[f"{setting}-{c['name']}"] for setting in SETTINGS]) for c in self.columns]

    @property
    def changes(self) -> list[dict[str, str]]:
        """As `change_columns` takes them."""
        edits = ((*field.split("-", 1), value) for field, value in self.edits.items() if field != "title")
        return [{"name": name, setting: value} for setting, name, value in edits]
