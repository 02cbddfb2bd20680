"""A ranking's report, a module for each section."""

from analysis.kinds.kind import View
from analysis.kinds.ranking.report import (
    agreement,
    alternatives,
    experts,
    method,
    rivals,
    rounds,
    steps,
    weights,
)
from analysis.kinds.ranking.report.finding import finding
from analysis.kinds.ranking.report.privacy import as_seen_in
from analysis.models import Run
from analysis.reports.blocks import Block, Notices, Text
from fuzzyweb.text import counted

APPENDED_EXPERTS, APPENDED_MATRICES = 12, 60


def report(run: Run, view: View) -> list[Block]:
    assert run.result
    result = as_seen_in(view, run.result)
    if view.steps:
        return list(steps.of_one(run, result, view.steps))
    matrices = sum(len(expert["consistency"]) for expert in result["experts"])
    with_steps = view.complete and not view.public and matrices <= APPENDED_MATRICES
    with_steps = with_steps and len(result["experts"]) <= APPENDED_EXPERTS
    return [
        finding(result),
        *weights.blocks(result),
        *alternatives.blocks(result),
        *weights.robustness(result),
        *agreement.blocks(result, view),
        *experts.blocks(result),
        *rounds.blocks(result["rounds"]),
        *rivals.blocks(result, run.params),
        method.method(run, result),
        *(steps.appendix(run, result) if with_steps else []),
    ]


def sections(run: Run, view: View) -> list[tuple[str, list[Block]]]:
    """As chapters of a study report."""
    assert run.result
    result = as_seen_in(view, run.result)
    experts_count = counted(result["rounds"][-1]["experts"], "expert")
    criteria = counted(len(result["criteria"]), "criterion", "criteria")
    panel = Text(f"The {experts_count} of round {run.round} compared {criteria} in pairs.")
    notices = [Notices(run.notices)] * bool(run.notices)
    ranking = [
        finding(result),
        *weights.blocks(result),
        *alternatives.blocks(result),
        *weights.robustness(result),
        *rivals.blocks(result, run.params),
    ]
    chapters: list[tuple[str, list[Block]]] = [
        ("Panel", [panel, *notices, *agreement.blocks(result, view), *rounds.blocks(result["rounds"])]),
        ("Consistency", list(experts.blocks(result))),
        ("Ranking", ranking),
    ]
    return [
        (title, blocks)
        for title, blocks in chapters
        if not (view.public and all(block.private for block in blocks))
    ]
