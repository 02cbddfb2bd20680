"""Whether the answers are enough to rank."""

from analysis.kinds.ranking.names import group_name, item_names
from elicitation.ahp import Weighing
from fuzzyweb.errors import Refusal
from fuzzyweb.text import counted, quoted

MOST_NOTICES = 10


def check_coverage(weighing: Weighing) -> list[str]:
    """Refuse where criteria have no weights, and say which answers cannot count.

    The notices name no expert, since they are shown wherever the ranking is.
    """
    panel, notices, unscored = weighing.panel, [], []
    if not weighing.groups:
        raise Refusal("The study has nothing to compare. List at least two criteria.")
    for group in weighing.groups:
        names, subject = item_names(panel, group), group_name(panel, group)
        links = [f"“{names[i]}” must be compared with “{names[j]}”" for i, j in group.gaps.values()]
        if links:
            notices.append(
                f"Under “{subject}”, this leaves out {counted(len(links), 'expert')} whose answers "
                f"do not connect: {links[0]}. The Panel tab shows who."
            )
        if not len(group.seats) and group.of_alternatives:
            unscored.append(subject)
        elif not len(group.seats):
            need = links[0] if links else "someone must answer that part, by their link"
            raise Refusal(f"No submitted response gives weights under “{subject}”: {need}.")
    if len(notices) > MOST_NOTICES:
        notices[MOST_NOTICES:] = [f"{len(notices) - MOST_NOTICES:,} more groups have such gaps."]
    if unscored:
        notices.append(f"Alternatives are not ranked until compared under {quoted(unscored)}.")
    return notices
