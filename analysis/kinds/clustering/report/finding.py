"""A clustering in words, for someone who knows no statistics."""

from analysis.kinds.clustering.traits import Result
from analysis.methods.clustering.evidence import PLAIN
from analysis.reports.blocks import Finding

FEW_ROWS = 100
STABLE, SHAKY = 0.85, 0.6
TELLING = 0.5
MATCHING, RELATED = 0.5, 0.1
VERDICTS = {"real": "Real groups", "weak": "Weak groups", "continuum": "One cloud", "none": "No real groups"}


def finding(result: Result, label: str | None) -> Finding:
    headline, *details = _verdict(result)
    advice = [details.pop()] if details[-1].startswith("Next") else []
    real = result["verdict"] == "real"
    if not real and sum(cluster["size"] for cluster in result["clusters"]) < FEW_ROWS:
        details.insert(1, "With so few rows, even real groups can fail this test.")
    stability = result["indices"]["stability"]
    if result["verdict"] in ("real", "weak") and stability >= STABLE:
        details.append("They come back when the rows are resampled.")
    elif stability < SHAKY:
        details.append("They change a good deal when the rows are resampled.")
    if (external := result["external"]) and external["accuracy"] is not None:
        details.append(_against_label(external, label))
    if (survival := result["survival"]) and (p := survival["log_rank"]["p"]) is not None:
        details.append(f"Survival {'differs' if p < 0.05 else 'does not clearly differ'} between them.")
    if other := result.get("other_k"):
        sign = "A group splits further" if other > result["k"] else "Some of these groups blend together"
        advice = [f"{sign}: with {other} clusters, the rows thin out between every two. Try that number."]
    return Finding(headline, details + advice, weak=not real)


def _others_agree(result: Result, column: str) -> bool:
    """Whether the clusters are about more than that column, for explaining another as well."""
    return any(share >= TELLING for name, share in result["explained"].items() if name != column)


def _against_label(external: Result, label: str | None) -> str:
    """Accuracy alone flatters where one class is most of the rows, so the words go by the ARI."""
    if external["ari"] >= MATCHING:
        return f"They match {label} in {external['accuracy']:.0%} of rows."
    if external["ari"] >= RELATED:
        return f"They go with {label} in part, without matching it."
    return f"They say little about {label}."


def _verdict(result: Result) -> list[str]:
    """The headline, the evidence, and what to do next."""
    k, column, verdict = result["k"], result["restates"], result["verdict"]
    indices = result["indices"]
    scores = (
        f"On a scale where 1 is perfectly separate, they score {indices['silhouette']:.2f}, "
        f"and groups in the same data shuffled score {indices['shuffled_silhouette']:.2f}."
    )
    if indices.get("trough", 0) >= PLAIN:  # the shuffled score says nothing against such groups
        scores = "Between every two of them, the rows thin out by more than chance allows."
    if result["collapsed"]:
        return [
            "The clusters collapsed: their centres coincide, so they say nothing.",
            f"The fuzziness m = {result['m']:g} is too high for these data. Leave m empty.",
        ]
    if result["only_outliers"]:
        return [
            "This method only set a few unusual rows apart, and found no real clusters.",
            "Nearly all rows fall into one group.",
            "Next, check those rows for errors, or try fuzzy c-means or k-medoids.",
        ]
    if len(result["features"]) == 1 and verdict != "real":
        return [
            f"These {k} groups merely restate one column, {result['features'][0]['column']}.",
            "It is the only one used. Add others to look for more.",
        ]
    if column and verdict not in ("real", "weak") and not _others_agree(result, column):
        return [
            f"These {k} groups merely restate one column, {column}.",
            f"There are no real clusters beyond what it says. {scores}",
            f"Next, leave {column} out, or filter the rows to cluster within one of its groups.",
        ]
    if verdict == "none":
        return [
            "These data have no real clusters.",
            f"The rows can be cut into {k} groups, as below, but so can any table. {scores}"
            + " That lead is too small to count."
            * (indices["silhouette"] > indices["shuffled_silhouette"] + 0.01),
            "Next, try fewer or other columns, or treat the groups as convenient bands only.",
        ]
    if verdict == "continuum":
        return [
            f"These {k} groups blend into each other, with no clear gap between them.",
            "The columns do go together, but one smooth cloud of rows could be sliced as well.",
            "Next, use the groups as convenient bands, or rank the rows instead.",
        ]
    alone = [f"One column, {column}, is enough to tell them apart."] if column else []
    if verdict == "weak":
        return [
            f"The rows fall into {k} groups, but only weakly.",
            f"{scores} Treat them as tendencies that overlap, not as distinct types.",
            *alone,
        ]
    return [f"The rows fall into {k} real groups.", scores, *alone]
