"""A clustering for a shared link, on which no group of fewer than five rows is described."""

from copy import copy, deepcopy
from typing import Any

import numpy as np

from analysis.kinds.clustering.traits import short_name
from analysis.kinds.kind import SMALLEST_GROUP
from analysis.models import Run

NOTHING = {"n": 0, "median": None, "difference": None}


def fit_to_share(run: Run) -> Run:
    """An unsaved copy. The report itself leaves out small clusters and single rows."""
    shared = copy(run)
    shared.result = result = deepcopy(run.result or {})
    hides_a_cluster = any(_small(cluster["size"]) for cluster in result["clusters"])
    for profile in result["profiles"].values():
        if profile["type"] != "number":
            _drop_rare_levels(profile)
        for own in profile["clusters"]:
            if _small(own["n"]):
                own.update(NOTHING)
        if hides_a_cluster or _small(profile["overall"]["n"]):  # or the rest would give it away
            profile["overall"].update(NOTHING)
    for at, cluster in enumerate(result["clusters"]):
        cluster["name"] = short_name(result, at)
    if external := result["external"]:
        kept = _safe_columns(np.array(external["confusion"]))
        external["classes"] = [external["classes"][at] for at in kept]
        external["confusion"] = [[row[at] for at in kept] for row in external["confusion"]]
    return shared


def _drop_rare_levels(profile: dict[str, Any]) -> None:
    kept = _safe_columns(np.array([own["counts"] for own in profile["clusters"]]))
    profile["levels"] = [profile["levels"][at] for at in kept]
    for summary in (*profile["clusters"], profile["overall"]):
        for key in ("counts", "shares"):
            summary[key] = [summary[key][at] for at in kept]


def _safe_columns(counts: np.ndarray) -> list[int]:
    """Of a table (clusters, levels), the levels with no small cell in a cluster that is shown.

    More go while what is hidden of any cluster, which subtraction gives, is itself a small group.
    """
    shown = counts[counts.sum(axis=1) >= SMALLEST_GROUP]
    hidden = _small(shown).any(axis=0) | (shown.sum(axis=0) == 0)
    for level in np.argsort(shown.sum(axis=0), kind="stable"):
        hidden[level] |= _small(shown[:, hidden].sum(axis=1)).any()
    return np.flatnonzero(~hidden).tolist()


def _small(count: Any) -> Any:
    return (count > 0) & (count < SMALLEST_GROUP)
