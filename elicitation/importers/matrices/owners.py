"""Whose answers each block holds. A title, a corner or a tab names an expert only if it tells two apart."""

import re
from collections import Counter

from elicitation.importers.matrices.block import Block
from elicitation.importers.matrices.working import PERSON, POOLED, grouped
from elicitation.importers.reading import File, Reading, Source, name_given_in, plain_name
from fuzzyweb.text import name_key, quoted

UNTITLED_TAB = re.compile(r"(sheet|tabelle|hoja|feuil|planilha|foglio|sayfa|лист|工作表)\s*\d+", re.I)


def carry_titles_down(blocks: list[Block]) -> None:
    """Where experts stand side by side, the title at the top of each one's column holds for all of it."""
    for own in grouped(blocks, lambda block: (block.file, block.sheet.name)).values():
        columns = grouped(own, lambda block: block.area.left).values()
        headed = [column for column in columns if any(map(PERSON.search, column[0].captions))]
        for column in headed if len({tuple(column[0].captions) for column in headed}) > 1 else ():
            title = ""
            for block in column:
                whose = [text for text in block.captions if PERSON.search(text) or POOLED.search(text)]
                if whose:
                    title = whose[0]
                else:
                    block.captions.insert(1, title)


def name_experts(reading: Reading, source: Source) -> None:
    for file, blocks in grouped(reading.blocks, lambda block: block.file).items():
        open_blocks = [block for block in blocks if not block.correction.get("expert")]
        for block, name in zip(open_blocks, _names(reading, source, file, open_blocks), strict=True):
            block.expert = name
        for block in blocks:
            block.expert = block.correction.get("expert") or block.expert
    # Copies of one template may each say "Expert 1".
    files = Counter(name for name, _ in {(name_key(b.expert), b.file) for b in reading.blocks if b.is_used})
    clashing = {
        key for key, alike in grouped(reading.blocks, _slot).items() if len({b.file for b in alike}) > 1
    }
    for block in reading.blocks:
        if files[name_key(block.expert)] > 1 and any(key[0] == name_key(block.expert) for key in clashing):
            block.expert = f"{block.file.stem}: {block.expert}"


def _slot(block: Block) -> tuple[str, frozenset[str], str]:
    return name_key(block.expert), block.subject, block.under


def _names(reading: Reading, source: Source, file: File, blocks: list[Block]) -> list[str]:
    topics = [(block.subject, block.under) for block in blocks]

    def tell_apart(names: list[str]) -> bool:
        return all(names) and len(set(zip(names, topics, strict=True))) == len(blocks)

    stated = _carried([_stated_name(block, source) for block in blocks])
    if len(set(topics)) == len(blocks):
        own = not source.options.expert and tell_apart(stated)
        return stated if own else [reading.default_expert(source, file)] * len(blocks)
    if tell_apart(stated):
        return stated
    most = max(Counter(topics).values())
    # Titles that differ from one group to the next name the groups, and not people.
    fitting = (own for own in _labellings(blocks) if len(set(own)) <= most or all(map(PERSON.search, own)))
    labels = next(filter(tell_apart, fitting), None)
    are_people = labels and (
        all(map(PERSON.search, labels)) or labels == [block.sheet.name for block in blocks]
    )
    is_plain = all(block.is_alone for block in blocks) or (labels and most > 2)
    if not (are_people or is_plain) and not _are_several_experts(reading, source, blocks):
        return [reading.default_expert(source, file)] * len(blocks)
    if labels and not any(map(UNTITLED_TAB.fullmatch, labels)):
        reading.made_up_names.update(label for label in labels if PERSON.search(label))
        return labels
    turns = [topics[: at + 1].count(topic) for at, topic in enumerate(topics)]
    return [reading.default_expert(source, file, turn) for turn in turns]


def _stated_name(block: Block, source: Source) -> str:
    """One that follows "Expert:", or that of someone who is on the panel."""
    texts = [*block.captions, block.sheet.name]
    on_panel = (
        plain_name(text) for text in texts if name_key(text) in source.panel and not PERSON.search(text)
    )
    return next(filter(None, map(name_given_in, texts)), "") or next(on_panel, "")


def _labellings(blocks: list[Block]) -> list[list[str]]:
    """Each way to label the blocks: by words for a person, by tab, by corner, or by a line above."""

    def own_words(block: Block, text: str) -> str:
        is_parent = block.under and name_key(block.under) in name_key(text)
        return "" if is_parent else name_given_in(text) or plain_name(text)[:150]

    persons = [next(filter(PERSON.search, (*b.captions, b.sheet.name)), "") for b in blocks]
    lines = [[own_words(b, "".join(b.captions[at : at + 1])) for b in blocks] for at in range(4)]
    found = [
        [block.sheet.name for block in blocks],
        *map(_carried, [[own_words(b, p) for b, p in zip(blocks, persons, strict=True)], *lines]),
    ]
    # The fewest labels that do it, since titles may also differ from one group to the next.
    return sorted(found, key=lambda labels: (len(set(labels)), not all(map(PERSON.search, labels))))


def _carried(names: list[str]) -> list[str]:
    """One title may head several groups' matrices."""
    carried = [""]
    for name in names:
        carried.append(name or carried[-1])
    return carried[1:]


def _are_several_experts(reading: Reading, source: Source, blocks: list[Block]) -> bool:
    """Asks. If they are one person's, all but one of each topic are set aside."""
    repeated = [alike for alike in grouped(blocks, lambda b: (b.subject, b.under)).values() if alike[1:]]
    keys = [block.key for block in repeated[0]]
    text = f"{quoted(keys, 4)} compare the same items, with different answers. What are they?"
    choices = {
        "experts": "Each is another expert’s",
        "first": "One person’s: use the first",
        "last": "One person’s: use the last",
    }
    reply = reading.ask(source, f"repeats {keys[0]}", text, choices)
    if reply in ("", "experts"):
        return True
    for alike in repeated:
        for block in alike[1:] if reply == "first" else alike[:-1]:
            block.ignored_as = "passed over"
    return False
