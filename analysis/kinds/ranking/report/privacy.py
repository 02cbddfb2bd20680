"""A ranking's result, for readers who must not learn what any one expert said."""

from analysis.kinds.common.anonymity import head_counts
from analysis.kinds.kind import FEWEST_EXPERTS, SMALLEST_GROUP, View, any_small
from analysis.kinds.ranking.report.finding import Result
from elicitation.ahp import ACCEPTABLE_CR


def pseudonym(number: int) -> str:
    return f"Panellist {number}"


def as_seen_in(view: View, result: Result) -> Result:
    if view.anonymous:
        result = _pseudonymised(_with_large_parts(result))
    if view.public:
        *earlier, last = result["rounds"]
        shown = [_round_to_share(each) for each in earlier if each.get("fewest", 0) >= FEWEST_EXPERTS]
        result = result | {"rounds": [*shown, last]}
    return result if view.spreads else _without_spreads(result)


def _pseudonymised(result: Result) -> Result:
    """Numbered by their random ids, so that the numbers do not follow the panel's list."""
    in_order = sorted(result["experts"], key=lambda expert: expert["id"])
    renamed = [e | {"name": pseudonym(n), "group": ""} for n, e in enumerate(in_order, 1)]
    return result | {"experts": renamed}


def _with_large_parts(result: Result) -> Result:
    experts, consistent = result["experts"], result["consistent_only"]
    members = {
        "groups": [[e for e in experts if e["group"] == part["name"]] for part in result["groups"]],
        "camps": [[e for e in experts if e["camp"] == n] for n, _ in enumerate(result["camps"] or [], 1)],
    }
    large = {key: [result[key][at] for at in _large(own, experts)] for key, own in members.items()}
    if not _large([[e for e in experts if (e["cr"] or 0) <= ACCEPTABLE_CR]], experts):
        consistent = None
    camps_found = len(result["camps"]) if result["camps"] is not None else None
    return result | large | {"consistent_only": consistent, "camps_found": camps_found}


def _large(parts: list[list[Result]], everyone: list[Result]) -> list[int]:
    """The places of the parts of a panel that may be shown.

    Where few of a part answered some group, its weights there are nearly their own. So are those of a
    small remainder, which subtraction from the whole panel's would give.
    """
    shown = [
        at for at, part in enumerate(parts) if min(head_counts(part).values(), default=0) >= SMALLEST_GROUP
    ]
    shown.sort(key=lambda at: -len(parts[at]))
    while shown:
        hidden = {expert["id"] for expert in everyone} - {e["id"] for at in shown for e in parts[at]}
        if not any_small(list(head_counts(e for e in everyone if e["id"] in hidden).values())):
            break
        shown.pop()
    return sorted(shown)


def _round_to_share(summary: Result) -> Result:
    return summary if summary["fewest"] >= SMALLEST_GROUP else summary | {"kendall_w": None}


def _without_spreads(result: Result) -> Result:
    """With the mean, a measure of how few experts differ comes close to giving each of them."""
    untested: Result = {"interval": None, "rank_chances": None, "not_clearly_above": []}
    return result | {
        "criteria": [entry | untested for entry in result["criteria"]],
        "alternatives": [entry | untested for entry in result["alternatives"]],
        "rounds": [each | {"kendall_w": None} for each in result["rounds"]],
        "experts": [],
        "inconsistent": 0,
        "consensus": None,
    }
