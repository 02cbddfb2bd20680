"""The analyst's forms for a study's design."""

from typing import Any

from django import forms

from elicitation.asking.languages import languages
from elicitation.design import outline
from elicitation.design.hierarchy import Hierarchy
from elicitation.design.outline import Node
from elicitation.design.scales import Answer, own_scale
from elicitation.design.values import read_numbers, read_triple, write_number
from elicitation.models import Study
from fuzzyweb.errors import Refusal
from fuzzyweb.web.edits import EditForm

SCALES = [
    ("four-label", "Four labels: Equal, Moderate, Strong, Very strong"),
    ("nine-point", "Nine points, from Equal to Extreme"),
    ("own", "My own labels"),
]


class OutlineField(forms.CharField):
    def __init__(self, rows: int, example: str, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows, "placeholder": example, "class": "outline"})
        super().__init__(widget=widget, required=False, strip=False, **options)

    def clean(self, value: Any) -> list[Node]:
        try:
            return outline.parse(super().clean(value))
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None


class DesignForm(forms.Form):
    """What experts compare, and in which words."""

    criteria = OutlineField(
        10,
        "Cost: what it takes to buy and run\nQuality\n    Accuracy\n    Speed\nSafety",
        help_text="One a line. Add a description after a colon. Indent a line to nest it.",
    )
    alternatives = OutlineField(
        3,
        "",
        help_text="Optional: the options to choose among. Experts compare them under each "
        "criterion that has no sub-criteria.",
    )
    scale = forms.ChoiceField(choices=SCALES, initial="four-label", widget=forms.RadioSelect)
    own_labels = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 4, "class": "outline"}),
        initial="Equal: 1, 1, 1\nA little: 1, 2, 3\nClearly: 3, 4, 5\nFar: 5, 7, 9",
        help_text="One a line: the label, a colon, then its lower, middle and upper value.",
    )
    questions = forms.ChoiceField(
        label="Pairs to ask",
        choices=Study.Questions.choices,
        initial=Study.Questions.AUTO,
        help_text="The short set asks half the pairs of ten items and a third of twenty. A panel "
        "of five loses little by it; a lone expert, or criteria that are nearly tied, lose more.",
    )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        text = data.pop("own_labels", "")
        if data.get("scale") == "own":
            try:
                data["scale"] = own_scale([_level(line) for line in text.splitlines() if line.strip()])
            except Refusal as refusal:
                self.add_error("own_labels", str(refusal))
        return data


class CriteriaForm(EditForm, DesignForm):
    def __init__(self, data: Any, study: Study) -> None:
        hierarchy = Hierarchy.of(study)
        stored = {
            "criteria": outline.write(hierarchy.outline()),
            "alternatives": outline.write(hierarchy.alternatives_outline()),
            "questions": study.questions,
            "scale": study.scale,
        }
        if not isinstance(study.scale, str):
            lines = (
                f"{label}: {', '.join(map(write_number, value))}" for value, label in study.labels.levels
            )
            stored |= {"scale": "own", "own_labels": "\n".join(lines)}
        super().__init__(data, initial=stored)

    @property
    def edits(self) -> dict[str, Any]:
        """New labels are a new scale."""
        scale = {"scale": self.cleaned_data["scale"]} if "own_labels" in self.changed_data else {}
        return super().edits | scale


class NewStudyForm(DesignForm):
    name = forms.CharField(max_length=200, widget=forms.TextInput({"autofocus": True}))
    goal = forms.CharField(
        max_length=200,
        required=False,
        help_text="Completes the experts’ question: “Which matters more for …?”",
    )


class SettingsForm(EditForm, forms.ModelForm):
    language = forms.ChoiceField(choices=languages, label="Language of the experts’ pages")

    class Meta:
        model = Study
        fields = [
            *("name", "goal", "asked_by", "welcome", "consent", "language"),
            *("aggregation", "mode", "random_index"),
        ]
        labels = {
            "asked_by": "Who asks",
            "welcome": "Welcome text",
            "consent": "Consent text",
            "aggregation": "From experts to a panel",
            "mode": "Scores of alternatives",
            "random_index": "Random index for consistency",
        }
        help_texts = {
            "goal": NewStudyForm.base_fields["goal"].help_text,
            "asked_by": "You or your team, as the experts know you.",
            "consent": "Experts agree to this before they start. The text and time are recorded.",
            "mode": "In ideal mode, adding a near copy of an alternative cannot reverse the others.",
            "random_index": "Many reviewers cite the 1980 table. Reports name the one in use.",
        }
        widgets = {name: forms.Textarea({"rows": 3}) for name in ("welcome", "consent")}


def _level(line: str) -> Answer:
    label, _, numbers = line.rpartition(":")
    if not label.strip() or (value := read_numbers(numbers)) is None:
        raise Refusal(f"Write “{line.strip()}” like this: Strong: 3, 5, 7")
    try:
        return Answer(read_triple(value), label.strip())
    except Refusal as refusal:
        raise Refusal(f"For “{label.strip()}”, {refusal}.") from None
