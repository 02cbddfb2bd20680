"""Who takes part in a comparison. Those of one `family` are judged together, by their mean."""

from itertools import product
from typing import Any

from rest_framework import serializers

from analysis.kinds.classifier.settings import NAMES, Settings
from analysis.kinds.common.memberships import SHAPES
from fuzzyweb.errors import Refusal

Entry = dict[str, Any]

BASELINE = "The largest class"
USUAL = ("fuzzy-rules", "rules", "tree", "membership", "minmax")
TREATMENTS = {
    "Crisp": ("exact", "crisp"),
    "Fuzzy": ("exact", "soft"),
    "Ordinal": ("ordinal", "crisp"),
    "Ordinal-fuzzy": ("ordinal", "soft"),
    "Categorical": ("categorical", "crisp"),
}
CONFIDENCES, LEAST_CASES = (0.1, 0.2, 0.3, 0.4), (10, 20, 30)


class Candidate(Settings):
    """A method and its settings; or as they are typed: `tree, confidence=0.25, min_cases=10`."""

    name = serializers.CharField(default="", allow_blank=True, max_length=100)

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, str):
            method, *parts = (part.strip() for part in data.split(","))
            pairs = (part.partition("=") for part in parts if part)
            settings = {key.strip(): value.strip() for key, _, value in pairs}
            data = {"method": method.lower()} | settings
        return super().to_internal_value(data)

    def to_representation(self, settings: Any) -> Entry:
        """Only what differs from the defaults."""
        shown, usual = super().to_representation(settings), _defaults()
        return {key: value for key, value in shown.items() if key == "method" or value != usual.get(key, "")}


def candidates_of(params: Entry) -> list[Entry]:
    """Each as `{name, family, settings}`."""
    if params["preset"] == "olson":
        return [_olsons(*cell) for cell in product(TREATMENTS, CONFIDENCES, LEAST_CASES)]
    if params["preset"] == "membership":
        return [_entry({"method": "membership", "shape": shape}, name) for shape, name in SHAPES.items()]
    entries = [
        _entry(given, given.get("name") or _name(given))
        for given in params["candidates"] or ({"method": m} for m in USUAL)
    ]
    names = [BASELINE, *(entry["name"] for entry in entries)]
    for name in (name for name in names if names.count(name) > 1):
        raise Refusal(f"Two candidates are “{name}”. Change one’s settings, or its name.", "candidates")
    return entries


def _olsons(family: str, confidence: float, least: int) -> Entry:
    numbers, thresholds = TREATMENTS[family]
    tree = {"method": "tree", "numbers": numbers, "thresholds": thresholds, "calibrate": False}
    pruning = {"confidence": confidence, "min_cases": least}
    return _entry(tree | pruning, f"{family}, {confidence:.0%}, {least}", family)


def _entry(given: Entry, name: str, family: str = "") -> Entry:
    return {"name": name, "family": family or name, "settings": _defaults() | given}


def _name(given: Entry) -> str:
    settings = (f"{key.replace('_', ' ')} {value}" for key, value in given.items() if key != "method")
    return ", ".join([NAMES[given["method"]], *settings])[:100]


def _defaults() -> Entry:
    return {name: field.get_default() for name, field in Settings().fields.items()}
