"""A pasted list of experts: from an address book, a spreadsheet or a keyboard."""

import re
from typing import Any

from fuzzyweb.errors import Refusal
from fuzzyweb.text import loose_key, tidy

# It is tried only where a word starts, or one long word would take minutes.
ADDRESS = re.compile(r"<?(?<![^\s<>,;\"])([^\s<>,;\"]+@[^\s<>,;\"]+)>?")
WEIGHT = re.compile(r"-?\d+([.,]\d+)?")
BARE_COMMA = re.compile(r'[^",]+,(?!\s*,)')  # after a name with no quotes, and before no empty cell
HEADERS = {"name", "expert", "email", "emailaddress", "group", "weight"}


def parse(text: str, after_comma: str = "") -> list[dict[str, Any]]:
    """One expert a line: a name, then any of e-mail, group and weight.

    In "Smith, John", a comma may be followed by more of the "name" or by a "group". Unless
    `after_comma` or a header says which, that is asked.
    """
    people = []
    for number, line in enumerate(text.splitlines(), 1):
        # A mail program's line of recipients holds several.
        for entry in re.split(r"(?<=>)\s*[,;]\s*(?=[^<>]*<)", line):
            if len(ADDRESS.findall(entry)) > 1:
                parts = [part for part in re.split(r"[\s,;]+", entry) if part]
                if not all(map(ADDRESS.fullmatch, parts)):
                    raise Refusal(f"Line {number} has several addresses. Give each a line.")
                people += [_person(part, number, after_comma) for part in parts]
            elif not (words := set(map(loose_key, _cells(entry)))) <= HEADERS:
                people.append(_person(entry, number, after_comma))
            elif "group" in words:
                after_comma = after_comma or "group"
    if not people:
        raise Refusal("The list names nobody.")
    return people


def _person(entry: str, number: int, after_comma: str) -> dict[str, Any]:
    person: dict[str, Any] = {}
    if address := ADDRESS.search(entry):
        person["email"] = address[1]
        before, after = _cells(entry[: address.start()]), _cells(entry[address.end() :])
        cells = [", ".join(before), *after] if before else after or [address[1]]
    else:
        cells = _cells(entry)
    person["name"], *rest = cells
    if rest and WEIGHT.fullmatch(rest[-1]):
        person["weight"] = float(rest.pop().replace(",", "."))
    if rest and not address and BARE_COMMA.match(entry) and not re.search(r"[\t;]", entry):
        if not after_comma:
            question = f"In line {number}, is “{rest[0]}” a part of the name, or the group of “{cells[0]}”?"
            raise Refusal(question, "after_comma")
        if after_comma == "name":
            person["name"] += f", {rest.pop(0)}"
    if len(rest) > 1:
        raise Refusal(f"Line {number} has more than a name, an e-mail, a group and a weight.")
    return person | {"group": "".join(rest)}


def _cells(text: str) -> list[str]:
    """Split at tabs or semicolons, or else at commas outside quotes."""
    pattern = r"[^\t;]+" if re.search(r"[\t;]", text) else r'\s*"[^"]*"|[^,]+'
    return [cell for part in re.findall(pattern, text) if (cell := tidy(part).strip('",').strip())]
