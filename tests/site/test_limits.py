"""Just past each limit in docs/site/limits.md, a site short of memory refuses quickly and says why."""

import http.client
import io
import json
import random
import re
import shlex
import time
import zipfile
from contextlib import closing, contextmanager
from urllib.error import HTTPError

import pytest

from tests.fuzzyweb.tables.files import workbook
from tests.site.running import FUZZYWEB, Site, own_database, own_redis

pytestmark = [pytest.mark.site, pytest.mark.slow]

MEMORY = 3 * 2**30  # for each process, as RLIMIT_DATA, which counts what is only reserved too
QUICK, WITH_A_LARGE_TABLE = 3, 40  # seconds, which include sending up to 500 MB
MB = 2**20
ID = "00000000-0000-4000-8000-000000000000"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    home = tmp_path_factory.mktemp("limits")
    capped = home / "capped"
    capped.write_text(f'#!/bin/sh\nulimit -d {MEMORY >> 10} && exec {shlex.join(FUZZYWEB)} "$@"\n')
    capped.chmod(0o700)
    with own_database() as environment, own_redis() as redis:
        environment |= {"REDIS_URL": redis.url} if redis else {}
        with Site(home, environment, program=[capped]) as running:
            running.call("GET", "studies/")  # which makes its token
            yield running
    # Django logs a form that is too large as an error of security.
    assert not re.findall(r" ERROR (?!django\.security).*", (home / "site.log").read_text())


@pytest.fixture(scope="module")
def study(site):
    return new_study(site, criteria=["a", "b"])


@pytest.fixture(scope="module")
def dataset(site, study):
    rows = (f"{n % 7}.5,{n * n % 997}.5,c{n % 2},c{n % 51},c{n % 101},c{n % 201}" for n in range(999))
    made = add_table(site, study, "a,b,two,c51,c101,c201", rows)
    kinds = [{"name": name, "type": "nominal"} for name in ("c51", "c101", "c201")]
    site.call("PATCH", f"datasets/{made}/", {"columns": kinds})
    return made


def new_study(site, **fields):
    return f"studies/{site.call('POST', 'studies/', {'name': 'Study', **fields})['id']}/"


def add_table(site, study, header, rows):
    file = "\n".join([header, *rows]).encode()
    return ended(site, "datasets", site.call("POST", f"{study}datasets/", file=file))["id"]


def ended(site, holder, job):
    while job["status"] in ("queued", "running"):
        job = site.call("GET", f"{holder}/{job['id']}/?wait=20")
    return job


@contextmanager
def within(seconds):
    start = time.monotonic()
    yield
    assert time.monotonic() - start < seconds


def refusal(site, method, path, body=None, file=None, seconds=QUICK):
    """The text of the 400, or of the error with which the work that was accepted fails."""
    with within(seconds):
        try:
            job = site.call(method, path, body, file)
        except HTTPError as error:
            status, text = error.code, error.read()
        else:
            assert "error" in job, "It was accepted."
            return ended(site, path.split("/")[-2], job)["error"]
    assert status == 400, text
    return str(json.loads(text))


def sent_raw(site, path, body, kind, length=None):
    with closing(http.client.HTTPConnection("127.0.0.1", site.port, timeout=QUICK)) as connection:
        headers = {"Authorization": f"Bearer {site.token}", "Content-Type": kind}
        headers |= {"Content-Length": str(length or len(body)), "Cookie": f"csrftoken={'a' * 32}"}
        connection.request("POST", path, body, headers)
        reply = connection.getresponse()
        assert reply.status == 400
        return reply.read().decode()


def names(count, prefix="n"):
    return [f"{prefix}{n}" for n in range(count)]


def groups(count, size):
    return [{"name": name, "children": names(size, f"{name}c")} for name in names(count, "g")]


def nested(depth):
    return [{"name": f"n{depth}", "children": nested(depth - 1)}] if depth else []


def scale(labels):
    return [{"label": label, "value": [n, n, n]} for n, label in enumerate(labels, 1)]


def each(cases):
    """Cases by name, each with what is sent and the words that name its limit."""
    return pytest.mark.parametrize(("sent", "words"), cases.values(), ids=cases)


@each(
    {
        "group": ({"criteria": names(51)}, "at most 50"),
        "alternatives": ({"criteria": ["a"], "alternatives": names(51)}, "at most 50"),
        "criteria": ({"criteria": [*groups(10, 49), "one more"]}, "at most 500"),
        "levels": ({"criteria": nested(7)}, "at most 6 levels"),
        "labels": ({"scale": scale(names(12))}, "to 11 labels"),
        "label": ({"scale": scale(["a", "b" * 41])}, "40 characters"),
        "name": ({"name": "n" * 201}, "200 characters"),
        "goal": ({"goal": "n" * 201}, "200 characters"),
        "criterion": ({"criteria": ["n" * 201]}, "200 characters"),
        "description": ({"criteria": [{"name": "a", "description": "d" * 5001}]}, "5,000 char"),
        "welcome": ({"welcome": "w" * 5001}, "5000 characters"),
        "consent": ({"consent": "c" * 5001}, "5000 characters"),
    }
)
def test_a_study(site, sent, words):
    assert words in refusal(site, "POST", "studies/", {"name": "Study"} | sent)


def test_a_json_body(site):
    assert "10 MB" in sent_raw(site, "/api/v1/studies/", b"", "application/json", 10 * MB + 1)


def test_nested_json(site):
    text = sent_raw(site, "/api/v1/studies/", b"[" * 1000 + b"]" * 1000, "application/json")
    assert "nested too deeply" in text


def test_a_form(site):
    kind = "application/x-www-form-urlencoded"
    sent_raw(site, "/studies/new/", b"&".join([b"a=1"] * 10_001), kind)
    sent_raw(site, "/studies/new/", b"", kind, length=10 * MB + 1)


def test_experts_and_their_judgements(site, study):
    file = "\n".join(["expert,a,b,value", *(f"{name},a,b,2" for name in names(5001))]).encode()
    assert "5,000 experts" in refusal(site, "POST", f"{study}imports/", file=file)
    assert "20 MB" in refusal(site, "POST", f"{study}imports/", file=b"a" * (20 * MB + 1))
    for weight in (0.9e-6, 1_000_001):
        person = {"name": "P", "weight": weight}
        assert "million" in refusal(site, "POST", f"{study}experts/", person)
    path = f"experts/{site.call('POST', f'{study}experts/', {'name': 'P'})['id']}/judgements/"
    for value in (1 / 1001, 1001):
        judgement = {"a": "a", "b": "b", "value": value}
        assert "1/1000 and 1000" in refusal(site, "PUT", path, [judgement])


def packed(sizes):
    """An archive whose directory gives its members these sizes."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, size in sizes.items():
            archive.writestr(name, "")
            archive.getinfo(name).file_size = size
    return content.getvalue()


@each(
    {
        "whole": ({"study.json": 1, "cells": 5 * 10**9}, "5 GB"),
        "manifest": ({"study.json": 500 * 10**6 + 1}, "500 MB"),
    }
)
def test_an_exported_study(site, sent, words):
    assert words in refusal(site, "POST", "studies/import/", file=packed(sent))


@each(
    {
        "dataset": (("{}datasets/", 500 * 10**6), "500 MB"),
        "judgements": (("{}imports/", 20 * MB), "20 MB"),
        "study": (("studies/import/", 5 * 10**9), "5 GB"),
    }
)
def test_an_upload_is_refused_before_it_arrives(site, study, sent, words):
    path, limit = sent
    kind = "multipart/form-data; boundary=cut"
    assert words in sent_raw(site, f"/api/v1/{path.format(study)}", b"", kind, limit + MB + 1)


@each(
    {
        "bytes": (lambda: b"a" * (500 * 10**6 + 1), "500 MB"),
        "unpacked": (lambda: packed({"xl/sheet": 500 * 10**6 + 1}), "500 MB"),
        "rows": (lambda: b"a,b\n" + b"1,2\n" * 5_000_001, "5,000,000 rows"),
        "quoted rows": (lambda: (b'"12.5",' * 12 + b'"1"\n') * 5_000_200, "5,000,000 rows"),
        "columns": (lambda: (b"1," * 2000 + b"1\n") * 3, "2,000"),
        "cells": (lambda: b"1,2\n" * 125_000 + b"1," * 1999 + b"1", "250,000,000 cells"),
        "sheet": (lambda: workbook(data={"A1": "a", "Y1000001": 1}), "25,000,000 cells"),
    }
)
def test_a_table(site, study, sent, words):
    path = f"{study}datasets/"
    assert words in refusal(site, "POST", path, file=sent(), seconds=WITH_A_LARGE_TABLE)


def terms(labels):
    made = [{"name": name, "shape": "gaussian", "params": [n, 1]} for n, name in enumerate(labels)]
    return {"name": "a", "type": "fuzzy", "terms": made}


@each(
    {
        "codes": ({"name": "a", "missing_codes": names(21)}, "20 elements"),
        "terms": (terms(names(21)), "20 terms"),
        "term": (terms(["a", "b" * 61]), "60 characters"),
        "levels": ({"name": "c101", "type": "ordinal"}, "100 values"),
    }
)
def test_a_column(site, dataset, sent, words):
    assert words in refusal(site, "PATCH", f"datasets/{dataset}/", {"columns": [sent]})


def refused_run(site, study, kind, seconds=QUICK, **params):
    body = {"kind": kind, "params": params}
    return refusal(site, "POST", f"{study}runs/", body, seconds=seconds)


TWO = {"target": "two"}


@each(
    {
        "conditions": (("clustering", {"filter": ["a > 0"] * 21}), "20 elements"),
        "condition": (("clustering", {"filter": ["a" * 1001]}), "1000 characters"),
        "categories": (("clustering", {"columns": ["a", "c201"]}), "limit is 200"),
        "classifier's categories": (("classifier", TWO | {"columns": ["c201"]}), "200"),
        "label": (("clustering", {"label": "c51"}), "1 to 50"),
        "outcome": (("classifier", {"target": "c51"}), "at most 50 classes"),
        "folds": (("classifier", TWO | {"folds": 51}), "equal to 50"),
        "k": (("clustering", {"k": 101}), "100 clusters"),
        "distinct rows": (("clustering", {"k": 8, "columns": ["a"]}), "7 distinct rows"),
        "panel's k": (("agreement", {"k": 51}), "equal to 50"),
        "count": (("similarity", {"count": 101}), "equal to 100"),
        "cuts": (("reducts", TWO | {"cuts": {"a": list(range(50))}}), "49 cuts"),
        "intervals": (("reducts", TWO | {"bins": 51}), "equal to 50"),
        "reducts": (("reducts", TWO | {"most": 20_001}), "equal to 20000"),
        "candidates": (("comparison", TWO | {"candidates": ["tree"] * 21}), "20 elements"),
        "candidate": (("comparison", TWO | {"candidates": [{"name": "n" * 101}]}), "100 char"),
        "datasets": (("comparison", TWO | {"datasets": [ID] * 21}), "20 elements"),
        "repeats": (("comparison", TWO | {"repeats": 21}), "equal to 20"),
        "antecedents": (("associations", {"max_antecedents": 101}), "equal to 100"),
    }
)
def test_an_analysis(site, study, dataset, sent, words):
    kind, params = sent
    params = {"dataset": dataset, "columns": ["a", "b"]} | params
    assert words in refused_run(site, study, kind, **params)


def frequencies(bins, classes):
    lines = [["age", *names(classes)], *([str(n), *["1"] * classes] for n in range(bins))]
    return {"table": "\n".join(map("\t".join, lines))}


@each(
    {
        "bins": (("frequencies", frequencies(501, 2)), "500 bins"),
        "classes": (("frequencies", frequencies(3, 21)), "20 classes"),
        "bin": (("frequencies", {"table": f"age,a\n0-9,1\n10-19,1\n{'9' * 201},1"}), "200 char"),
        "characters": (("frequencies", {"table": "1" * 100_001}), "100000 characters"),
        "runs": (("report", {"runs": [ID] * 21}), "20 elements"),
    }
)
def test_an_analysis_without_a_dataset(site, study, sent, words):
    assert words in refused_run(site, study, sent[0], **sent[1])


def drawn(site, study, rows, columns, values):
    """A table of random values, and an outcome `y`."""
    draw = random.Random(0).choices
    lines = (",".join([*draw(values, k=columns), "pq"[row % 2]]) for row in range(rows))
    return add_table(site, study, ",".join([*names(columns), "y"]), lines)


NUMBERS = [f"{n}.5" for n in range(10**5)]
UNCUT = {"target": "y", "discretisation": "none"}


@each(
    {
        "model cells": ((3_000, 334, names(200), "clustering", {"label": "y"}), "200,000,000"),
        "context": ((50, 201, "abc", "similarity", {"measure": "context"}), "200 columns"),
        "dominance": ((50_001, 2, NUMBERS, "reducts", UNCUT | {"model": "dominance"}), "50,000"),
        "fuzzy-rough": ((50_001, 2, NUMBERS, "reducts", {"target": "y", "model": "fuzzy-rough"}), "50,000"),
        "rule cells": ((15_000, 3, NUMBERS, "classifier", UNCUT), "500,000,000"),
        "itemsets": (
            (200, 30, "ab", "associations", {"min_support": 0.001, "max_antecedents": 9}),
            "1,000,000",
        ),
    }
)
def test_a_table_too_large_for_its_method(site, study, sent, words):
    *shape, kind, params = sent
    dataset = drawn(site, study, *shape)
    assert words in refused_run(site, study, kind, WITH_A_LARGE_TABLE, dataset=dataset, **params)


def test_criteria_in_a_test_of_the_panel(site):
    parts = [names(101)[start::3] for start in range(3)]
    tops = names(3, "g")
    criteria = [{"name": top, "children": part} for top, part in zip(tops, parts, strict=True)]
    study = new_study(site, criteria=criteria)
    lines = [f"P,{first},{other},2" for first, *rest in [tops, *parts] for other in rest]
    site.call("POST", f"{study}imports/", file="\n".join(["expert,a,b,value", *lines]).encode())
    site.call("GET", f"{study}ranking/?wait=20")
    dataset = drawn(site, study, 30, 101, NUMBERS)
    assert "2 to 100 criteria" in refused_run(site, study, "agreement", dataset=dataset)


def test_what_is_given_to_a_finished_run(site, study, dataset):
    params = {"dataset": dataset, "columns": ["a", "b"], "k": 2}
    run = site.call("POST", f"{study}runs/", {"kind": "clustering", "params": params})
    path = f"runs/{ended(site, 'runs', run)['id']}/"
    assert "10,000 rows" in refusal(site, "POST", f"{path}predict/", {"rows": [{"a": 1}] * 10_001})
    assert "60 characters" in refusal(site, "PATCH", path, {"names": ["a", "b" * 61]})
    assert "200 characters" in refusal(site, "PATCH", path, {"title": "t" * 201})
