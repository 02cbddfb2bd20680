from collections.abc import Iterator

from analysis.kinds.ranking.report.finding import Result
from analysis.kinds.ranking.report.weights import OPEN_ROWS
from analysis.reports.blocks import Block, Column, Heading, Table
from elicitation.ahp import ACCEPTABLE_CR
from fuzzyweb.text import listed


def _gaps(result: Result) -> Iterator[Block]:
    if rows := [[e["name"], listed(e["lacks"], 30)] for e in result["experts"] if e.get("lacks")]:
        columns = [Column("Expert"), Column("Has yet to answer")]
        note = "They count in the other parts. A part that an expert chose to skip is not listed."
        yield Table("gaps", "Who lacks which parts", columns, rows, note, private=True)


def blocks(result: Result) -> Iterator[Block]:
    experts, names = result["experts"], [criterion["name"] for criterion in result["criteria"]]
    nested = any(len(expert["consistency"]) > 1 for expert in experts)
    camps = bool(result["camps"])
    yield Heading("The experts", private=True)
    yield from _gaps(result)
    yield Table(
        "experts",
        "Each expert’s weights",
        [
            *(Column("Expert"), *[Column("Camp", "d")] * camps, Column("CR", ".3f")),
            *(Column(name, ".1%") for name in names),
        ],
        [[e["name"], *[e["camp"]] * camps, e["cr"], *map(e["weights"].get, names)] for e in experts],
        "Middle values." + (" CR is the highest among the expert’s groups." if nested else ""),
        private=True,
    )
    yield Table(
        "consistency",
        "Each expert’s consistency",
        [
            *(Column("Expert"), *[Column("Under")] * nested, Column("Verdict")),
            *(Column("CR", ".3f"), Column("GCI", ".3f"), Column("Redundant answers", "d")),
        ],
        [
            [e["name"], *[c["under"]] * nested, _verdict(c), c["cr"], c["gci"], c["redundant"]]
            for e in experts
            for c in e["consistency"]
        ],
        "A consistency ratio (CR) up to 0.10 is usually accepted. Only redundant answers can "
        "conflict, so with none there is no CR.",
        folded=sum(len(expert["consistency"]) for expert in experts) > OPEN_ROWS,
        private=True,
    )


def _verdict(check: Result) -> str:
    if check["all_equal"]:
        return "Equal throughout"
    if check["cr"] is None:
        return "Cannot be checked"
    return "Inconsistent" if check["cr"] > ACCEPTABLE_CR else "Consistent"
