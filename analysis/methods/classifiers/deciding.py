"""Liu & Zhai's way from rules to a decision, carried on where their paper stops."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from analysis.methods.classifiers.decisions import Decisions
from analysis.methods.common.rules import Matcher, Rule, chunks, first_matches

STEPS = {
    "agreement": "The rules that match agree.",
    "possible": "Only possible rules match; this is the commonest class in the surest one’s rows.",
    "dependency": "The rules conflict; the dependency γ of the columns they do not share settles it.",
    "weights": "The rules conflict and γ ties; the weights of the columns they do not share settle it.",
    "strength": "The rules conflict and their columns tie; certainty × support settles it.",
    "size": "The rules conflict and tie at every step, so the larger class is taken.",
    "partial": "No rule matches in full; the nearest decide, by the importance of what they match.",
    "default": "No rule matches even in part, so the largest class is taken.",
}
TIE = 1e-9


class Judge:
    """`rules` come strongest first. `gammas` and `weights` are by column, and `sizes` by class.

    `decided` has the classes of the rows in which each rule, taken `surest_first`, is the surest to match.
    """

    def __init__(
        self,
        rules: Sequence[Rule],
        beta: float,
        gammas: np.ndarray,
        weights: np.ndarray,
        sizes: np.ndarray,
        decided: np.ndarray,
    ) -> None:
        self.surest_first, self.decided = surest_first(rules), decided
        self.matcher, self.gammas, self.weights, self.sizes = Matcher(rules), gammas, weights, sizes
        self.then = np.array([rule.then for rule in rules], np.int64)
        self.counts = np.array([rule.counts for rule in rules], float).reshape(-1, len(sizes))
        support = self.counts[np.arange(len(rules)), self.then]
        self.certainty = support / self.counts.sum(axis=1)
        self.strength, self.certain = self.certainty * support, self.certainty >= 1 - beta - TIE
        self.columns = np.array([condition.column for condition in self.matcher.conditions], int)

    def decide(self, values: np.ndarray) -> Decisions:
        n, matches = values.shape[1], self.matcher.by_rule(values)
        rules, rows = matches.tocoo().coords
        scores, steps = np.tile(self.sizes.astype(float), (n, 1)), np.full(n, "default", object)
        self._by_possible_rules(matches, scores, steps)
        self._by_certain_rules(rules[self.certain[rules]], rows[self.certain[rules]], scores, steps)
        fired = csr_array((np.ones(len(rows)), (rows, rules)), (n, len(self.then)))
        return Decisions(scores, steps, fired + self._by_partial_match(values, scores, steps))

    def _by_possible_rules(self, matches: csr_array, scores: np.ndarray, steps: np.ndarray) -> None:
        """γ says nothing of rules that disagree on the very same rows, but their counts do."""
        first = first_matches(matches[self.surest_first])
        rows = np.flatnonzero(first < len(self.then))
        own, whole = self.decided[first[rows]], self.counts[self.surest_first[first[rows]]]
        counts = np.where(own.any(axis=1, keepdims=True), own, whole)
        scores[rows], steps[rows] = counts + TIE * self.sizes / self.sizes.sum(), "possible"

    def _by_certain_rules(
        self, rules: np.ndarray, rows: np.ndarray, scores: np.ndarray, steps: np.ndarray
    ) -> None:
        votes, champions = np.zeros(scores.shape), np.full(scores.shape, len(self.then) - 1)
        np.add.at(votes, (rows, self.then[rules]), self.strength[rules])
        np.minimum.at(champions, (rows, self.then[rules]), rules)
        sides = (votes > 0).sum(axis=1)
        scores[sides == 1], steps[sides == 1] = votes[sides == 1], "agreement"
        open_rows, alive = np.flatnonzero(sides > 1), votes > 0
        for step in ("dependency", "weights", "strength", "size"):
            if not len(open_rows):
                return
            if step in ("dependency", "weights"):
                worth = self.gammas if step == "dependency" else self.weights - self.weights.min()
                merit = self._unshared(champions[open_rows], alive[open_rows], worth)
            else:
                merit = alive[open_rows] * (votes[open_rows] if step == "strength" else self.sizes)
            scores[open_rows], steps[open_rows] = merit, step
            alive[open_rows] &= merit >= merit.max(axis=1, keepdims=True) - TIE
            open_rows = open_rows[alive[open_rows].sum(axis=1) > 1]

    def _unshared(self, champions: np.ndarray, alive: np.ndarray, worth: np.ndarray) -> np.ndarray:
        """(rows, k): the most that a column is worth, of those in a class's strongest rule but not in all."""
        rules, conditions = self.matcher.uses(np.ones(len(self.columns)))[champions.ravel()].nonzero()
        used = np.zeros((champions.size, len(worth)), bool)
        used[rules, self.columns[conditions]] = True
        used = used.reshape(*champions.shape, -1)
        shared = (used | ~alive[..., None]).all(axis=1, keepdims=True)
        return alive * ((used & ~shared) * worth).max(axis=2)

    def _by_partial_match(self, values: np.ndarray, scores: np.ndarray, steps: np.ndarray) -> csr_array:
        """The rules that miss the fewest conditions vote, each with its coverage of the classes.

        A vote counts by the share of the rule's importance that the row meets, which is returned.
        A missing cell might have met its condition, and so counts as half met.
        """
        importance = self.gammas / (self.gammas.sum() or 1) + self.weights / self.weights.sum()
        uses, unmatched = (self.matcher.uses(importance[self.columns]), np.flatnonzero(steps == "default"))
        has, wholes = (uses > 0).astype(np.int16), 2 * np.diff(self.matcher.starts).astype(np.int16)
        fired = csr_array((len(steps), len(wholes)))
        for part in chunks(len(unmatched) * bool(len(wholes)), 1 + 4_000_000 // (len(wholes) or 1)):
            rows = unmatched[part]
            truths = self.matcher.truths(values[:, rows]).astype(np.int16)
            halves = np.maximum(2 * truths, np.isnan(values[:, rows])[self.columns])
            begun = has @ truths > 0
            missed = np.where(begun, wholes[:, None] - has @ halves, np.int16(2**14))
            rules, at = np.nonzero(begun & (missed == missed.min(axis=0)))
            shares = (uses[rules] * halves.T[at]).sum(axis=1) / 2 / uses.sum(axis=1)[rules]
            scores[rows[at]], steps[rows[at]] = 0, "partial"
            np.add.at(scores, rows[at], shares[:, None] * self.counts[rules] / np.maximum(self.sizes, 1))
            fired += csr_array((shares, (rows[at], rules)), fired.shape)
        return fired


def surest_first(rules: Sequence[Rule]) -> np.ndarray:
    return np.argsort([-rule.certainty for rule in rules], kind="stable")
