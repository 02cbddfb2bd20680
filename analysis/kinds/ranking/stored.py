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
    name = panel["experts"][seat]["name"]
    panel["experts"][seat] = {"id": "", "name": "", "weight": 0, "group": ""}
    for comparison in panel["comparisons"]:
        comparison["answers"] = [row for row in comparison["answers"] if row[0] != seat]
    if run.result:
        run.result["experts"] = [e for e in run.result["experts"] if e["id"] != expert_id]
    run.notices = [notice for notice in run.notices if name not in notice and notice != ERASED]
    run.notices.append(ERASED)
    return True


def renumber(run: Run, item_keys: dict[int, int], expert_ids: dict[str, str]) -> None:
    """Follow the new ids that a study's criteria and experts get when it is imported."""
    panel, result = run.inputs["panel"], run.result or {}
    for holder in (panel, result, *result["rounds"], *run.inputs["earlier_rounds"]):
        for criterion in holder["criteria"]:
            criterion["key"] = item_keys[criterion["key"]]
    for expert in (*panel["experts"], *result["experts"]):
        expert["id"] = expert_ids.get(expert["id"], "")
