"""The names of each block's items, where the file gives none, misspells them or only numbers them."""

import re
from difflib import get_close_matches

from xlsxwriter.utility import xl_col_to_name

from elicitation.importers.matrices.block import Block
from elicitation.importers.matrices.working import (
    grouped,
    is_a_persons,
)
from elicitation.importers.reading import Correction, Reading, Source
from fuzzyweb.text import loose_key, quoted

IGNORE = "ignore"


def name_items(reading: Reading, source: Source) -> None:
    """Give names to the blocks that have none, and one spelling to those that differ by a slip."""
    named: list[list[str]] = []
    for block in reading.blocks:
        n = len(block.values)
        block.has_own_names = bool(block.names)
        if len(block.correction.get("names", ())) == n:
            block.names = block.correction["names"]
        elif not block.names:
            earlier = [b for b in reading.blocks[: reading.blocks.index(block)] if b.file is block.file]
            of_its_size = (other.names for other in reversed(earlier) if len(other.names) == n)
            block.names = next(of_its_size, None) or _numbered(n, earlier)
        elif block.names not in named:
            block.names = next(
                (names for names in named if _differ_by_slips(block.names, names)), block.names
            )
        if block.names not in named:
            named.append(block.names)
    for alike in grouped(reading.blocks, lambda block: tuple(block.names)).values():
        if source.hierarchy.items and not any(map(source.hierarchy.find, alike[0].names)):
            _take_the_studys_names(reading, source, alike)


def part_criteria_from_options(reading: Reading, source: Source) -> None:
    """n + 1 matrices of the items 1 to n may be as many experts', or one of criteria and n of options."""
    for alike in grouped(reading.blocks, lambda block: block.file).values():
        names = alike[0].names
        if any(block.names != names for block in alike):  # then the criteria have a matrix of their own
            continue
        if len(alike) != len(names) + 1 or not all(map(str.isdigit, names)) or all(map(is_a_persons, alike)):
            continue
        titles = {block: next(filter(None, block.captions), "") for block in alike}
        choices = {block.key: f"{block.key} {title}".strip() for block, title in titles.items()}
        text = "Does one of these compare the criteria, and each of the others the options under one?"
        key = f"criteria {alike[0].key}"
        reply = reading.ask(source, key, text, choices | {"experts": "No: each is another expert’s"})
        if reply != "experts":
            options = [block for block in alike if block.key != (reply or alike[0].key)]
            options.sort(key=lambda block: list(map(int, digits(titles[block]))))
            for block, criterion in zip(options, names, strict=True):
                block.names = [f"A{name}" for name in names]
                block.correction = Correction(under=criterion) | block.correction


def _numbered(n: int, earlier: list[Block]) -> list[str]:
    """1, 2, 3 for a file's first list without names, and then A1, A2, A3, so that the lists stay apart."""
    lists = len({block.subject for block in earlier if not block.has_own_names})
    return [f"{xl_col_to_name(lists - 1) if lists else ''}{number}" for number in range(1, n + 1)]


def _differ_by_slips(own: list[str], known: list[str]) -> bool:
    pairs = [(loose_key(a), loose_key(b)) for a, b in zip(own, known, strict=False) if a != b]
    is_slip = (
        len(a) > 4 and get_close_matches(a, [b], cutoff=0.8) and digits(a) == digits(b) for a, b in pairs
    )
    return len(own) == len(known) and 2 * len(pairs) <= len(own) and all(is_slip)


def digits(text: str) -> list[str]:
    return re.findall(r"\d+", text)


def _take_the_studys_names(reading: Reading, source: Source, alike: list[Block]) -> None:
    """Numbers stand for the one group of that size. Other names that it does not know are asked about."""
    names = alike[0].names
    fitting = {
        ", ".join(item.name for item in group.items): [item.name for item in group.items]
        for group in source.hierarchy.groups.values()
        if len(group.items) == len(names)
    }
    if len(fitting) == 1 and (not alike[0].has_own_names or all(map(str.isdigit, names))):
        reply = next(iter(fitting))
    else:
        text = f"The study has no {quoted(names, 4)}, which {alike[0].key} compares. What do they stand for?"
        choices = {key: f"{key}, in that order" for key in fitting} | {IGNORE: "Nothing: pass over it"}
        reply = reading.ask(source, f"names {alike[0].key}", text, choices) if fitting else "unknown"
    for block in alike:
        block.names = fitting.get(reply, names)
        if reply in ("", IGNORE):
            block.correction = block.correction | {"use": block.correction.get("use") or IGNORE}
