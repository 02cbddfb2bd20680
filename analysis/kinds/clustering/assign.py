"""New rows, into the clusters of a finished run."""

import pandas as pd

from analysis import methods
from analysis.kinds.clustering.traits import cluster_names
from analysis.kinds.kind import Predictions
from analysis.models import Run


def predict(run: Run, features: pd.DataFrame) -> Predictions:
    labels, memberships = methods.assign(run.model, features)
    names, known = cluster_names(run), features.notna().sum(axis=1).to_numpy()
    numbers = [str(number) for number in range(1, len(names) + 1)]

    def because(row: int) -> str:
        if not known[row]:
            return "It has no value in any column used, so it falls to the largest cluster."
        *_, rival, own = memberships[row].argsort(kind="stable")
        text = f"It is nearest to cluster {names[labels[row]]}"
        if memberships[row, rival] > 0:
            shares = f"{memberships[row, own]:.0%}, against {memberships[row, rival]:.0%}"
            text += f", with a membership of {shares} in the next"
        columns = f"{known[row]} of the {features.shape[1]} columns"
        return text + (f", going by {columns}." if known[row] < features.shape[1] else ".")

    return Predictions(
        "cluster", labels + 1, pd.DataFrame(memberships, features.index, numbers), because
    )
