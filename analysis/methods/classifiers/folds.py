"""Which rows are held out together."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from analysis.methods.common.cases import check_classes, group_numbers
from analysis.methods.common.columns import as_codes
from fuzzyweb.errors import Refusal
from fuzzyweb.text import counted

FOLDS = 10
MANY_GROUPS = (
    200  # more than this even out when they are dealt, while scikit-learn would place each by a loop
)


def make_folds(y: Any, folds: int | None = None, groups: Any = None, seed: int = 0) -> np.ndarray:
    """Each row's fold, with the classes spread evenly and each group kept whole.

    By default there are ten, or as many as the largest class or the groups allow.
    """
    codes, members = as_codes(pd.Series(y))[0], group_numbers(groups)
    count = count_folds(y, folds, groups)
    if members is not None and members.max() >= MANY_GROUPS:
        return deal(codes, members, count, seed)
    splitter = StratifiedKFold if members is None else StratifiedGroupKFold
    found = np.empty(len(codes), int)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of a class below the folds
        splits = splitter(count, shuffle=True, random_state=seed).split(codes, codes, members)
        for fold, (_, test) in enumerate(splits):
            found[test] = fold
    return np.unique(found, return_inverse=True)[1]  # groups can leave a fold empty


def deal(y: np.ndarray, groups: np.ndarray | None, count: int, seed: int = 0) -> np.ndarray:
    """Each row's fold, as whole groups are shuffled and dealt like cards: class by class, and by size."""
    groups = np.arange(len(y)) if groups is None else groups
    _, first, members, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    order = np.lexsort((np.random.default_rng(seed).random(len(first)), sizes, y[first]))
    return np.argsort(order)[members] % count


def count_folds(y: Any, folds: int | None = None, groups: Any = None) -> int:
    """How many there will be. Refuses classes or groups too few for those asked for."""
    target = pd.Series(y)
    codes, classes = as_codes(target)
    check_classes(str(target.name or "class"), classes)
    sizes, members = np.bincount(codes), group_numbers(groups)
    if (folds and sizes.min() < folds) or sizes.max() < 2:
        small = f"The class “{classes[sizes.argmin()]}” has {counted(int(sizes.min()), 'row')}"
        advice = "Ask for fewer folds, or leave it out." if folds else "More rows are needed."
        raise Refusal(f"{small}, too few for {folds or 2} folds. {advice}", "folds")
    units = len(codes) if members is None else int(members.max()) + 1
    if units < (folds or 2):
        raise Refusal(f"{counted(units, 'group')} cannot fill {folds or 2} folds.", "group")
    return folds or min(FOLDS, int(sizes.max()), units)
