"""The two changes that a stored ranking can undergo."""

from analysis.models import Run


def remove_expert(run: Run, expert_id: str) -> bool:
    """Take them out of a ranking's inputs. False if they were not there."""
    panel = run.inputs.get("panel", {"experts": []})
    ids = [expert["id"] for expert in panel["experts"]]
    if expert_id not in ids:
        return False
    gone = ids.index(expert_id)
    del panel["experts"][gone]
    for comparison in panel["comparisons"]:
        rows = (row for row in comparison["answers"] if row[0] != gone)
        comparison["answers"] = [[seat if seat < gone else seat - 1, *rest] for seat, *rest in rows]
    return True


def renumber(run: Run, item_keys: dict[int, int], expert_ids: dict[str, str]) -> None:
    """Follow the new ids that a study's criteria and experts get when it is imported."""
    panel, result = run.inputs["panel"], run.result or {}
    run.inputs.pop("earlier_rounds", None)  # the result has them
    for holder in (panel, result, *result["rounds"]):
        for criterion in holder["criteria"]:
            criterion["key"] = item_keys[criterion["key"]]
    for expert in (*panel["experts"], *result["experts"]):
        expert["id"] = expert_ids.get(expert["id"], "")
