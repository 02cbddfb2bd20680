"""Whether the answers are enough to rank."""

from collections import Counter

from analysis.kinds.ranking.names import group_name, item_names
from elicitation.ahp import Weighing
from fuzzyweb.errors import Refusal
from fuzzyweb.text import counted, quoted

MOST_NOTICES = 10


def check_coverage(weighing: Weighing) -> list[str]:
    """Refuse where criteria have no weights, and say which answers cannot count.

    The notices name no expert, since they are shown wherever the ranking is.
    """
    panel, unscored = weighing.panel, []
    if not weighing.groups:
        raise Refusal("The study has nothing to compare. List at least two criteria.")
    for group in weighing.groups:
        names, subject = item_names(panel, group), group_name(panel, group)
        links = [f"“{names[i]}” must be compared with “{names[j]}”" for i, j in group.gaps.values()]
        if not len(group.seats) and group.of_alternatives:
            unscored.append(subject)
        elif not len(group.seats):
            need = links[0] if links else "someone must answer that part, by their link"
            raise Refusal(f"No submitted response gives weights under “{subject}”: {need}.")
    lacking = Counter(part for expert in panel["experts"] for part in expert.get("lacks", ()))
    notices = [
        f"The weights of {part} leave out {counted(count, 'expert')} with questions still open there. "
        "The Panel tab shows who."
        for part, count in lacking.items()
    ]
    if len(notices) > MOST_NOTICES:
        notices[MOST_NOTICES:] = [f"{len(notices) - MOST_NOTICES:,} more groups have such gaps."]
    if unscored:
        notices.append(f"Alternatives are not ranked until compared under {quoted(unscored)}.")
    return notices
