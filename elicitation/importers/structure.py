"""The criteria that a file implies, for a study that has none yet."""

from collections.abc import Callable, Sequence

from scipy.cluster.hierarchy import DisjointSet

from elicitation.design.outline import Node
from elicitation.importers.reading import Reading
from fuzzyweb.text import loose_key, name_key, quoted


def implied_items(reading: Reading) -> tuple[list[Node], list[Node]]:
    """Criteria and alternatives, in the order in which the file first names them."""
    nodes: dict[str, Node] = {}
    unders: dict[str, dict[str, None]] = {}
    subjects = list(dict.fromkeys((s.a, s.b, s.under) for s in reading.statements))
    # `bill_length` is `Bill length`, unless the file compares such names, as it may C and C++.
    strict = any(loose_key(a) == loose_key(b) for a, b, _ in subjects)
    key_of = name_key if strict else loose_key
    for a, b, under in subjects:
        for name in (under, a, b) if under else (a, b):
            nodes.setdefault(key_of(name), Node(name))
        for name in (a, b) if under else ():
            unders.setdefault(key_of(name), {})[key_of(under)] = None
    if not unders and reading.survey:
        return _nested_in_order(_groups(nodes, subjects, key_of), reading), []

    criteria, alternatives = [], []
    for key, node in nodes.items():
        parents = list(unders.get(key, ()))
        if len(parents) > 1:  # only an alternative is compared in several places
            alternatives.append(node)
        elif parents and not _reaches(parents[0], key, unders):
            nodes[parents[0]].children.append(node)
        else:
            criteria.append(node)
    return criteria, alternatives


def _nested_in_order(groups: list[list[Node]], reading: Reading) -> list[Node]:
    """Surveys ask about the main criteria first, then about each one's own, in the same order."""
    top, *rest = groups
    if len(rest) != len(top):
        return [node for group in groups for node in group]
    for parent, children in zip(top, rest, strict=True):
        parent.children = children
    reading.notices.append(
        f"The file has a separate group for each of {quoted(node.name for node in top)}, so the "
        "groups are nested under them in that order. Check the tree on the Criteria tab."
    )
    return top


def _groups(
    nodes: dict[str, Node], subjects: Sequence[tuple[str, str, str]], key_of: Callable[[str], str]
) -> list[list[Node]]:
    linked = DisjointSet(nodes)
    for a, b, _ in subjects:
        linked.merge(key_of(a), key_of(b))
    groups: dict[str, list[Node]] = {}
    for key, node in nodes.items():
        groups.setdefault(linked[key], []).append(node)
    return list(groups.values())


def _reaches(start: str, goal: str, unders: dict[str, dict[str, None]]) -> bool:
    """Whether following `under` leads from one name to another, which would make a loop."""
    for _ in unders:
        if start == goal or start not in unders:
            break
        start = next(iter(unders[start]))
    return start == goal
