"""A ranking in words, which claim no more than its tests show."""

from typing import Any

from analysis.reports.blocks import Finding
from elicitation.ahp.consensus import AGREEMENT_P
from fuzzyweb.text import in_words, listed

Result = dict[str, Any]

FEW_EXPERTS = 10


def finding(result: Result) -> Finding:
    criteria, count = result["criteria"], result["rounds"][-1]["experts"]
    tied = sum(criterion["rank"] == 1 for criterion in criteria) > 1
    details = [f"{'Each' if tied else criteria[0]['name']} has {criteria[0]['weight']:.0%} of the weight."]
    if result["alternatives"]:
        details.append(f"Among the alternatives, {_lead(result['alternatives'], count)}")
    if count > 1 and result["consensus"]:
        details.append(agreement(result["consensus"]))
    if result["consensus"] is None:
        details.append("Few experts stand behind these weights, so others might order them differently.")
    if inconsistent := result["inconsistent"]:
        who = f"{in_words(inconsistent).capitalize()} of the {in_words(count)}"
        who = who if inconsistent < count else "Every expert" if count > 1 else "The expert"
        details.append(f"{who} gave answers that conflict (CR above 0.10).")
    first = (criteria if len(criteria) > 1 else result["alternatives"] or criteria)[0]
    return Finding(headline(result), details, weak=bool(first["not_clearly_above"]))


def headline(result: Result) -> str:
    ranked = result["criteria"] if len(result["criteria"]) > 1 else result["alternatives"]
    return _lead(ranked or result["criteria"], result["rounds"][-1]["experts"])


def agreement(consensus: Result) -> str:
    if consensus["p"] is None:
        return "Whether the experts agree cannot be tested on these answers."
    if consensus["p"] <= AGREEMENT_P:
        if consensus["kendall_w"] < 0.3:
            return "The experts agree only slightly, though by more than chance."
        strength = "closely" if consensus["kendall_w"] >= 0.7 else "in part"
        return f"The experts agree {strength}, and by more than chance."
    return "The experts are no closer than random answers could be."


def _lead(ranked: list[Result], experts: int) -> str:
    leader, tied = ranked[0], [entry["name"] for entry in ranked if entry["rank"] == 1]
    if len(tied) > 1:
        return f"{listed(tied, 5)} tie for first place."
    close = [ranked[place]["name"] for place in leader["not_clearly_above"]]
    rivals = listed(close) if len(close) < 3 else f"{close[0]} or {in_words(len(close) - 1)} others"
    if not rivals and leader["interval"] is None:
        return f"{leader['name']} leads."
    if not rivals:
        return f"{leader['name']} leads, clearly above all the rest."
    if leader["interval"] is None:
        why = "that rests on a lone expert" if experts == 1 else "only one expert answered its part"
        return f"{leader['name']} leads, but {why}, so it cannot be tested."
    if experts < FEW_EXPERTS:
        few = f"{in_words(experts)} experts are too few"
        return f"{leader['name']} leads, but {few} to separate it from {rivals}."
    return f"{leader['name']} leads, but the panel does not separate it from {rivals}."
