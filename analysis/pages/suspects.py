"""The question that is put before a run, about each column that may hold the answer."""

from typing import Any

from django import forms
from django.http import QueryDict

from analysis.kinds.common.leaks import Suspect, suspects_of
from analysis.models import Run

# Each answer is the parameter that the column then goes into.
ANSWERS = {
    "time": "It is the follow-up time",
    "without": "Only afterwards: leave it out",
    "known_beforehand": "Beforehand: use it",
}
PREFIX = "suspect-"


class SuspectsForm(forms.Form):
    def __init__(self, data: QueryDict, draft: Run) -> None:
        super().__init__(data if "answered" in data else None)
        self.suspects = [each for each in suspects_of(draft) if each.kind != "identifier"]
        self.carried = [
            (name, value)
            for name, values in data.lists()
            for value in values
            if name not in ("csrfmiddlewaretoken", "start", "answered") and not name.startswith(PREFIX)
        ]
        for suspect in self.suspects:
            self.fields[PREFIX + suspect.column] = _question(suspect, draft)

    def applied_to(self, params: dict[str, Any]) -> dict[str, Any]:
        params = dict(params)
        for suspect in self.suspects:
            answer = self.cleaned_data[PREFIX + suspect.column]
            if answer == "time" and "time" not in params:
                params["time"] = suspect.column
            else:
                name = "without" if answer == "time" else answer
                params[name] = [*params.get(name, ()), suspect.column]
        return params


def _question(suspect: Suspect, draft: Run) -> forms.Field:
    may_be_time = suspect.kind == "follow-up" and not draft.params["time"]
    choices = [(key, words) for key, words in ANSWERS.items() if key != "time" or may_be_time]
    label = suspect.reason(draft.params["target"])
    return forms.ChoiceField(label=label, choices=choices, widget=forms.RadioSelect)
