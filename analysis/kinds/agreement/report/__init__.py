"""The report of a panel against data, a module for each section."""

from typing import Any

from analysis.kinds.agreement.params import MEASURES, TRIED_WITH
from analysis.kinds.agreement.report import criteria, firmness, selection, worth
from analysis.kinds.agreement.report.finding import finding
from analysis.kinds.common.feature_report import data_sentence
from analysis.kinds.common.folds import folds_sentence
from analysis.kinds.common.leaks import led_by_giveaways, precautions
from analysis.kinds.kind import View
from analysis.models import Run
from analysis.reports import sources
from analysis.reports.blocks import Block, Method


def report(run: Run, view: View) -> list[Block]:
    assert run.result
    result = run.result
    if not view.spreads:
        result = result | {"criteria": [c | {"interval": None} for c in result["criteria"]], "firmness": None}
    return [
        led_by_giveaways(run, finding(result, list(precautions(run)))),
        *criteria.against_data(result, MEASURES[run.params["measure"]]),
        *selection.blocks(result),
        *worth.blocks(result),
        *criteria.redundancy(result),
        *(firmness.blocks(result["firmness"]) if view.spreads else ()),
        _method(run),
    ]


def _method(run: Run) -> Method:
    result, params = run.result or {}, run.params
    found, text = result["selection"], [data_sentence(run)]
    if result["rows"] < run.inputs["data"]["kept"]:
        text.append(f"The test used {result['rows']:,} of the rows.")
    if result["target"]:
        timed = params.get("time")
        change = "fall in a Cox model’s concordance" if timed else "rise in a random forest’s Brier score"
        text += [
            f"Permutation importance is the {change} on held-out rows when "
            "a criterion’s columns are shuffled. Criteria that say the same thing share theirs.",
            f"Each set of criteria was tried with {_tried_with(params)}.",
            folds_sentence(run, found["folds"]),
            "The data’s order was chosen inside each fold too.",
        ]
    if result.get("worth"):
        text.append(
            "For the panel’s worth, each coefficient of a regression had a prior variance in proportion to "
            "its panel weight to the power 0, 1 or 2, and the three were averaged by their evidence."
        )
    text.append(
        f"Clusters are by fuzzy c-means, with k = {found['k']}. The panel’s order was set against "
        f"{found['orders']} other orders, by the mean of its curve. The recommended cut is the "
        "fewest criteria that come within 0.01 of its best."
    )
    return Method(
        " ".join(text), params, [sources.BEZDEK, sources.BREIMAN if result["target"] else sources.ROUSSEEUW]
    )


def _tried_with(params: dict[str, Any]) -> str:
    if params["classifier"] != "regression":
        return TRIED_WITH[params["classifier"]].lower()
    return f"one Newton step of a ridged {'Cox' if params['time'] else 'logistic'} regression"
