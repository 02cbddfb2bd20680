from collections.abc import Iterator

from analysis.kinds.ranking.finding import Result, finding
from analysis.models import Run
from analysis.reports import charts, sources
from analysis.reports.blocks import Block, Chart, Column, Heading, Method, Table, Text
from elicitation.ahp import ACCEPTABLE_CR
from elicitation.models import Study

FUZZY = [Column(name, ".3f") for name in ("Lower", "Middle", "Upper")]


def report(run: Run) -> list[Block]:
    result = run.result
    assert result
    return [
        finding(result),
        *_ranked("criteria", "Criterion", result["criteria"]),
        *_hierarchy(result),
        *([Heading("Alternatives")] if result["alternatives"] else []),
        *_ranked("alternatives", "Alternative", result["alternatives"]),
        *_experts(result),
        *_rounds(result["rounds"]),
        _method(run),
    ]


def _ranked(slug: str, noun: str, ranked: list[Result]) -> Iterator[Block]:
    if not ranked:
        return
    yield Chart(
        f"{slug}-chart",
        f"Fuzzy weights of the {slug}",
        charts.fuzzy_weights(ranked),
        "Each triangle runs from the lower to the upper weight, and peaks at the middle one. "
        "Its width comes from the breadth of the words, and is not a margin of error.",
    )
    yield Table(
        slug,
        f"Ranked {slug}",
        [Column("Rank", "d"), Column(noun), Column("Weight", ".1%"), *FUZZY],
        [[entry["rank"], entry["name"], entry["weight"], *entry["fuzzy"]] for entry in ranked],
        "Weight is the triangle’s centroid, scaled so that the weights sum to 100%.",
    )


def _hierarchy(result: Result) -> Iterator[Block]:
    nodes = result["hierarchy"]
    if any(node["parent"] for node in nodes):
        bounds = [
            Column(f"{s} {c.name.lower()}", ".3f") for s in ("Local", "Global") for c in FUZZY
        ]
        yield Table(
            "hierarchy",
            "Local and global weights",
            [Column("Criterion"), Column("Under"), *bounds, Column("Experts", ",d")],
            [
                [n["name"], n["parent"] or "", *n["local"], *n["global"], n["experts"]]
                for n in nodes
            ],
            "A local weight is within a criterion’s own group. A global one is the product of the "
            "local weights above it.",
        )


def _experts(result: Result) -> Iterator[Block]:
    experts, names = result["experts"], [criterion["name"] for criterion in result["criteria"]]
    nested = any(len(expert["consistency"]) > 1 for expert in experts)
    yield Heading("The experts")
    yield Table(
        "experts",
        "Each expert’s weights",
        [Column("Expert"), Column("CR", ".3f"), *(Column(name, ".1%") for name in names)],
        [[e["name"], e["cr"], *(e["weights"][name] for name in names)] for e in experts],
        "Middle values." + (" CR is the highest among the expert’s groups." if nested else ""),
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
    )


def _verdict(check: Result) -> str:
    if check["all_equal"]:
        return "Equal throughout"
    if check["cr"] is None:
        return "Cannot be checked"
    return "Inconsistent" if check["cr"] > ACCEPTABLE_CR else "Consistent"


def _rounds(rounds: list[Result]) -> Iterator[Block]:
    if len(rounds) < 2:
        return
    weights = [{c["key"]: c["weight"] for c in each["criteria"]} for each in rounds]
    labels = [f"Round {each['round']}" for each in rounds]
    paths = {c["name"]: [w.get(c["key"]) for w in weights] for c in rounds[-1]["criteria"]}
    before, now = (each["kendall_w"] for each in rounds[-2:])
    yield Heading("From round to round")
    if before is not None and now is not None:
        yield Text(
            f"Agreement on the order (Kendall’s W, from 0 to 1) went from {before:.2f} in "
            f"{labels[-2].lower()} to {now:.2f} in {labels[-1].lower()}."
        )
    yield Chart(
        "rounds-chart", "How the weights moved", charts.dots(paths, labels, "Weight", ".0%")
    )
    yield Table(
        "rounds",
        "Weights by round",
        [Column("Criterion"), *(Column(label, ".1%") for label in labels)],
        [[name, *path] for name, path in paths.items()],
    )
    yield Table(
        "agreement-by-round",
        "Agreement by round",
        [Column("Round", "d"), Column("Experts", ",d"), Column("Kendall’s W", ".2f")],
        [[each["round"], each["experts"], each["kendall_w"]] for each in rounds],
    )


def _method(run: Run) -> Method:
    params = run.params
    combined = {
        "weights": "The panel’s weights are the mean of the experts’ fuzzy weights",
        "judgements": "The panel’s weights come from the geometric mean of each judgement",
    }[params["aggregation"]]
    index = Study.RandomIndex(params["random_index"]).label
    text = (
        "Experts compared the criteria in pairs, and each answer was taken as a triangular fuzzy "
        "number. Fuzzy weights were derived by the Lambda-Max method (Csutora & Buckley 2001), "
        f"with any missing pairs solved by Harker’s (1987) method. {combined}, by each expert’s "
        "weight and over those who answered each group. Criteria are ranked by the normalised "
        f"centroid. Consistency ratios use the middle values and the random indices of {index}."
    )
    if run.result and run.result["alternatives"]:
        text += f" Alternatives were scored in {params['mode']} mode."
    cited = [sources.CSUTORA_BUCKLEY, sources.HARKER, sources.SAATY[params["random_index"]]]
    return Method(text, params, cited)
