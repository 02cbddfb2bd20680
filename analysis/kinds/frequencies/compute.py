from itertools import groupby

import numpy as np

from analysis.kinds.common.memberships import described
from analysis.kinds.kind import Outcome
from analysis.methods.rough.cuts import roundest
from analysis.methods.terms import Term
from analysis.methods.terms.exponential import Frequencies
from analysis.models import Run
from fuzzyweb.jobs.worker import Progress

STEPS = 20_000  # at which the commonest class is looked up


def compute(run: Run, progress: Progress) -> Outcome:
    (midpoints, widths), shape = np.array(run.inputs["bins"]).T, run.params["shape"]
    width = float(np.median(widths))
    tables = {
        name: Frequencies(midpoints, np.array(counts), width, widths=widths / width)
        for name, counts in run.inputs["counts"]
    }
    entry, names = described(run.inputs["column"], tables, shape), list(tables)
    terms = [Term(own["class"], "exponential", own["fits"][shape]["params"]) for own in entry["classes"]]
    grid = np.linspace(midpoints[0] - widths[0] / 2, midpoints[-1] + widths[-1] / 2, STEPS + 1)
    counts = np.array([table.counts for table in tables.values()])
    # Every membership peaks at 1, so each curve is scaled to hold as many rows as its class has.
    heights = counts.sum(axis=1) / np.array([term.membership(grid).sum() for term in terms]).clip(1e-9)
    # The share of each bin that lies below each point of the grid.
    below = ((grid[:, None] - (midpoints - widths / 2)) / widths).clip(0, 1)
    winners = _confirmed(_commonest(terms, heights, grid), below @ counts.T)
    ranges, at = [], 0
    for winner, run_of in groupby(winners.tolist()):
        start, at = at, at + len(list(run_of))
        ends = (roundest(float(grid[min(end, STEPS)]), float(grid[1] - grid[0])) for end in (start, at))
        ranges.append({"class": names[winner], **dict(zip(("from", "to"), ends, strict=True))})
    right = counts[winners[grid.searchsorted(midpoints)], range(len(midpoints))].sum() / counts.sum()
    return Outcome({"memberships": [entry], "ranges": ranges, "fit": float(right)})


def _commonest(terms: list[Term], heights: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Far from every mode the memberships all round to 0, and the nearest mode is taken."""
    densities = heights[:, None] * [term.membership(x) for term in terms]
    nearest = np.abs([x - term.peak for term in terms]).argmin(axis=0)
    return np.where(densities.any(axis=0), densities.argmax(axis=0), nearest)


def _confirmed(winners: np.ndarray, rows_below: np.ndarray) -> np.ndarray:
    """A curve is only a fit, so a range goes to another class if the table has more of that class in it."""
    starts, confirmed = np.flatnonzero(np.diff(winners, prepend=-1)), winners.copy()
    for start, stop in zip(starts, [*starts[1:], len(winners)], strict=True):
        rows = rows_below[min(stop, STEPS)] - rows_below[start]
        if rows.max() > rows[winners[start]] + 1e-9:
            confirmed[start:stop] = rows.argmax()
    return confirmed
