"""Names and lists, as people write them."""

import re
import unicodedata
from collections.abc import Iterable

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def tidy(name: str) -> str:
    """One line, with single spaces and no control characters."""
    return " ".join(CONTROL.sub(" ", unicodedata.normalize("NFC", name)).split())


def name_key(name: str) -> str:
    """What makes two names the same: everything but letter case and spacing."""
    return tidy(name).casefold()


def loose_key(name: str) -> str:
    """Letters and digits alone, so that `Viral load` meets `viral_load`."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(c for c in folded if unicodedata.category(c)[0] in "LMN") or folded


def listed(names: Iterable[str], most: int = 8) -> str:
    """`a, b and c`, with a long list cut short."""
    items = list(names)
    if len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def quoted(names: Iterable[str], most: int = 8) -> str:
    return listed((f"“{name}”" for name in names), most)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def in_words(number: int) -> str:
    small = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
    return small[number] if number < len(small) else f"{number:,}"


def share_text(share: float) -> str:
    """A percentage that is 0% or 100% only if it is exactly that."""
    texts = (f"{share:.{digits}%}" for digits in range(6))
    return next((t for t in texts if float(t[:-1]) not in (0, 100)), f"{share:.0%}")
