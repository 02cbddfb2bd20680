"""Rows with known classes, as the supervised methods take them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from analysis.methods.common.columns import as_codes
from analysis.methods.common.events import event_class, events
from analysis.methods.common.features import Feature, Weights, as_frame, features_and_values
from analysis.methods.common.follow_up import FollowUp
from fuzzyweb.errors import Refusal

UNSEEN = -1  # a category that was not among the levels: it equals none, yet is not missing


@dataclass(frozen=True)
class Cases:
    features: list[Feature]
    values: np.ndarray  # (d, n), as `read_values` gives them
    classes: np.ndarray  # lowest first, if they have an order
    y: np.ndarray  # (n,) places among the classes
    target: str
    event: int = 0  # the class whose risk is spoken of
    groups: np.ndarray | None = None  # (n,) rows with the same number are of one person, or are copies
    follow_up: FollowUp | None = None

    @classmethod
    def of(
        cls,
        X: Any,
        y: Any,
        weights: Weights = None,
        *,
        event: Any = None,
        groups: Any = None,
        time: Any = None,
        horizon: float | None = None,
    ) -> Self:
        frame, target = as_frame(X), pd.Series(y, copy=False)
        codes, classes = as_codes(target)
        name = "class" if target.name is None else str(target.name)
        if len(codes) != len(frame):
            raise Refusal(f"There are {len(frame):,} rows but {len(codes):,} classes.", "target")
        if (codes < 0).any():
            raise Refusal(f"Row {target.index[codes.argmin()]} has no “{name}”.", "target")
        check_classes(name, classes)
        features, values = features_and_values(frame, weights)
        if not features:
            raise Refusal("There is no column to work from.", "columns")
        place, follow_up = event_class(classes.tolist(), np.bincount(codes).tolist(), event), None
        if time is not None:
            if len(classes) > 2:
                raise Refusal(f"With a time, “{name}” must say only whether the event happened.", "time")
            if event is None:
                events(pd.Series(classes, name=name), None)  # which refuses words that leave it in doubt
            follow_up = FollowUp.of(time, codes == place, horizon)
        return cls(
            features, values, np.asarray(classes), codes, name, place, group_numbers(groups), follow_up
        )

    @property
    def k(self) -> int:
        return len(self.classes)

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.y, minlength=self.k)

    @cached_property
    def outcomes(self) -> np.ndarray:
        """The classes. With censored times, an event after the horizon is not counted."""
        if not self.follow_up:
            return self.y
        return np.where(self.follow_up.time <= self.follow_up.horizon, self.y, 1 - self.event)

    @cached_property
    def outcome_weights(self) -> np.ndarray:
        """How many rows each of the `outcomes` stands for: 0 if the row was lost before the horizon."""
        return self.follow_up.weights(self.y == self.event) if self.follow_up else np.ones(len(self.y))

    @cached_property
    def repeats(self) -> float:
        """How many rows hold one row's worth of evidence: a group's size, if its rows share an outcome."""
        if self.groups is None:
            return 1.0
        outcomes = len(np.unique(self.groups * self.k + self.y))
        shared = outcomes < 1.05 * len(np.unique(self.groups))
        return len(self.y) / outcomes if shared and len(self.y) >= 1.5 * outcomes else 1.0

    def take(self, rows: np.ndarray | slice) -> Self:
        return replace(
            self,
            values=np.ascontiguousarray(self.values[:, rows]),
            y=self.y[rows],
            groups=None if self.groups is None else self.groups[rows],
            follow_up=self.follow_up and self.follow_up.take(rows),
        )

    def weighed(self, weights: Mapping[int, float]) -> Self:
        """Just the columns at these places."""
        features = [replace(self.features[at], weight=weight) for at, weight in weights.items()]
        return replace(self, features=features, values=self.values[list(weights)])

    def sample(self, most: int, seed: int) -> Self:
        if len(self.y) <= most:
            return self
        return self.take(np.sort(np.random.default_rng(seed).permutation(len(self.y))[:most]))

    def complete_rows(self) -> np.ndarray:
        rows = np.flatnonzero(~np.isnan(self.values).any(axis=0))
        if len(np.unique(self.y[rows])) < 2:
            problem = f"Only {len(rows):,} rows have no missing cell, and they hold under two classes."
            raise Refusal(f"{problem} Treat missing cells another way.", "missing")
        return rows


def check_classes(name: str, classes: Sequence[Any] | pd.Index) -> None:
    if len(classes) < 2:
        found = f"only one class, “{classes[0]}”" if len(classes) else "no values"
        raise Refusal(f"“{name}” has {found}, so there is nothing to tell apart.", "target")


def group_numbers(groups: Any) -> np.ndarray | None:
    """Each row's group, from 0. A row with none is a group by itself."""
    if groups is None:
        return None
    members, names = pd.factorize(pd.Series(groups))
    return np.where(members < 0, len(names) + np.cumsum(members < 0) - 1, members)


def read_values(features: Sequence[Feature], frame: pd.DataFrame) -> np.ndarray:
    """(d, n) numbers, or positions among the levels. NaN marks a missing cell."""
    values = np.empty((len(features), len(frame)))
    for row, feature in zip(values, features, strict=True):
        row[:] = feature.read(frame)[:, 0]
        if feature.kind == "nominal" and (unknown := np.isnan(row)).any():
            row[unknown & frame[feature.name].notna().to_numpy()] = UNSEEN
    return values
