"""The two changes that a finished ranking can undergo."""

from analysis.models import Run

ERASED = "An expert has been erased from this ranking. The panel’s weights still reflect them."


def erase_from(run: Run, expert_id: str) -> bool:
    """Remove what this ranking holds of one expert. False if it holds nothing."""
    panel = run.inputs.get("panel", {"experts": []})
    ids = [expert["id"] for expert in panel["experts"]]
    if expert_id not in ids:
        return False
    seat = ids.index(expert_id)
    group = panel["experts"][seat]["group"]
    panel["experts"][seat] = {"id": "", "name": "", "weight": 0, "group": ""}
    for comparison in panel["comparisons"]:
        comparison["answers"] = [row for row in comparison["answers"] if row[0] != seat]
    if result := run.result:
        result["experts"] = [e for e in result["experts"] if e["id"] != expert_id]
        # A part of the panel can be small enough to be little more than this expert.
        result["groups"] = [part for part in result["groups"] if part["name"] != group]
        result["camps"], result["consistent_only"] = None, None
    run.notices = list(dict.fromkeys([*run.notices, ERASED]))
    return True


def renumber(run: Run, item_keys: dict[int, int], expert_ids: dict[str, str]) -> None:
    """Follow the new ids that a study's criteria and experts get when it is imported."""
    panel, result = run.inputs["panel"], run.result or {}
    for holder in (panel, result, *result["rounds"], *run.inputs["earlier_rounds"]):
        for criterion in holder["criteria"]:
            criterion["key"] = item_keys[criterion["key"]]
    for expert in (*panel["experts"], *result["experts"]):
        expert["id"] = expert_ids.get(expert["id"], "")
