"""Every kind through Python, REST and the pages, in seconds. Run it from the checkout:

    python -m benchmarks.kinds [ROWS ...]

A Python call starts from a data frame, and computes the figures that the run's report shows.
REST is from the request to the result, and a page from the empty form to the report.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from analysis import methods
from benchmarks import clients
from benchmarks.tables import generated
from benchmarks.timing import best_of, print_table
from elicitation import ahp

LARGE = 100_000  # rows, past which each call is made once, and not through the pages
FREQUENCIES = "score,fail,pass\n0-20,14,1\n20-40,31,6\n40-60,12,25\n60-80,3,30\n80-100,1,9"


def clustering(X: pd.DataFrame, y: pd.Series) -> None:
    table = X.assign(**{"class": y})
    methods.profiles(table, methods.find_clusters(table, k=4).labels, 4)


def similarity(X: pd.DataFrame, y: pd.Series) -> None:
    table = X.assign(**{"class": y})
    methods.Similarity().fit(table).nearest(table, 0)


def topsis(X: pd.DataFrame, y: pd.Series) -> None:
    numbers = X.select_dtypes("number")
    ratings = np.repeat((numbers - numbers.min()).to_numpy()[..., None], 3, axis=2)
    ahp.ranks(methods.fuzzy_topsis(ratings, np.full((numbers.shape[1], 3), 0.1)))


def reducts(X: pd.DataFrame, y: pd.Series) -> None:
    table = methods.DecisionTable(X, y)
    table.reducts(), table.approximations(), table.significance()


def classifier(method: str, X: pd.DataFrame, y: pd.Series) -> None:
    methods.cross_validate(methods.CLASSIFIERS[method]().fit(X, y), X, y)


def associations(X: pd.DataFrame, y: pd.Series) -> None:
    methods.Associations(X.assign(**{"class": y})).rules(0.6, 1)


# For each line: the kind, its parameters, and the same work in Python, where that is one call.
TARGET = {"target": "class"}
LINES: dict[str, tuple[str, dict, Callable | None]] = {
    "`clustering`, k = 4": ("clustering", {"k": 4}, clustering),
    "`clustering`, choosing k": ("clustering", {}, None),
    "`similarity`": ("similarity", {}, similarity),
    "`topsis`": ("topsis", {}, topsis),
    "`reducts`": ("reducts", TARGET, reducts),
    **{
        f"`classifier`, {m}": ("classifier", TARGET | {"method": m}, partial(classifier, m))
        for m in ("fuzzy-rules", "rules", "tree", "membership", "minmax")
    },
    "`associations`": ("associations", {}, associations),
    "`comparison`": ("comparison", TARGET, None),
    "`agreement`": ("agreement", TARGET, None),
    "`chain`": ("chain", TARGET, None),
    "`report`": ("report", {}, None),
    "`frequencies`": ("frequencies", {"table": FREQUENCIES}, None),
}


def by_pages(browser: clients.Browser, study: str, kind: str, params: dict) -> None:
    browser.submit(f"{study}/analyses/new/{kind}/", **params, start=1)
    run = browser.address.removeprefix(f"{browser.site.url}/")
    clients.settled(browser.site, run)
    browser.open(run)


def lines(browser: clients.Browser, rows: int) -> Iterator[list[str]]:
    site, (X, y) = browser.site, generated(rows)
    study, repeats = clients.new_study(site), 1 if rows > LARGE else 2
    site.call("POST", f"{study}/imports/", file=clients.judgements_file(5))
    dataset = clients.upload(site, study, clients.table_file(X, y))
    clients.settled(site, f"{study}/ranking/")
    y = y.astype("category")
    for name, (kind, own, in_python) in LINES.items():
        params = own if kind in ("report", "frequencies") else own | {"dataset": dataset}
        python = in_python and best_of(repeats, partial(in_python, X, y))[0]
        rest, _ = best_of(repeats, partial(clients.finish, site, study, kind, **params))
        page = rows <= LARGE and best_of(1, partial(by_pages, browser, study, kind, params))[0]
        times = (f"{seconds:.3f}" if seconds else "–" for seconds in (python, rest, page))
        yield [name, *times, f"{rest / python:.1f}×" if python else "–"]


if __name__ == "__main__":
    methods.warm_up()
    with clients.new_site() as site:
        for rows in map(int, sys.argv[1:] or [1_000, 10_000, 1_000_000]):
            header = [f"{rows:,} rows", "Python", "REST", "Pages", "REST ÷ Python"]
            print_table(header, lines(clients.Browser(site), rows))
            print(f"\nThe worker's peak memory so far: {clients.peak_memory(site, 'analyses')}\n")
