"""Which pair each column of a survey is about, by its header, its question or its cells."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

import pandas as pd

from elicitation.design.hierarchy import Hierarchy
from elicitation.importers.reading import Source, distinct_answers, mention_of
from elicitation.importers.survey.codes import MOST_CODES, are_judgements
from fuzzyweb.tables import Table
from fuzzyweb.text import loose_key, name_key

VERSUS = re.compile(r"\s+(?:vs\.?|versus|v\.?)\s+|_vs_|_", re.IGNORECASE)
TOKEN = re.compile(r"[^\W_]+|\S")
COPY_NUMBER = re.compile(r" \(\d+\)$")  # which the table reader adds to a repeated header
LONGEST_NAME = 14  # tokens


def pairs_of(table: Table, source: Source) -> dict[str, list[str]]:
    """For each column: [a, b], for alternatives [a, b, under], or else []."""
    cells, hierarchy = table.cells, source.hierarchy
    headers = {header: COPY_NUMBER.sub("", header) for header in cells}
    questions = {header: about.description for header, about in table.declared.items()}
    answered = {header for header in cells if 0 < len(distinct_answers(cells[header])) <= MOST_CODES}
    found: dict[str, list[str]] = {}
    if hierarchy.items:
        for header in cells:
            texts = [headers[header], questions.get(header, "")]
            in_cells = " | ".join(distinct_answers(cells[header])) if header in answered else ""
            if in_cells:
                texts += [f"{texts[0]} {texts[1]} | {in_cells}", in_cells]
            found[header] = next(filter(None, (_known_pair_in(text, hierarchy) for text in texts)), [])
    else:
        readings = [
            _recurring_pairs({h: t for h, t in texts.items() if h in answered})
            for texts in (headers, questions)
        ]
        found = max([*readings, _pairs_chosen_between(cells[[h for h in cells if h in answered]])], key=len)
        for header in answered - found.keys():
            for text in (headers[header], questions.get(header, "")):
                sides = VERSUS.split(text)
                is_pair = len(sides) == 2 and all(re.search(r"[^\W\d]", side) for side in sides)
                is_id = loose_key(text).endswith(("id", "no", "number"))
                if (
                    is_pair
                    and not is_id
                    and header not in found
                    and _is_judged(text, cells[header], sides, found, source)
                ):
                    found[header] = sides
        found = _without_prefixes(found)
    return {header: source.options.columns.get(header, found.get(header, [])) for header in cells}


def _without_prefixes(pairs: dict[str, list[str]]) -> dict[str, list[str]]:
    """`part_a`, `part_b` and `part_c` share a prefix. Were they pairs, a, b and c would meet elsewhere."""
    counts = Counter(name for pair in pairs.values() for name in pair)
    return {
        header: [a, b]
        for header, (a, b) in pairs.items()
        if not (header == f"{a}_{b}" and counts[a] > 2 and counts[b] == 1)
    }


def _is_judged(
    text: str, cells: pd.Series, sides: list[str], found: Mapping[str, list[str]], source: Source
) -> bool:
    """With no criteria to go by, `start_date` is told from `A_B` by what its cells hold."""
    if "_" in text and "_vs_" not in text.lower() and found:  # then the other pairs must be headed so too
        return any("_".join(pair) == header for header, pair in found.items()) and are_judgements(
            distinct_answers(cells), source
        )
    return "_" not in text or are_judgements(distinct_answers(cells), source)


def _known_pair_in(text: str, hierarchy: Hierarchy) -> list[str]:
    for cut in VERSUS.finditer(text):
        sides = [text[: cut.start()], text[cut.end() :]]
        if all(map(hierarchy.find, sides)):
            return sides
    # A grid's row stands in brackets after its question, which may list every criterion.
    if (row := re.search(r"\[([^\]]+)\]\s*$", text)) and (pair := _known_pair_in(row[1], hierarchy)):
        return pair
    # Longer names first, so that `Cost` is not found inside `Running cost`.
    found = []
    for item in sorted(hierarchy.items.values(), key=lambda item: -len(item.name)):
        if mentions := list(mention_of(item.name).finditer(text)):
            found.append((mentions[0].start() if " | " in text else mentions[-1].start(), item))
            text = mention_of(item.name).sub(lambda match: " " * len(match[0]), text)
    items = [item for _, item in sorted(found, key=lambda mention: mention[0])]
    alternatives = [item.name for item in items if item.is_alternative]
    parents = {item.parent_id for item in items}
    criteria = [item.name for item in items if not item.is_alternative and item.pk not in parents]
    return alternatives + criteria if (len(alternatives), len(criteria)) in ((2, 1), (0, 2)) else []


def _recurring_pairs(texts: Mapping[str, str]) -> dict[str, list[str]]:
    """In any language: a word or sign parts two names, and most names are found on both sides of it."""
    tokens = {header: list(TOKEN.finditer(text[-400:])) for header, text in texts.items()}
    counts = Counter(word for own in tokens.values() for word in {token[0].casefold() for token in own})
    separators = [word for word, count in counts.most_common(80) if count >= 3]
    readings = (_split_at(separator, tokens) for separator in separators)
    # Of two that explain as many, the one whose names are shorter has left the separator out of them.
    return max(
        readings, key=lambda found: (len(found), -sum(len(a + b) for a, b in found.values())), default={}
    )


def _split_at(separator: str, tokens: Mapping[str, list[re.Match[str]]]) -> dict[str, list[str]]:
    cuts = [
        (header, own, at)
        for header, own in tokens.items()
        for at, t in enumerate(own)
        if t[0].casefold() == separator
    ]
    before = Counter(key for _, own, at in cuts for key, _ in _phrases(own[:at], from_end=True))
    after = Counter(key for _, own, at in cuts for key, _ in _phrases(own[at + 1 :], from_end=False))
    inner = {key for key in before.keys() & after.keys() if re.search(r"[^\W\d]", key)}
    # The words next to a name that is known show where the first and the last item's names end.
    opens, closes = set(), set()
    for _, own, at in cuts:
        if size := _longest(own[:at], inner, from_end=True):
            opens.add(own[at - size - 1][0].casefold() if size < at else "")
        if size := _longest(own[at + 1 :], inner, from_end=False):
            closes.add(own[at + size + 1][0].casefold() if at + size + 1 < len(own) else "")
    found: dict[str, tuple[int, list[str]]] = {}
    for header, own, at in cuts if inner else ():
        left, right = own[:at], own[at + 1 :]
        known = [_longest(left, inner, from_end=True), _longest(right, inner, from_end=False)]
        a = _text(left[-(known[0] or _reach(left[::-1], opens)) :]) if left else ""
        b = _text(right[: known[1] or _reach(right, closes)])
        if a and b and name_key(a) != name_key(b) and sum(known) >= found.get(header, (0, []))[0]:
            found[header] = sum(known), [a, b]
    return _densely_linked({header: pair for header, (_, pair) in found.items()})


def _phrases(tokens: list[re.Match[str]], *, from_end: bool) -> Iterator[tuple[str, int]]:
    """Each run of tokens from one end, as a key, with its length."""
    for size in range(1, min(len(tokens), LONGEST_NAME) + 1):
        run = tokens[-size:] if from_end else tokens[:size]
        if (run[0] if from_end else run[-1])[0] not in "_-.,:;?/[]":
            yield loose_key("".join(token[0] for token in run)), size


def _longest(tokens: list[re.Match[str]], names: set[str], *, from_end: bool) -> int:
    return max((size for key, size in _phrases(tokens, from_end=from_end) if key in names), default=0)


def _reach(tokens: list[re.Match[str]], ends: set[str]) -> int:
    """How many tokens come before one that ends a name. The dot of "vs." does not end one."""
    started = next((at for at, token in enumerate(tokens) if token[0].isalnum()), 0)
    return next((at for at, t in enumerate(tokens) if at > started and t[0].casefold() in ends), len(tokens))


def _text(tokens: list[re.Match[str]]) -> str:
    text = tokens[0].string[tokens[0].start() : tokens[-1].end()] if tokens else ""
    text = text.strip(" _-.,:;?/[]\"'“”")
    return text[1:-1] if re.fullmatch(r"\([^()]*\)", text) else text


def _pairs_chosen_between(cells: pd.DataFrame) -> dict[str, list[str]]:
    """Columns whose cells name the winner, beside a word for a tie that all of them share."""
    words = {header: distinct_answers(cells[header]) for header in cells}
    words = {
        h: own
        for h, own in words.items()
        if 2 <= len(own) <= 3 and not any(text[0].isdigit() for text in own)
    }
    counts = Counter(text for own in words.values() for text in own if len(own) == 3)
    tie = {text for text, count in counts.items() if count == sum(len(own) == 3 for own in words.values())}
    pairs = {header: [text for text in own if text not in tie] for header, own in words.items()}
    pairs = {header: pair for header, pair in pairs.items() if len(pair) == 2}
    repeats = Counter(map(frozenset, pairs.values()))
    return _densely_linked({header: pair for header, pair in pairs.items() if repeats[frozenset(pair)] == 1})


def _densely_linked(pairs: dict[str, list[str]]) -> dict[str, list[str]]:
    """Those that lie in a triangle, as any three items of a group do."""
    partners: dict[str, set[str]] = {}
    for a, b in ((loose_key(a), loose_key(b)) for a, b in pairs.values()):
        partners.setdefault(a, set()).add(b)
        partners.setdefault(b, set()).add(a)
    return {
        header: [a, b] for header, (a, b) in pairs.items() if partners[loose_key(a)] & partners[loose_key(b)]
    }
