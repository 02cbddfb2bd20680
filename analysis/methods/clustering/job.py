"""The whole job: from a table to its clusters and the evidence about them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from analysis.methods.clustering import choices, evidence, members, validity
from analysis.methods.clustering.choices import MAX_K
from analysis.methods.clustering.copies import cloud_frames, shuffled_frames
from analysis.methods.clustering.describe import as_plain, centres
from analysis.methods.clustering.exemplars import MAX_ROWS
from analysis.methods.clustering.explain import explained_shares, principal_map, restated_column
from analysis.methods.clustering.model import decide
from analysis.methods.clustering.result import Clustering
from analysis.methods.clustering.rows import sample_frame
from analysis.methods.clustering.silhouette import from_means, fuzzy_silhouette, mean_distances
from analysis.methods.clustering.spaces import Fit, Space
from analysis.methods.clustering.troughs import Points, weakest_trough
from analysis.methods.common.blas import one_blas_thread
from analysis.methods.common.compiled import in_threads
from analysis.methods.common.encoding import Encoder
from analysis.methods.common.features import Terms, Weights
from analysis.methods.common.steps import OnStep, ignore
from analysis.methods.similarity import Similarity
from fuzzyweb.errors import Refusal

Progress = Callable[[float, str], None]

EVIDENCE_ROWS = MAX_ROWS  # a tree must be judged on the rows from which it grew
MAP_ROWS = 1_000
THREADED = 20_000, 10_000_000  # cells of a table: worth a thread, and small enough to hold several


@one_blas_thread()
def find_clusters(
    frame: pd.DataFrame,
    *,
    method: str = "fcm",
    weights: Weights = None,
    terms: Terms = None,
    k: int | None = None,
    m: float | None = None,
    scaling: str = "variance",
    similarity: Similarity | None = None,
    linkage: str = "average",
    threshold: float | None = None,
    seed: int = 0,
    progress: Progress = ignore,
) -> Clustering:
    """Cluster the rows by one of `choices.METHODS`, choosing k and m unless they are given.

    `weights`, `terms` and `scaling` are the `Encoder`'s; the unfitted `similarity` is given the
    same weights and terms. A method ignores the settings that it does not have.
    `progress(share done, what is happening)` is called very often, and may raise to cancel.
    """
    settings = {"m": m, "similarity": similarity, "linkage": linkage, "threshold": threshold}
    estimator = choices.estimator(method, k, seed, **settings)
    rng = np.random.RandomState(seed)
    step = partial(progress, 0.0, "Preparing the columns")
    encoder = Encoder(weights, scaling, terms).fit(frame, on_step=step)
    frame = frame[list(encoder.blocks_)]
    rows = sample_frame(frame, EVIDENCE_ROWS, k or 2, rng)
    if k and k > MAX_K:
        raise Refusal(f"At most {MAX_K} clusters can be asked for.", "k")
    space = choices.space_for(estimator, encoder, frame, step)
    if space.precomputed:
        rows = rows[choices.well_filled(frame.iloc[rows], k or 2)]
    else:
        encoder.check_size(len(rows))  # now, and not after a minute of making copies
    sample = frame.iloc[rows]

    tried = choices.worth_trying(space, sample, k)
    points = Points.of(sample, terms)
    troughs = _troughs(
        space, sample, points, partial(progress, 0.02, "Looking for gaps between the clusters")
    )
    candidates = {each.k: each for each in _weigh(space, sample, terms, tried, troughs, rng, progress)}
    k = evidence.choose(list(candidates.values())).k
    fit = space.fit(frame, rows, k, partial(progress, 0.6, f"Fitting {k} clusters to all rows"))
    labels, memberships = decide(fit.memberships, fit.m)

    step = partial(progress, 0.8, "Clustering resamples, to see what stays together")
    table, own = space.table(sample), labels[rows]
    stability = members.stability(space, table, own, k, rng, step)

    step = partial(progress, 0.9, "Describing the clusters")
    (means,) = mean_distances(table, [own], space.precomputed)
    values = from_means(means, own)
    groups, trough = _trough(points, own)
    candidates[k] = chosen = replace(
        candidates[k], silhouette=float(values.mean()), groups=groups, trough=trough
    )
    verdict, other_k = "none" if fit.collapsed else chosen.verdict, evidence.other_k(chosen, troughs)
    if other_k and verdict != "real" and not (fit.collapsed or chosen.only_outliers):
        verdict = "weak"  # the rows do form groups, though not just these
    doubts = (memberships[rows], None) if fit.m else (-means, values)
    explained = explained_shares(encoder, frame, labels, step)
    telling_first = sorted(explained, key=lambda name: -explained[name])
    plain = pd.DataFrame({name: as_plain(column, terms).array for name, column in sample.items()})
    map_rows = np.sort(rng.permutation(rows)[:MAP_ROWS])
    map_xy, map_variance = principal_map(encoder.transform(frame.iloc[map_rows]))
    return Clustering(
        k=k,
        m=fit.m,
        collapsed=fit.collapsed,
        n_iter=fit.n_iter,
        converged=fit.converged,
        fitted_rows=fit.rows,
        set_aside=fit.set_aside,
        labels=labels,
        memberships=memberships,
        centres=centres(frame, labels, memberships ** (fit.m or 1), terms, step),
        silhouettes=[float(values[own == c].mean()) if c in own else None for c in range(k)],
        silhouette_plot=members.silhouette_plot(values, own, k),
        stability=stability,
        indices={
            **_scores(chosen),
            **_fuzzy_indices(fit, values, rows),
            "stability": float(np.mean(stability)),
        },
        silhouette_rows=len(rows),
        explained=explained,
        candidates=[{"k": each.k, **_scores(each)} for each in candidates.values()],
        verdict=verdict,
        other_k=other_k,
        only_outliers=chosen.only_outliers,
        restates=restated_column(plain[telling_first], own),
        typical=members.typical(rows, own, means, sample.isna().sum(axis=1).to_numpy(), k),
        ambiguous=members.ambiguous(rows, own, *doubts),
        dendrogram=fit.dendrogram,
        threshold=fit.dendrogram["cut"] if fit.dendrogram else None,
        map_rows=map_rows,
        map_xy=map_xy,
        map_variance=map_variance,
        unused=encoder.unused_,
        model=fit.model,
    )


def _troughs(
    space: Space, sample: pd.DataFrame, points: Points, on_step: OnStep
) -> dict[int, tuple[int, float]]:
    """At each usual k, even if one was given: whether the rows have groups does not depend on that."""
    ks, found = choices.usual_ks(sample), {}
    for k, labels in zip(ks, space.trials(space.table(sample), ks, on_step), strict=True):
        on_step()
        found[k] = _trough(points, labels)
    return found


def _trough(points: Points, labels: np.ndarray) -> tuple[int, float]:
    """How many of the clusters are groups, and the weakest trough between those."""
    groups = evidence.groups(labels)
    return len(groups), weakest_trough(points, labels, groups)


def _weigh(
    space: Space,
    sample: pd.DataFrame,
    terms: Terms,
    tried: list[int],
    troughs: dict[int, tuple[int, float]],
    rng: np.random.RandomState,
    progress: Progress,
) -> list[evidence.Evidence]:
    """The evidence for each k tried: the same method, on the sample and on its copies."""
    message = "Comparing the clusters with chance"
    shuffled = shuffled_frames(sample, rng)
    clouds = cloud_frames(sample, terms, len(shuffled), rng, partial(progress, 0.05, message))
    frames, share = [sample, *shuffled, *clouds], 0.05

    def trial(frame: pd.DataFrame) -> tuple[list[float], list[int]]:
        table = space.table(frame)
        labellings = space.trials(table, tried, lambda: progress(share, message))
        means = mean_distances(table, labellings, space.precomputed)
        silhouettes = [float(values.mean()) for values in map(from_means, means, labellings, strict=False)]
        return silhouettes, [len(evidence.groups(labels)) for labels in labellings]

    found = []
    for result in in_threads(trial, frames, THREADED[0] <= space.cells(sample) <= THREADED[1]):
        found.append(result)
        share += 0.5 / len(frames)
    scores, groups = [silhouettes for silhouettes, _ in found], found[0][1]
    copies, depths = len(shuffled), {k: trough for k, (_, trough) in troughs.items()}
    return [
        evidence.Evidence(
            k,
            own,
            others[:copies],
            others[copies:],
            len(sample),
            count,
            depths.get(k, 0),
            max(depths.values()),
        )
        for k, count, own, *others in zip(tried, groups, *scores, strict=True)
    ]


def _scores(found: evidence.Evidence) -> dict[str, float | None]:
    return {
        "silhouette": found.silhouette,
        "shuffled_silhouette": found.shuffled_silhouette,
        "cloud_silhouette": found.cloud_silhouette,
        "trough": found.trough,
    }


def _fuzzy_indices(fit: Fit, values: np.ndarray, rows: np.ndarray) -> dict[str, Any]:
    indices = {
        "fuzzy_silhouette": fuzzy_silhouette(values, fit.memberships[rows]),
        "partition_coefficient": validity.partition_coefficient(fit.memberships),
        "partition_entropy": validity.partition_entropy(fit.memberships),
        "xie_beni": fit.xie_beni,
    }
    return indices if fit.m else dict.fromkeys(indices)
