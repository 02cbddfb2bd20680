"""Groups among a dataset's rows."""

import numpy as np
import pandas as pd
from rest_framework import serializers

from analysis import methods
from analysis.kinds.clustering.report import report
from analysis.kinds.features import (
    OPTIONAL,
    ColumnName,
    DatasetParams,
    feature_weights,
    freeze_features,
)
from analysis.kinds.frames import load_columns
from analysis.kinds.kind import Kind, Outcome
from analysis.methods.clustering.job import MAX_K
from analysis.models import Run
from fuzzyweb.errors import Refusal
from fuzzyweb.jobs.worker import Progress
from fuzzyweb.rest import Number
from fuzzyweb.text import counted

COUNTED_AT_ONCE = 2_000  # rows; in a larger table the worker finds out that k is too high
MOST_LEVELS = 50


class ClusteringParams(DatasetParams):
    method = serializers.ChoiceField([("fcm", "Fuzzy c-means")], default="fcm")
    k = serializers.IntegerField(
        **OPTIONAL,
        min_value=2,
        label="Number of clusters",
        help_text="Empty tries 2 to 8, and takes the one that stands out most from chance.",
        style={"primary": True},
    )
    label = ColumnName(  # type: ignore[assignment]
        **OPTIONAL,
        label="Compare with",
        help_text="A column of known classes. It is held out, and compared with the clusters.",
    )
    m = Number(
        **OPTIONAL,
        max_value=100,
        label="Fuzziness (m)",
        help_text="Above 1. Empty chooses one at which the clusters cannot collapse.",
    )
    scaling = serializers.ChoiceField(
        [("variance", "To equal variance"), ("range", "To equal range"), ("none", "None")],
        default="variance",
        help_text="Only equal variance lets each weight mean what it says.",
    )

    def validate_m(self, m: float | None) -> float | None:
        if m is not None and m <= 1:
            raise serializers.ValidationError("The fuzziness m must be above 1.")
        return m


def freeze(run: Run) -> None:
    dataset = freeze_features(run, apart=["label"])
    run.title = f"Groups in {dataset}"
    k, label = run.params["k"] or 2, run.params["label"]
    rows = counted(dataset.rows, "row")
    distinct = dataset.rows
    if dataset.rows <= COUNTED_AT_ONCE:
        distinct = len(load_columns(run, list(feature_weights(run))).drop_duplicates())
        rows = counted(distinct, "distinct row")
    if k > distinct:
        raise Refusal(f"{k:,} clusters cannot be made from {rows}.", "k")
    if k > MAX_K:
        raise Refusal(f"At most {MAX_K} clusters can be asked for.", "k")
    classes = next((column["distinct"] for column in dataset.columns if column["name"] == label), 1)
    if not 0 < classes <= MOST_LEVELS:
        raise Refusal(
            f"“{label}” has {classes:,} values, and classes need 1 to {MOST_LEVELS}.", "label"
        )


def compute(run: Run, progress: Progress) -> Outcome:
    params, weights = run.params, feature_weights(run)
    progress(0, "Loading the columns")
    frame = load_columns(run, [*weights, *filter(None, [params["label"]])])
    features = frame[list(weights)]
    options = {name: params[name] for name in ("k", "m", "scaling", "seed")}
    found = methods.find_clusters(features, weights=weights, progress=progress, **options)
    sizes = np.bincount(found.labels, minlength=found.k).tolist()
    plain = ("k", "m", "indices", "explained", "verdict", "restates", "collapsed", "candidates")
    profiles = methods.profiles(features, found.labels, found.k)
    result = {name: getattr(found, name) for name in plain} | {
        "features": run.inputs["features"],
        "selection": run.inputs["selection"],
        "clusters": [
            {"size": size, "silhouette": silhouette, "centre": centre}
            for size, silhouette, centre in zip(
                sizes, found.silhouettes, found.centres, strict=True
            )
        ],
        "profiles": profiles,
        "silhouette_rows": found.silhouette_rows,
        "external": params["label"]
        and methods.compare_with_labels(found.labels, frame[params["label"]]),
        "map": {
            "variance": found.map_variance,
            "row": (found.map_rows + 1).tolist(),
            "cluster": (found.labels[found.map_rows] + 1).tolist(),
            "xy": found.map_xy.round(3).tolist(),
        },
    }
    rows = pd.DataFrame(
        found.memberships, frame.index, [f"membership_{c + 1}" for c in range(found.k)]
    )
    rows.insert(0, "cluster", found.labels + 1)
    return Outcome(result, _notices(found, features), rows)


def _notices(found: methods.Clustering, features: pd.DataFrame) -> list[str]:
    notices = [f"“{name}” played no part: {reason}." for name, reason in found.unused.items()]
    if blank := int(features.isna().all(axis=1).sum()):
        notices.append(
            f"{counted(blank, 'row')} had no value in any column used. Such a row belongs to every "
            "cluster equally, and is counted in the largest."
        )
    if not found.converged:
        notices.append(f"The centres were still moving after {found.n_iter} iterations.")
    return notices


CLUSTERING = Kind(
    question="Find groups",
    summary="Cluster the rows on the columns that matter, and see whether the groups are real.",
    params=ClusteringParams,
    freeze=freeze,
    compute=compute,
    report=report,
)
