"""What every layout is read from, and into."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from typing import Any, NamedTuple, TypedDict

import pandas as pd
from django.utils.translation import gettext

from elicitation.design.hierarchy import Hierarchy
from elicitation.design.scales import Answer, Scale
from elicitation.design.values import read_value
from fuzzyweb.errors import Refusal
from fuzzyweb.tables import Sheet
from fuzzyweb.text import loose_key, tidy

UNANSWERED = {"", "-", "–", "—", "?", "na", "n/a", "nan", "null", "#div/0!"}
NAMED = re.compile(
    r"(?:expert[oe]?|respondent|(?:your )?name|nombre|nama|nome?|evaluator)\s*[:：]\s*(.+)", re.I
)


class Correction(TypedDict, total=False):
    """What the analyst says of one block, in place of our guess."""

    use: str  # "answers" or "ignore"
    expert: str
    under: str
    names: list[str]


@dataclass(frozen=True)
class ImportOptions:
    numbers: str = "crisp"  # or "scale", which puts each crisp number on the nearest label
    transpose: bool = False  # the file says how far the second outweighs the first
    sheet: str = ""
    expert: str = ""  # for a file that names nobody
    replies: dict[str, str] = field(default_factory=dict)  # a question's key → one of its choices
    blocks: dict[str, Correction] = field(default_factory=dict)  # by range. A new one is picked by hand.
    # For a survey with a column per pair
    expert_column: str = ""
    columns: dict[str, list[str]] = field(default_factory=dict)  # header → [a, b]; [] ignores it
    values: dict[str, Any] = field(default_factory=dict)  # code → value; None ignores it


class Statement(NamedTuple):
    """One cell: this expert says that `a` outweighs `b` so far."""

    expert: str
    a: str
    b: str
    under: str
    answer: Answer
    place: str


@dataclass(frozen=True, eq=False)
class File:
    name: str
    sheets: list[Sheet]
    prefix: str = ""  # of its ranges and places, where several files are read together

    @property
    def stem(self) -> str:
        return tidy(PurePath(self.name).stem)[:150] or "Expert"


@dataclass
class Source:
    """The study that files are meant for, and how the analyst wants them read."""

    hierarchy: Hierarchy
    scale: Scale
    options: ImportOptions
    panel: set[str]  # the `name_key` of each expert that it has
    _answers: dict[str, Answer] = field(default_factory=dict)

    def answer(self, text: str, place: str) -> Answer | None:
        if text not in self._answers:
            if text.casefold() in UNANSWERED:
                return None
            try:
                self._answers[text] = self.adjusted(self.value(text))
            except Refusal as refusal:
                raise refuse(place, refusal) from None
        return self._answers[text]

    def value(self, text: str) -> Answer:
        """As the file has it. A label may be in the study's language."""
        return self._translated.get(loose_key(text)) or read_value(text, self.scale)

    def adjusted(self, answer: Answer) -> Answer:
        low, middle, high = answer.value
        if self.options.numbers == "scale" and low == high:
            answer = self.scale.steps[self.scale.nearest_step(middle)]
        return answer.flipped() if self.options.transpose else answer

    @cached_property
    def _translated(self) -> dict[str, Answer]:
        return {loose_key(gettext(level.label)): level for level in self.scale.levels}


@dataclass(frozen=True)
class Question:
    """Something that the file leaves open, and on which the result depends."""

    key: str
    text: str
    choices: dict[str, str]  # each reply, and its words
    reply: str = ""

    def __str__(self) -> str:
        choices = "; ".join(f"“{reply}”: {words}" for reply, words in list(self.choices.items())[:12])
        return f"{self.text} In `replies`, give “{self.key}” one of these. {choices}."


@dataclass
class SurveyMap:
    """How a survey's columns and codes are understood so far, for the analyst to complete."""

    columns: dict[str, list[str]]
    examples: dict[str, list[str]]
    values: dict[str, Answer | None] = field(default_factory=dict)


@dataclass
class Reading:
    layout: str = ""
    statements: list[Statement] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)  # with those that have their reply
    problem: str = ""  # that only a mapping or a correction can mend
    files: list[File] = field(default_factory=list)
    blocks: list[Any] = field(default_factory=list)  # of matrices
    survey: SurveyMap | None = None
    made_up_names: set[str] = field(default_factory=set)  # of experts whom the file does not name

    def ask(self, source: Source, key: str, text: str, choices: dict[str, str]) -> str:
        """The analyst's reply, or nothing so far."""
        reply = source.options.replies.get(key, "")
        question = Question(key, text, choices, reply if reply in choices else "")
        if key not in (asked.key for asked in self.questions):
            self.questions.append(question)
        return question.reply

    @property
    def open_questions(self) -> list[Question]:
        return [question for question in self.questions if not question.reply]

    def default_expert(self, source: Source, file: File, number: int | None = None) -> str:
        """For answers that name nobody: the file's name, or else the one that the analyst gave."""
        given = source.options.expert if len(self.files) == 1 else ""
        name = f"{given or file.stem} {number}" if number else given or file.stem
        if not given:
            self.made_up_names.add(name)
        return name


def refuse(place: str, cause: object) -> Refusal:
    return Refusal(f"In {place}, {cause}.", "file")


def distinct_answers(cells: pd.Series) -> list[str]:
    """In the order in which they first occur."""
    return [text for text in cells.unique() if text.casefold() not in UNANSWERED]


def plain_name(text: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from taking a name for a formula."""
    return tidy(re.sub(r"^'(?=[-+=@])", "", text))


def name_given_in(text: str) -> str:
    """The name in a line such as "Expert: Ann", or nothing."""
    own = re.match(rf"{re.escape(gettext('Your name'))}\s*:\s*(.+)", text)
    found = own or NAMED.fullmatch(text)
    return plain_name(found[1]) if found else ""


def mention_of(name: str) -> re.Pattern[str]:
    """The name within a longer text, whatever parts its words: `viral_load` mentions Viral load."""
    words = re.findall(r"[^\W_]+", name)
    is_plain = words and name[0].isalnum() and name[-1].isalnum()
    inner = r"[\W_]*".join(map(re.escape, words)) if is_plain else re.escape(name)
    # A lone letter in another case is more likely a word, such as "a".
    return re.compile(rf"(?<![^\W_]){inner}(?![^\W_])", re.IGNORECASE if len(name) > 1 else 0)
