"""A clustering in words."""

from typing import Any

from analysis.reports.blocks import Finding
from fuzzyweb.text import listed

Result = dict[str, Any]

FEW_ROWS = 100
NOTABLE_SD = 0.5
NOTABLE_SHARE = 0.2


def finding(result: Result, label: str | None) -> Finding:
    k, column, verdict = result["k"], result["restates"], result["verdict"]
    evidence = (
        f"Their silhouette is {result['indices']['silhouette']:.2f}, against "
        f"{result['indices']['shuffled_silhouette']:.2f} with each column shuffled"
    )
    if result["collapsed"]:
        headline = "The clusters collapsed: their centres coincide, so they say nothing."
        advice = f"The fuzziness m = {result['m']:g} is too high for these data. Leave m empty."
        return Finding(headline, [advice], weak=True)
    if len(result["features"]) == 1:
        headline = f"These {k} groups merely restate one column, {result['features'][0]['column']}."
        return Finding(
            headline, ["It is the only one used. Add others to look for more."], weak=True
        )
    if column and verdict != "real":
        headline = f"These {k} groups merely restate one column, {column}."
        details = [
            f"{evidence}, so there are no real clusters beyond what that column says.",
            f"Next, leave {column} out, or cluster within each of its groups.",
        ]
    elif verdict == "none":
        headline = "These data have no real clusters."
        details = [
            f"The rows can be cut into {k} groups, but so can any. {evidence}.",
            "Next, try other columns, or treat the rows as one group.",
        ]
    elif verdict == "continuum":
        headline = f"These {k} groups cannot be told from slices of one continuous cloud."
        details = [
            f"{evidence}, so the columns do go together. But a single cloud with the same "
            "correlations can be cut about as well.",
            "Next, use the groups as convenient bands, or rank the rows instead.",
        ]
    elif verdict == "weak":
        headline = f"The rows fall into {k} groups, but only weakly."
        details = [f"{evidence}. Treat them as tendencies that overlap, not as distinct types."]
    else:
        headline = f"The rows fall into {k} real groups."
        details = [f"{evidence}."]
        if column:
            details.append(f"One column, {column}, is enough to tell them apart.")
    if verdict != "real" and sum(cluster["size"] for cluster in result["clusters"]) < FEW_ROWS:
        details.insert(1, "With so few rows, even real groups can fail this test.")
    if external := result["external"]:
        details.append(
            f"They match {label} in {external['accuracy']:.0%} of rows "
            f"(adjusted Rand index {external['ari']:.2f})."
        )
    return Finding(headline, details, weak=verdict != "real")


def traits(result: Result, cluster: int, most: int = 3) -> str:
    """What sets a cluster apart from the rows as a whole, the most telling first."""
    found = []
    for name, profile in result["profiles"].items():
        own, overall = profile["clusters"][cluster], profile["overall"]
        if not own["n"]:
            continue
        if profile["type"] == "number":
            word = "high" if own["difference"] > 0 else "low"
            found.append((abs(own["difference"]) / NOTABLE_SD, f"{word} {name}"))
        else:
            shares = zip(own["shares"], overall["shares"], profile["levels"], strict=True)
            share, usual, level = max(shares, key=lambda each: each[0] - each[1])
            found.append(((share - usual) / NOTABLE_SHARE, f"{name} “{level}” ({share:.0%})"))
    notable = [text for strength, text in sorted(found, reverse=True)[:most] if strength >= 1]
    return listed(notable) or "nothing in particular"
