"""What sets a cluster apart, in words."""

from typing import Any

import pandas as pd

from analysis.models import Run
from fuzzyweb.text import loose_key

Result = dict[str, Any]

NOTABLE_SD = 0.5
NOTABLE_SHARE = 0.2
# Where a column says yes or no, its own name says more than its value.
FLAGS = {"yes": "{}", "true": "{}", "y": "{}", "no": "no {}", "false": "no {}", "n": "no {}"}


def traits(result: Result, cluster: int) -> list[str]:
    """Among the columns that made the clusters, the most telling first."""
    found = []
    for column, profile in result["profiles"].items():
        own, name = profile["clusters"][cluster], column.replace("_", " ")
        if not (profile["used"] and own["n"]):
            continue
        if profile["type"] == "number":
            words = ("younger", "older") if loose_key(name) == "age" else (f"low {name}", f"high {name}")
            found.append((abs(own["difference"]) / NOTABLE_SD, words[own["difference"] > 0]))
        elif profile["levels"]:
            shares = zip(own["shares"], profile["overall"]["shares"], profile["levels"], strict=True)
            share, usual, level = max(shares, key=lambda each: each[0] - each[1])
            level = {"0": "no", "1": "yes"}[level] if profile["levels"] == ["0", "1"] else level
            trait = FLAGS[level.lower()].format(name) if level.lower() in FLAGS else f"{name}: {level}"
            found.append(((share - usual) / NOTABLE_SHARE, trait if share >= 0.5 else f"often {trait}"))
    return [text for strength, text in sorted(found, reverse=True) if strength >= 1]


def short_name(result: Result, cluster: int) -> str:
    return ", ".join(traits(result, cluster)[:2]) or "near the average"


def cluster_names(run: Run) -> list[str]:
    """`1 · high CD8, older`, or whatever the analyst has renamed it to."""
    return [f"{number} · {name}" for number, name in enumerate(_names(run), 1)]


def with_cluster_names(run: Run, rows: pd.DataFrame) -> pd.DataFrame:
    """Once the analyst has named any."""
    if not any(run.names):
        return rows
    return rows.assign(cluster_name=pd.array(_names(run), dtype="str").take(rows["cluster"].to_numpy() - 1))


def _names(run: Run) -> list[str]:
    clusters = (run.result or {}).get("clusters", [])
    return [own or c["name"] for c, own in zip(clusters, run.names or [""] * len(clusters), strict=True)]
