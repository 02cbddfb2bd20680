"""A study's criteria and alternatives, and the groups in which they are compared."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from math import ceil

from elicitation import ahp
from elicitation.design.outline import Node, walk
from elicitation.design.scales import Answer
from elicitation.models import Item, Study
from fuzzyweb.errors import Refusal
from fuzzyweb.text import loose_key, name_key

EVERY_PAIR_UP_TO = 10
SECONDS_A_QUESTION = 8

# A pair as its judgement is stored: the ids of `under`, `a` and `b`.
PairKey = tuple[int | None, int, int]


@dataclass(frozen=True, eq=False)
class Group:
    """Items that are compared with each other: a parent's criteria, or a leaf's alternatives."""

    under: Item | None  # None for the goal
    items: list[Item]

    @property
    def key(self) -> int:
        return self.under.pk if self.under else 0

    @property
    def of_alternatives(self) -> bool:
        return self.items[0].is_alternative

    @property
    def name(self) -> str:
        """For an analyst."""
        if self.under is None:
            return "the main criteria"
        return f"the alternatives under “{self.under}”" if self.of_alternatives else f"“{self.under}”"

    @cached_property
    def places(self) -> dict[int, int]:
        return {item.pk: place for place, item in enumerate(self.items)}

    @property
    def pairs(self) -> int:
        return len(self.items) * (len(self.items) - 1) // 2

    def question_count(self, questions: str) -> int:
        n = len(self.items)
        short = questions == Study.Questions.SHORT or (
            questions == Study.Questions.AUTO and n > EVERY_PAIR_UP_TO
        )
        return ahp.short_set_size(n) if short else self.pairs


@dataclass(frozen=True)
class Pair:
    """Two items of a group, in the order in which they are shown or were given."""

    group: Group
    a: Item
    b: Item

    @cached_property
    def key(self) -> PairKey:
        under = self.group.key if self.group.of_alternatives else None
        return under, min(self.a.pk, self.b.pk), max(self.a.pk, self.b.pk)

    @property
    def slug(self) -> str:
        return f"{self.group.key}-{self.a.pk}-{self.b.pk}"

    def orient(self, answer: Answer | None) -> Answer | None:
        """Turn an answer from this pair's order to the stored order, or back."""
        return answer.flipped() if answer and self.a.pk > self.b.pk else answer

    def __str__(self) -> str:
        under = f" under “{self.group.under}”" if self.group.of_alternatives else ""
        return f"“{self.a}” and “{self.b}”{under}"


class Hierarchy:
    def __init__(self, items: Iterable[Item]) -> None:
        self.items = {item.pk: item for item in items}
        self.criteria = [item for item in self.items.values() if not item.is_alternative]
        self.alternatives = [item for item in self.items.values() if item.is_alternative]
        self.children: dict[int, list[Item]] = {}
        for item in self.criteria:
            self.children.setdefault(item.parent_id or 0, []).append(item)
        self.leaves = [item for item in self.criteria if self.is_leaf(item)]
        groups = [Group(self.items.get(key), members) for key, members in self.children.items()]
        groups += [Group(leaf, self.alternatives) for leaf in self.leaves]
        self.groups = {group.key: group for group in groups if len(group.items) > 1}

    @classmethod
    def of(cls, study: Study) -> Hierarchy:
        return cls(study.items.filter(retired=False))

    @classmethod
    def drafted(cls, criteria: list[Node], alternatives: list[Node]) -> Hierarchy:
        """Of lists that are not saved."""
        items: list[Item] = []
        ancestors: list[int] = []
        for pk, (node, depth) in enumerate(walk(criteria), 1):
            ancestors[depth:] = [pk]
            items.append(Item(pk=pk, name=node.name, parent_id=ancestors[-2] if depth else None))
        numbered = enumerate(alternatives, len(items) + 1)
        return cls(items + [Item(pk=pk, name=n.name, is_alternative=True) for pk, n in numbered])

    def question_count(self, questions: str) -> int:
        return sum(group.question_count(questions) for group in self.groups.values())

    def minutes(self, questions: str) -> int:
        return 1 + ceil(self.question_count(questions) * SECONDS_A_QUESTION / 60)

    def outline(self, parent: int = 0) -> list[Node]:
        members = self.children.get(parent, [])
        return [Node(item.name, item.description, self.outline(item.pk)) for item in members]

    def alternatives_outline(self) -> list[Node]:
        return [Node(item.name, item.description) for item in self.alternatives]

    def is_leaf(self, item: Item) -> bool:
        return not item.is_alternative and item.pk not in self.children

    def group_of(self, under: int | None, a: int, b: int) -> Group | None:
        """Where a stored judgement applies today, if anywhere."""
        if a not in self.items:
            return None
        group = self.groups.get(under or self.items[a].parent_id or 0)
        applies = group and group.of_alternatives == bool(under)
        return group if group and applies and a in group.places and b in group.places else None

    def pair_at(self, slug: str) -> Pair | None:
        try:
            key, a, b = map(int, slug.split("-"))
            group = self.groups[key]
            first, second = (group.items[group.places[pk]] for pk in (a, b))
        except KeyError, ValueError:
            return None
        return Pair(group, first, second) if a != b else None

    def pair_named(self, a: str, b: str, under: str = "") -> Pair:
        """A refusal is a phrase, for the caller to complete with the place."""
        first, second = self.named(a), self.named(b)
        if first == second:
            raise Refusal(f"“{first}” is compared with itself")
        if first.is_alternative and second.is_alternative:
            group = self.groups.get(self.named(under).pk) if under else None
            if group is None or not group.of_alternatives:
                problem = "are alternatives, so `under` must name a criterion with no sub-criteria"
                raise Refusal(f"“{first}” and “{second}” {problem}")
        else:
            group = self.group_of(None, first.pk, second.pk)
            if group is None:
                raise Refusal(f"“{first}” and “{second}” are not in the same group")
            if under and self.named(under) != group.under:
                raise Refusal(f"“{first}” and “{second}” are not under “{under}”")
        return Pair(group, first, second)

    def named(self, name: str) -> Item:
        if item := self.find(name):
            return item
        close = get_close_matches(name, [item.name for item in self.items.values()], n=1)
        hint = f" (perhaps “{close[0]}”)" if close else ""
        raise Refusal(f"the study has no criterion or alternative “{name[:80]}”{hint}")

    def has(self, name: str) -> bool:
        return name_key(name) in self._by_name[0]

    def find(self, name: str) -> Item | None:
        """By name, ignoring case, and punctuation too where that leaves only one."""
        exact, loose = self._by_name
        alike = loose.get(loose_key(name), [])
        return exact.get(name_key(name)) or (alike[0] if len(alike) == 1 else None)

    @cached_property
    def _by_name(self) -> tuple[dict[str, Item], dict[str, list[Item]]]:
        loose: dict[str, list[Item]] = {}
        for item in self.items.values():
            loose.setdefault(loose_key(item.name), []).append(item)
        return {name_key(item.name): item for item in self.items.values()}, loose
