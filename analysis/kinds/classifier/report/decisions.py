"""The decisions on unseen rows, class by class, and what settled them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from analysis.kinds.kind import any_small
from analysis.methods import CLASSIFIERS
from analysis.reports import charts
from analysis.reports.blocks import Block, Chart, Column, Table


def blocks(tested: dict[str, Any], method: str) -> Iterator[Block]:
    """They are folded where a threshold says more: the likeliest class is seldom a rare one."""
    classes, confusion = tested["classes"], np.array(tested["confusion"])
    private, folded = any_small(confusion), "thresholds" in tested
    yield Chart(
        "recall",
        "How often each class is recognised",
        charts.stacked_bars(
            {
                name: [row[at] / (sum(row) or 1)]
                for at, (name, row) in enumerate(zip(classes, tested["confusion"], strict=True))
            },
            [""],
            "Share of the class decided rightly",
            ".0%",
        ),
        private=any_small(confusion.sum(axis=1)),
        folded=folded,
    )
    low, high = tested["interval"]
    yield Table(
        "accuracy",
        "Accuracy beside the baseline",
        [Column("Measure"), Column("This model", ".1%"), Column("The largest class", ".1%")],
        [
            ["Accuracy", tested["accuracy"], tested["baseline"]],
            ["Balanced accuracy", tested["balanced_accuracy"], tested["balanced_baseline"]],
        ],
        f"The accuracy’s 95% interval is {low:.1%} to {high:.1%}. Against the baseline, "
        f"p {'= ' * (tested['p'] >= 0.001)}{Column('', 'p').show(tested['p'])}.",
        folded="auc" in tested,
    )
    yield Table(
        "confusion",
        "True classes against decisions",
        [Column("True class"), *(Column(f"Decided {name}", ",d") for name in classes)],
        [[name, *row] for name, row in zip(classes, tested["confusion"], strict=True)],
        "rows.csv has each row’s fold, decision and probabilities.",
        private=private,
        folded=folded,
    )
    if len(steps := tested["steps"]) > 1:
        yield Table(
            "steps",
            "What settled the decisions",
            [Column("Step"), Column("Rows", ",d"), Column("Right", ".0%")],
            [[CLASSIFIERS[method].steps()[s["step"]], s["rows"], s["right"] / s["rows"]] for s in steps],
            private=any_small([step["rows"] for step in steps]),
            folded=True,
        )
