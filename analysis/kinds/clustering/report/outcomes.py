"""The clusters against what was held out: known classes, and survival."""

from collections.abc import Iterator, Mapping
from typing import Any

from analysis.kinds.clustering.report.groups import Names
from analysis.kinds.clustering.traits import Result
from analysis.kinds.common.survival_report import survival_blocks
from analysis.reports.blocks import Block, Column, Heading, Table


def blocks(result: Result, names: Names, params: Mapping[str, Any]) -> Iterator[Block]:
    if (external := result["external"]) and external["accuracy"] is not None:
        yield Heading(f"Against {params['label']}")
        yield Table(
            "confusion",
            f"Clusters against {params['label']}",
            [Column("Cluster"), *(Column(str(name), ",d") for name in external["classes"])],
            [[names[at], *row] for at, row in enumerate(external["confusion"]) if at in names],
            f"Accuracy is {external['accuracy']:.1%} under the best matching. The adjusted Rand index "
            f"is {external['ari']:.2f}, where 0 is chance and 1 a perfect match, and the normalised "
            f"mutual information {external['nmi']:.2f}.",
        )
    if result["survival"]:
        yield from survival_blocks(result["survival"], names, "cluster", params["event"], params["time"])
