from elicitation.ahp.panel import Panel
from elicitation.ahp.weighing import GroupAnswers


def group_name(panel: Panel, group: GroupAnswers) -> str:
    return panel["goal"] if group.under is None else panel["criteria"][group.under]["name"]


def item_names(panel: Panel, group: GroupAnswers) -> list[str]:
    criteria = [criterion["name"] for criterion in panel["criteria"]]
    names = panel["alternatives"] if group.of_alternatives else criteria
    return [names[place] for place in group.items]
