"""Criteria as an indented list, the way that an analyst types or pastes them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from elicitation import limits
from fuzzyweb.errors import Refusal
from fuzzyweb.text import name_key, tidy

BULLET = re.compile(r"^(?:[-*•◦▪–]|\d+(?:\.\d+)*[.)]|\d+(?:\.\d+)+)\s+")
# The name runs to a colon and space, or a tab. A backslash makes a colon or space part of it.
NAME_AND_DESCRIPTION = re.compile(r"((?:\\.|\\$|[^\\])*?)(?::\s+|:$|\t+|$)(.*)")


@dataclass
class Node:
    name: str
    description: str | None = None  # None keeps the one that it has
    children: list[Node] = field(default_factory=list)
    was: str = ""  # its former name, if it is being renamed


def parse(text: str, field: str = "criteria") -> list[Node]:
    """One item a line, as `Name` or `Name: description`. An indent nests it in the item above."""
    top: list[Node] = []
    open_groups: list[tuple[int, list[Node]]] = []
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip():
            continue
        indent = len(line[: -len(line.lstrip())].expandtabs(4))
        if not open_groups:
            open_groups.append((indent, top))
        elif indent > open_groups[-1][0]:
            open_groups.append((indent, open_groups[-1][1][-1].children))
        while len(open_groups) > 1 and indent < open_groups[-1][0]:
            open_groups.pop()
        if indent > open_groups[-1][0]:
            raise Refusal(f"Line {number} is not indented like any line above it.", field)
        if len(open_groups) > limits.LEVELS:
            raise Refusal(f"Line {number} nests more than {limits.LEVELS} levels deep.", field)
        name, description = NAME_AND_DESCRIPTION.findall(BULLET.sub("", line.strip()))[0]
        name = re.sub(r"\\([\\: ])", r"\1", name)
        open_groups[-1][1].append(Node(tidy(name), tidy(description)))
    return top


def write(nodes: Sequence[Node]) -> str:
    lines = []
    for node, depth in walk(nodes):
        name = re.sub(r"\\|:(?= |$)", r"\\\g<0>", node.name)
        if BULLET.match(name):
            name = name.replace(" ", "\\ ", 1)
        lines.append("    " * depth + name + (f": {node.description}" if node.description else ""))
    return "\n".join(lines)


def walk(nodes: Sequence[Node], depth: int = 0) -> Iterator[tuple[Node, int]]:
    """Each node with its depth, parents before their children."""
    for node in nodes:
        yield node, depth
        yield from walk(node.children, depth + 1)


def check(criteria: Sequence[Node], alternatives: Sequence[Node]) -> None:
    """Names are unique in a study, since judgements, columns and reports all go by name."""
    seen: set[str] = set()
    for part, nodes in (("criteria", criteria), ("alternatives", alternatives)):
        _check_group(nodes, "The list", part)
        for count, (node, depth) in enumerate(walk(nodes), 1):
            if count > limits.CRITERIA:
                raise Refusal(f"A study has at most {limits.CRITERIA} criteria.", part)
            if depth >= limits.LEVELS:
                raise Refusal(f"“{node.name}” is more than {limits.LEVELS} levels deep.", part)
            if not 0 < len(tidy(node.name)) <= limits.NAME_LENGTH:
                problem = f"A name has 1 to {limits.NAME_LENGTH} characters"
                raise Refusal(f"{problem}, unlike “{node.name[:40]}”.", part)
            if len(node.description or "") > limits.TEXT_LENGTH:
                problem = f"is over {limits.TEXT_LENGTH:,} characters"
                raise Refusal(f"The description of “{node.name}” {problem}.", part)
            if name_key(node.name) in seen:
                raise Refusal(f"“{node.name}” is listed twice. Give each its own name.", part)
            seen.add(name_key(node.name))
            _check_group(node.children, f"“{node.name}”", part)
    if any(node.children for node in alternatives):
        raise Refusal("Alternatives do not nest. Remove the indents.", "alternatives")


def _check_group(nodes: Sequence[Node], holder: str, part: str) -> None:
    if len(nodes) > limits.ITEMS_IN_A_GROUP:
        most = limits.ITEMS_IN_A_GROUP
        raise Refusal(f"{holder} has {len(nodes)} items, and a group holds at most {most}.", part)
