from typing import Any

import numpy as np

from analysis.kinds.kind import Outcome
from analysis.models import Run
from elicitation import ahp
from elicitation.ahp.weighing import GroupAnswers
from fuzzyweb.errors import Refusal
from fuzzyweb.jobs.worker import Progress
from fuzzyweb.text import quoted

MOST_NOTICES = 10


def compute(run: Run, progress: Progress) -> Outcome:
    panel: ahp.Panel = run.inputs["panel"]
    params = run.params
    progress(0.1, "Weighing each expert’s answers")
    weighing = ahp.Weighing(
        panel, aggregation=params["aggregation"], ideal=params["mode"] == "ideal"
    )
    notices = _coverage(weighing)
    weights = weighing.of_panel()
    leaves = [panel["criteria"][place] for place in weighing.leaves]
    middles = weighing.of_experts().leaves[..., 1]
    kendall_w = ahp.kendall_w(middles[~np.isnan(middles).any(axis=1)])

    criteria = _ranked([{"name": c["name"], "key": c["key"]} for c in leaves], weights.leaves)
    scored = not np.isnan(weights.scores).any()
    alternatives = [{"name": name} for name in panel["alternatives"]]
    experts = _experts(weighing, middles, params["random_index"])
    this_round = {
        "round": panel["round"],
        "experts": len(experts),
        "kendall_w": kendall_w,
        "criteria": [{k: c[k] for k in ("key", "name", "weight")} for c in criteria],
    }
    result = {
        "criteria": criteria,
        "alternatives": _ranked(alternatives, weights.scores) if alternatives and scored else [],
        "hierarchy": _hierarchy(weighing, weights.local, weights.overall),
        "experts": experts,
        "consensus": {"kendall_w": kendall_w},
        "rounds": [*run.inputs["earlier_rounds"], this_round],
    }
    return Outcome(result, notices)


def group_name(panel: ahp.Panel, group: GroupAnswers) -> str:
    return panel["goal"] if group.under is None else panel["criteria"][group.under]["name"]


def item_names(panel: ahp.Panel, group: GroupAnswers) -> list[str]:
    names = (
        panel["alternatives"] if group.of_alternatives else [c["name"] for c in panel["criteria"]]
    )
    return [names[place] for place in group.items]


def _coverage(weighing: ahp.Weighing) -> list[str]:
    """Refuse where criteria have no weights, and name every answer that cannot count."""
    panel, notices, unscored = weighing.panel, [], []
    if not weighing.groups:
        raise Refusal("The study has nothing to compare. List at least two criteria.")
    for group in weighing.groups:
        names, subject = item_names(panel, group), group_name(panel, group)
        for seat, (i, j) in group.gaps.items():
            notices.append(
                f"{panel['experts'][seat]['name']} does not count under “{subject}” until they "
                f"compare “{names[i]}” with “{names[j]}”."
            )
        if not len(group.seats) and group.of_alternatives:
            unscored.append(subject)
        elif not len(group.seats):
            links = [
                f": “{names[i]}” must be compared with “{names[j]}”" for i, j in group.gaps.values()
            ]
            raise Refusal(f"No submitted response covers “{subject}” yet{''.join(links[:1])}.")
    if len(notices) > MOST_NOTICES:
        notices[MOST_NOTICES:] = [f"There are {len(notices) - MOST_NOTICES:,} more such gaps."]
    if unscored:
        notices.append(f"Alternatives are not ranked until compared under {quoted(unscored)}.")
    return notices


def _ranked(entries: list[dict[str, Any]], fuzzy: np.ndarray) -> list[dict[str, Any]]:
    weights = ahp.centroid_weights(fuzzy)
    figures = zip(
        entries, ahp.ranks(weights).tolist(), weights.tolist(), fuzzy.tolist(), strict=True
    )
    ranked = [e | {"rank": rank, "weight": w, "fuzzy": triple} for e, rank, w, triple in figures]
    return sorted(ranked, key=lambda entry: entry["rank"])


def _hierarchy(weighing: ahp.Weighing, local: np.ndarray, overall: np.ndarray) -> list[Any]:
    criteria = weighing.panel["criteria"]
    counts = {i: len(g.seats) for g in weighing.groups if not g.of_alternatives for i in g.items}
    return [
        {
            "name": criterion["name"],
            "parent": None
            if criterion["parent"] is None
            else criteria[criterion["parent"]]["name"],
            "local": local[place].tolist(),
            "global": overall[place].tolist(),
            "experts": counts.get(place),
        }
        for place, criterion in enumerate(criteria)
    ]


def _experts(weighing: ahp.Weighing, middles: np.ndarray, table: str) -> list[dict[str, Any]]:
    """Those who count somewhere. `cr` is the highest among their groups."""
    panel = weighing.panel
    checks: list[list[dict[str, Any]]] = [[] for _ in panel["experts"]]
    for group in weighing.groups:
        measures = (_plain(values) for values in ahp.consistency(group.matrices[..., 1], table))
        for seat, *figures in zip(group.seats, *measures, strict=True):
            figures_by_name = dict(zip(ahp.Consistency._fields, figures, strict=True))
            checks[seat].append({"under": group_name(panel, group), **figures_by_name})
    names = [panel["criteria"][place]["name"] for place in weighing.leaves]
    return [
        {
            **expert,
            "cr": max((check["cr"] for check in own if check["cr"] is not None), default=None),
            "consistency": own,
            "weights": dict(zip(names, weights, strict=True)),
        }
        for expert, own, weights in zip(panel["experts"], checks, _plain(middles), strict=True)
        if own
    ]


def _plain(values: np.ndarray) -> list[Any]:
    """As lists for JSON, which has no NaN."""
    return np.where(np.isnan(values), np.array(None), values).tolist()
