"""Moving the risk from which a classifier flags a row."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from analysis.kinds.classifier.report.finding import event_in_words
from analysis.kinds.classifier.threshold import Cutoff, chosen_cutoff, cutoffs_of
from analysis.services.runs import move_threshold, own_run
from fuzzyweb.web.edits import EditForm

PEOPLE = 1_000


class Slider(EditForm):
    """It runs over the places of the thresholds, which lie closer together among low risks."""

    def __init__(self, data: Any, cutoffs: Sequence[Cutoff], chosen: Cutoff) -> None:
        super().__init__(data, initial={"place": cutoffs.index(chosen)})
        places = [(place, f"{100 * cutoff.risk:g}%") for place, cutoff in enumerate(cutoffs)]
        self.fields["place"] = forms.TypedChoiceField(choices=places, coerce=int)


def threshold(request: HttpRequest, id: UUID) -> HttpResponse:
    run = own_run(request, id)
    if not (chosen := chosen_cutoff(run)):
        raise Http404
    cutoffs = cutoffs_of(run)
    slider = Slider(request.POST or request.GET or None, cutoffs, chosen)
    cutoff = {str(at): each for at, each in enumerate(cutoffs)}.get(str(slider["place"].value()), chosen)
    if request.method == "POST" and slider.is_valid():
        move_threshold(run, cutoff.risk)
        messages.success(request, f"Rows are now flagged from a risk of {100 * cutoff.risk:g}%.")
        return redirect(run)
    events = round(PEOPLE * cutoff.prevalence)
    found, cleared = round(events * cutoff.sensitivity), round((PEOPLE - events) * cutoff.specificity)
    context = {
        "study": run.study,
        "run": run,
        "slider": slider,
        "event": event_in_words(run),
        "cutoff": cutoff,
        "percent": f"{100 * cutoff.risk:g}",
        "place": cutoffs.index(cutoff),
        "last": len(cutoffs) - 1,
        "people": {
            "found": found,
            "missed": events - found,
            "cleared": cleared,
            "alarmed": PEOPLE - events - cleared,
        },
    }
    return render(request, "runs/threshold.html", context)
