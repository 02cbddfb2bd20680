import pandas as pd

from fuzzyweb.errors import Refusal
from fuzzyweb.text import name_key, quoted

HAPPENED = {"1", "yes", "y", "true", "event", "dead", "died", "death", "deceased"}
DID_NOT = {"0", "no", "n", "false", "censored", "alive", "living"}


def events(column: pd.Series, value: str | None) -> pd.Series:
    """1 where the event happened, 0 where it did not, and NaN where that is unknown."""
    words = {v: name_key(v if isinstance(v, str) else f"{v:g}") for v in column.dropna().unique()}
    holds = f"“{column.name}” holds {quoted(sorted(words.values()))}"
    if value is None and not set(words.values()) <= HAPPENED | DID_NOT:
        raise Refusal(f"{holds}. Say which means that the event happened.", "event_value")
    if value is not None and name_key(value) not in words.values():
        raise Refusal(f"{holds}, and never “{value}”.", "event_value")
    happened = HAPPENED if value is None else {name_key(value)}
    return column.map({v: float(word in happened) for v, word in words.items()}).astype(float)
