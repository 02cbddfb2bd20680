"""The part of a ranking's result that is about the experts: alone, in groups, and together."""

from collections import Counter
from typing import Any

import numpy as np

from analysis.kinds.kind import plain
from analysis.kinds.ranking.names import group_name, item_names
from elicitation import ahp
from elicitation.ahp import consensus, disputes
from elicitation.ahp.robustness import without_each

Entry = dict[str, Any]

MOST_GROUPS = 12
MOST_DISPUTES = 8


def describe(weighing: ahp.Weighing, table: str, seed: int) -> Entry:
    panel = weighing.panel
    names = [panel["criteria"][place]["name"] for place in weighing.leaves]
    middles = weighing.of_experts().leaves[..., 1]
    checks = _consistency(weighing, table)
    counts = np.array([bool(own) for own in checks])
    worst = [max((c["cr"] for c in own if c["cr"] is not None), default=None) for own in checks]
    consistent = counts & [(cr or 0) <= ahp.ACCEPTABLE_CR for cr in worst]

    complete = ~np.isnan(middles).any(axis=1)
    camp = np.zeros(len(middles), dtype=int)  # 0 for none
    if (found := disputes.camps(middles[complete], seed)) is not None:
        camp[complete] = found + 1
    groups = np.array([expert["group"] for expert in panel["experts"]])
    named = Counter(groups[counts & (groups != "")].tolist()).most_common(MOST_GROUPS)

    def part(name: str, members: np.ndarray) -> Entry:
        weights = plain(ahp.centroid_weights(weighing.of_parts(members).leaves))
        by_name = dict(zip(names, weights, strict=True))
        return {"name": name, "experts": int(members.sum()), "weights": by_name}

    own_figures = zip(worst, checks, plain(middles), camp.tolist(), _without(weighing, names), strict=True)
    return {
        "experts": [
            {
                **expert,
                "cr": cr,
                "consistency": own,
                "weights": dict(zip(names, weights, strict=True)),
                "camp": number or None,
                "without": without if counts.sum() > 1 else None,
            }
            for expert, (cr, own, weights, number, without) in zip(panel["experts"], own_figures, strict=True)
            if own
        ],
        "consistent_only": part("Consistent", consistent) if 0 < consistent.sum() < counts.sum() else None,
        "inconsistent": int(counts.sum() - consistent.sum()),
        "groups": [part(name, counts & (groups == name)) for name, _ in named],
        "camps": [part(f"Camp {number}", camp == number) for number in range(1, camp.max() + 1)],
        "consensus": _consensus(weighing, seed),
        "disputes": _disputes(weighing),
    }


def _consistency(weighing: ahp.Weighing, table: str) -> list[list[Entry]]:
    """By seat, the figures of each group in which that expert counts."""
    checks: list[list[Entry]] = [[] for _ in weighing.say]
    for group in weighing.groups:
        under = group_name(weighing.panel, group)
        measures = map(plain, ahp.consistency(group.matrices[..., 1], table))
        for seat, *figures in zip(group.seats, *measures, strict=True):
            checks[seat].append(dict(zip(ahp.Consistency._fields, figures, strict=True), under=under))
    return checks


def _without(weighing: ahp.Weighing, names: list[str]) -> list[Entry]:
    """What changes when each expert is left out."""
    whole, without = ahp.centroid_weights(weighing.of_panel().leaves), without_each(weighing)
    shifts, ranks = without - whole, ahp.ranks(without)
    moved = (ranks != ahp.ranks(whole)).sum(axis=1).tolist()
    return [
        {"leader": names[first], "moved": count, "most_changed": names[at], "change": shift[at]}
        for first, count, at, shift in zip(
            ranks.argmin(axis=1), moved, np.abs(shifts).argmax(axis=1), shifts.tolist(), strict=True
        )
    ]


def _consensus(weighing: ahp.Weighing, seed: int) -> Entry:
    experts, tests = consensus.against_chance(weighing, seed)
    p = max(test.p for test in tests.values()) if len(tests) == 2 else None
    entry: Entry = {"experts": experts, "p": p, "agree": p is not None and p <= consensus.AGREEMENT_P}
    for name in ("kendall_w", "s_star"):
        test = tests.get(name)
        entry[name] = test and test.value
        entry[f"{name}_by_chance"], entry[f"{name}_p"] = test and test.chance, test and test.p
    return entry


def _disputes(weighing: ahp.Weighing) -> list[Entry]:
    found: list[Entry] = []
    for group in weighing.groups:
        names, under = item_names(weighing.panel, group), group_name(weighing.panel, group)
        found += [
            {
                "a": names[pair.i],
                "b": names[pair.j],
                "under": under,
                "spread": pair.spread,
                "votes": [pair.for_i, pair.equal, pair.for_j],
            }
            for pair in disputes.disputes(group.matrices[..., 1], MOST_DISPUTES)
        ]
    return sorted(found, key=lambda entry: -entry["spread"])[:MOST_DISPUTES]
