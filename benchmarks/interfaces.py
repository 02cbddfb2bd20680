"""How long users wait, through pages and REST, on a real site. Run it from the checkout:

    python -m benchmarks.interfaces

With DATABASE_URL and REDIS_URL it measures PostgreSQL and Redis. Times are in milliseconds.
"""

import re
import tempfile
from collections.abc import Callable
from http.cookiejar import CookieJar
from itertools import combinations
from pathlib import Path
from subprocess import check_output
from time import perf_counter
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, build_opener

import numpy as np
import pandas as pd
from sklearn.datasets import make_blobs

from analysis.methods import find_clusters, warm_up
from benchmarks.panels import simulate
from benchmarks.timing import print_table
from tests.site.running import Site, own_database, until

Times = dict[str, float]


class Browser:
    def __init__(self, site: Site) -> None:
        self.site, self.opener = site, build_opener(HTTPCookieProcessor(CookieJar()))
        link = site.run("link", "analyst", "--create")
        [token] = re.findall(r'csrfmiddlewaretoken" value="(\w+)', self.open(link))
        self.open(link, csrfmiddlewaretoken=token)

    def open(self, address: str, **form: str) -> str:
        address = address if "://" in address else f"{self.site.url}/{address}"
        with self.opener.open(address, urlencode(form).encode() or None) as reply:
            return reply.read().decode()


def timed(times: Times, name: str, call: Callable, *arguments: object, **options: object) -> dict:
    start = perf_counter()
    result = call(*arguments, **options)
    times[name] = perf_counter() - start
    return result


def finish(site: Site, study: str, kind: str, **params: object) -> dict:
    run = site.call("POST", f"{study}/runs/?wait=20", {"kind": kind, "params": params})
    return run if run["result"] else settled(site, f"runs/{run['id']}/")


def settled(site: Site, address: str) -> dict:
    def ended() -> dict | None:
        job = site.call("GET", f"{address}?wait=20")
        assert not job["error"], job["error"]
        return job if job["status"] == "done" else None

    return until(ended, 600)


def peak_memory(site: Site, queue: str) -> Times:
    """The greatest of this queue's processes so far. Linux only."""
    command = ["pgrep", "--pgroup", str(site.process.pid), "--full", f"worker {queue}"]
    states = (
        Path(f"/proc/{pid}/status").read_text() for pid in check_output(command, text=True).split()
    )
    peak = max(int(re.findall(r"VmHWM:\s+(\d+)", state)[0]) for state in states)
    return {"The worker's peak memory, in MB": peak / 1e6}  # `report` multiplies by a thousand


def panel_of(site: Site, browser: Browser, experts: int) -> Times:
    rng = np.random.default_rng(experts)
    matrices = simulate(rng.normal(0, 0.7, 10), experts, rng)
    lines = [
        f"P{seat},C{i},C{j},{';'.join(f'{bound:.12g}' for bound in matrix[i, j])}"
        for seat, matrix in enumerate(matrices)
        for i, j in combinations(range(10), 2)
    ]
    times: Times = {}
    study = "studies/" + site.call("POST", "studies/", {"name": "Panel"})["id"]
    file = "\n".join(["expert,a,b,value", *lines]).encode()
    timed(times, "REST: import", site.call, "POST", f"{study}/imports/", file=file)
    settled(site, f"{study}/ranking/")
    run = timed(times, "REST: ranking run", finish, site, study, "ranking")
    for kind in ("pdf", "xlsx"):
        timed(times, f"REST: `report.{kind}`", site.call, "GET", f"runs/{run['id']}/report.{kind}")
    timed(times, "Page: ranking, first view", browser.open, f"{study}/ranking/")
    timed(times, "Page: panel", browser.open, f"{study}/panel/")
    timed(times, "Page: overview", browser.open, f"{study}/")
    timed(times, "REST: export judgements", site.call, "GET", f"{study}/judgements.csv")
    link = site.call("GET", f"{study}/experts/")["results"][0]["link"]
    [pair] = re.findall(r'id="cell-([\d-]+)', browser.open(f"{link}matrix/"))[:1]
    timed(times, "Page: save an answer", browser.open, f"{link}compare/{pair}/", answer="0:Equal")
    settled(site, f"{study}/ranking/")
    return times | peak_memory(site, "rankings")


def table_of(site: Site, browser: Browser, rows: int) -> Times:
    values, groups = make_blobs(rows, 19, centers=4, cluster_std=4, random_state=rows)
    frame = pd.DataFrame(values.round(2)).add_prefix("x").assign(kind=pd.Categorical(groups % 2))
    file = frame.assign(kind=np.where(groups % 2, "yes", "no")).to_csv(index=False).encode()
    times: Times = {}
    study = "studies/" + site.call("POST", "studies/", {"name": "Table"})["id"]

    def upload() -> dict:
        return settled(
            site, f"datasets/{site.call('POST', f'{study}/datasets/', file=file)['id']}/"
        )

    dataset = timed(times, "REST: upload and read", upload)["id"]
    timed(times, "Page: dataset", browser.open, f"datasets/{dataset}/")
    timed(times, "Python: `find_clusters`, k = 4", find_clusters, frame, k=4)
    run = timed(
        times, "REST: the same run", finish, site, study, "clustering", dataset=dataset, k=4
    )
    timed(times, "REST: choosing k too", finish, site, study, "clustering", dataset=dataset)
    timed(times, "REST: similar cases", finish, site, study, "similarity", dataset=dataset)
    timed(times, "Page: report, first view", browser.open, f"runs/{run['id']}/")
    timed(times, "REST: `rows.csv`", site.call, "GET", f"runs/{run['id']}/rows.csv")
    return times | peak_memory(site, "analyses")


def report(title: str, results: dict[int, Times]) -> None:
    names = next(iter(results.values()))
    rows = ([name, *(f"{times[name] * 1e3:,.0f}" for times in results.values())] for name in names)
    print_table([title, *(f"{size:,}" for size in results)], rows)
    print()


if __name__ == "__main__":
    warm_up()
    with (
        tempfile.TemporaryDirectory() as home,
        own_database() as database,
        Site(Path(home), database) as site,
    ):
        browser = Browser(site)
        panel_of(site, browser, 3)  # lets the workers finish starting
        report("Experts, on ten criteria", {n: panel_of(site, browser, n) for n in (5, 500, 5_000)})
        sizes = (1_000, 100_000, 1_000_000)
        report("Rows, of 20 columns", {n: table_of(site, browser, n) for n in sizes})
