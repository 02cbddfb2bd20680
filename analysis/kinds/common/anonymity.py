"""How many experts stand behind a figure, which decides whether strangers may see it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from analysis.kinds.kind import FEWEST_EXPERTS
from analysis.models import Run

Expert = Mapping[str, Any]  # an entry of a ranking's `experts`


def head_counts(experts: Iterable[Expert]) -> dict[str, int]:
    """For each group of criteria or alternatives, by its name, how many of these experts weigh it.

    Where one's weight swamps the others', the mean is nearly their own, and so counts as one expert's.
    """
    weights = defaultdict(list)
    for expert in experts:
        for group in expert["consistency"]:
            weights[group["under"]].append(expert["weight"])
    return {name: len(own) if max(own) <= 2 / 3 * sum(own) else 1 for name, own in weights.items()}


def fewest_experts(run: Run) -> int | None:
    """Behind any of the panel's weights that a run shows. None if it shows none."""
    ranking = run if run.kind == "ranking" else run.ranking
    if ranking and ranking.result:
        return min(head_counts(ranking.result["experts"]).values(), default=0)
    selection = run.inputs.get("selection")
    return selection.get("fewest_experts", 0) if selection else None


def why_too_few(run: Run) -> str:
    """Why its weights would give an expert away, or nothing."""
    fewest = fewest_experts(run)
    if fewest is None or fewest >= FEWEST_EXPERTS:
        return ""
    ranking = run if run.kind == "ranking" else run.ranking
    counts = head_counts(ranking.result["experts"]) if ranking and ranking.result else {}
    where = f" under “{min(counts, key=lambda name: counts[name])}”" if len(counts) > 1 else ""
    return (
        f"The weights{where} rest on fewer than {FEWEST_EXPERTS} experts, or mostly on one, so a shared "
        "report would give their answers away."
    )
