"""The whole job: from a table to its clusters and the evidence about them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from analysis.methods.blas import one_blas_thread
from analysis.methods.clustering import evidence, validity
from analysis.methods.clustering.cloud import cloud_copies
from analysis.methods.clustering.cmeans import FuzzyCMeans
from analysis.methods.clustering.describe import centre_values
from analysis.methods.clustering.explain import explained_share, principal_map, restated_column
from analysis.methods.clustering.rows import distinct_rows, sample_rows
from analysis.methods.clustering.silhouette import fuzzy_silhouette, silhouette_values
from analysis.methods.encoding import Encoder
from analysis.methods.steps import OnStep, ignore
from fuzzyweb.errors import Refusal

Progress = Callable[[float, str], None]

MOST_TRIED = 8
MAX_K = 100
EVIDENCE_ROWS = 3_000
MAP_ROWS = 1_000


@dataclass(frozen=True, eq=False)
class Clustering:
    """Clusters are numbered from 0, largest first. Every field but the arrays is ready for JSON."""

    k: int
    m: float
    collapsed: bool  # two centres coincide
    n_iter: int
    converged: bool
    labels: np.ndarray  # (n,)
    memberships: np.ndarray  # (n, k)
    centres: list[dict[str, Any]]  # in the data's own units
    silhouettes: list[float | None]  # None for a cluster with no row among those measured
    indices: dict[str, float | None]
    silhouette_rows: int
    explained: dict[str, float]  # the share of each column's variance
    candidates: list[dict[str, float | None]]  # each k tried, with its three silhouettes
    verdict: evidence.Verdict
    restates: str | None  # a column that alone reproduces the clusters, whether real or not
    map_rows: np.ndarray  # positions in the frame
    map_xy: np.ndarray
    map_variance: tuple[float, float]
    unused: dict[str, str]  # why a column contributed nothing


@one_blas_thread()
def find_clusters(
    frame: pd.DataFrame,
    *,
    weights: Mapping[str, float] | None = None,
    k: int | None = None,
    m: float | None = None,
    scaling: str = "variance",
    seed: int = 0,
    progress: Progress = ignore,
) -> Clustering:
    """Cluster the rows by fuzzy c-means, choosing k and m unless they are given.

    `weights` and `scaling` are the `Encoder`'s. `progress(share done, what is happening)` is
    called very often, and may raise to cancel.
    """
    if k is not None and not (isinstance(k, Integral) and k >= 2):
        raise Refusal("The number of clusters must be a whole number, 2 or more.", "k")
    if not 0 <= seed < 2**32:
        raise Refusal(f"The seed must be a whole number from 0 to {2**32 - 1:,}.", "seed")
    rng = np.random.RandomState(seed)
    step = partial(progress, 0.0, "Preparing the columns")
    encoder = Encoder(weights, scaling).fit(frame, on_step=step)
    X = encoder.transform(frame, on_step=step)
    rows = sample_rows(X, EVIDENCE_ROWS, k or 2, rng)
    if k and k > MAX_K:
        raise Refusal(f"At most {MAX_K} clusters can be asked for.", "k")
    sample = X[rows]

    def fit(table: np.ndarray, clusters: int, on_step: OnStep) -> FuzzyCMeans:
        return FuzzyCMeans(clusters, m, random_state=seed).fit(table, on_step=on_step)

    shuffled = evidence.shuffled_copies(sample, encoder.blocks_.values(), rng)
    clouds = cloud_copies(sample, encoder.blocks_.values(), len(shuffled), rng, step)
    tried = [int(k)] if k else _worth_trying(sample)
    shares = iter(np.linspace(0.05, 0.65, len(tried) * (1 + len(shuffled) + len(clouds))).tolist())

    def trial(table: np.ndarray, clusters: int) -> np.ndarray:
        report = partial(progress, next(shares), "Comparing the clusters with chance")
        return fit(table, clusters, report).labels_

    found = evidence.weigh(sample, shuffled, clouds, tried, trial)
    k, candidates = evidence.choose(found).k, {each.k: each for each in found}

    step = partial(progress, 0.65, f"Fitting {k} clusters to all rows")
    model = fit(X, k, step)
    memberships = _largest_first(model.memberships_)
    labels = memberships.argmax(axis=1)

    step = partial(progress, 0.9, "Describing the clusters")
    step()
    pull = memberships**model.m_
    explained, centres = {}, {}
    for name, block in encoder.blocks_.items():
        step()
        explained[name] = explained_share(X[:, block], labels)
        centres[name] = centre_values(frame[name], labels, pull)
    step()
    values = silhouette_values(sample, labels[rows])
    by_cluster = [values[labels[rows] == cluster] for cluster in range(k)]
    candidates[k] = chosen = replace(candidates[k], silhouette=float(values.mean()))
    telling_first = sorted(explained, key=lambda name: -explained[name])
    map_rows = np.sort(rng.permutation(rows)[:MAP_ROWS])
    map_xy, map_variance = principal_map(X[map_rows])
    step()
    return Clustering(
        k=k,
        m=model.m_,
        collapsed=model.collapsed_,
        n_iter=model.n_iter_,
        converged=model.converged_,
        labels=labels,
        memberships=memberships,
        centres=[{name: centres[name][cluster] for name in centres} for cluster in range(k)],
        silhouettes=[float(own.mean()) if len(own) else None for own in by_cluster],
        indices={
            **_silhouettes(chosen),
            "fuzzy_silhouette": fuzzy_silhouette(values, memberships[rows]),
            "partition_coefficient": validity.partition_coefficient(memberships),
            "partition_entropy": validity.partition_entropy(memberships),
            "xie_beni": validity.xie_beni(model.objective_, model.cluster_centers_, len(X)),
        },
        silhouette_rows=len(rows),
        explained=explained,
        candidates=[{"k": each.k, **_silhouettes(each)} for each in candidates.values()],
        verdict="none" if model.collapsed_ else chosen.verdict,
        restates=restated_column(frame.iloc[rows][telling_first], labels[rows]),
        map_rows=map_rows,
        map_xy=map_xy,
        map_variance=map_variance,
        unused=encoder.unused_,
    )


def _silhouettes(found: evidence.Evidence) -> dict[str, float | None]:
    return {
        "silhouette": found.silhouette,
        "shuffled_silhouette": found.shuffled_silhouette,
        "cloud_silhouette": found.cloud_silhouette,
    }


def _worth_trying(sample: np.ndarray) -> list[int]:
    """From 2 up, while there are distinct rows to go round and three rows for each cluster."""
    most = min(len(distinct_rows(sample, MOST_TRIED)), len(sample) // 3)
    return list(range(2, max(most, 2) + 1))


def _largest_first(memberships: np.ndarray) -> np.ndarray:
    """Reorder the clusters. A row that is shared equally by all then falls to the largest."""
    decided = memberships.max(axis=1) > memberships.min(axis=1)
    sizes = np.bincount(memberships.argmax(axis=1)[decided], minlength=memberships.shape[1])
    return memberships[:, np.argsort(-sizes, kind="stable")]
