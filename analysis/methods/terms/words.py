"""The natural order of English words for an amount."""

import re
from collections.abc import Sequence

from analysis.methods.terms.reading import interval, plain

_WORDS = {
    -3: "none never absent lowest terrible tiny freezing worst unacceptable no false",
    -1.5: "rarely seldom",
    -1: "low small little few short poor bad weak cold young slow light cheap mild minor "
    "disagree dissatisfied unsatisfied unsatisfactory inadequate unlikely unimportant easy negative worse",
    -0.5: "cool occasionally",
    0: "medium average moderate middle mid intermediate normal fair neutral sometimes middle-aged "
    "satisfactory adequate acceptable ok undecided neither same",
    0.5: "warm",
    1: "high large big many long tall good strong hot old fast heavy expensive severe often frequently major "
    "agree satisfied likely important hard difficult positive better",
    2: "usually",
    3: "always highest excellent huge extreme critical best yes true",
    4: "outstanding",
}
# Scales whose words do not follow from the above, each from its lowest.
_SCALES = [
    "vp p mp f mg g vg",
    "el vvl vl l ml m mh h vh vvh eh",
    "xxs xs s m l xl xxl",
    "i ii iii iv v vi vii viii ix x",
    "none primary secondary tertiary",
    "never yearly monthly weekly daily",
    "underweight normal overweight obese",
    "beginner intermediate advanced expert",
]
_HEDGES = {
    0.25: "slightly",
    0.5: "somewhat fairly rather quite moderately medium",
    2: "very strongly highly",
    2.5: "extremely",
}
_SCORES = {word: score for score, words in _WORDS.items() for word in words.split()}
_FACTORS = {hedge: factor for factor, hedges in _HEDGES.items() for hedge in hedges.split()}
_SCORES |= {"below-average": -0.5, "above-average": 0.5, "not-at-all": -3}


def score(phrase: str) -> float | None:
    """How far below or above the middle, 0, a phrase such as "very low" lies, if it is known."""
    *hedges, word = words = plain(phrase).replace("-", " ").split() or [""]
    if "-".join(words) in _SCORES:
        return _SCORES["-".join(words)]
    if words[0] == "neither" and "nor" in words:
        return 0
    if word not in _SCORES or not all(hedge in _FACTORS for hedge in hedges):
        return None
    result = _SCORES[word]
    for hedge in hedges:
        result *= _FACTORS[hedge]
    return result


def in_natural_order(levels: Sequence[str]) -> list[str] | None:
    """Lowest first. None unless they are words of a known scale, intervals, or alike but for a number."""
    keys = [plain(level) for level in levels]
    numbered = [re.fullmatch(r"(\D*?)(-?\d+(?:[.,]\d+)?)(\D.*)?", key) for key in keys]
    stems = {found and found[1] for found in numbered}
    readings: list[Sequence[float | tuple[float, float] | None]] = [
        [score(key) for key in keys],
        [interval(key) for key in keys],
        [float(found[2].replace(",", ".")) if found and len(stems) == 1 else None for found in numbered],
    ]
    # What all share, such as "stage" in "stage II", says nothing of the order.
    ends = (
        [key.rpartition(" ")[2] for key in keys] if len({k.rpartition(" ")[0] for k in keys}) == 1 else keys
    )
    readings.append([score(end) for end in ends])
    for scale in map(str.split, _SCALES):
        readings.append([scale.index(end) if end in scale else None for end in ends])
    for places in readings:
        if None not in places and len(set(places)) == len(places):
            return [level for _, level in sorted(zip(places, levels, strict=True))]
    return None
