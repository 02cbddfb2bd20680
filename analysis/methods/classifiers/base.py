"""What every classifier shares: reading its input, deciding with reasons, and being stored as data."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from analysis.methods.classifiers.calibration import Calibration
from analysis.methods.classifiers.decisions import Decisions
from analysis.methods.classifiers.folds import deal
from analysis.methods.classifiers.horizon import by_horizon
from analysis.methods.classifiers.unknown import COMPLETIONS, Profiles
from analysis.methods.common.blas import one_blas_thread
from analysis.methods.common.cases import UNSEEN, Cases, read_values
from analysis.methods.common.compiled import in_threads
from analysis.methods.common.features import Feature, Weights, as_frame
from analysis.methods.common.rules import ABOUT_GAPS, CHUNK, Matcher, Rule, chunks, in_words
from analysis.methods.common.steps import OnStep, ignore
from fuzzyweb.errors import Refusal
from fuzzyweb.text import listed

CELLS = 16_000_000  # rows × classes × columns, at a time
INNER_FOLDS = 4
FEWEST_CALIBRATED = 30  # rows. With fewer, the model's own smoothed shares are all that there is.
ENOUGH_HELD_OUT = 1_500  # rows, after which no further inner fold is fitted
SHARED_STEPS = {
    "unknown": "A cell is unknown, so the answer is averaged over the values that it is likely to have.",
    "outweighed": "The model leans another way, but on unseen rows such leanings were mostly wrong.",
}
# What a model that was stored before calibration came does not have. It decides as it did.
UNCALIBRATED = {"event": 0, "horizon": None, "calibration": None, "profiles": None}

# Takes weights, by the places of columns, and gives (n, k) scores.
type OnSubset = Callable[[Mapping[int, float]], np.ndarray]


class Classifier(ClassifierMixin, BaseEstimator):
    """Takes arrays, or frames with numbers, categories and missing cells.

    Attributes
    ----------
    rules_ : what it learnt, as rules with their counts.
    learnt_ : whatever else it needs in order to decide, as plain data.
    event_ : the place of the class whose risk is spoken of.
    horizon_ : if it learnt from times, the time by which its risks are given.
    """

    STEPS: Mapping[str, str]  # each way in which its own decision can be settled, in words
    GAINS_FROM_THREADS = True  # it learns mostly in kernels, which let go of the interpreter
    FITS_LIKELIHOOD = False  # so it gives probabilities by itself, and can learn from censored times
    weights: Weights = None
    calibrate = False
    rules_: list[Rule]
    calibration_: Calibration | None
    profiles_: Profiles | None

    def fit(
        self,
        X: Any,
        y: Any,
        *,
        event: Any = None,
        time: Any = None,
        horizon: float | None = None,
        groups: Any = None,
        on_step: OnStep = ignore,
    ) -> Self:
        """Learn from these rows.

        Parameters
        ----------
        X, y : the table, and each row's class.
        event : the class whose risk is spoken of. By default a “yes”, or else the rarest.
        time : how long each row was followed. `y` then says whether that ended in the event.
        horizon : the time by which risks are given. By default, about the median.
        groups : each row's person, where people have several rows.
        on_step : called between short pieces of work. It may raise, to cancel.
        """
        cases = self.cases_of(X, y, event=event, time=time, horizon=horizon, groups=groups)
        return self.fit_cases(cases, on_step)

    def cases_of(self, X: Any, y: Any, **outcome: Any) -> Cases:
        """The arguments of `fit`, checked and read."""
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        if not isinstance(getattr(y, "dtype", None), pd.CategoricalDtype | pd.StringDtype):
            y = pd.Series(column_or_1d(y, warn=True), name=getattr(y, "name", None))
            check_classification_targets(y)
        return Cases.of(self._frame(X, reset=True), y, self.weights, **outcome)

    @one_blas_thread()
    def fit_cases(self, cases: Cases, on_step: OnStep = ignore) -> Self:
        self.horizon_ = cases.follow_up and cases.follow_up.horizon
        cases = cases if self.FITS_LIKELIHOOD else by_horizon(cases)
        self._fit_once(cases, on_step)
        self.profiles_ = Profiles.of(cases) if self.rules_ else None
        if self.calibrate:
            self.calibration_ = self._calibration(cases, on_step)
        return self

    def decide(self, X: Any) -> Decisions:
        check_is_fitted(self)
        return self.decide_values(read_values(self.features_, self._frame(X, reset=False)))

    def decide_values(self, values: np.ndarray) -> Decisions:
        decisions = self._uncalibrated(values, as_evidence=bool(self.calibration_))
        chances, steps = decisions.memberships, decisions.steps
        if self.calibration_:
            chances = self.calibration_.probabilities(np.log(chances))
            steps = np.where(
                (chances.argmax(axis=1) != decisions.y) & (steps != "unknown"), "outweighed", steps
            )
        # Where nothing at all is known, the classes' own shares are exact, and completions only near them.
        chances[(steps == "unknown") & np.isnan(values).all(axis=0)] = self.sizes_ / self.sizes_.sum()
        return replace(decisions, memberships=chances, steps=steps)

    def on_subsets(self, train: Cases, values: np.ndarray) -> OnSubset:
        """Its own scores for these (d, n) values, had it learnt from only some columns."""

        def score(weights: Mapping[int, float]) -> np.ndarray:
            model = clone(self)._fit_once(train.weighed(weights), ignore)
            return model.decide_values(values[list(weights)]).memberships

        return score

    def predict(self, X: Any) -> np.ndarray:
        places = self.decide(X).y
        return self.classes_[places]

    def predict_proba(self, X: Any) -> np.ndarray:
        """For each row, the probability of each of `classes_`."""
        return self.decide(X).memberships

    def explain(self, X: Any) -> list[str]:
        """For each row, why it got its class."""
        decisions = self.decide(X)
        return [self.because(decisions, row) for row in range(len(decisions.steps))]

    def because(self, decisions: Decisions, row: int) -> str:
        """The step that settled it, and the rules that apply."""
        return " ".join([*self._step_in_words(decisions, row), *self._reasons(decisions, row)])

    @classmethod
    def steps(cls) -> dict[str, str]:
        return {**cls.STEPS, **SHARED_STEPS}

    @property
    def spoken(self) -> list[Feature]:
        """The columns, as the rules speak of them."""
        return self.features_

    @property
    def needed_columns(self) -> list[int]:
        """The places of those that its decisions rest on. None are listed if it has no rules."""
        return sorted({condition.column for rule in self.rules_ for condition in rule.conditions})

    def text(self, rule: Rule) -> str:
        return f"If {self.when(rule)}, then {self.conclusion(rule)}"

    def when(self, rule: Rule) -> str:
        return in_words(rule.conditions, self.spoken)

    def conclusion(self, rule: Rule) -> str:
        return self.class_in_words(rule)

    def class_in_words(self, rule: Rule) -> str:
        name = str(self.classes_[rule.then])
        spaced = rule.sign != "=" and " " in name  # or “≤ 3 to under 5” would read as “≤ 3”
        return f"{self.target_} {rule.sign} {f'“{name}”' if spaced else name}"

    def about(self) -> dict[str, Any]:
        """What there is to report besides the rules, as plain data in which columns go by name."""
        return {}

    def matches(self, rules: Sequence[Rule], values: np.ndarray) -> sparse.csr_array:
        """(rules, n): which rows of these (d, n) values meet which of its rules."""
        return Matcher(rules).by_rule(values)

    def read(self, X: Any, places: Sequence[int] | None = None) -> np.ndarray:
        """(d, n) values, as the rules take them: of every column, or of those at these places."""
        check_is_fitted(self)
        features = self.features_ if places is None else [self.features_[at] for at in places]
        return read_values(features, self._frame(X, reset=False))

    def to_data(self) -> dict[str, Any]:
        """The fitted classifier, ready for JSON."""
        check_is_fitted(self)
        return {
            "params": self.get_params(),
            "features": list(map(asdict, self.features_)),
            "target": self.target_,
            "classes": self.classes_.tolist(),
            "sizes": self.sizes_.tolist(),
            "rules": self.rules_,
            "learnt": self.learnt_,
            "event": self.event_,
            "horizon": self.horizon_,
            "calibration": self.calibration_,
            "profiles": self.profiles_ and self.profiles_.to_data(),
        }

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        self, data = cls(**data["params"]), {**UNCALIBRATED, **data}
        self.features_, self.target_ = (list(map(Feature.from_data, data["features"])), data["target"])
        self.classes_, self.sizes_ = np.array(data["classes"]), np.array(data["sizes"])
        self.rules_, self.learnt_ = list(map(Rule.from_data, data["rules"])), data["learnt"]
        self.event_, self.horizon_ = data["event"], data["horizon"]
        self.calibration_ = data["calibration"] and Calibration(*data["calibration"])
        self.profiles_ = data["profiles"] and Profiles.from_data(data["profiles"])
        return self

    # What each classifier supplies, or may change.

    def _learn(self, cases: Cases, on_step: OnStep) -> tuple[list[Rule], dict[str, Any]]:
        raise NotImplementedError

    def _decide(self, values: np.ndarray) -> Decisions:
        """Its memberships are its own scores, which need not sum to 1."""
        raise NotImplementedError

    def _evidence(self, own: Decisions) -> np.ndarray:
        """(n, k) above 0, in proportion to its belief in each class. By default its scores count rows."""
        return own.memberships + 0.5

    def _inner_model(self) -> Self:
        """An unfitted copy that will learn as this one did."""
        return clone(self)

    def _is_exact(self) -> bool:
        """Whether its decisions follow from a definition, which calibration must leave as they are."""
        return False

    def _reads_gaps(self, had_gaps: np.ndarray) -> np.ndarray:
        """The columns in which it has learnt what a missing cell means."""
        about_gaps = {c.column for rule in self.rules_ for c in rule.conditions if c.sign in ABOUT_GAPS}
        return had_gaps & np.isin(np.arange(len(had_gaps)), list(about_gaps))

    def _step_in_words(self, decisions: Decisions, row: int) -> list[str]:
        if decisions.steps[row] != "unknown":
            return [self.steps()[decisions.steps[row]]]
        names = listed(str(self.features_[at].name) for at in np.flatnonzero(decisions.unknown[:, row]))
        return [f"Not known: {names}. The answer is averaged over the likely values."]

    def _reasons(self, decisions: Decisions, row: int) -> list[str]:
        """The fullest rule for the decision, and against it."""
        fired, decided, sentences = decisions.rules_of(row), int(decisions.memberships[row].argmax()), []
        for side, agree in (("For", True), ("Against", False)):
            if own := [at for at in fired if self.rules_[at].allows(decided) == agree]:
                degree = f", at {fired[own[0]]:.0%}" if fired[own[0]] < 0.995 else ""
                more = f", and {len(own) - 1:,} more" if len(own) > 1 else ""
                sentences.append(
                    f"{side}: rule {own[0] + 1}{degree} ({self.text(self.rules_[own[0]])}){more}."
                )
        return sentences

    # What is the same for all.

    def _fit_once(self, cases: Cases, on_step: OnStep) -> Self:
        for feature in cases.features:
            feature.check_levels()
        self.features_, self.classes_, self.target_ = cases.features, cases.classes, cases.target
        self.sizes_, self.event_ = cases.sizes, cases.event
        self.calibration_, self.profiles_ = None, None
        self.rules_, self.learnt_ = self._learn(cases, on_step)
        return self

    def _calibration(self, cases: Cases, on_step: OnStep) -> Calibration:
        """From what models like this one say of rows that they have not seen."""
        folds, evidence, y = deal(cases.y, cases.groups, INNER_FOLDS), [], np.empty(0, int)
        for fold in range(INNER_FOLDS if len(cases.y) >= FEWEST_CALIBRATED else 0):
            train, test = cases.take(folds != fold), cases.take(folds == fold).sample(4 * ENOUGH_HELD_OUT, 0)
            if len(y) >= ENOUGH_HELD_OUT or not len(test.y) or np.count_nonzero(train.sizes) < 2:
                continue
            with suppress(Refusal):  # such as too few complete rows, in just this part of the table
                inner = self._inner_model()._fit_once(train, on_step)
                inner.profiles_ = Profiles.of(train) if np.isnan(test.values).any() else None
                evidence.append(np.log(inner._uncalibrated(test.values, as_evidence=True).memberships))
                y = np.append(y, test.y)
        if len(y) < FEWEST_CALIBRATED:
            return Calibration.neutral(cases.k)
        return Calibration.fit(np.vstack(evidence), y, cases.repeats, keep_decisions=self._is_exact())

    def _uncalibrated(self, values: np.ndarray, *, as_evidence: bool) -> Decisions:
        """A row with an unknown cell gets the mean of the decisions on its likely completions."""
        unknown, n = self._unknown(values), values.shape[1]
        copies = np.where(unknown.any(axis=0), COMPLETIONS, 1)

        def decide(rows: np.ndarray) -> Decisions:
            own, open_rows = np.repeat(values[:, rows], copies[rows], axis=1), rows[copies[rows] > 1]
            if self.profiles_ and len(open_rows):
                completed = self.profiles_.completions(values[:, open_rows], unknown[:, open_rows])
                own[:, np.repeat(copies[rows] > 1, copies[rows])] = completed
            found = self._decide(own)
            scores = self._evidence(found) if as_evidence else found.memberships
            found = replace(found, memberships=scores / scores.sum(axis=1, keepdims=True))
            return found.averaged(copies[rows]) if len(open_rows) else found

        size = min(CHUNK, 1 + CELLS // (len(self.classes_) * len(values)))
        ends = np.searchsorted(copies.cumsum(), [part.start for part in chunks(copies.sum(), size)][1:])
        first, *rest = np.split(np.arange(n), np.unique(ends[ends > 0]))
        # The first goes alone, and fills whatever the model caches.
        parts = [decide(first), *(in_threads(decide, rest) if rest else ())]
        return Decisions(
            np.vstack([part.memberships for part in parts]),
            np.concatenate([part.steps for part in parts]),
            sparse.vstack([part.fired for part in parts], "csr") if rest else parts[0].fired,
            values,
            unknown,
        )

    def _unknown(self, values: np.ndarray) -> np.ndarray:
        """(d, n): the missing cells and unseen categories, in the columns that its rules speak of."""
        if not self.profiles_:
            return np.zeros(values.shape, bool)
        used = np.isin(np.arange(len(values)), self.needed_columns)[:, None]
        gaps, nominal = np.isnan(values), np.array([[f.kind == "nominal"] for f in self.features_])
        # With more gaps than any row that was learnt from, they mean “not asked” and say nothing.
        usual = gaps.sum(axis=0) <= self.profiles_.most_gaps
        telling = np.outer(self._reads_gaps(self.profiles_.had_gaps), usual)
        return used & ((gaps & ~telling) | (nominal & (values == UNSEEN)))

    def _frame(self, X: Any, *, reset: bool) -> pd.DataFrame:
        """A frame's columns go by name. An array's are numbers, called x0, x1 and so on."""
        if isinstance(X, pd.DataFrame):
            if reset:
                self.n_features_in_, self.inputs_ = X.shape[1], list(X)
            return as_frame(X)
        array = validate_data(self, X, reset=reset, dtype=None, ensure_all_finite="allow-nan")
        if reset:
            self.inputs_ = [f"x{at}" for at in range(array.shape[1])]
        names = getattr(self, "inputs_", None) or [feature.name for feature in self.features_]
        return pd.DataFrame(array, columns=names, copy=False).infer_objects()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


def strongest_first(rules: list[Rule]) -> list[Rule]:
    return sorted(rules, key=lambda rule: -rule.certainty * rule.support)
