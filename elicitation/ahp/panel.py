"""A panel's submitted answers as plain data: what a ranking freezes and computes from."""

from typing import Any, NotRequired, TypedDict


class Criterion(TypedDict):
    key: int
    name: str
    parent: int | None  # a place in the list of criteria


class Panelist(TypedDict):
    id: str
    name: str
    weight: float
    group: str
    lacks: NotRequired[list[str]]  # the parts that they have yet to answer


class Comparison(TypedDict):
    """One group of items, and everyone's answers about it."""

    under: int | None  # a place in the list of criteria; None for the goal
    of_alternatives: bool
    items: list[int]  # places in the list of criteria, or of alternatives
    answers: list[list[Any]]  # rows of (expert's place, i, j, l, m, u)


class Panel(TypedDict):
    goal: str
    round: int
    revision: int
    criteria: list[Criterion]
    alternatives: list[str]
    experts: list[Panelist]
    comparisons: list[Comparison]
