"""Forward selection of fuzzy rules. Each must lower the deviance by more than a charge.

A step narrows the candidates three times: a rough score statistic for all of them, by a few matrix
products; the exact one for a shortlist; and a refit for the best few.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import chdtrc, chdtri

from analysis.methods.additive.candidates import Candidate, candidates_of, degrees
from analysis.methods.additive.fitting import SCALE, Fit, Fitter
from analysis.methods.additive.likelihoods import Terms, likelihood_of
from analysis.methods.common.cases import Cases
from analysis.methods.common.steps import OnStep
from analysis.methods.terms import Term

MOST_CELLS = 25_000_000  # candidates × rows. Past this, each column keeps only its most telling.
PARENTS = 6  # rules that a second condition may be joined to
SHORTLIST = 32
REFITTED = 2
LEAST_CHARGE, PAIR_CHARGE, BEND_CHARGE = 0.5, 13.0, 1.25
WORTH_READING = 0.002  # of the deviance: in a long table, a real rule may still be too slight to list


class Found(NamedTuple):
    parts: tuple[Candidate, ...]
    score: int  # which it adds to
    charge: float


class Search:
    def __init__(self, cases: Cases, terms: Mapping[Any, Sequence[Term]], on_step: OnStep) -> None:
        self.cases, self.on_step = cases, on_step
        self.fitter = Fitter(likelihood_of(cases), cases.repeats)
        self.width, self.known = self.fitter.likelihood.width, dict[Candidate, np.ndarray]()
        self.fit = self.fitter.fit(Terms.intercepts(self.width, len(cases.y)), np.zeros(self.width))
        self.rules: list[Found] = []
        self.candidates, self.matrix = self._candidates(terms)
        self.squares = self.matrix**2
        self.columns = np.array([each.condition.column for each in self.candidates])
        self.bends = np.array([each.bends for each in self.candidates])
        self.slight = WORTH_READING * self.fit.point.deviance / cases.repeats

    def run(self, most: int) -> list[Found]:
        for _ in range(2 * most if self.candidates else 0):  # dropping rules could go round in circles
            self.on_step()
            if len(self.rules) == most or not self._add_best():
                break
            self._drop_needless()
        return self.rules

    def _candidates(self, terms: Mapping[Any, Sequence[Term]]) -> tuple[list[Candidate], np.ndarray]:
        values, n = self.cases.values, len(self.cases.y)
        by_column = [
            list(candidates_of(column, feature, values[column], terms.get(feature.name, ())))
            for column, feature in enumerate(self.cases.features)
        ]
        share = min(1, MOST_CELLS / (n * sum(map(len, by_column)) or 1))
        candidates, blocks = [], [np.empty((0, n), np.float32)]
        for own in filter(None, by_column):
            self.on_step()
            block = np.array([degrees(each.condition, values)[0] for each in own], np.float32)
            spread = block.std(axis=1)
            telling = np.abs(block @ self.fit.point.residuals.T).max(axis=1) / (spread + 1e-9)
            kept = np.argsort(-telling, kind="stable")[: max(2, int(share * len(own)))]
            kept = np.sort(kept[spread[kept] > 0])
            candidates += [own[at] for at in kept]
            blocks.append(block[kept])
        return candidates, np.vstack(blocks)

    def _charges(self) -> tuple[float, float]:
        """For a rule of one condition, and of two. They grow with the choice that chance is given.

        As in control of the false discovery rate, each rule found makes another less suspect. If the
        columns together say no more than noise would, the first rule must be beyond doubt by itself.
        """
        columns = len(self.cases.features)
        false_rules = min(0.5, 10 / columns) * (len(self.rules) + 1)
        single = chdtri(1, min(false_rules / (columns * self.width**0.5), 1))
        if not self.rules and not self._any_signal():
            single = chdtri(1, 0.1 / (self.width * len(self.candidates)))
        pair = chdtri(1, min(0.01 * self.width / (PARENTS * len(self.candidates)), 1))
        return max(LEAST_CHARGE, single, self.slight), max(PAIR_CHARGE, pair, 2 * self.slight)

    def _any_signal(self) -> bool:
        statistics = self._rough_statistics([])[:, 0, self.bends == 0] / self.cases.repeats
        return bool(chdtrc(statistics.size, statistics.sum()) < 0.05)

    def _add_best(self) -> bool:
        shortlist = list(self._shortlist())
        gains = self._statistics(self._terms(shortlist)) - [rule.charge for rule in shortlist]
        # The statistic understates a rule that nearly separates the classes, so near misses are refitted.
        hopeful = [shortlist[at] for at in np.argsort(-gains, kind="stable")[:REFITTED] if gains[at] > -2]
        fits = {rule: self._with(rule) for rule in hopeful}
        best = min(fits, key=lambda rule: fits[rule].loss + rule.charge, default=None)
        if best is None or fits[best].loss + best.charge >= self.fit.loss:
            return False
        if len(best.parts) == 2:  # the opposite says the same, and may do so with smaller weights
            twin = best._replace(parts=(best.parts[0], best.parts[1].flipped()))
            fits[twin] = self._with(twin)
            best = min(best, twin, key=lambda rule: fits[rule].loss)
        self.rules, self.fit = [*self.rules, best], fits[best]
        return True

    def _drop_needless(self) -> None:
        """A later rule can do the work of an earlier one."""
        while len(self.rules) > 1:
            wald = (self.fit.weights**2 / self.fitter.variances(self.fit))[self.width : -1]
            weakest = int(wald.argmin())
            if wald[weakest] > LEAST_CHARGE:
                return
            rest = np.delete(np.arange(len(self.fit.weights)), self.width + weakest)
            without = self.fitter.fit(self.fit.terms[rest], self.fit.weights[rest])
            if without.loss - self.fit.loss > LEAST_CHARGE * self.cases.repeats:
                return
            self.fit = without
            del self.rules[weakest]

    def _shortlist(self) -> Iterator[Found]:
        """The best for each column, alone or joined to a parent, by a statistic that ignores other rules."""
        singles = [rule.parts[0] for rule in self.rules if len(rule.parts) == 1]
        parents = list(dict.fromkeys(each for each in singles if each.condition.sign != "missing"))[:PARENTS]
        parents += [parent.flipped() for parent in parents]
        statistics, (single, pair) = self._rough_statistics(parents), self._charges()
        charges = np.where(np.arange(len(parents) + 1)[:, None], pair, single) + BEND_CHARGE * self.bends
        charges *= self.cases.repeats
        gains = statistics - charges
        for at, parent in enumerate(parents, 1):
            gains[:, at, self.columns == parent.condition.column] = -np.inf
        best_scores, gains = gains.argmax(axis=0), gains.max(axis=0)
        alone = np.argsort(-gains[0], kind="stable")
        leaders = alone[np.sort(np.unique(self.columns[alone], return_index=True)[1])]
        for at in dict.fromkeys([*alone[: SHORTLIST // 4], *leaders[:SHORTLIST]]):
            yield Found((self._rarer_side(at),), best_scores[0, at], charges[0, at])
        joined = gains[1:].ravel()
        for place in np.argpartition(-joined, min(SHORTLIST // 2, len(joined)) - 1)[: SHORTLIST // 2]:
            row, at = divmod(int(place), len(self.candidates))
            if joined[place] > -np.inf:
                parts = parents[row], self._rarer_side(at)
                yield Found(parts, best_scores[row + 1, at], charges[row + 1, at])

    def _rough_statistics(self, parents: list[Candidate]) -> np.ndarray:
        """(scores, 1 + parents, candidates), with each candidate centred within its parent."""
        point, n = self.fit.point, len(self.cases.y)
        inside = np.array([np.ones(n), *map(self._degrees, parents)], np.float32)
        pulls = (point.residuals.astype(np.float32)[:, None] * inside).reshape(-1, n)
        spreads = (point.variances.astype(np.float32)[:, None] * inside**2).reshape(-1, n)
        slopes, sums = np.split(np.vstack([pulls, spreads]) @ self.matrix.T, 2)
        means = sums / (spreads.sum(axis=1, keepdims=True) + 1e-9)
        slopes -= means * pulls.sum(axis=1, keepdims=True)
        variances = np.maximum(spreads @ self.squares.T - means * sums, 0) + 2 / SCALE**2
        return (slopes**2 / variances).reshape(self.width, len(inside), -1)

    def _statistics(self, new: Terms) -> np.ndarray:
        """Rao's, for each new term given those in the model."""
        fit, old = self.fit, len(self.fit.weights)
        information = fit.point.information(fit.terms + new)
        shared = information[:old, old:]
        explained = shared * np.linalg.solve(information[:old, :old] + np.diag(fit.precisions), shared)
        variances = information.diagonal()[old:] - explained.sum(axis=0)
        return fit.point.gradient(new) ** 2 / (variances + 2 * self.cases.repeats / SCALE**2)

    def _with(self, rule: Found) -> Fit:
        return self.fitter.fit(self.fit.terms + self._terms([rule]), np.append(self.fit.weights, 0))

    def _terms(self, rules: Sequence[Found]) -> Terms:
        values = np.ones((len(rules), len(self.cases.y)))
        for row, rule in zip(values, rules, strict=True):
            for part in rule.parts:
                row *= self._degrees(part)
        return Terms(values, np.array([rule.score for rule in rules]))

    def _rarer_side(self, at: int) -> Candidate:
        """A rule reads best when it speaks of the exception. An even ramp reads best as “high”."""
        candidate = self.candidates[at]
        most = 0.6 if candidate.condition.sign == "ramp" else 0.5
        return candidate if self._degrees(candidate).mean() <= most else candidate.flipped()

    def _degrees(self, candidate: Candidate) -> np.ndarray:
        if candidate not in self.known:
            self.known[candidate] = degrees(candidate.condition, self.cases.values)[0].astype(np.float32)
        return self.known[candidate]
