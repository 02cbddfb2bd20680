"""Which value of an outcome means that the event happened."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from fuzzyweb.errors import Refusal
from fuzzyweb.text import name_key, quoted

HAPPENED = {"1", "yes", "y", "true", "event", "dead", "died", "death", "deceased", "case", "positive"}
DID_NOT = {"0", "no", "n", "false", "censored", "alive", "living", "control", "negative"}


def events(column: pd.Series, value: str | None) -> pd.Series:
    """1 where the event happened, 0 where it did not, and NaN where that is unknown."""
    words = {v: _word(v) for v in column.dropna().unique()}
    holds = f"“{column.name}” holds {quoted(sorted(words.values()))}"
    if value is None and not set(words.values()) <= HAPPENED | DID_NOT:
        raise Refusal(f"{holds}. Say which means that the event happened.", "event_value")
    if value is not None and name_key(value) not in words.values():
        raise Refusal(f"{holds}, and never “{value}”.", "event_value")
    happened = HAPPENED if value is None else {name_key(value)}
    return column.map({v: float(word in happened) for v, word in words.items()}).astype(float)


def event_class(classes: Sequence[Any], sizes: Sequence[int], value: Any = None) -> int:
    """The place of the class whose risk is spoken of: the one named, or a “yes”, or else the rarest."""
    words = list(map(_word, classes))
    if value is not None:
        if _word(value) not in words:
            raise Refusal(f"The classes are {quoted(map(str, classes))}, and never “{value}”.", "event_value")
        return words.index(_word(value))
    telling = [word in HAPPENED for word in words]
    return telling.index(True) if sum(telling) == 1 and set(words) != {"1", "2"} else int(np.argmin(sizes))


def _word(value: Any) -> str:
    return name_key(f"{value:g}" if isinstance(value, float) else str(value))
