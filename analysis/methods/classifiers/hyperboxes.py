"""Simpson's (1992) fuzzy min-max network: boxes that grow over a class's rows and shrink where they meet.

Corners are in the data's own units, and a side that no row has filled yet is NaN. For a column of
categories a box has a set instead, and a category outside it is a whole range away. The boxes run
along the last axis, so that one row is compared with all of them by vector instructions.
"""

from typing import NamedTuple

import numpy as np

from analysis.methods.common.compiled import compiled


class Boxes(NamedTuple):
    low: np.ndarray  # (d, boxes)
    high: np.ndarray
    holds: np.ndarray  # (all the columns' categories, boxes) booleans
    classes: np.ndarray
    scales: np.ndarray  # (d,) that take each column to a range of 1
    starts: np.ndarray  # (d + 1,) of each column's categories; a column with an order has none

    def take(self, boxes: np.ndarray) -> Boxes:
        return self._replace(**{name: getattr(self, name).take(boxes, axis=-1) for name in self._fields[:4]})


def train(
    points: np.ndarray, y: np.ndarray, levels: list[int], scales: np.ndarray, theta: float, gamma: float
) -> Boxes:
    """`points` is (n, d). `levels` counts each column's categories, and is 0 if it has an order."""
    low, high = np.full((2, *points.T.shape), np.nan)
    holds, classes = np.zeros((sum(levels), len(y)), bool), np.empty(len(y), np.int64)
    boxes = Boxes(low, high, holds, classes, scales, np.cumsum([0, *levels]))
    count = _train(boxes, np.ascontiguousarray(points), y.astype(np.int64), float(theta), float(gamma))
    return boxes.take(np.arange(count))


@compiled
def best_boxes(boxes: Boxes, points: np.ndarray, k: int, gamma: float) -> tuple[np.ndarray, np.ndarray]:
    """(n, k) each: a row's greatest membership in a box of the class, and the first such box."""
    degrees, which = np.zeros((len(points), k)), np.zeros((len(points), k), np.int64)
    classes, found = boxes.classes, np.empty(len(boxes.classes))
    for row in range(len(points)):
        _memberships(boxes, points[row], gamma, found)
        for box in range(len(classes)):
            if found[box] > degrees[row, classes[box]]:
                degrees[row, classes[box]], which[row, classes[box]] = found[box], box
    return degrees, which


@compiled
def _memberships(boxes: Boxes, point: np.ndarray, gamma: float, out: np.ndarray) -> None:
    """In as many boxes as `out` is long: 1 − Σ min(1, γ × distance outside)/2d."""
    step = 1 / (2 * len(point))
    most = step * min(1.0, gamma)
    for box in range(len(out)):
        out[box] = 1.0
    for column in range(len(point)):
        x, start = point[column], boxes.starts[column]
        if boxes.starts[column + 1] == start:
            low, high, slope = (boxes.low[column], boxes.high[column], step * gamma * boxes.scales[column])
            for box in range(len(out)):
                below, above = low[box] - x, x - high[box]
                loss = slope * (below if below > above else above)
                out[box] -= (loss if loss < most else most) if loss > 0 else 0.0
        elif x >= 0:
            holds = boxes.holds[start + int(x)]
            for box in range(len(out)):
                out[box] -= 0.0 if holds[box] else most


@compiled
def _train(boxes: Boxes, points: np.ndarray, y: np.ndarray, theta: float, gamma: float) -> int:
    low, high, holds, classes, scales, starts = boxes
    count, degrees, sizes = 0, np.empty(len(y)), np.empty(len(y))
    for row in range(len(points)):
        point, best, degree = points[row], count, 0.0
        _memberships(boxes, point, gamma, degrees[:count])
        _sizes_with(boxes, point, sizes[:count])
        for box in range(count):
            if sizes[box] <= theta * len(point) and classes[box] == y[row] and degrees[box] > degree:
                best, degree = box, degrees[box]
        classes[best], count = y[row], max(count, best + 1)
        for column in range(len(point)):
            if starts[column + 1] == starts[column]:
                low[column, best] = np.fmin(low[column, best], point[column])
                high[column, best] = np.fmax(high[column, best], point[column])
            elif point[column] >= 0:
                holds[starts[column] + int(point[column]), best] = True
        _contract(low, high, holds, classes[:count], scales, starts, best)
    return count


@compiled
def _sizes_with(boxes: Boxes, point: np.ndarray, out: np.ndarray) -> None:
    """The sum of each box's sides, were it to take in the point."""
    for box in range(len(out)):
        out[box] = 0.0
    for column in range(len(point)):
        x, start, stop = point[column], boxes.starts[column], boxes.starts[column + 1]
        low, high, scale = boxes.low[column], boxes.high[column], boxes.scales[column]
        for box in range(len(out) if stop == start else 0):
            side = (x if x > high[box] else high[box]) - (x if x < low[box] else low[box])
            out[box] += scale * side if side > 0 else 0.0
        for level in range(start, stop):  # a side is the categories beyond the point's own
            holds, step = boxes.holds[level], (level - start != x) / (stop - start - (x >= 0) or 1)
            for box in range(len(out) if x >= 0 else 0):
                out[box] += step if holds[box] else 0.0


@compiled
def _contract(
    low: np.ndarray,
    high: np.ndarray,
    holds: np.ndarray,
    classes: np.ndarray,
    scales: np.ndarray,
    starts: np.ndarray,
    grown: int,
) -> None:
    """Part the box from each of another class that it overlaps, in the column where that moves least."""
    for other in range(len(classes)):
        least, best = np.inf, -1
        for column in range(len(low) if classes[other] != classes[grown] else 0):
            overlap = min(high[column, grown] - low[column, other], high[column, other] - low[column, grown])
            apart = overlap <= 0 or starts[column + 1] > starts[column]
            for level in range(starts[column], starts[column + 1]):
                apart &= not (holds[level, grown] and holds[level, other])
            if apart:
                best = -1
                break
            if overlap * scales[column] < least:
                least, best = overlap * scales[column], column
        if best < 0:
            continue
        a, b = grown, other
        if high[best, a] - low[best, b] > high[best, b] - low[best, a]:
            a, b = b, a  # so that a is to end where b begins
        if low[best, a] >= low[best, b]:  # a is within b, which gives way
            low[best, b] = high[best, a]
        elif high[best, b] <= high[best, a]:
            high[best, a] = low[best, b]
        else:
            high[best, a] = low[best, b] = (high[best, a] + low[best, b]) / 2
