import numpy as np
import pandas as pd

from analysis.kinds.common.frames import Data
from analysis.kinds.kind import Outcome
from analysis.kinds.topsis.ratings import ratings_of
from analysis.methods.topsis import fuzzy_topsis
from analysis.models import Run
from elicitation.ahp import ranks
from fuzzyweb.jobs.worker import Progress
from fuzzyweb.text import quoted

LISTED_ROWS = 1_000
DETAILED_ROWS = 5  # the best, whose cells are kept to show why they lead


def compute(run: Run, progress: Progress) -> Outcome:
    features, costs = run.inputs["features"], run.params["costs"]
    progress(0.1, "Loading the columns")
    data = Data(run)
    frame = data.frame(data.weights)
    terms = data.terms(frame)
    rated = [ratings_of(column, terms.get(name), cost=name in costs) for name, column in frame.items()]
    progress(0.5, "Ranking the rows")
    ratings = np.empty((len(frame), len(rated), 3), order="F")
    for at, column in enumerate(rated):
        ratings[:, at] = column.triples
    weights = [feature["fuzzy"] for feature in features]
    closeness = fuzzy_topsis(ratings, weights, [column.cost for column in rated], run.params["ideals"])
    known = ~np.isnan(closeness)
    places = np.zeros(len(frame), int)
    places[known] = ranks(closeness[known])
    ranked = {"rank": pd.arrays.IntegerArray(places, ~known), "closeness": closeness}
    rows = pd.DataFrame(ranked, frame.index)

    best = rows[known & (places <= LISTED_ROWS)].sort_values("rank", kind="stable")
    best = best.head(LISTED_ROWS)
    counts = pd.Series((~np.isnan(ratings[..., 1])).sum(axis=1), frame.index)
    listing = zip(data.show(best.index), best["rank"], best["closeness"], strict=True)
    result = {
        "features": features,
        "selection": run.inputs["selection"],
        "ranked": int(known.sum()),
        "rows": [
            {
                "row": row["row"],
                "name": row["name"],
                "rank": int(rank),
                "closeness": float(value),
                "rated": int(counts[row["row"]]),
            }
            for row, rank, value in listing
        ],
    }
    leaders = data.show(best.index[:DETAILED_ROWS], list(frame))
    for entry, leader in zip(result["rows"], leaders, strict=False):
        entry["cells"] = leader["cells"]
    shifted = [name for name, column in zip(frame, rated, strict=True) if column.shifted]
    notices = []
    if shifted:
        notices.append(f"Counted from the worst value, for reaching 0 or below: {quoted(shifted)}.")
    if gaps := int(counts.between(1, len(features) - 1).sum()):
        notices.append(f"Rows with missing cells, which were rated on their other cells: {gaps:,}.")
    if blank := int((counts == 0).sum()):
        notices.append(f"Rows with no rating at all, which are not ranked: {blank:,}.")
    return Outcome(result, notices, rows)
