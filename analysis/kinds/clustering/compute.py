from typing import Any

import numpy as np
import pandas as pd

from analysis import methods
from analysis.cells import is_logged, log_shift
from analysis.kinds.clustering.traits import short_name
from analysis.kinds.common.features import unused_notices
from analysis.kinds.common.frames import Data
from analysis.kinds.common.measures import similarity_of
from analysis.kinds.kind import Outcome
from analysis.methods.clustering.describe import as_plain
from analysis.methods.common.events import events
from analysis.models import Run
from fuzzyweb.jobs.worker import Progress
from fuzzyweb.text import counted

Entry = dict[str, Any]

AS_THEY_ARE = (
    *("k", "m", "threshold", "indices", "explained", "verdict", "other_k", "restates", "collapsed"),
    *("only_outliers", "candidates", "silhouette_plot", "silhouette_rows", "fitted_rows", "dendrogram"),
)
SHOWN_COLUMNS = 8


def compute(run: Run, progress: Progress) -> Outcome:
    data, params = Data(run), run.params
    progress(0, "Loading the columns")
    features = data.features()
    found = methods.find_clusters(
        features,
        weights=data.weights,
        terms=data.terms(features),
        similarity=similarity_of(params) if params["measure"] else None,
        linkage=params["linkage"] or "average",
        progress=lambda share, step: progress(0.05 + 0.8 * share, step),
        **{name: params[name] for name in ("method", "k", "m", "scaling", "threshold", "seed")},
    )
    notices, index = _notices(found, features), features.index

    result = {name: getattr(found, name) for name in AS_THEY_ARE}
    result |= _particular_rows(found, data, index)
    result["features"], result["selection"] = run.inputs["features"], run.inputs["selection"]
    result["profiles"] = _profiles(found, data, features, params["time"], progress)
    sizes = np.bincount(found.labels, minlength=found.k).tolist()
    result["clusters"] = [
        {
            "name": short_name(result, at),
            "size": sizes[at],
            "silhouette": found.silhouettes[at],
            "stability": found.stability[at],
            "centre": {n: _in_own_units(v, data.columns[n]) for n, v in found.centres[at].items()},
        }
        for at in range(found.k)
    ]
    result["external"] = result["survival"] = None
    if params["label"]:
        result["external"] = methods.compare_with_labels(found.labels, data.column(params["label"]))
    if params["time"]:
        happened = events(data.column(params["event"]), params["event_value"])
        times = data.column(params["time"])
        result["survival"] = methods.survival.kaplan_meier(times, happened, found.labels, found.k)

    rows = pd.DataFrame(found.memberships, index, [f"membership_{c + 1}" for c in range(found.k)])
    rows.insert(0, "cluster", found.labels + 1)
    return Outcome(result, notices, rows, found.model)


def _profiles(
    found: methods.Clustering, data: Data, features: pd.DataFrame, time: str | None, progress: Progress
) -> Entry:
    """Every column by cluster. Those that made the clusters get no p-value, which would be circular."""
    profiles: Entry = {}
    names = [name for name, column in data.columns.items() if column["type"] != "ignored"]
    for place, name in enumerate(names):
        progress(0.85 + 0.15 * place / len(names), "Describing every column")
        used = name in data.weights
        at_hand = used and not is_logged(data.columns[name])
        column = features[name] if at_hand else data.column(name)
        column = _flag_as_category(as_plain(column, data.terms([name])).rename(name))
        profiles |= methods.profiles(column.to_frame(), found.labels, found.k)
        p, test = (None, "") if used or name == time else methods.group_tests.p_value(column, found.labels)
        profiles[name] |= {"place": place, "used": used, "p": p, "test": test if p is not None else ""}
    return profiles


def _flag_as_category(column: pd.Series) -> pd.Series:
    """A number with two values, such as 0 and 1, is counted: its median would say nothing."""
    if column.dtype != float or column.between(column.min(), column.max(), "neither").any():
        return column
    return column.astype("category").cat.rename_categories(lambda number: f"{number:.15g}")


def _particular_rows(found: methods.Clustering, data: Data, index: pd.Index) -> Entry:
    telling = sorted(found.explained, key=lambda name: -found.explained[name])[:SHOWN_COLUMNS]
    typical = [{"row": row, "cluster": c} for c, rows in enumerate(found.typical) for row in rows]
    picked = [*typical, *found.ambiguous]
    shown = data.show(index[[entry["row"] for entry in picked]], telling)
    entries = [
        entry | row | {key: entry[key] + 1 for key in ("cluster", "rival") if key in entry}
        for entry, row in zip(picked, shown, strict=True)
    ]
    return {
        "telling": telling,
        "typical": entries[: len(typical)],
        "ambiguous": entries[len(typical) :],
        "map": {
            "variance": found.map_variance,
            "row": index[found.map_rows].tolist(),
            "cluster": (found.labels[found.map_rows] + 1).tolist(),
            "xy": found.map_xy.round(3).tolist(),
        },
    }


def _in_own_units(value: Any, column: Entry) -> Any:
    logged = is_logged(column) and value is not None
    return float(np.exp(value)) - log_shift(column) if logged else value


def _notices(found: methods.Clustering, features: pd.DataFrame) -> list[str]:
    notices = unused_notices(found.unused)
    if blank := int(features.isna().all(axis=1).sum()):
        notices.append(
            f"{counted(blank, 'row')} had no value in any column used. Such a row is as near to one "
            "cluster as to another, and is counted in the largest."
        )
    if found.set_aside:
        notices.append(
            f"Set aside as outliers while the groups were found: {counted(found.set_aside, 'row')}. "
            "Each then joined the nearest group."
        )
    if not found.converged:
        notices.append(f"The clusters were still changing after {found.n_iter} iterations.")
    return notices
