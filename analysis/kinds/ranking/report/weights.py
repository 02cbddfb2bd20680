"""The weights themselves, and how firm they are."""

from collections.abc import Iterator
from itertools import pairwise
from math import isclose

from analysis.kinds.kind import SMALLEST_GROUP
from analysis.kinds.ranking.report.finding import Result
from analysis.reports import charts
from analysis.reports.blocks import Block, Chart, Column, Heading, Table, Text
from fuzzyweb.text import counted, listed

BOUNDS = ("Lower", "Middle", "Upper")
MOST_PLACES = 15
OPEN_ROWS = 12


def blocks(result: Result) -> Iterator[Block]:
    yield from ranked("criteria", "Criterion", result["criteria"])
    nodes = result["hierarchy"]
    if any(node["parent"] for node in nodes):
        bounds = [Column(f"{s} {b.lower()}", ".3f") for s in ("Local", "Global") for b in BOUNDS]
        yield Table(
            "hierarchy",
            "Local and global weights",
            [Column("Criterion"), Column("Under"), *bounds, Column("Experts", ",d")],
            [[n["name"], n["parent"] or "", *n["local"], *n["global"], n["experts"]] for n in nodes],
            "A local weight is within a criterion’s own group. A global one is the product of the "
            "local weights above it.",
        )


def ranked(slug: str, noun: str, entries: list[Result]) -> Iterator[Block]:
    tested = any(entry["interval"] for entry in entries)
    note = (
        "A triangle runs from the lower to the upper weight. Its width comes from the breadth of "
        "the words, and is no margin of error"
        + (": the bar below it, the 90% interval, is." if tested else ".")
    )
    if all(isclose(entry["fuzzy"][0], entry["fuzzy"][2]) for entry in entries):
        note = "Each weight is a stroke: its triangle has no width, as with answers in plain numbers."
        note += " The bar below it is the 90% interval." * tested
    yield Chart(f"{slug}-chart", f"Fuzzy weights of the {slug}", charts.fuzzy_weights(entries), note)
    interval = [Column("90% from", ".1%"), Column("90% to", ".1%")] if tested else []
    yield Table(
        slug,
        f"Ranked {slug}",
        [
            *(Column("Rank", "d"), Column(noun), Column("Weight", ".1%"), *interval),
            *(Column(bound, ".1%") for bound in BOUNDS),
        ],
        [
            [e["rank"], e["name"], e["weight"], *(e["interval"] or [None] * len(interval)), *e["fuzzy"]]
            for e in entries
        ],
        "Weight is the triangle’s centroid, scaled so that the weights sum to 100%.",
    )


def robustness(result: Result) -> Iterator[Block]:
    yield Heading("How firm is the order?")
    if result["consensus"] is None:
        yield Text(
            f"Some weights rest on fewer than {SMALLEST_GROUP} experts, so this shared report leaves out the "
            "intervals, and all else that shows how they differ."
        )
        return
    for slug, noun in (("criteria", "Criterion"), ("alternatives", "Alternative")):
        if len(entries := result[slug]) > 1:
            yield Text(_neighbours(slug, entries))
            yield from _chances(slug, noun, entries)
    yield from _without_each(result)
    yield from _without_the_inconsistent(result)


def _chances(slug: str, noun: str, entries: list[Result]) -> Iterator[Block]:
    """None where a weight rests on a lone expert."""
    if not (chances := {entry["name"]: entry["rank_chances"] for entry in entries if entry["interval"]}):
        return
    places = [str(place) for place in range(1, len(entries) + 1)]
    columns = [Column(noun), *(Column(f"Rank {place}", ".0%") for place in places)]
    design = charts.heat_map(chances, places[:MOST_PLACES], "Rank", ".0%", least=0.005)
    title = f"The chance of each rank, for the {slug}"
    yield Chart(f"{slug}-chances-chart", title, design, "If many more experts like these were asked.")
    rows = [[name, *shares] for name, shares in chances.items()]
    yield Table(f"{slug}-chances", title, columns, rows, folded=True)


def _neighbours(slug: str, entries: list[Result]) -> str:
    if not any(entry["interval"] for entry in entries):
        return f"Where a lone expert has answered, no test can tell any two {slug} apart."
    pairs = list(enumerate(pairwise(entries), 1))
    clear = [f"{a['name']} above {b['name']}" for at, (a, b) in pairs if at not in a["not_clearly_above"]]
    close = [f"{a['name']} and {b['name']}" for at, (a, b) in pairs if at in a["not_clearly_above"]]
    if not clear:
        return f"No two neighbouring {slug} can be told apart."
    if not close:
        return f"Each of the {slug} is clearly above the next."
    more = f"; and {len(close) - 12} more" if len(close) > 12 else ""
    return (
        f"The panel clearly puts {listed(clear, 12)}. These neighbours cannot be told apart: "
        f"{'; '.join(close[:12])}{more}."
    )


def _without_each(result: Result) -> Iterator[Block]:
    experts = [expert for expert in result["experts"] if expert["without"]]
    if not experts or len(result["criteria"]) < 2:
        return
    leaders = {criterion["name"] for criterion in result["criteria"] if criterion["rank"] == 1}
    upsets = sum(expert["without"]["leader"] not in leaders for expert in experts)
    most = max(abs(expert["without"]["change"]) for expert in experts)
    first = f"changes the leader in {counted(upsets, 'case')}" if upsets else "never changes the leader"
    first = first if len(leaders) == 1 else "may break the tie"
    points = f"{max(100 * most, 0.1):.1f}"
    yield Text(f"Leaving out one expert {first}, and moves no weight by more than {points} points.")
    experts.sort(key=lambda expert: -abs(expert["without"]["change"]))
    keys = ("leader", "moved", "most_changed", "change")
    yield Table(
        "without-each",
        "Without each expert",
        [
            *(Column("Left out"), Column("Leader"), Column("Ranks that move", "d")),
            *(Column("Most changed"), Column("By", "+.1%")),
        ],
        [[expert["name"], *(expert["without"][key] for key in keys)] for expert in experts],
        "The most influential first.",
        folded=len(experts) > OPEN_ROWS,
        private=True,
    )


def _without_the_inconsistent(result: Result) -> Iterator[Block]:
    part, criteria = result["consistent_only"], result["criteria"]
    if not part or None in part["weights"].values():
        return
    weights = part["weights"]
    leader = max(weights, key=weights.get)
    verb = "still leads" if leader == criteria[0]["name"] else "leads instead"
    verb = "is first, or tied for it" if criteria[1]["rank"] == 1 else verb
    left = f"Without the inconsistent experts, which leaves {part['experts']:,}"
    yield Text(f"{left}, {leader} {verb}.")
    yield Table(
        "consistent-only",
        "Without the inconsistent experts",
        [
            Column("Criterion"),
            *(Column(n, ".1%") for n in ("Everyone", "Consistent only")),
            Column("Change", "+.1%"),
        ],
        [[c["name"], c["weight"], weights[c["name"]], weights[c["name"]] - c["weight"]] for c in criteria],
        folded=True,
    )
