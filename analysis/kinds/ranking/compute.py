"""A ranking's result. Whatever is about one expert stands in their entry."""

import math
from typing import Any

import numpy as np
import pandas as pd

from analysis.kinds.common.anonymity import head_counts
from analysis.kinds.kind import Outcome, plain
from analysis.kinds.ranking import panel_views
from analysis.kinds.ranking.coverage import check_coverage
from analysis.models import Run
from analysis.services import rankings
from elicitation import ahp
from elicitation.ahp import robustness, sensitivity
from elicitation.ahp.weighing import Method, Weights
from fuzzyweb.jobs.worker import Progress

Entry = dict[str, Any]

METHODS: dict[str, Method] = {
    "lambda-max": ahp.lambda_max,
    "geometric-mean": ahp.buckley,
    "llsm": ahp.fuzzy_llsm,
    "extent": ahp.extent_analysis,
}


def compute(run: Run, progress: Progress) -> Outcome:
    panel: ahp.Panel = run.inputs["panel"]
    params = run.params
    progress(0.05, "Weighing each expert’s answers")
    weighing = ahp.Weighing.of(
        panel,
        method=METHODS[params["method"]],
        aggregation=params["aggregation"],
        ideal=params["mode"] == "ideal",
    )
    notices = check_coverage(weighing)
    weights = weighing.of_panel()
    leaves = [panel["criteria"][place] for place in weighing.leaves]
    names = [leaf["name"] for leaf in leaves]

    of_leaves, of_scores = robustness.draw(
        weighing, params["seed"], lambda share: progress(0.1 + 0.5 * share, "Drawing other panels")
    )
    entries = [{"name": leaf["name"], "key": leaf["key"]} for leaf in leaves]
    result: Entry = {
        "criteria": _ranked(entries, weights.leaves, of_leaves),
        "hierarchy": _hierarchy(weighing, weights),
        "alternatives": [],
        "sensitivity": [],
    }
    if panel["alternatives"] and not np.isnan(weights.scores).any():
        parts = weights.contributions.mean(axis=-1) / weights.scores.mean(axis=-1).sum()
        entries = [
            {"name": name, "by_criterion": dict(zip(names, own.tolist(), strict=True))}
            for name, own in zip(panel["alternatives"], parts.T, strict=True)
        ]
        result["alternatives"] = _ranked(entries, weights.scores, of_scores)
        result["sensitivity"] = _sensitivity(names, panel["alternatives"], parts, of_leaves.weights)

    progress(0.65, "Measuring agreement")
    result |= panel_views.describe(weighing, params["random_index"], params["seed"])
    progress(0.85, "Trying the other methods")
    result["methods"] = _side_by_side(weighing, names)
    result["alpha_cuts"] = _alpha_cuts(weighing, names) if params["method"] == "lambda-max" else None
    this_round = {
        "round": panel["round"],
        "experts": len(result["experts"]),
        "fewest": min(head_counts(result["experts"]).values()),  # who weighed any one group
        "kendall_w": result["consensus"]["kendall_w"],
        "criteria": [{k: c[k] for k in ("key", "name", "weight")} for c in result["criteria"]],
    }
    result["rounds"] = [*rankings.earlier_rounds(run), this_round]
    return Outcome(result, notices, pd.DataFrame(of_leaves.drawn, columns=names))


def _ranked(entries: list[Entry], fuzzy: np.ndarray, draws: robustness.Draws) -> list[Entry]:
    """Best first. `not_clearly_above` holds the places, from 0, of lower entries in this list."""
    weights, ranks = draws.weights, ahp.ranks(draws.weights).astype(int)
    order = np.argsort(ranks, kind="stable")
    above = draws.above()[order][:, order]
    unclear = np.triu(~(above >= robustness.CLEARLY), 1)
    intervals, chances = draws.intervals(), robustness.rank_chances(draws.drawn)
    names = [entries[at]["name"] for at in order]
    return [
        entries[at]
        | {
            "rank": int(ranks[at]),
            "weight": float(weights[at]),
            "fuzzy": fuzzy[at].tolist(),
            "interval": intervals[at].tolist() if draws.tested[at] else None,
            "rank_chances": chances[at].tolist() if draws.tested[at] else None,
            "above": {
                name: chance
                for name, chance in zip(names, above[place].tolist(), strict=True)
                if name != names[place] and not math.isnan(chance)
            },
            "not_clearly_above": np.flatnonzero(unclear[place]).tolist(),
        }
        for place, at in enumerate(order)
    ]


def _hierarchy(weighing: ahp.Weighing, weights: Weights) -> list[Entry]:
    panel = weighing.panel
    groups = {item: g for g in weighing.groups if not g.of_alternatives for item in g.items}
    names = {place: criterion["name"] for place, criterion in enumerate(panel["criteria"])}
    return [
        {
            "name": names[place],
            "parent": None if parent is None else names[parent],
            "local": weights.local[place].tolist(),
            "global": weights.overall[place].tolist(),
            "experts": len(groups[place].seats) if place in groups else None,
        }
        for place, parent in enumerate(weighing.parents)
    ]


def _sensitivity(
    criteria: list[str], alternatives: list[str], parts: np.ndarray, weights: np.ndarray
) -> list[Entry]:
    """The criterion that needs the least change to give another winner comes first."""
    entries = []
    lines = sensitivity.score_lines(parts, weights)
    for name, weight, line in zip(criteria, weights.tolist(), lines, strict=True):
        if np.isfinite(line).all():
            tipping = sensitivity.tipping_point(line, weight)
            entries.append(
                {
                    "criterion": name,
                    "weight": weight,
                    "scores": dict(zip(alternatives, line.T.tolist(), strict=True)),
                    "change": tipping and tipping.weight - weight,
                    "new_winner": tipping and alternatives[tipping.winner],
                }
            )
    return sorted(entries, key=lambda entry: abs(entry["change"]) if entry["new_winner"] else 2)


def _side_by_side(weighing: ahp.Weighing, names: list[str]) -> list[Entry]:
    entries = []
    for key, method in METHODS.items():
        for aggregation in ("weights", "judgements"):
            weights = ahp.centroid_weights(weighing.by(method, aggregation).of_panel().leaves)
            entries.append(
                {
                    "method": key,
                    "aggregation": aggregation,
                    "weights": dict(zip(names, weights.tolist(), strict=True)),
                    "ranks": dict(zip(names, ahp.ranks(weights).astype(int).tolist(), strict=True)),
                }
            )
    return entries


def _alpha_cuts(weighing: ahp.Weighing, names: list[str]) -> Entry:
    cuts = weighing.by(ahp.alpha_cuts, weighing.aggregation).of_panel().leaves[..., ::2]
    return {
        "alphas": ahp.ALPHAS.tolist(),
        "criteria": dict(zip(names, plain(cuts.swapaxes(0, 1)), strict=True)),
    }
