"""Every measure of similarity, in one compiled loop.

Each column gives a distance d from 0 to 1, by one of five rules:

    DIFFERENCE  min(|x − y|, 1), of numbers and ranks ÷ their range
    MATCH       the same of categories' codes, which makes it 0 or 1
    TABLE       looked up, for categories that are compared by their context
    GEOMETRIC   √(Σ(a − b)² / T), of the memberships in T terms
    TVERSKY     1 − |A∩B| / (|A∩B| + α|A − B| + β|B − A|), of the same

The column's similarity is S = (1 − d)/(1 + κd); Tversky's is 1 − d. A missing cell, the only
value for which x ≠ x, leaves its column out of the aggregate.

"euclidean-hamming" aggregates 1 − S by its weighted root mean square over numbers, ranks and terms,
and by its weighted mean over categories. Each part then counts by its columns' total weight.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from analysis.methods.common.compiled import in_order, in_threads

DIFFERENCE, MATCH, TABLE, GEOMETRIC, TVERSKY = range(5)
AGGREGATIONS = ("average", "minimum", "min-max", "euclidean-hamming")
AVERAGE, MINIMUM, MIN_MAX, EUCLIDEAN_HAMMING = range(4)
NOTHING_IN_COMMON = 0.0  # the similarity of two rows that have no column filled in together

BLOCK = 256  # rows of b at a time, so that they and their sums stay in the cache
PART = 4_000_000  # the fewest pairs × columns that are worth a thread's while


@dataclass(frozen=True, eq=False)
class Rows:
    """Prepared rows. `values` is (width, n): each column's cells lie side by side in memory."""

    values: np.ndarray

    def __len__(self) -> int:
        return self.values.shape[1]

    def __getitem__(self, index: Any) -> Rows:
        chosen = self.values[:, index]
        return Rows(np.ascontiguousarray(chosen if chosen.ndim == 2 else chosen[:, None]))


class Plan(NamedTuple):
    """What the kernel is to do."""

    # A row for each column: its rule, its first row in `Rows.values`, its number of terms or
    # categories, and where its distances start in `tables`.
    layout: np.ndarray
    weights: np.ndarray
    tables: np.ndarray
    kappa: float = 0.0
    alpha: float = 1.0
    beta: float = 1.0
    aggregation: int = AVERAGE
    nothing: float = NOTHING_IN_COMMON


def compare(a: Rows, b: Rows, plan: Plan) -> np.ndarray:
    """The (len a, len b) similarities."""
    if len(b) < min(len(a), BLOCK // 8):  # the inner loops run along b, and are slow if short
        return compare(b, a, plan._replace(alpha=plan.beta, beta=plan.alpha)).T.copy()
    out = np.empty((len(a), len(b)))
    mirror = a is b and plan.alpha == plan.beta

    work = out.size * len(a.values)
    step = BLOCK * -(-PART * len(b) // (work * BLOCK)) if work >= 2 * PART else len(b) or 1

    def over(start: int) -> None:
        _compare(a.values, b.values, start, min(start + step, len(b)), mirror, out, *plan)

    # Last first: in a mirrored matrix, those parts are the longest.
    list(in_threads(over, range(0, len(b), step)[::-1], step < len(b)))
    return out


def warm_up() -> None:
    """Compile the kernel, or load it from numba's cache, so that no run has to wait for it."""
    row = Rows(np.zeros((1, 1)))
    compare(row, row, Plan(np.array([[DIFFERENCE, 0, 1, 0]]), np.ones(1), np.empty(0)))


@in_order
def _compare(
    a: np.ndarray,
    b: np.ndarray,
    start: int,
    stop: int,
    mirror: bool,
    out: np.ndarray,
    layout: np.ndarray,
    weights: np.ndarray,
    tables: np.ndarray,
    kappa: float,
    alpha: float,
    beta: float,
    aggregation: int,
    nothing: float,
) -> None:
    """Fill out[:, start:stop]. With `mirror`, a is b, and each pair is worked out only once.

    It aggregates 1 − S, so that equal rows come out at exactly 1. Every innermost loop runs
    along the rows of b, and is written so that it uses vector instructions.
    """
    d, shared, total = np.empty(BLOCK), np.empty(BLOCK), np.empty(BLOCK)
    counted, least, most = np.empty(BLOCK), np.empty(BLOCK), np.empty(BLOCK)
    squares, squared = np.empty(BLOCK), np.empty(BLOCK)  # Σ weight·d², and Σ weight of those
    gower = aggregation == AVERAGE and kappa == 0
    for c in range(len(layout)):
        gower &= layout[c, 0] in (DIFFERENCE, MATCH)
    for first in range(start, stop, BLOCK):
        n = min(BLOCK, stop - first)
        # Where every column counts for every row of b, the distances go straight to the total.
        direct = gower and not _has_gap(b, first, n)
        for i in range(first + n if mirror else a.shape[1]):
            everyones = 0.0  # the weight that is counted for all
            for j in range(n):
                total[j], counted[j] = 0.0, 0.0
            if aggregation in (MINIMUM, MIN_MAX):
                least[:n], most[:n] = 1.0, 0.0
            if aggregation == EUCLIDEAN_HAMMING:
                squares[:n], squared[:n] = 0.0, 0.0
            for c in range(len(layout)):
                rule, at, size, table = layout[c, 0], layout[c, 1], layout[c, 2], layout[c, 3]
                x, y, weight = a[at, i], b[at, first : first + n], weights[c]
                if x != x:
                    continue

                if direct:
                    for j in range(n):
                        total[j] += weight * _difference(x, y[j])
                    everyones += weight
                    continue

                if rule in (DIFFERENCE, MATCH):
                    for j in range(n):
                        d[j] = _difference(x, y[j])
                elif rule == TABLE:
                    for j in range(n):
                        d[j] = tables[table + int(x) * size + int(y[j])] if y[j] == y[j] else np.nan
                else:
                    for j in range(n):
                        d[j], shared[j] = 0.0, 0.0
                    for t in range(at, at + size):
                        x, y = a[t, i], b[t, first : first + n]
                        if rule == GEOMETRIC:
                            for j in range(n):
                                d[j] += (x - y[j]) * (x - y[j])
                        else:
                            for j in range(n):
                                gap = x - y[j]
                                d[j] += alpha * gap if gap > 0 else -beta * gap
                                shared[j] += y[j] if gap > 0 else x
                    if rule == GEOMETRIC:
                        for j in range(n):
                            d[j] = np.sqrt(d[j] / size)
                    else:
                        for j in range(n):
                            d[j] = 0.0 if d[j] == 0 else d[j] / (shared[j] + d[j])

                if kappa > 0 and rule != TVERSKY:
                    for j in range(n):
                        d[j] = 1 - (1 - d[j]) / (1 + kappa * d[j])

                if aggregation == EUCLIDEAN_HAMMING and rule not in (MATCH, TABLE):
                    for j in range(n):
                        known = d[j] == d[j]
                        squares[j] += weight * (d[j] * d[j] if known else 0.0)
                        squared[j] += weight if known else 0.0
                else:
                    for j in range(n):
                        known = d[j] == d[j]
                        total[j] += weight * (d[j] if known else 0.0)
                        counted[j] += weight if known else 0.0
                if aggregation in (MINIMUM, MIN_MAX):
                    for j in range(n):
                        least[j] = d[j] if d[j] < least[j] else least[j]
                        most[j] = d[j] if d[j] > most[j] else most[j]

            if aggregation == EUCLIDEAN_HAMMING:
                for j in range(n):
                    total[j] += np.sqrt(squares[j] * squared[j])  # weight × root mean square
                    counted[j] += squared[j]

            row = out[i, first : first + n]
            for j in range(n):
                weight = counted[j] + everyones
                if aggregation in (AVERAGE, EUCLIDEAN_HAMMING):
                    s = 1 - total[j] / weight
                elif aggregation == MINIMUM:
                    s = 1 - most[j]
                else:
                    s = (1 - most[j]) / (1 - least[j]) if least[j] < 1 else 0.0
                row[j] = s if weight > 0 else nothing

        if mirror:
            for top in range(0, first, BLOCK):  # a square at a time, which stays in the cache
                for j in range(first, first + n):
                    for i in range(top, top + BLOCK):
                        out[j, i] = out[i, j]


@in_order
def _difference(x: float, y: float) -> float:
    gap = abs(x - y)
    return 1.0 if gap > 1 else gap


@in_order
def _has_gap(values: np.ndarray, first: int, n: int) -> bool:
    found = False
    for row in range(len(values)):
        for cell in values[row, first : first + n]:
            found |= cell != cell
    return found
