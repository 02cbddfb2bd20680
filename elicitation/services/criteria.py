"""Changing what is compared, without losing an answer."""

from collections import Counter
from collections.abc import Sequence

from django.db.models import Count

from elicitation.design import outline
from elicitation.design.hierarchy import Hierarchy, PairKey
from elicitation.design.outline import Node
from elicitation.models import Item, Judgement, Response, Study
from elicitation.services import log
from elicitation.services.changes import announce_change, editing
from fuzzyweb.errors import Refusal
from fuzzyweb.text import listed, name_key, tidy


def set_items(
    study: Study, criteria: Sequence[Node] | None, alternatives: Sequence[Node] | None = None
) -> None:
    """Make the lists these; None leaves one as it is. An item is known by its name, or by `was`."""
    with editing(study):
        before = Hierarchy.of(study)
        criteria = before.outline() if criteria is None else criteria
        alternatives = before.alternatives_outline() if alternatives is None else alternatives
        outline.check(criteria, alternatives)
        stored = list(study.items.order_by("-retired"))  # a listed item wins over a retired twin
        kept: list[int] = []
        for nodes, is_alternative in ((criteria, False), (alternatives, True)):
            known = {name_key(i.name): i for i in stored if i.is_alternative == is_alternative}
            flat = list(outline.walk(nodes))
            renamed = {id(node): _former(node, known, is_alternative) for node, _ in flat if node.was}
            ancestors: list[Item] = []
            for node, depth in flat:
                item = renamed.get(id(node)) or known.get(name_key(node.name))
                item = item or Item(study=study, is_alternative=is_alternative)
                item.name = tidy(node.name)
                if node.description is not None:
                    item.description = tidy(node.description)
                item.parent = ancestors[depth - 1] if depth else None
                item.position, item.retired = len(kept), False
                item.save()
                ancestors[depth:] = [item]
                kept.append(item.pk)
        study.items.exclude(pk__in=kept).update(retired=True)
        after = Hierarchy.of(study)
        if _shape(before) != _shape(after):
            Response.objects.filter(expert__study=study).update(lacking_groups=None)
            announce_change(study)
        _record_change(study, before, after)


def answered_items_missing_from(study: Study, nodes: Sequence[Node]) -> list[tuple[Item, int]]:
    """The items that saving these lists would retire, each with its number of answers."""
    staying = {name_key(node.was or node.name) for node, _ in outline.walk(nodes)}
    leaving = [item for item in study.items.filter(retired=False) if name_key(item.name) not in staying]
    answers = _answers_by_pair(study) if leaving else {}
    counts = ((item, sum(n for pair, n in answers.items() if item.pk in pair)) for item in leaving)
    return [(item, count) for item, count in counts if count]


def answered_items_moved_by(
    study: Study, criteria: list[Node], alternatives: list[Node]
) -> list[tuple[Item, int]]:
    """The criteria that these lists keep, but in a place where some of their answers would not apply."""
    before, after = Hierarchy.of(study), Hierarchy.drafted(criteria, alternatives)
    nodes = [node for node, _ in outline.walk(criteria + alternatives)]
    drafts = {name_key(node.was or node.name): pk for node, pk in zip(nodes, after.items, strict=True)}
    kept = {pk: drafts[name_key(i.name)] for pk, i in before.items.items() if name_key(i.name) in drafts}
    lost: Counter[int] = Counter()
    for (under, a, b), count in _answers_by_pair(study).items():
        if not (before.group_of(under, a, b) and {under or a, a, b} <= kept.keys()):
            continue
        if not after.group_of(under and kept[under], kept[a], kept[b]):
            a_stays = kept.get(before.items[a].parent_id or 0) == after.items[kept[a]].parent_id
            lost[under or (b if a_stays else a)] += count
    return [(before.items[pk], count) for pk, count in lost.items()]


def _answers_by_pair(study: Study) -> dict[PairKey, int]:
    """How many experts have answered each, in any round: a new round starts from the last one's answers."""
    answers = Judgement.objects.filter(response__expert__study=study).exclude(middle=None)
    counts = answers.values_list("under", "a", "b").annotate(Count("response__expert", distinct=True))
    return {(under, a, b): count for under, a, b, count in counts}


def _former(node: Node, known: dict[str, Item], is_alternative: bool) -> Item:
    if name_key(node.was) not in known:
        problem = f"There is no “{node.was}” to rename as “{node.name}”."
        raise Refusal(problem, "alternatives" if is_alternative else "criteria")
    return known.pop(name_key(node.was))


def _record_change(study: Study, before: Hierarchy, after: Hierarchy) -> None:
    was, now = ((each.outline(), each.alternatives_outline()) for each in (before, after))
    if was == now:
        return
    old, new = ({item.name for item in each.items.values()} for each in (before, after))
    changes = {"added": new - old, "removed": old - new}
    told = "; ".join(f"{verb} {listed(sorted(names))}" for verb, names in changes.items() if names)
    log.record(study, f"Changed what is compared: {told}" if told else "Changed what is compared")


def _shape(hierarchy: Hierarchy) -> list[tuple[int, int | None, str]]:
    return [(item.pk, item.parent_id, item.name) for item in hierarchy.items.values()]
