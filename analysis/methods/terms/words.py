"""The natural order of English words for an amount."""

from analysis.methods.terms.reading import plain

_WORDS = {
    -3: "none never absent lowest terrible tiny freezing",
    -1: "low small little few short poor bad weak cold young slow light cheap mild rarely seldom "
    "disagree dissatisfied unlikely unimportant easy",
    -0.5: "cool",
    0: "medium average moderate middle mid intermediate normal fair neutral sometimes middle-aged",
    0.5: "warm",
    1: "high large big many long tall good strong hot old fast heavy expensive severe often "
    "agree satisfied likely important hard difficult",
    3: "always highest excellent huge extreme critical",
}
_HEDGES = {
    0.25: "slightly",
    0.5: "somewhat fairly rather quite moderately medium",
    2: "very strongly highly",
    2.5: "extremely",
}
_SCORES = {word: score for score, words in _WORDS.items() for word in words.split()}
_FACTORS = {hedge: factor for factor, hedges in _HEDGES.items() for hedge in hedges.split()}
_SCORES |= {"below-average": -0.5, "above-average": 0.5}


def score(phrase: str) -> float | None:
    """How far below or above the middle, 0, a phrase such as "very low" lies, if it is known."""
    *hedges, word = words = plain(phrase).replace("-", " ").split() or [""]
    if "-".join(words) in _SCORES:
        return _SCORES["-".join(words)]
    if word not in _SCORES or not all(hedge in _FACTORS for hedge in hedges):
        return None
    result = _SCORES[word]
    for hedge in hedges:
        result *= _FACTORS[hedge]
    return result
