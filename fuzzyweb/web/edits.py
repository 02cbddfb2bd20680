"""Forms that edit what is stored, and that may have been open while someone else did the same.

Such a form carries the values that it showed. A field that comes back as it was shown takes what is
stored now. One that both people changed is not saved until its sender has seen the other's version.
"""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from django import forms
from django.utils.html import format_html
from django.utils.translation import gettext as _


class MergedField(forms.BoundField):
    form: EditForm

    @property
    def data(self) -> Any:
        return super().data if self.is_edited else self.field.prepare_value(self.initial)

    @cached_property
    def stored_text(self) -> str:
        return self._as_text(self.initial)

    @cached_property
    def typed_text(self) -> str:
        return self._as_text(super().data)

    @cached_property
    def is_edited(self) -> bool:
        """A field that was not on the page is not."""
        form = self.form
        if not form.is_bound or self.field.widget.value_omitted_from_data(
            form.data, form.files, self.html_name
        ):
            return False
        return self.name in form.shown_before and self.typed_text != form.shown_before[self.name]

    @property
    def is_in_conflict(self) -> bool:
        return self.is_edited and self.stored_text not in (self.typed_text, self.form.shown_before[self.name])

    @property
    def stored_in_words(self) -> str:
        if self.widget_type == "checkbox":
            return "ticked" if self.stored_text else "not ticked"
        labels = {str(value): label for value, label in getattr(self.field, "choices", ())}
        return labels.get(self.stored_text, self.stored_text)

    def _as_text(self, value: Any) -> str:
        """As a browser sends it, but with one kind of line break."""
        if self.widget_type == "checkbox":
            return "on" if value else ""
        text = self.field.widget.format_value(self.field.prepare_value(value)) or ""
        return "\n".join((text if isinstance(text, str) else "\n".join(text)).splitlines()).rstrip()


class EditForm(forms.Form):
    """Its `initial` values are what is stored now. A page that lays it out by hand adds `form.shown`."""

    bound_field_class = MergedField

    if TYPE_CHECKING:

        def __iter__(self) -> Iterator[MergedField]: ...

    @cached_property
    def shown_before(self) -> dict[str, str]:
        """A request that does not say what it showed is taken to be up to date."""
        try:
            return dict(json.loads(self.data["shown"]))
        except KeyError, TypeError, ValueError, RecursionError:
            return self._stored()

    @property
    def shown(self) -> str:
        return format_html('<input type="hidden" name="shown" value="{}">', json.dumps(self._stored()))

    @property
    def edits(self) -> dict[str, Any]:
        """The cleaned values of the fields that this person changed."""
        edited = {field.name for field in self if field.is_edited}
        return {name: value for name, value in self.cleaned_data.items() if name in edited}

    def full_clean(self) -> None:
        super().full_clean()
        for field in self:
            if field.is_in_conflict:
                problem = _(
                    "Not saved: this was changed elsewhere while your page was open. Save again to keep "
                    "yours. The other version is: “%(other)s”"
                )
                self.add_error(field.name, problem % {"other": field.stored_in_words})

    def _stored(self) -> dict[str, str]:
        return {field.name: field.stored_text for field in self}
