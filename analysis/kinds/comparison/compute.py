from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from analysis.kinds.classifier.settings import estimator_of, weighed_cases
from analysis.kinds.common.folds import copies_notices, folds_of
from analysis.kinds.common.targets import cases_of
from analysis.kinds.comparison.candidates import BASELINE
from analysis.kinds.kind import Outcome
from analysis.methods.classifiers.comparison import paired_test, pairwise_tests
from analysis.methods.classifiers.evaluation import Evaluation
from analysis.methods.classifiers.folds import FOLDS
from analysis.methods.classifiers.reference import Regression
from analysis.methods.classifiers.validation import evaluate
from analysis.methods.common.steps import within
from analysis.models import Run
from fuzzyweb.jobs.worker import Progress

Entry = dict[str, Any]

ROWS_FITTED = 20_000_000  # for one dataset, by all the fits together. A longer one is sampled.
FEWEST_SAMPLED = 2_000


def compute(run: Run, progress: Progress) -> Outcome:
    candidates, runs = (run.inputs["candidates"], [run, *(Run(**other) for other in run.inputs["others"])])
    tables = []
    for at, own in enumerate(runs):
        report = within(partial(_say, progress, own.inputs["data"]["name"]), at, len(runs))
        tables.append(_tested(own, candidates, run.params["repeats"], report))
    # On one dataset the tests pair the folds; on several, the datasets.
    folds, by_fold = (
        tables[0]["folds"] if len(tables) == 1 else None,
        [table.pop("by_fold") for table in tables],
    )
    scores = by_fold[0] if folds else np.column_stack([each.mean(axis=1) for each in by_fold])
    families = np.array([*(each["family"] for each in candidates), BASELINE], object)
    pooled = {name: scores[families == name].mean(axis=0) for name in dict.fromkeys(families)}
    references = [table["reference"] for table in tables]
    means = {key: np.mean([table[key] for table in tables], axis=0) for key in references[0]}

    def entry(members: np.ndarray) -> Entry:
        figures = {key: float(values[members[:-1]].mean()) for key, values in means.items()}
        low, high = np.clip(paired_test(scores[members].mean(axis=0), folds).interval, 0, 1).tolist()
        return figures | {"interval": [low, high]}

    result = {
        "features": run.inputs["features"],
        "selection": run.inputs["selection"],
        "measure": "concordance" if run.params["time"] else "auc",
        "reference": {key: float(np.mean([each[key] for each in references])) for key in references[0]},
        "suspects": run.inputs["suspects"],
        "baseline": float(np.mean([table["baseline"] for table in tables])),
        "candidates": [
            each | entry(np.arange(len(families)) == at) for at, each in enumerate(_named(candidates))
        ],
        "families": [{"name": name} | entry(families == name) for name in pooled if name != BASELINE],
        "tests": pairwise_tests(pooled, folds),
        "datasets": tables,
    }
    return Outcome(result, [notice for table in tables for notice in table.pop("notices")])


def _say(progress: Progress, name: str, share: float) -> None:
    progress(share, f"Testing on {name}"[:100])


def _named(candidates: list[Entry]) -> list[Entry]:
    shown = ("method", "confidence", "min_cases")
    return [
        {
            "name": c["name"],
            "family": c["family"],
            **{key: c["settings"][key] for key in shown[: 3 if c["family"] != c["name"] else 1]},
        }
        for c in candidates
    ]


def _tested(run: Run, candidates: list[Entry], repeats: int, progress: Callable[[float], None]) -> Entry:
    """`by_fold` has a row for each candidate, and a last one for the baseline."""
    whole, name = weighed_cases(run, *cases_of(run)), run.inputs["data"]["name"]
    most = max(FEWEST_SAMPLED, ROWS_FITTED // (len(candidates) * repeats * (run.params["folds"] or FOLDS)))
    cases = whole.sample(most, run.params["seed"])
    splits = [folds_of(run, cases, repeat) for repeat in range(repeats)]
    models = [*(estimator_of(run, each["settings"]) for each in candidates), Regression()]
    by_fold, figures = [], []
    for at, model in enumerate(models):
        report = within(progress, at, len(models))
        own = [
            evaluate(model, cases, folds, within(report, turn, repeats)) for turn, folds in enumerate(splits)
        ]
        by_fold.append(np.concatenate([_telling_scores(each) for each in own]))
        each_time = [each.figures() | {"rules": each.rules} for each in own]
        means = {key: float(np.mean([each[key] for each in each_time])) for key in each_time[0]}
        # The tests go by the folds' own scores, so the figure beside them must too.
        figures.append(means | {"concordance" if cases.follow_up else "auc": float(by_fold[-1].mean())})
    *figures, reference = figures
    sampled = [f"Of “{name}”, a sample of {most:,} rows was used."] if cases is not whole else []
    return {
        "name": name,
        "target": run.params["target"],
        "rows": len(cases.y),
        "sampled": bool(sampled),
        "notices": [*sampled, *copies_notices(run, whole)],
        "folds": int(splits[0].max()) + 1,
        "baseline": own[0].baseline,
        "reference": reference,
        "by_fold": np.array([*by_fold[:-1], np.full(len(by_fold[0]), 0.5)]),
        **{key: [each[key] for each in figures] for key in reference},
    }


def _telling_scores(tested: Evaluation) -> np.ndarray:
    """A fold of one class cannot be ranked, so it is left out as long as two others remain."""
    scores, y = tested.scores_by_fold(), tested.cases.y
    mixed = np.array([np.ptp(y[tested.folds == fold]) > 0 for fold in range(len(scores))])
    return scores[mixed] if mixed.sum() > 1 else scores
