"""Choosing and weighing columns by a ranking."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from analysis import storage
from analysis.kinds.common.anonymity import fewest_experts
from analysis.models import Run
from analysis.services import rankings
from elicitation.ahp.robustness import rank_chances
from fuzzyweb.errors import Refusal
from fuzzyweb.text import quoted

Entry = dict[str, Any]

ROUNDING = 1e-12


class Share(NamedTuple):
    weight: float
    fuzzy: list[float]


def from_ranking(run: Run, keys: dict[str, int]) -> tuple[dict[str, Share], Entry]:
    """Each column's weight, from its criterion's key; and the story of which criteria were kept."""
    ranking = rankings.finished(run.study).filter(pk=run.params["ranking"]).first()
    if ranking is None or ranking.result is None:
        raise Refusal("This study has no such finished ranking.", "ranking")
    run.ranking, run.panel_revision = ranking, ranking.panel_revision
    sharing, criteria = Counter(keys.values()), ranking.result["criteria"]
    places = [at for at, c in enumerate(criteria) if c["key"] in sharing and c["weight"] > 0]
    available = [criteria[at] for at in places]
    if not available:
        problem = f"None of {quoted(c['name'] for c in criteria)} has a column among the features."
        raise Refusal(f"{problem} Link them on the dataset’s page.", "ranking")
    count = int(_kept(np.array([criterion["weight"] for criterion in available]), run.params))
    if not count:
        most = f"The most is {available[0]['weight']:.3f}."
        raise Refusal(f"No criterion with a column weighs that much. {most}", "min_weight")

    shares = {
        column: Share(c["weight"] / sharing[key], [bound / sharing[key] for bound in c["fuzzy"]])
        for c in available[:count]
        for column, key in keys.items()
        if key == c["key"]
    }
    names, cut = [criterion["name"] for criterion in available], set(places[count:])
    close = {at: cut.intersection(criteria[at]["not_clearly_above"]) for at in places[:count]}
    draws = storage.load_frame(ranking.rows, names).to_numpy()
    return shares, {
        "kept": names[:count],
        "cut": names[count:],
        "chances": dict(zip(names, _chances(draws, run.params).tolist(), strict=True)),
        "close_above": [criteria[at]["name"] for at, rivals in close.items() if rivals],
        "close_below": [criteria[at]["name"] for at in sorted(set().union(*close.values()))],
        "without_column": [c["name"] for c in criteria if c["key"] not in sharing],
        "method": ranking.params["method"],
        "round": ranking.round,
        "experts": ranking.result["rounds"][-1]["experts"],
        "fewest_experts": fewest_experts(ranking),
    }


def _kept(weights: np.ndarray, params: Entry) -> np.ndarray:
    """(…, n) → (…): how many of these weights pass the cut."""
    if params["share"] is not None:
        reached = np.sort(weights)[..., ::-1].cumsum(axis=-1)
        return 1 + (reached < params["share"] * reached[..., -1:] - ROUNDING).sum(axis=-1)
    if params["min_weight"] is not None:
        return (weights >= params["min_weight"] - ROUNDING).sum(axis=-1)
    return np.full(weights.shape[:-1], min(params["top"] or weights.shape[-1], weights.shape[-1]))


def _chances(draws: np.ndarray, params: Entry) -> np.ndarray:
    """How often each criterion makes the cut, over the ranking's resampled panels."""
    counts = _kept(draws, params)
    chances = np.zeros(draws.shape[1])
    for count in np.unique(counts):
        alike = draws[counts == count]
        chances += rank_chances(alike)[:, :count].sum(axis=1) * len(alike) / len(draws)
    return chances.round(9)


def ranking_or_latest(run: Run) -> str:
    """For the kinds that cannot do without one."""
    if run.params["ranking"]:
        return run.params["ranking"]
    if latest := rankings.latest(run.study):
        return str(latest.pk)
    raise Refusal("This needs the panel’s ranking, and there is none yet.", "ranking")


def cut_weights(weights: np.ndarray, params: Entry) -> np.ndarray:
    """With 0 for those that do not pass the cut."""
    return weights * (np.argsort(np.argsort(-weights, kind="stable")) < _kept(weights, params))
