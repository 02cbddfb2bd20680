"""Under which criterion each block compares its items."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from elicitation.importers.matrices.block import Block
from elicitation.importers.matrices.naming import IGNORE, digits
from elicitation.importers.matrices.working import (
    PERSON,
    POOLED,
    drop_pooled,
    first_twin,
    grouped,
    is_a_persons,
)
from elicitation.importers.reading import Reading, Source, mention_of
from fuzzyweb.text import loose_key, name_key, quoted


def place(reading: Reading, source: Source) -> None:
    used = [block for block in reading.blocks if block.is_used]
    known = [item.name for item in source.hierarchy.criteria] or [
        name for block in used for name in block.names
    ]
    known = list(dict.fromkeys(known))
    for block in used:
        first = source.hierarchy.find(block.names[0])
        if "under" in block.correction:
            block.under = block.correction["under"]
        elif not first or first.is_alternative:
            block.under = _parent_named_by(block, [name for name in known if name not in block.names])
    _keep_the_top_on_top(used)
    for alike in grouped(used, lambda block: (block.file, block.subject, block.under)).values():
        _drop_copies(
            alike, is_placed=bool(alike[0].under) or len(grouped(used, lambda block: block.subject)) == 1
        )
    _doubt_repeated_captions(used)
    _choose_the_options(reading, source, used)
    _place_the_rest(reading, source)
    for alike in grouped(used, lambda block: (block.subject, block.under)).values():
        _drop_copies(alike, is_placed=True)
        drop_pooled([block for block in alike if block.is_used])


def _parent_named_by(block: Block, candidates: Sequence[str]) -> str:
    """The one criterion that its nearest caption or its tab names, or else that its items' codes extend."""
    by_key = {loose_key(name): name for name in candidates}
    for text in filter(None, [*block.captions[:3], block.sheet.name]):
        mentioned = [name for name in candidates if len(name) > 1 and mention_of(name).search(text)]
        mentioned = [a for a in mentioned if not any(a != b and a in b for b in mentioned)]
        close = get_close_matches(loose_key(text), by_key, cutoff=0.85) if len(text) > 4 else []
        close = [key for key in close if digits(key) == digits(text)]
        if (
            found := _only([name for name in candidates if name == text])
            or by_key.get(loose_key(text))
            or _only(mentioned)
            or _only([by_key[key] for key in close])
        ):
            return found
    extended = (
        name for name in candidates if all(re.fullmatch(rf"{re.escape(name)}\W?\d+", n) for n in block.names)
    )
    return _only(list(extended))


def _only(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else ""


def _keep_the_top_on_top(blocks: list[Block]) -> None:
    """A title may mention something below it, which would close a loop."""
    parents = {name: block.under for block in blocks for name in block.names}
    for block in blocks:
        above, steps = block.under, 0
        while above and above not in block.names and steps < len(parents):
            above, steps = parents.get(above, ""), steps + 1
        if above in block.names:
            block.under = ""
            parents |= dict.fromkeys(block.names, "")


def _drop_copies(alike: list[Block], *, is_placed: bool) -> None:
    """Equal answers are a copy, unless the layout shows them to be another person's or criterion's."""
    for block in alike[1:200]:
        twin = first_twin(block, alike) if block.is_used else None
        if twin is None or twin.file is not block.file or block.is_alone:
            continue
        has_own_tab = (
            twin.sheet is not block.sheet and twin.area == block.area and twin.captions == block.captions
        )
        is_another_persons = (
            is_a_persons(block) and is_a_persons(twin) and _persons_words(block) != _persons_words(twin)
        )
        is_beside = twin.sheet is block.sheet and twin.area.top == block.area.top
        if not (has_own_tab or is_another_persons) and (is_placed or is_beside or len(block.names) > 3):
            block.ignored_as = f"a copy of {twin.key}"


def _persons_words(block: Block) -> set[str]:
    return {text for text in (*block.captions, block.sheet.name) if PERSON.search(text)}


def _doubt_repeated_captions(blocks: list[Block]) -> None:
    """Where the main criteria are compared once, a criterion that heads two matrices was copied with one."""
    for own in grouped(blocks, lambda block: block.file).values():
        topics = grouped(own, lambda block: (block.subject, block.under))
        if len(topics) > 2 and sum(len(alike) > 1 for alike in topics.values()) < len(topics) / 2:
            for block in (b for alike in topics.values() if alike[1:] for b in alike):
                block.under = block.under if is_a_persons(block) or "under" in block.correction else ""


def _choose_the_options(reading: Reading, source: Source, blocks: list[Block]) -> None:
    """A study has one list of alternatives."""
    options = _options_among(block for block in blocks if block.is_used)
    lists = [alike for subject, alike in grouped(blocks, lambda b: b.subject).items() if subject in options]
    if len(lists) > 1:
        choices = {alike[0].key: f"{quoted(alike[0].names)}, as in {alike[0].key}" for alike in lists}
        reply = reading.ask(
            source, "options", "The file has several lists of alternatives. Which is the study’s?", choices
        )
        for block in (b for alike in lists if alike[0].key != (reply or lists[0][0].key) for b in alike):
            block.ignored_as = "about other alternatives"


def _place_the_rest(reading: Reading, source: Source) -> None:
    """Ask about the groups that no caption placed. The first of a study with no criteria is its top."""
    used = [block for block in reading.blocks if block.is_used]
    hierarchy = source.hierarchy
    loose = [block for block in used if not block.under and "under" not in block.correction]
    groups = list(grouped(loose, lambda block: block.subject).values())
    if hierarchy.items:
        groups = [g for g in groups if (first := hierarchy.find(g[0].names[0])) and first.is_alternative]
        parents, top = [leaf.name for leaf in hierarchy.leaves], None
    elif groups:
        above = {block.under for block in used}
        top = max(groups, key=lambda group: bool(above & set(group[0].names)))
        groups.remove(top)
        options = _options_among(used)
        parents = list(dict.fromkeys(name for b in used if b.subject not in options for name in b.names))
    else:
        return
    for group in groups:
        taken = {b.under for b in used if b.is_used}
        waiting = [other for other in groups if other[0].is_used and not other[0].under]
        others = {name for other in waiting for name in other[0].names} if top else set()
        free = [name for name in parents if name not in taken and name not in group[0].names]
        if not _ask_about_order(reading, source, group, waiting, [n for n in free if n not in others], top):
            _ask_about_each(reading, source, group, free or [n for n in parents if n not in group[0].names])


def _options_among(blocks: Iterable[Block]) -> set[frozenset[str]]:
    """Only alternatives are compared under several criteria."""
    places = Counter(
        subject for subject, _ in {(block.subject, block.under) for block in blocks if block.under}
    )
    return {subject for subject, count in places.items() if count > 1}


def _ask_about_order(
    reading: Reading,
    source: Source,
    group: list[Block],
    groups: list[list[Block]],
    free: list[str],
    top: list[Block] | None,
) -> bool:
    """Asks if there are as many groups, or matrices, as free criteria. Returns whether that settled it."""
    if group[0].under or not group[0].is_used:
        return True
    turns = len(top or ()) or len(group) // max(len(free), 1)
    if len(groups) == len(free) and all(len(each) <= turns for each in groups):
        placed = [(block, name) for each, name in zip(groups, free, strict=True) for block in each]
    elif len(titled := _by_title(group)) == len(free) > 1:
        placed = [(block, name) for each, name in zip(titled, free, strict=True) for block in each]
    elif (
        free
        and len(group) == turns * len(free)
        and (turns == 1 or len(grouped(group, lambda b: (b.file, b.sheet))) == turns)
    ):
        placed = list(zip(group, free * turns, strict=True))
    else:
        return False
    if len(free) == 1 and top and any(block.under in top[0].names for block in reading.blocks):
        reply = "yes"  # every other criterion has its own already
    else:
        firsts = {name: next(block for block, own in placed if own == name) for name in free[:5]}
        shown = "; ".join(f"{block.key} under {name}" for name, block in firsts.items())
        text = f"No title says where these belong. Do they follow the order of the criteria? {shown}."
        choices = {"yes": "Yes", "no": "No, ask about each", IGNORE: "Pass over them"}
        reply = reading.ask(source, f"order {placed[0][0].key}", text, choices)
    for block, name in placed:
        block.under = name if reply in ("yes", "") else ""
        block.ignored_as = "passed over" if reply == IGNORE else ""
    return reply != "no"


def _by_title(group: list[Block]) -> list[list[Block]]:
    """Several experts' matrices that have one title are about one criterion. Empty without such titles."""

    def title(block: Block) -> tuple[str, ...]:
        return tuple(text for text in block.captions if not (PERSON.search(text) or POOLED.search(text)))

    titled = grouped(group, title)
    return list(titled.values()) if len(titled) > 1 and any(map(is_a_persons, group)) else []


def _ask_about_each(reading: Reading, source: Source, group: list[Block], free: list[str]) -> None:
    """One question serves all the matrices of a group, where each is another expert's."""
    are_experts = all(map(is_a_persons, group)) or len(grouped(group, lambda block: block.file)) == len(group)
    for alike in _by_title(group) or ([group] if are_experts else [[block] for block in group]):
        text = f"Under which criterion does {alike[0].key} compare {quoted(alike[0].names, 4)}?"
        choices = {name: name for name in free} | {IGNORE: "None: pass over it"}
        reply = reading.ask(source, f"under {alike[0].key}", text, choices)
        for block in alike:
            block.under = reply if reply in free else ""
            block.ignored_as = "" if block.under else "passed over" if reply else "still to be placed"


def keep_names_apart(reading: Reading, source: Source) -> None:
    """A file may call the children of every criterion C1, C2 and so on, but a study's names are unique."""
    if source.hierarchy.items:
        return
    used = [block for block in reading.blocks if block.is_used]
    options, seen = _options_among(used), set[str]()
    for subject, alike in grouped(used, lambda block: block.subject).items():
        first = alike[0]
        if first.under and seen & set(map(name_key, first.names)):
            for block in alike:
                suffix = "option" if subject in options else first.under
                block.names = [f"{name} ({suffix})" for name in block.names]
        seen |= set(map(name_key, first.names))
