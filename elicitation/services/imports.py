"""From a file's statements to stored responses."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cache
from itertools import count
from math import sqrt
from typing import NamedTuple

import numpy as np
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone, translation

from elicitation import ahp, limits
from elicitation.ahp.fuzzy import stack_from_pairs
from elicitation.asking import wording
from elicitation.design.hierarchy import Group, Hierarchy, Pair, PairKey
from elicitation.design.outline import Node
from elicitation.design.scales import Answer, Scale
from elicitation.design.values import write_value
from elicitation.importers import ImportOptions, Reading, Source, Statement, read_judgements
from elicitation.importers.reading import refuse
from elicitation.importers.structure import implied_items
from elicitation.models import Expert, Study, Upload
from elicitation.services import log
from elicitation.services.changes import editing
from elicitation.services.criteria import set_items
from elicitation.services.experts import add_experts
from elicitation.services.responses import missing_link, store_responses
from fuzzyweb.errors import Refusal
from fuzzyweb.text import name_key, quoted

ROUNDING = 0.015  # 0.67 one way and 1.5 the other do not disagree
MOST_NOTICES = 200
UPLOADS_KEPT = timedelta(days=1)


class GroupWeights(NamedTuple):
    under: str
    weights: dict[str, float]  # the mean of the file's experts', within the group


@dataclass
class Outcome:
    layout: str
    example: str = ""  # one judgement as a sentence, which shows up a transposed matrix
    experts: list[str] = field(default_factory=list)
    judgements: int = 0
    new_criteria: list[Node] = field(default_factory=list)
    new_alternatives: list[Node] = field(default_factory=list)
    weights: list[GroupWeights] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    problem: str = ""  # in a preview: why it cannot be imported as it is understood now


def check_size(size: int) -> None:
    if size > limits.IMPORT_BYTES:
        most = limits.IMPORT_BYTES >> 20
        raise Refusal(f"A file of judgements may be at most {most} MB, and so may several together.", "file")


def uploads_of(study: Study, files: Sequence[UploadedFile]) -> list[Upload]:
    check_size(sum(file.size or 0 for file in files))
    first, *others = (
        Upload(study=study, name=(file.name or "")[:255], content=file.read()) for file in files
    )
    for other in others:
        other.first = first
    return [first, *others]


def forget_old_uploads() -> None:
    Upload.objects.filter(created_at__lt=timezone.now() - UPLOADS_KEPT).delete()


def read(uploads: Sequence[Upload], options: ImportOptions) -> Reading:
    study = uploads[0].study
    panel = set(map(name_key, study.experts.values_list("name", flat=True)))
    with translation.override(study.language):  # in which the blank workbook was written
        source = Source(Hierarchy.of(study), study.labels, options, panel)
        reading = read_judgements([(upload.name, bytes(upload.content)) for upload in uploads], source)
    _keep_strangers_apart(study, reading, source)
    return reading


def _keep_strangers_apart(study: Study, reading: Reading, source: Source) -> None:
    """A name that we made up, from a file's name or a row's number, may be another person's already."""
    answered = study.experts.filter(responses__round=study.round).values_list("name", flat=True)
    taken = set(map(name_key, answered))
    if not (
        clashing := {
            s.expert
            for s in reading.statements
            if s.expert in reading.made_up_names and name_key(s.expert) in taken
        }
    ):
        return
    text = f"The panel has answers from {quoted(sorted(clashing), 3)} already. Whose are the new ones?"
    choices = {"same": "The same person’s: replace the earlier ones", "new": "Someone else’s: keep both"}
    if reading.ask(source, "same-name", text, choices) == "new":
        free = {
            name: next(new for n in count(2) if name_key(new := f"{name} ({n})") not in source.panel)
            for name in clashing
        }
        reading.statements = [s._replace(expert=free.get(s.expert, s.expert)) for s in reading.statements]
        for block in reading.blocks:
            block.expert = free.get(block.expert, block.expert)


def preview(study: Study, reading: Reading) -> Outcome:
    """What importing would do. It goes as far as it can, and rolls back."""
    outcome = Outcome(reading.layout, notices=reading.notices)
    if not reading.open_questions:
        try:
            outcome = import_reading(study, reading, is_preview=True)
        except Refusal as refusal:
            outcome.problem = str(refusal)
    return outcome


def import_reading(study: Study, reading: Reading, *, is_preview: bool = False) -> Outcome:
    """Store all of it or none."""
    if reading.open_questions or reading.problem:
        raise Refusal(str(next(iter(reading.open_questions), reading.problem)), "file")
    if not reading.statements:
        raise Refusal("The file holds no judgements: every value is empty.", "file")
    with editing(study):
        outcome = Outcome(reading.layout, _example(reading, study.labels))
        if not Hierarchy.of(study).items:
            outcome.new_criteria, outcome.new_alternatives = implied_items(reading)
            set_items(study, outcome.new_criteria, outcome.new_alternatives)
        hierarchy = Hierarchy.of(study)
        outcome.notices += reading.notices
        answers = _answers(reading.statements, hierarchy, outcome.notices)
        whole, partial = _responses(study, answers, outcome)
        outcome.notices[MOST_NOTICES:] = _rest(outcome.notices[MOST_NOTICES:])
        outcome.weights = _weights(list(whole.values()))
        if is_preview:
            transaction.set_rollback(True)
        else:
            store_responses(study, hierarchy, partial, submitted=False)
            store_responses(study, hierarchy, whole)
            log.record(study, f"Imported judgements, of {len(whole) + len(partial):,} of the experts")
        return outcome


def _weights(responses: Sequence[dict[Pair, Answer]]) -> list[GroupWeights]:
    rows: dict[Group, list[tuple[float, ...]]] = {}
    for expert, answers in enumerate(responses):
        for pair, answer in answers.items():
            at = pair.group.places
            rows.setdefault(pair.group, []).append((expert, at[pair.a.pk], at[pair.b.pk], *answer.value))
    found = []
    for group, given in rows.items():
        table = np.array(given)
        experts, places = np.unique(table[:, 0], return_inverse=True)
        matrices = stack_from_pairs(len(experts), len(group.items), places, table[:, 1:])
        weights = ahp.centroid_weights(ahp.lambda_max(matrices).mean(axis=0)).tolist()
        by_name = {item.name: weight for item, weight in zip(group.items, weights, strict=True)}
        found.append(GroupWeights(group.under.name if group.under else "", by_name))
    return found


def _answers(
    statements: list[Statement], hierarchy: Hierarchy, notices: list[str]
) -> dict[str, dict[Pair, Answer]]:
    """By expert, one answer for each pair."""
    pair_named, key_of = cache(hierarchy.pair_named), cache(name_key)
    said: dict[str, dict[PairKey, list[tuple[Pair, Statement]]]] = {}
    for statement in statements:
        try:
            pair = pair_named(statement.a, statement.b, statement.under)
        except Refusal as refusal:
            raise refuse(statement.place, refusal) from None
        theirs = said.setdefault(key_of(statement.expert), {})
        theirs.setdefault(pair.key, []).append((pair, statement))
    return {
        next(iter(pairs.values()))[0][1].expert: {
            mentions[0][0]: _reconciled(mentions, notices) for mentions in pairs.values()
        }
        for pairs in said.values()
    }


def _reconciled(mentions: list[tuple[Pair, Statement]], notices: list[str]) -> Answer:
    pair, first = mentions[0]
    directions: dict[int, Statement] = {}
    for mentioned, statement in mentions:
        earlier = directions.setdefault(mentioned.a.pk, statement)
        if earlier is not statement and not earlier.answer.same_as(statement.answer):
            cause = f"{first.expert} compares {pair} again, and differently from {earlier.place}"
            raise refuse(statement.place, cause)
    if len(directions) == 1:
        return first.answer
    forth, back = first.answer, directions[pair.b.pk].answer.flipped()
    if forth.same_as(back, ROUNDING):
        return forth if forth.side >= 0 else back  # the one above 1 is the one not rounded
    low, middle, high = (sqrt(x * y) for x, y in zip(forth.value, back.value, strict=True))
    notices.append(
        f"{first.expert} gave {pair} in both directions, and they disagree: "
        f"{write_value(forth)} in {first.place}, against {write_value(back)} implied by "
        f"{directions[pair.b.pk].place}. Their geometric mean is used."
    )
    return Answer((low, middle, high))


def _responses(
    study: Study, answers: dict[str, dict[Pair, Answer]], outcome: Outcome
) -> tuple[dict[Expert, dict[Pair, Answer]], dict[Expert, dict[Pair, Answer]]]:
    """The responses that have weights, and those that are kept for their experts to finish."""
    experts = {name_key(expert.name): expert for expert in study.experts.all()}
    newcomers = [{"name": name} for name in answers if name_key(name) not in experts]
    experts |= {name_key(expert.name): expert for expert in add_experts(study, newcomers)}
    current = study.experts.filter(responses__round=study.round)
    submitted = dict(current.values_list("pk", "responses__submitted_at"))
    whole, partial, gaps = {}, {}, []
    for name, given in answers.items():
        expert = experts[name_key(name)]
        if link := missing_link(given):
            gaps.append(f"The answers of {name} do not connect: {link} must be compared too.")
            if submitted.get(expert.pk):
                outcome.notices.append(f"{gaps[-1]} Their submitted response stays as it is.")
            else:
                outcome.notices.append(f"{gaps[-1]} They are saved, but do not count yet.")
                partial[expert] = given
        else:
            whole[expert] = given
    if not whole:
        raise Refusal(gaps[0], "file")
    if replaced := [expert.name for expert in (*whole, *partial) if expert.pk in submitted]:
        outcome.notices.insert(0, f"The file replaces earlier answers of {quoted(replaced)}.")
    outcome.experts = [expert.name for expert in whole]
    outcome.judgements = sum(map(len, whole.values()))
    return whole, partial


def _example(reading: Reading, scale: Scale) -> str:
    telling = max(reading.statements[:500], key=lambda s: max(s.answer.value[1], 1 / s.answer.value[1]))
    sentence = wording.sentence(telling.a, telling.b, scale.labelled(telling.answer))
    return f"{telling.expert}, in {telling.place}: {sentence}"


def _rest(notices: list[str]) -> list[str]:
    return [f"There are {len(notices):,} more notices like these."] if notices else []
