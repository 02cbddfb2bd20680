"""What a survey's answers mean: numbers, labels, a side with a strength, or the two in separate columns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

from elicitation.design.scales import Answer
from elicitation.design.values import read_numbers, read_value
from elicitation.importers.reading import UNANSWERED, Reading, Source, SurveyMap, mention_of, refuse
from fuzzyweb.errors import Refusal
from fuzzyweb.text import loose_key, name_key, quoted

FIRST, SECOND = "{first}", "{second}"
MOST_CODES = 60
# Words that may stand around a label without changing it. "Less" is not one.
FILLER = re.compile(r"\b(?:is|are|both|and|more|than|to|over|importan\w+|prefer\w+|better|good|the)\b", re.I)
SIDE_WORDS = {1: r"firs|left|^(?:option|criterion)? ?a$", -1: r"second|right|^(?:option|criterion)? ?b$"}
TIE = re.compile(r"equal|same|both|igual|sama|eşit|gleich|égal|^=$", re.I)


@dataclass(frozen=True)
class PairQuestion:
    pair: list[str]
    headers: list[str]
    codes: list[str]  # by respondent, with the pair's names made neutral so that one mapping serves all
    sides: list[str] | None = None  # "which one?", where `codes` say only "how much?"


def questions_in(rows: pd.DataFrame, columns: dict[str, list[str]]) -> list[PairQuestion]:
    headers, found, taken = list(columns), [], set()
    for at, header in enumerate(headers):
        if not (pair := columns[header]) or header in taken:
            continue
        own = [h for h in headers[at:] if h not in taken and _is_same_pair(columns[h], pair)]
        codes = {h: [neutral(text, pair) for text in rows[h]] for h in own}
        which = [h for h in own if _only_names_sides(codes[h])]
        if (
            len(own) == 1
            and which
            and (neighbour := next(iter(headers[at + 1 : at + 2]), ""))
            and not columns[neighbour]
        ):
            own, codes[neighbour] = [header, neighbour], [neutral(text, pair) for text in rows[neighbour]]
        filled = [[code for code in row if code] for row in zip(*codes.values(), strict=True)]
        if len(own) == 2 and any(len(row) == 2 for row in filled) and (side := _side_column(codes, which)):
            [strength] = set(own) - {side}
            found.append(PairQuestion(pair, own, codes[strength], codes[side]))
        elif all(len(row) < 2 for row in filled):  # a column for each choice, of which one is filled
            found.append(PairQuestion(pair, own, ["".join(row) for row in filled]))
        else:
            own = [header]
            found.append(PairQuestion(pair, own, codes[header]))
        taken.update(own)
    return found


def _is_same_pair(one: list[str], other: list[str]) -> bool:
    return bool(one) and {*map(loose_key, one[:2])} == {*map(loose_key, other[:2])} and one[2:] == other[2:]


def _only_names_sides(codes: Iterable[str]) -> bool:
    distinct = set(codes) - {""}
    named = {code for code in distinct if FIRST in code or SECOND in code}
    is_bare = all(code in (FIRST, SECOND) or not re.search(r"\d", code) for code in named)
    return (
        bool(named)
        and is_bare
        and len(distinct) <= 3
        and len({_side_of(code) for code in named}) == len(named)
    )


def _side_column(codes: dict[str, list[str]], which: list[str]) -> str | None:
    """Of two columns about one pair: the one that names sides, or else a first with few enough answers."""
    first = next(iter(codes))
    return which[0] if which else first if len(set(codes[first]) - {""}) <= 3 else None


def neutral(text: str, pair: Sequence[str]) -> str:
    if text.casefold() in UNANSWERED:
        return ""
    for name, mark in sorted(zip(pair, (FIRST, SECOND), strict=False), key=lambda each: -len(each[0])):
        text = mention_of(name).sub(mark, text)
    return text


def meanings(
    reading: Reading, source: Source, questions: Sequence[PairQuestion], survey: SurveyMap
) -> list[list[Answer | None]]:
    """For each question, each respondent's answer. What cannot be told is asked."""
    split = [question for question in questions if question.sides]
    sides = _sides(reading, source, split)
    chosen = {name_key(code): value for code, value in source.options.values.items()}
    whole = {code for question in questions if not question.sides for code in question.codes if code}
    strengths = {code for question in split for code in question.codes if code}
    numbers = _numbers(reading, source, [code for code in whole if name_key(code) not in chosen])

    def meaning(code: str) -> Answer | None:
        for key, is_mirrored in ((name_key(code), False), (name_key(_mirrored(code)), True)):
            if key in chosen:
                answer = None if chosen[key] in (None, "") else read_value(chosen[key], source.scale)
                return answer.flipped() if answer and is_mirrored else answer
        if code in strengths:
            return _strength(code, source)
        return numbers.get(code) if _signed(code) is not None else worded(code, source)

    for code in sorted(
        {*whole, *strengths}, key=lambda code: (_signed(code) is None, _signed(code) or 0, code)
    ):
        try:
            survey.values[code] = meaning(code)
        except Refusal as refusal:
            raise refuse(f"the answer “{code}”", refusal) from None
    unknown = [
        c
        for c, answer in survey.values.items()
        if not (answer or {name_key(c), name_key(_mirrored(c))} & chosen.keys())
    ]
    if len(unknown) > MOST_CODES:
        survey.values = {}
        raise Refusal(f"These answers are not judgements: {quoted(unknown)}.", "file")
    # One of two codes that differ only in their side is enough to say.
    for code in [c for c in unknown if _side_of(c) < 0 and _mirrored(c) in unknown]:
        unknown.remove(code)
        del survey.values[code]
    if unknown and not reading.open_questions:
        raise Refusal(f"Say what these answers mean: {quoted(unknown, most=12)}.", "file")
    values = {code: meaning(code) for code in {*whole, *strengths}}
    return [
        [
            _combined(sides.get(side), values.get(code), source)
            for side, code in zip(q.sides, q.codes, strict=True)
        ]
        if q.sides
        else list(map(values.get, q.codes))
        for q in questions
    ]


def _combined(side: int | None, strength: Answer | None, source: Source) -> Answer | None:
    if side == 0 or (strength and not strength.side):
        return source.scale.levels[0] if strength is None or strength.side else strength
    if side is None or strength is None:
        return None
    return strength if side == strength.side else strength.flipped()


def _sides(reading: Reading, source: Source, questions: Sequence[PairQuestion]) -> dict[str, int]:
    """For each answer to "which one?": 1 for the first item, −1 for the second, and 0 for a tie."""
    strengths: dict[str, set[str]] = {}
    for question in questions:
        for which, code in zip(question.sides or (), question.codes, strict=True):
            strengths.setdefault(which, set()).add(code)
    strengths.pop("", None)
    sides = {}
    for code, own in strengths.items():
        worded_side = [side for side, pattern in SIDE_WORDS.items() if re.search(pattern, code, re.I)]
        if (FIRST in code) != (SECOND in code):
            sides[code] = _side_of(code)
        elif TIE.search(code) or own <= {""} or (FIRST in code and SECOND in code):
            sides[code] = 0
        elif len(worded_side) == 1:
            sides[code] = worded_side[0]
    for side, words in ((1, "first"), (-1, "second")):
        rest = sorted(strengths.keys() - sides.keys())
        if rest and side not in sides.values():
            text = f"Which of these answers says that the {words} item of a pair matters more?"
            is_last = side == -1 and len(rest) == 1
            reply = (
                rest[0]
                if is_last
                else reading.ask(source, f"{words}-wins", text, {code: code for code in rest})
            )
            if not reply:
                return sides
            sides[reply] = side
    if len(rest := sorted(strengths.keys() - sides.keys())) > 1 and 0 in sides.values():
        raise Refusal(f"These answers name neither item of their pair: {quoted(rest)}.", "file")
    return sides | dict.fromkeys(rest, 0)


def _side_of(code: str) -> int:
    """By the item that it names first."""
    found = re.search(r"\{(first|second)\}", code)
    return -1 if found and found[1] == "second" else 1


def _mirrored(code: str) -> str:
    return re.sub(r"\{(first|second)\}", lambda found: SECOND if found[1] == "first" else FIRST, code)


def _numbers(reading: Reading, source: Source, codes: list[str]) -> dict[str, Answer]:
    """A minus shows that they are signed, and a fraction that they are ratios. Otherwise we ask."""
    numbers = {code: number for code in codes if (number := _signed(code)) is not None}
    values = set(numbers.values())
    sliders = _sliders(values, source)
    if any(number < 0 for number in values) and 0 not in values:
        way = "signed"
    elif (any(0 < number < 1 for number in values) and 0 not in values) or values <= {1}:
        way = "ratios"
    else:
        choices = {key: words for key, (words, _) in sliders.items()}
        if min(values) > 0:
            choices = {
                "ratios": "Ratios: 3 means that the first item matters three times as much",
                "signed": "Signed: 3 means that the second item matters three times as much",
            } | choices
        text = f"Say what these answers mean: {quoted(sorted(numbers, key=numbers.__getitem__), most=12)}."
        way = reading.ask(source, "numbers", text, choices) if choices else ""
    if way in sliders:
        return {code: sliders[way][1][round(number)] for code, number in numbers.items()}
    found = {}
    for code, number in numbers.items() if way else ():
        try:
            answer = read_value(abs(number), source.scale)
        except Refusal as refusal:
            raise refuse(f"the answer “{code}”", refusal) from None
        if way == "ratios" or abs(number) >= 1:
            found[code] = answer if way == "ratios" or number < 0 else answer.flipped()
    return found


def _sliders(values: set[float], source: Source) -> dict[str, tuple[str, dict[int, Answer]]]:
    """The usual sliders, from the first item to the second, that have a point for each of these numbers."""
    found: dict[str, tuple[str, dict[int, Answer]]] = {}
    crisp = [[Answer((n, n, n)) for n in strengths] for strengths in ((1, 3, 5, 7, 9), range(1, 10))]
    for levels in (source.scale.levels, *crisp):
        steps = [*levels[:0:-1], levels[0], *(level.flipped() for level in levels[1:])]
        for first in (1, 1 - len(levels)):
            points = dict(enumerate(steps, first))
            last, tie = first + len(steps) - 1, first + len(levels) - 1
            if values <= points.keys() and (first == 1 or min(values, default=1) <= 0):
                words = (
                    f"A slider from {first} (the first item, most strongly) through {tie} (equal) to {last}"
                )
                found.setdefault(f"{first} to {last}", (words, points))
    return found


def _signed(code: str) -> float | None:
    """(3) may be an accountant's −3, so it is left for the analyst."""
    numbers = [] if code.startswith("(") else read_numbers(code.lstrip("-−")) or []
    return numbers[0] * (-1 if code[0] in "-−" else 1) if len(numbers) == 1 else None


def worded(code: str, source: Source) -> Answer | None:
    """A plain value, or a side with a strength: `{second}: strong`, `{first} is strongly preferred`."""
    rest = FILLER.sub("", re.sub(r"\{(first|second)\}", "", code)).strip(" :-–,.")
    if re.fullmatch(r"\([\d.]+\)", code) or not (answer := _label_or_number(" ".join(rest.split()), source)):
        return None
    return answer.flipped() if _side_of(code) < 0 else answer


def _label_or_number(text: str, source: Source) -> Answer | None:
    for spelling in (text, text.removesuffix("ly"), re.sub(r"^\((.*)\)$|(?<=\d) ?[x×]$", r"\1", text)):
        try:
            return source.value(spelling)
        except Refusal:
            continue
    return None


def _strength(code: str, source: Source) -> Answer | None:
    """The answer to "how much?" may explain its number in any words: `5 - clearly more`."""
    numbers = re.findall(r"\d+(?:[.,]\d+)?", code)
    has_number = len(numbers) == 1 and numbers[0] in "123456789" and len(numbers[0]) == 1
    return worded(code, source) or (source.value(numbers[0]) if has_number else None)


def are_judgements(texts: Iterable[str], source: Source) -> bool:
    answers = [worded(text.lstrip("-−"), source) for text in texts]
    return bool(answers) and all(answer and answer.value[1] <= 10 for answer in answers)
