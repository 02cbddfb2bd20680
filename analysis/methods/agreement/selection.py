"""Does keeping the panel's best criteria help? Its order is set against the data's, and against chance."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_rand_score

from analysis.methods.agreement.clusters import Reclusterer, renamed
from analysis.methods.agreement.importance import Groups
from analysis.methods.classifiers.base import Classifier, OnSubset
from analysis.methods.classifiers.comparison import CHANCE
from analysis.methods.classifiers.evaluation import Evaluation
from analysis.methods.clustering.evidence import WEAK
from analysis.methods.common.cases import Cases

Scores = dict[str, float]
# For each fold, or one for all: each criterion's weight, which is 0 if it is left out.
Scorer = Callable[[Sequence[np.ndarray]], Scores]

MOST_SIZES = 10
LEEWAY = 0.01  # of the score, that a cut may lose
TIE_BREAKS = 5
EVERY_ORDER_UP_TO = 5  # criteria


@dataclass(frozen=True)
class AgainstOutcome:
    cases: Cases
    classes: np.ndarray  # that the clusters are set against: with censored times, the event by the horizon
    groups: Groups
    folds: np.ndarray
    classifier: Classifier
    clusters: Reclusterer

    @cached_property
    def by_fold(self) -> list[OnSubset]:
        tests = (self.folds == fold for fold in range(self.folds.max() + 1))
        cases = self.cases
        return [self.classifier.on_subsets(cases.take(~test), cases.values[:, test]) for test in tests]

    def __call__(self, weights: Sequence[np.ndarray]) -> Scores:
        """Where the criteria differ by fold, each row is judged under those chosen without it."""
        y = self.classes
        risks, grouped = np.empty((len(y), self.cases.k)), renamed(self.clusters.labels(weights[0]), y)
        for fold, decide in enumerate(self.by_fold):
            test, own = self.folds == fold, weights[fold % len(weights)]
            shares = {
                c: w / len(group) for w, group in zip(own, self.groups, strict=True) for c in group if w
            }
            risks[test] = decide(shares)
            if len(weights) > 1:
                grouped[test] = renamed(self.clusters.labels(own), y, ~test)[test]
        tested = Evaluation(self.cases, risks, self.folds)
        ranking, smallest = tested.score, self.cases.sizes.min() / self.cases.repeats
        return {
            "concordance" if self.cases.follow_up else "auc": ranking,
            # About the standard error, as Hanley and McNeil's is for a ranking near chance.
            "error": float(np.sqrt(ranking * (1 - ranking) / 3 * (1 / smallest + 1 / (len(y) - smallest)))),
            "balanced_accuracy": tested.balanced_accuracy,
            "accuracy": tested.accuracy,
            "cluster_accuracy": float(np.mean(grouped == y)),
            "ari": float(adjusted_rand_score(y, grouped)),
        }


@dataclass(frozen=True)
class WithoutOutcome:
    clusters: Reclusterer

    def __call__(self, weights: Sequence[np.ndarray]) -> Scores:
        silhouette, shuffled = self.clusters.silhouettes(weights[0])
        return {"gap": silhouette - shuffled, "silhouette": silhouette, "shuffled_silhouette": shuffled}


def curves(
    score: Scorer,
    weights: np.ndarray,
    data_orders: Sequence[np.ndarray],
    seed: int,
    progress: Callable[[float], None],
) -> dict[str, Any]:
    """Each score by the number of criteria kept. `weights` are the panel's, heaviest first.

    `chance` has, for each score, the share of random orders that do as well as the panel's over the
    whole curve, and the share that do as badly.
    """
    count = len(weights)
    known: dict[bytes, Scores] = {}
    sizes = np.unique(
        np.geomspace(1, count, MOST_SIZES).round() if count > MOST_SIZES else range(1, count + 1)
    ).astype(int)

    def curve(orders: Sequence[np.ndarray], worth: np.ndarray | float = 1.0) -> dict[str, np.ndarray]:
        found = []
        for size in sizes:
            kept = [np.isin(np.arange(count), order[:size]) * worth for order in orders]
            if (key := np.array(kept).tobytes()) not in known:
                progress(done)
                known[key] = score(kept)
            found.append(known[key])
        return {name: np.array([each[name] for each in found]) for name in found[0]}

    def panels(worth: np.ndarray | float) -> dict[str, np.ndarray]:
        own = [curve([order], worth) for order in _panels_orders(weights, seed)]
        return {name: np.mean([each[name] for each in own], axis=0) for name in own[0]}

    done, orders, chance = 0.0, _random_orders(count, seed), []
    lines = {"panel": panels(1.0), "weighted": panels(weights)}
    lines |= {"data": curve(data_orders)} if data_orders else {}
    for order in orders:
        chance.append(curve([order]))
        done = len(chance) / len(orders)
    random = {name: np.array([each[name] for each in chance]) for name in chance[0]}
    leads = {name: random[name].mean(axis=1) - lines["panel"][name].mean() for name in random}
    return {
        "sizes": sizes.tolist(),
        **{line: {name: values.tolist() for name, values in own.items()} for line, own in lines.items()},
        "random": {
            name: np.quantile(values, [0.05, 0.5, 0.95], axis=0).tolist() for name, values in random.items()
        },
        "orders": len(orders),
        "chance": {
            name: [float(np.mean(sign * lead >= -1e-12)) for sign in (1, -1)] for name, lead in leads.items()
        },
    }


def judged(found: dict[str, Any], rows: int) -> dict[str, Any]:
    """The verdict on the panel's order, and the fewest criteria that do about as well as its best cut."""
    score = next(name for name in ("concordance", "auc", "gap") if name in found["panel"])
    panel, (as_well, as_badly) = np.array(found["panel"][score]), found["chance"][score]
    if score != "gap":  # three standard errors, since this is the best of many
        lines = (found[line] for line in ("panel", "data"))
        signal = any(np.any(np.array(line[score]) - 0.5 > 3 * np.array(line["error"])) for line in lines)
    else:
        signal = max(panel.max(), max(found["random"][score][2])) > WEAK + 0.7 / rows**0.5
    verdict = "better" if as_well <= CHANCE else "worse" if as_badly <= CHANCE else "chance"
    if 1 / found["orders"] > CHANCE:
        verdict = "too-few"
    recommended = found["sizes"][int(np.argmax(panel >= panel.max() - LEEWAY))]
    return {
        "score": score,
        "verdict": verdict if signal else "no-signal",
        "p": as_well,
        "recommended": recommended if signal else None,
    }


def _panels_orders(weights: np.ndarray, seed: int) -> list[np.ndarray]:
    """Its own. Ties are broken several ways and back, or the order of the list would count as its choice."""
    weights = weights.round(9)
    if len(set(weights)) == len(weights):
        return [np.arange(len(weights))]
    turns = np.random.default_rng(seed).random((TIE_BREAKS, len(weights)))
    return [np.lexsort((sign * turn, -weights)) for turn in turns for sign in (1, -1)]


def _random_orders(count: int, seed: int) -> list[np.ndarray]:
    """The panel's own is among them, as a permutation test requires."""
    if count <= EVERY_ORDER_UP_TO:
        return list(map(np.array, permutations(range(count))))
    rng = np.random.default_rng(seed)
    return [np.arange(count), *(rng.permutation(count) for _ in range(99 if count <= MOST_SIZES else 39))]
