"""From a job's settings to its space, the rows that it is judged on, and the k worth trying."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from analysis.methods.clustering.cmeans import FuzzyCMeans
from analysis.methods.clustering.fcmax import FCMax
from analysis.methods.clustering.kmeans import KMeans
from analysis.methods.clustering.medoids import KMedoids
from analysis.methods.clustering.rows import cell_codes, distinct_rows
from analysis.methods.clustering.spaces import Compared, Encoded, Space
from analysis.methods.clustering.trees import Hierarchical, Indiscernibility, threshold_for
from analysis.methods.common.encoding import Encoder
from analysis.methods.common.steps import OnStep
from fuzzyweb.errors import Refusal, check_choice

METHODS = {
    "fcm": FuzzyCMeans,
    "kmeans": KMeans,
    "fcmax": FCMax,
    "medoids": KMedoids,
    "hierarchical": Hierarchical,
    "indiscernibility": Indiscernibility,
}
MOST_TRIED = 8
MAX_K = 100


def estimator(method: str, k: int | None, seed: int, **settings: Any) -> Any:
    """The method's estimator, with those of the settings that it has."""
    check_choice("method", method, METHODS)
    if k is not None and not (isinstance(k, Integral) and k >= 2):
        raise Refusal("The number of clusters must be a whole number, 2 or more.", "k")
    if not 0 <= seed < 2**32:
        raise Refusal(f"The seed must be a whole number from 0 to {2**32 - 1:,}.", "seed")
    made = METHODS[method](k or 2, random_state=seed)
    given = {name for name, value in settings.items() if value is not None} & set(made.get_params())
    if k and "threshold" in given:
        raise Refusal("Give the number of clusters or a threshold, but not both.", "threshold")
    return made.set_params(**{name: settings[name] for name in given})


def space_for(method: Any, encoder: Encoder, frame: pd.DataFrame, on_step: OnStep) -> Space:
    """`frame` has just the columns that the fitted encoder uses."""
    if isinstance(method, FuzzyCMeans):
        return Encoded(method, encoder)
    weights = encoder.weights and {name: encoder.weights[name] for name in frame}
    similarity = method.unfitted_similarity().set_params(weights=weights, terms=encoder.terms)
    return Compared(method, similarity.fit(frame, on_step=on_step))


def well_filled(sample: pd.DataFrame, k: int) -> np.ndarray:
    """Which rows have at least half as many cells as the median row; all, if too few of those differ.

    A row with a cell or two is perfectly similar to very many, so it would be chosen as a medoid,
    or chain every group together.
    """
    codes = cell_codes(sample)
    cells = np.isfinite(codes).sum(axis=1)
    enough = cells >= np.median(cells) / 2
    return enough | (len(distinct_rows(codes[enough], k)) < k)


def usual_ks(sample: pd.DataFrame) -> list[int]:
    """From 2 up, while there are distinct rows to go round, and three for each cluster."""
    most = min(len(distinct_rows(cell_codes(sample), MOST_TRIED)), len(sample) // 3)
    return list(range(2, max(most, 2) + 1))


def worth_trying(space: Space, sample: pd.DataFrame, k: int | None) -> list[int]:
    method = space.method
    if isinstance(method, Hierarchical) and method.threshold is not None:
        tree = method.grow(space.table(sample))
        return [_usable(method.count(tree), tree)]
    return [int(k)] if k else usual_ks(sample)


def _usable(k: int, tree: np.ndarray) -> int:
    if k < 2:
        raise Refusal(
            "At this threshold all rows fall into one cluster. "
            f"They begin to part below {threshold_for(tree, 2):.3g}.",
            "threshold",
        )
    if k > MAX_K:
        raise Refusal(
            f"This threshold gives {k:,} clusters, and the limit is {MAX_K}. "
            f"Choose one above {threshold_for(tree, MAX_K + 1):.3g}.",
            "threshold",
        )
    return k
