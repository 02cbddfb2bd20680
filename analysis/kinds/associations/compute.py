from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from analysis.kinds.common.frames import Data
from analysis.kinds.kind import Outcome, RuleList
from analysis.methods import Associations
from analysis.methods.associations.items import basket_of
from analysis.methods.associations.mining import Association
from analysis.models import Run
from analysis.reports.blocks import Column
from fuzzyweb.jobs.worker import Progress


def compute(run: Run, progress: Progress) -> Outcome:
    params, data = run.params, Data(run)
    progress(0, "Loading the columns")
    weights = _weights(run, data)
    frame = data.frame(weights)
    found = Associations(
        frame,
        terms=data.terms(frame),
        weights=weights,
        on_step=lambda: progress(0.2, "Counting the itemsets"),
        **{name: params[name] for name in ("min_support", "max_antecedents", "missing", "weighted")},
    )
    progress(0.8, "Drawing the rules")
    thresholds = params["min_confidence"], params["min_lift"]
    rules, count, folded = found.rules(*thresholds, params["target"], fold=params["fold"])
    result = {
        "features": run.inputs["features"],
        "selection": run.inputs["selection"],
        "itemsets": len(found),
        "count": count,
        "folded": folded,
        "rules": [_entry(number, rule, params["weighted"]) for number, rule in enumerate(rules, 1)],
        "lower": None if rules else _to_lower(found, *thresholds, params["target"]),
        "terms": [{"column": n, "terms": list(map(asdict, t))} for n, t in found.basket.terms.items()],
    }
    notices = ["Every column is 0 or 1, so only a 1 counts as an item."] * found.basket.flags
    if count > len(rules):
        notices.append(f"Only the strongest {len(rules):,} rules are kept. Raise a threshold to see all.")
    return Outcome(result, notices)


def behind(run: Run, place: int, inverse: bool) -> pd.DataFrame:
    """The rows that meet the conditions most fully come first. These rules have no inverse."""
    data, rule = Data(run), (run.result or {})["rules"][place]
    frame = data.frame(dict(rule["items"]))
    items = basket_of(frame, None, data.terms(frame), gaps=True, baskets=False).items
    degrees = {(item.column, item.value): item.degrees for item in items}
    *conditions, holds = (degrees[name, value] for name, value in rule["items"])
    rows = pd.DataFrame({"meets": np.prod(conditions, axis=0), "holds": holds}, frame.index)
    return rows[rows["meets"] > 0].sort_values(["meets", "holds"], ascending=[False, True], kind="stable")


def _weights(run: Run, data: Data) -> dict[str, float]:
    target = run.params["target"]
    return data.weights | ({target: max(data.weights.values())} if target else {})


def _entry(number: int, rule: Association, weighted: bool) -> dict[str, Any]:
    items = *rule.antecedents, rule.consequent
    weights = [item.weight if weighted else 1 for item in items]
    rows = rule.support * len(rule.consequent.degrees) / np.prod(weights)
    against = rows * weights[-1] / rule.confidence - rows
    return {
        "number": number,
        "text": rule.text,
        "then": rule.consequent.text,
        "conditions": len(rule.antecedents),
        "items": [[item.column, item.value] for item in items],
        "support": rule.support,
        "confidence": rule.confidence,
        "lift": rule.lift,
        "rows": [round(float(count), 3) for count in (rows, against)],
    }


def _to_lower(found: Associations, min_confidence: float, min_lift: float, target: str | None) -> list[str]:
    """The thresholds that stand in the way of any rule."""
    if not found.rules(0, 0, target)[1]:
        return ["min_support"]
    alone = {"min_confidence": (0, min_lift), "min_lift": (min_confidence, 0)}
    return [name for name, rest in alone.items() if found.rules(*rest, target)[1]][:1] or list(alone)


RULES = RuleList(
    {
        "support": Column("Support", ".1%"),
        "confidence": Column("Confidence", ".1%"),
        "lift": Column("Lift", ".2f"),
    },
    behind,
    lambda rule: rule["rows"],
)
