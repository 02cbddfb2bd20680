"""A classifier's report, a module for each section."""

from analysis.kinds.classifier.report import decisions, method, risks, rules, tree
from analysis.kinds.classifier.report.finding import finding
from analysis.kinds.common.feature_report import feature_blocks
from analysis.kinds.common.intervals import interval_blocks
from analysis.kinds.common.memberships import membership_blocks
from analysis.kinds.kind import View
from analysis.models import Run
from analysis.reports.blocks import Block, Column, Heading


def report(run: Run, view: View) -> list[Block]:
    assert run.result
    result, tested = run.result, run.result["evaluation"]
    figures = {Column("Dependency alone", ".3f"): result["gammas"]} if "gammas" in result else {}
    return [
        finding(run, result),
        *tree.blocks(result),
        *rules.blocks(run, result, view),
        Heading("On unseen rows"),
        *risks.blocks(run, tested),
        *decisions.blocks(tested, run.params["method"]),
        *risks.survival(run, tested),
        *membership_blocks(run),
        *interval_blocks(run),
        Heading("Columns and criteria"),
        *feature_blocks(run, figures),
        method.method(run, result),
    ]
