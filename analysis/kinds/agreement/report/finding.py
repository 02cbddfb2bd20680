from typing import Any

from analysis.kinds.agreement.report import worth
from analysis.methods.agreement.selection import EVERY_ORDER_UP_TO
from analysis.methods.classifiers.comparison import CHANCE
from analysis.reports.blocks import Finding
from fuzzyweb.text import counted, listed, share_text

Result = dict[str, Any]

UNRELATED = 0.05  # an ARI
HEADLINES = {
    "better": "The data bear the panel out: its order of the criteria {does} better than chance.",
    "chance": "The panel is not shown to beat chance: too many random orders of the criteria {do} as well.",
    "alike": "The panel ranks the criteria much as the data do, though other orders {do} nearly as well.",
    "worse": "The data go against the panel: its order of the criteria {does} worse than chance.",
    "too-few": "With so few criteria, no order of them can be shown to beat chance.",
    "no-signal": "These criteria are not shown to {do} in any order, so the panel cannot be judged.",
}


def finding(result: Result, precautions: list[str]) -> Finding:
    found, target = result["selection"], result["target"]
    does, do = (
        (f"{verb} {target['name']}" for verb in ("predicts", "predict"))
        if target
        else ("finds groups", "find real groups")
    )
    details, verdict = precautions, found["verdict"]
    if verdict != "no-signal":
        orders = (
            f"{found['orders']} random"
            if len(result["criteria"]) > EVERY_ORDER_UP_TO
            else f"all {found['orders']}"
        )
        details += [f"Of {orders} orders, {found['p']:.0%} do as well."] * (verdict != "too-few")
        details += [
            *_standings(result),
            _cut(result),
            *filter(None, [worth.sentence(result)]),
            *_clusters(result),
        ]
    if verdict == "chance" and (result["kendall_tau"] or 0) > 0 and result["kendall_p"] < CHANCE:
        verdict = "alike"
    if left_out := result["without_column"]:
        details.append(f"Not tested, for lack of a column: {listed(left_out, 5)}.")
    if uncovered := [entry["column"] for entry in result["uncovered"]]:
        details.append(f"No criterion covers {listed(uncovered, 5)}, which the data find strong.")
    if result["firmness"]:
        firm = share_text(result["firmness"]["firm"])
        doubt = "the experts’ disagreement" if result["experts_count"] > 1 else "the fuzziness of the answers"
        details.append(f"Through {doubt}, {firm} of the rows keep their cluster.")
    return Finding(
        HEADLINES[verdict].format(does=does, do=do), details, weak=verdict not in ("better", "alike")
    )


def _standings(result: Result) -> list[str]:
    if result["kendall_tau"] is None:
        return []
    sides = {
        verb: [c["name"] for c in result["criteria"] if c["standing"] == standing]
        for standing, verb in (("overrated", "overrates"), ("overlooked", "overlooks"))
    }
    faults = ", and ".join(f"{verb} {listed(names, 4)}" for verb, names in sides.items() if names)
    figures = f"{result['kendall_tau']:.2f} (p = {max(result['kendall_p'], 0.001):.2g})"
    tau = f"Kendall’s τ between the weights and the data’s importances is {figures}."
    return [tau.replace("-", "−"), *[f"The panel {faults}."] * bool(faults)]


def _clusters(result: Result) -> list[str]:
    if not (target := result["target"]):
        return []
    found = result["selection"]
    best = max(max(found[line]["ari"]) for line in ("panel", "weighted"))
    if best < UNRELATED:
        return [f"The clusters do not follow {target['name']} at any cut: their ARI is {best:.2f} at most."]
    how = "better than" if found["chance"]["ari"][0] <= CHANCE else "not clearly better than"
    return [f"The clusters reach an ARI of {best:.2f} against {target['name']}, {how} in random orders."]


def _cut(result: Result) -> str:
    found, names = result["selection"], [criterion["name"] for criterion in result["criteria"]]
    size, score = found["recommended"], found["panel"][found["score"]]
    if size == len(names):
        return f"Keep all {counted(size, 'criterion', 'criteria')}: no cut in the panel’s order does as well."
    own, whole = score[found["sizes"].index(size)], score[-1]
    if result["target"]:
        name = {"auc": "an AUC", "concordance": "a concordance"}.get(found["score"], "a balanced accuracy")
        figures = f"{name} of {own:.2f}, against {whole:.2f} with all"
    else:
        figures = f"a silhouette {own:.2f} above chance, against {whole:.2f} with all"
    return f"Keep the top {size} ({listed(names[:size], 5)}), for {figures}."
