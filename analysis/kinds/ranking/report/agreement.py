from collections.abc import Iterator

import numpy as np

from analysis.kinds.kind import View, plain
from analysis.kinds.ranking.report.finding import Result, agreement
from analysis.reports import charts
from analysis.reports.blocks import Block, Chart, Column, Heading, Table, Text
from elicitation.ahp.disputes import FEWEST_EXPERTS
from fuzzyweb.text import in_words

MOST_ROWS, BANDS, MOST_CRITERIA = 25, 15, 15


def blocks(result: Result, view: View) -> Iterator[Block]:
    if len(result["experts"]) < 2:
        return
    consensus, criteria = result["consensus"], [c["name"] for c in result["criteria"]]
    yield Heading("Do the experts agree?")
    yield Text(f"{agreement(consensus)} {_camps_sentence(result, view)}".strip())
    yield Table(
        "consensus",
        "Agreement against chance",
        [Column("Measure"), Column("Panel", ".2f"), Column("By chance", ".2f"), Column("p", "p")],
        [
            [name, consensus[key], consensus[f"{key}_by_chance"], consensus[f"{key}_p"]]
            for key, name in (("kendall_w", "Kendall’s W"), ("s_star", "Goepel’s S*"))
        ],
        f"Over the {consensus['experts']:,} who weighed every criterion. Chance is the same with each "
        "expert’s criteria shuffled; S* is high even then. Agreement is claimed where both have p ≤ 0.05.",
    )
    yield _heat_map(result["experts"], criteria)
    if disputes := result["disputes"]:
        nested = len({dispute["under"] for dispute in disputes}) > 1
        yield Table(
            "disputes",
            "The most disputed pairs",
            [
                *(Column("First"), Column("Second"), *[Column("Under")] * nested),
                *(Column(name, ",d") for name in ("For the first", "Equal", "For the second")),
                Column("Spread", ".2f"),
            ],
            [[d["a"], d["b"], *[d["under"]] * nested, *d["votes"], d["spread"]] for d in disputes],
            "Spread is the standard deviation of the logarithms of the answers.",
            private=True,
        )
    for slug, title in (("camps", "Weights by camp"), ("groups", "Weights by expert group")):
        if parts := result[slug]:
            yield from _parts(slug, title, parts, criteria)


def _camps_sentence(result: Result, view: View) -> str:
    found = result.get("camps_found", result["camps"] and len(result["camps"]))
    if found is None:  # it was stored without them
        return ""
    if view.anonymous and found:
        return f"They fall into {in_words(found)} camps."
    if camps := result["camps"]:
        favourites = (max(camp["weights"], key=lambda n: camp["weights"][n] or 0) for camp in camps)
        leads = "; ".join(f"camp {at} puts {name} first" for at, name in enumerate(favourites, 1))
        return f"They fall into {in_words(len(camps))} camps: {leads}."
    if result["consensus"]["experts"] < FEWEST_EXPERTS:
        return "They are too few to look for camps."
    return "They form no distinct camps."


def _heat_map(experts: list[Result], criteria: list[str]) -> Chart:
    """The like-minded side by side. A large panel is averaged in bands, so that it stays legible."""
    first = f" of the first {MOST_CRITERIA} criteria" * (len(criteria) > MOST_CRITERIA)
    criteria = criteria[:MOST_CRITERIA]
    weights = np.array([[expert["weights"][name] for name in criteria] for expert in experts], float)
    known = np.ma.masked_invalid(weights)
    centred = (known - known.mean(axis=0)).filled(0)
    leaning = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1]
    order = np.lexsort([leaning.round(9), [expert["camp"] or 0 for expert in experts]])
    if len(experts) <= MOST_ROWS:
        rows, note = {experts[at]["name"]: plain(weights[at]) for at in order}, ""
    else:
        bands = enumerate(np.array_split(order, BANDS), 1)
        rows = {f"Band {n} ({len(band):,})": known[band].mean(axis=0).tolist() for n, band in bands}
        note = "Each band is the mean of the number of experts in brackets."
    design = charts.heat_map(rows, criteria, "", ".0%")
    note = f"Middle weights{first}, with like-minded experts together. {note}".strip()
    return Chart("experts-chart", "Experts and criteria", design, note, private=True)


def _parts(slug: str, title: str, parts: list[Result], criteria: list[str]) -> Iterator[Block]:
    labels = [f"{part['name']} ({part['experts']:,})" for part in parts]
    rows = {name: [part["weights"][name] for part in parts] for name in criteria}
    note = "In brackets, the number of experts."
    yield Chart(f"{slug}-chart", title, charts.dots(rows, labels, "Weight", ".0%"), note)
    columns = [Column("Criterion"), *(Column(label, ".1%") for label in labels)]
    yield Table(slug, title, columns, [[name, *own] for name, own in rows.items()], note, folded=True)
