from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import kendalltau, rankdata

from analysis.kinds.agreement.firmness import firmness
from analysis.kinds.common.folds import folds_of, tested_cases
from analysis.kinds.common.frames import Data
from analysis.kinds.common.targets import target_of
from analysis.kinds.kind import Outcome, plain
from analysis.methods import CLASSIFIERS, Clustering, find_clusters
from analysis.methods.agreement import importance, selection
from analysis.methods.agreement.clusters import Reclusterer
from analysis.methods.agreement.worth import worth_of
from analysis.methods.classifiers.horizon import by_horizon
from analysis.methods.classifiers.reference import Regression
from analysis.methods.common.blas import one_blas_thread
from analysis.methods.common.cases import Cases
from analysis.methods.common.features import features_and_values
from analysis.models import Run
from fuzzyweb.errors import Refusal
from fuzzyweb.jobs.worker import Progress
from fuzzyweb.text import counted

Entry = dict[str, Any]

FEWEST_ROWS, MOST_ROWS = 20, 3_000
COMPARED_PAIRWISE = 30  # criteria, for their redundancy
INNER_FOLDS = 3
GROUPS = ("real", "weak")  # the verdicts under which a clustering has found any
STRONG = 0.25  # of the best criterion's importance


@one_blas_thread()
def compute(run: Run, progress: Progress) -> Outcome:
    progress(0, "Loading the columns")
    data, params, criteria = Data(run), run.params, run.inputs["criteria"]
    target = target_of(run) if params["target"] else None
    index = pd.Index(np.flatnonzero(data.kept) + 1) if target is None else target.index
    rows = (
        index
        if len(index) <= MOST_ROWS
        else index.to_series().sample(MOST_ROWS, random_state=params["seed"]).index.sort_values()
    )
    if len(rows) < FEWEST_ROWS:
        raise Refusal(f"A panel cannot be tested on {counted(len(rows), 'row')}. It takes {FEWEST_ROWS}.")
    columns = [criterion["columns"] for criterion in criteria]
    frame = data.features(name for names in columns for name in names).loc[rows]
    groups = [list(map(frame.columns.get_loc, names)) for names in columns]
    weights = np.array([criterion["panel"] for criterion in criteria])
    result: Entry = {name: run.inputs[name] for name in ("features", "criteria")}
    result |= {
        "target": run.inputs.get("target"),
        "rows": len(rows),
        "without_column": run.inputs["selection"]["without_column"],
        "experts_count": run.inputs["selection"]["experts"],
        "kendall_tau": None,
        "kendall_p": None,
        "uncovered": [],
        "worth": None,
    }

    def trying(share: float) -> None:
        progress(0.35 + 0.55 * share, "Trying the panel’s order, and random ones")

    def cluster(weights: dict[str, float], k: int | None, report: Callable[[float, str], None]) -> Clustering:
        terms = data.terms(weights)
        return find_clusters(frame, weights=weights, terms=terms, k=k, seed=params["seed"], progress=report)

    if target is None:
        whole = cluster(data.weights, params["k"], lambda share, step: progress(0.3 * share, step))
        k = whole.k
        clusters = Reclusterer(frame, columns, data.terms(frame), k, params["seed"])
        cases = Cases(
            *features_and_values(data.plain(frame), None), np.zeros(1), np.zeros(len(frame), int), ""
        )
        found = selection.curves(selection.WithoutOutcome(clusters), weights, [], params["seed"], trying)
        found["stability"] = [
            clusters.stability(weights * (np.arange(len(weights)) < size)) for size in found["sizes"]
        ]
        result["criteria"] = [criterion | {"data": None} for criterion in criteria]
    else:
        target = target.loc[rows].cat.remove_unused_categories()
        cases = tested_cases(run, data.plain(frame), target)
        folds = folds_of(run, cases)
        step = partial(progress, 0.05, "Measuring each criterion’s importance")
        result |= _against_data(run, cases, groups, folds, step)
        result["uncovered"] = _uncovered(run, data, frame, target, folds, result["criteria"], step)
        by_column = np.concatenate(
            [[weight] * len(group) for weight, group in zip(weights, groups, strict=True)]
        )
        worth = worth_of(
            cases, by_column, params["seed"], partial(progress, 0.15, "Using the panel as a prior")
        )
        result["worth"] = worth and asdict(worth)
        orders = _orders(
            run, cases, groups, folds, partial(progress, 0.2, "Ordering the criteria inside each fold")
        )
        clusters = Reclusterer(frame, columns, data.terms(frame), params["k"] or cases.k, params["seed"])
        classifier = (CLASSIFIERS | {"regression": Regression})[params["classifier"]]()
        score = selection.AgainstOutcome(cases, by_horizon(cases).y, groups, folds, classifier, clusters)
        found = selection.curves(score, weights, orders, params["seed"], trying) | {
            "folds": int(folds.max()) + 1
        }
    result["selection"] = found | selection.judged(found, len(rows)) | {"k": clusters.k}
    if target is None and (size := result["selection"]["recommended"]) and whole.verdict not in GROUPS:
        # Columns that merely go together beat a shuffled copy too, so the best cut must pass the full test.
        kept = {name: data.weights[name] for names in columns[:size] for name in names}
        if cluster(kept, params["k"], lambda _, step: progress(0.9, step)).verdict not in GROUPS:
            result["selection"] |= {"verdict": "no-signal", "recommended": None}
    result["redundancy"] = plain(importance.redundancy(cases, groups[:COMPARED_PAIRWISE]))
    result["firmness"], by_row = firmness(
        run, data, clusters, rows, partial(progress, 0.9, "Clustering under other weights")
    )
    notices = [f"This used a sample of {len(rows):,} of the {len(index):,} rows."] * (len(rows) < len(index))
    return Outcome(result, notices, by_row)


def _against_data(
    run: Run, cases: Cases, groups: importance.Groups, folds: np.ndarray, on_step: Callable[[], None]
) -> Entry:
    criteria, count = run.inputs["criteria"], folds.max() + 1
    by_fold = importance.permutation(cases, groups, folds, run.params["seed"], on_step)
    measures = {name: getattr(importance, name)(cases, groups) for name in ("significance", "information")}
    measures["permutation"], errors = by_fold.mean(axis=0), by_fold.std(axis=0) / np.sqrt(count - 1)
    if (measure := run.params["measure"]) != "permutation":  # a jackknife over the folds
        without = [getattr(importance, measure)(cases.take(folds != fold), groups) for fold in range(count)]
        errors = np.std(without, axis=0) * np.sqrt(count - 1)
    panel, positive = (
        np.array([criterion["panel"] for criterion in criteria]),
        np.maximum(measures[measure], 0),
    )
    shares = positive / (positive.sum() or 1)
    standings = importance.standings(rankdata(-panel.round(9)), measures[measure], errors)
    tau, p = plain(np.array(kendalltau(panel.round(12), shares)))
    return {
        "kendall_tau": tau,
        "kendall_p": p,
        "criteria": [
            criterion
            | {"data": float(shares[at]), "standing": standings[at]}
            | {name: float(values[at]) for name, values in measures.items()}
            for at, criterion in enumerate(criteria)
        ],
    }


def _uncovered(
    run: Run,
    data: Data,
    frame: pd.DataFrame,
    target: pd.Series,
    folds: np.ndarray,
    criteria: list[Entry],
    on_step: Callable[[], None],
) -> list[Entry]:
    """Columns of no criterion that clearly add to those of the criteria, strongest first."""
    if not (names := run.inputs["loose"]):
        return []
    cases = tested_cases(
        run, data.plain(pd.concat([data.features(names).loc[frame.index], frame], axis=1)), target
    )
    by_fold = importance.permutation(
        cases, [[at] for at in range(len(names))], folds, run.params["seed"], on_step
    )
    means, errors = by_fold.mean(axis=0), by_fold.std(axis=0) / np.sqrt(len(by_fold) - 1)
    least = np.maximum(3 * errors, STRONG * max(criterion["permutation"] for criterion in criteria))
    return [
        {"column": names[at], "permutation": float(means[at])}
        for at in np.argsort(-means)
        if means[at] > least[at]
    ]


def _orders(
    run: Run, cases: Cases, groups: importance.Groups, folds: np.ndarray, on_step: Callable[[], None]
) -> list[np.ndarray]:
    """For each fold, the data's order of the criteria as the other folds give it."""
    measure, seed, orders = run.params["measure"], run.params["seed"], []
    for fold in range(folds.max() + 1):
        rest = cases.take(folds != fold)
        if measure == "permutation":  # the other folds, pooled, keep any groups whole
            inner = np.unique(folds[folds != fold], return_inverse=True)[1] % INNER_FOLDS
            inner = inner if inner.any() else np.arange(len(inner)) % 2
            values = importance.permutation(rest, groups, inner, seed, on_step).mean(axis=0)
        else:
            values = getattr(importance, measure)(rest, groups)
        # Ties are broken at random, or they would fall in the panel's order.
        orders.append(np.lexsort((np.random.default_rng(seed).random(len(values)), -values)))
    return orders
