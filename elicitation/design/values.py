"""A judgement as people write it: `Strong`, `VS`, `1/3`, `0,333`, `(1, 3, 5)`, `1/Strong`."""

import re
import unicodedata
from contextlib import suppress
from typing import Any

from elicitation.design.scales import Answer, Scale, check_value
from fuzzyweb.errors import Refusal
from fuzzyweb.text import listed, loose_key, name_key

LONGEST_VALUE = 200  # characters; the time that the patterns take grows with their square
DECIMAL = r"(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?"
NUMBER = re.compile(rf"\+?({DECIMAL})(?:\s*[/⁄\\]\s*({DECIMAL}))?")
DATE = re.compile(
    r"\d{4}-\d\d-\d\d.*|\d{1,2}[/.]\d{1,2}[/.](?:19|20)\d\d"
    r"|\d{1,2}[-. ]+[^\W\d]{3,4}\.?|[^\W\d]{3}-\d{1,2}"
)


def read_value(value: Any, scale: Scale) -> Answer:
    """A label, a crisp number or three numbers, typed or as JSON.

    A refusal is a phrase, for the caller to complete with the place.
    """
    if isinstance(value, str):
        text = unicodedata.normalize("NFKC", value).strip().lstrip("='")
        if answer := _labelled(text, scale):
            return answer
        if DATE.fullmatch(text):
            raise Refusal(
                f"“{value}” is a date, which is what a spreadsheet makes of a fraction such as "
                "1/3. Type =1/3 instead, or format the cells as text first"
            )
        if (numbers := read_numbers(text)) is None:
            labels = listed((level.label for level in scale.levels), most=12)
            raise Refusal(f"“{value[:60]}” is not a number or a label. The labels are {labels}")
    else:
        numbers = value if isinstance(value, list) else [value]
        if not all(type(number) in (int, float) for number in numbers):
            raise Refusal("a value is a label, a number or a list of three numbers")
    return Answer(read_triple(numbers))


def read_triple(numbers: list[float]) -> tuple[float, float, float]:
    if len(numbers) not in (1, 3):
        raise Refusal(f"a value has one number or three, not {len(numbers)}")
    return check_value(numbers * 3 if len(numbers) == 1 else numbers)


def read_numbers(text: str) -> list[float] | None:
    """The numbers in a cell, or None if it holds anything else."""
    if len(text) > LONGEST_VALUE:
        return None
    inner = text.strip().strip("()[]{}<>").strip().replace("−", "-")
    if inner[:1] == "-" and NUMBER.fullmatch(inner[1:]):
        return [-1]  # out of range, which says more than "not a number"
    # A comma may be a decimal mark, so it separates only where nothing else does.
    for separator in (r"$^", r"\s*[;|]\s*", r",\s+", r"\s+", r"\s*,\s*"):
        parts = [NUMBER.fullmatch(part) for part in re.split(separator, inner)]
        if all(parts):
            with suppress(ZeroDivisionError):
                return [_number(*part.groups()) for part in parts if part]
    return None


def write_value(answer: Answer, *, bare: bool = True) -> str:
    """Text that `read_value` reads back as the same numbers. A crisp one may stand `bare`."""
    low, middle, high = (write_number(bound) for bound in answer.value)
    return middle if bare and low == high else f"({low}, {middle}, {high})"


def write_number(number: float, digits: int = 12) -> str:
    if number < 1 and abs(1 / number - round(1 / number)) < 1e-9:
        return f"1/{round(1 / number)}"
    return f"{number:.{digits}g}"


def _number(top: str, bottom: str | None) -> float:
    number = float(top.replace(",", "."))
    if bottom:
        return number / float(bottom.replace(",", "."))
    if digits := re.fullmatch(r"0?[.,](\d{2,})", top):  # 0.33 is a rounded or cut 1/3
        for whole in range(2, 10):
            if -0.51 < (1 / whole - number) * 10 ** min(len(digits[1]), 12) < 1:
                return 1 / whole
    return number


def _labelled(text: str, scale: Scale) -> Answer | None:
    if text.startswith("1/") and (answer := _level(text[2:].strip(), scale)):
        return answer.flipped()
    return _level(text, scale)


def _level(text: str, scale: Scale) -> Answer | None:
    spellings = [(name_key(text), name_key)]
    if not any(character.isdigit() for character in text):
        spellings += [(loose_key(text), loose_key), (loose_key(text), _initials)]
    for wanted, spell in spellings:
        matches = [level for level in scale.levels if spell(level.label) == wanted]
        if len(matches) == 1:
            return matches[0]
    return None


def _initials(name: str) -> str:
    return "".join(word[0] for word in name_key(name).split())
