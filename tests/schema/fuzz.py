"""Calls a site of its own with what schemathesis makes from its schema: `make fuzz`.

Made-up ids and names would stop at a 404 or the first check, so most are swapped for real ones,
and then a value may be swapped for one that databases and parsers are known to trip on.
"""

import argparse
import json
import random
import sys
import time
from collections import Counter
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import hypothesis
import requests
import schemathesis
from schemathesis import GenerationMode

from tests.site.running import Site, own_database

EXAMPLES = Path(__file__).parents[2] / "analysis" / "examples"
JUDGEMENTS = (EXAMPLES / "penguin_judgements.csv").read_bytes()
HEADER, *ROWS = (EXAMPLES / "penguins.csv").read_bytes().splitlines()
TABLE = b"\n".join([HEADER, *ROWS[::4]])
COLUMNS = HEADER.decode().split(",")
LINKS = {
    "bill_length_mm": "Bill length",
    "bill_depth_mm": "Bill depth",
    "flipper_length_mm": "Flipper length",
}
RUNS = "/api/v1/studies/{id}/runs/"
TEXTS = ["a\0b", "", " ", "1e999", "nan", "²", "9" * 5000, "\u202e", "\x01", "1/" * 2000 + "3"]
NUMBERS = [0, -1, 2**31, 2**63, 10**400, 1e308, -1e308, 5e-324]
AWKWARD = [*TEXTS, *NUMBERS, "\ud800", None, True, [], {}, [[]], {"\0": 1}, {"\ud800": 1}]
CLASSIFIERS = ["rules", "dominance", "tree", "membership", "minmax"]
CLUSTERERS = ["fcm", "kmeans", "fcmax", "medoids", "hierarchical", "indiscernibility"]


class Fuzzer:
    def __init__(self, site, seed, examples):
        self.site, self.seed, self.examples = site, seed, examples
        self.random = random.Random(seed)
        self.statuses, self.ended, self.faults = Counter(), Counter(), []
        self.fill()
        self.session = requests.Session()
        self.session.trust_env = False  # no proxy
        self.session.headers["Connection"] = "close"  # the server drops one that idles
        self.session.headers["Authorization"] = f"Bearer {site.token}"
        self.schema = self.session.get(f"{site.url}/api/v1/schema/?format=json").json()

    def fill(self):
        """A study with experts, a dataset and a finished run of every kind."""
        call = self.site.call
        study = call("POST", "studies/", {"name": "Penguins"})["id"]
        call("POST", f"studies/{study}/imports/", file=JUDGEMENTS)
        ranking = call("GET", f"studies/{study}/ranking/?wait=20")["id"]
        dataset = call("POST", f"studies/{study}/datasets/", file=TABLE)["id"]
        links = [{"name": name, "criterion": criterion} for name, criterion in LINKS.items()]
        call("PATCH", f"datasets/{dataset}/", {"columns": links})
        data = {"dataset": dataset}
        outcome = data | {"target": "species"}
        # In the order of the schema's kinds. These are accepted, and the made-up ones go on top.
        self.params = {
            "ranking": [{}],
            "chain": [outcome],
            "agreement": [outcome | {"folds": 2}],
            "clustering": [data | {"method": method, "k": 2} for method in CLUSTERERS],
            "classifier": [outcome | {"method": method, "folds": 2} for method in CLASSIFIERS],
            "reducts": [outcome, outcome | {"model": "dominance"}],
            "associations": [data],
            "comparison": [outcome | {"folds": 2, "candidates": ["tree", "rules"]}],
            "similarity": [data | {"row": 2}],
            "topsis": [data | {"ranking": ranking}],
            "frequencies": [{"table": "age,ill,well\n0-9,1,5\n10-19,4,2\n20-29,6,1"}],
            "report": [{"runs": [ranking]}],
        }
        runs = []
        for kind, (params, *_) in self.params.items():
            run = call("POST", f"studies/{study}/runs/", {"kind": kind, "params": params})
            while run["status"] in ("queued", "running"):
                run = call("GET", f"runs/{run['id']}/?wait=20")
            assert run["status"] == "done", run
            runs.append(run["id"])
        self.of_kind = dict(zip(self.params, runs, strict=True))
        experts = call("GET", f"studies/{study}/experts/")["results"]
        self.ids = {"studies": [study], "datasets": [dataset], "runs": runs}
        self.ids["experts"] = [expert["id"] for expert in experts]
        self.ids["members"] = [call("POST", f"studies/{study}/members/", {"role": "viewer"})["id"]]
        blocks = call("GET", f"runs/{ranking}/report/")
        self.archive = call("GET", f"studies/{study}/export.zip")
        self.real = {
            **dict.fromkeys(("target", "label", "time", "event", "group", "column"), COLUMNS),
            **dict.fromkeys(("a", "b", "criterion", "was"), tuple(LINKS.values())),
            **dict.fromkeys(("columns", "gains", "costs"), (list(LINKS), ["sex"], ["year"])),
            "dataset": [dataset],
            "datasets": [[dataset]],
            "ranking": [ranking],
            "runs": [runs[:4]],
            "with": runs,
            "weights": [dict.fromkeys(LINKS, 1)],
            "cuts": [{"year": [2008]}],
            "filter": [["sex = male"], ["body_mass_g > 6000"], ["year >= 2008"]],
            "steps": [expert["name"] for expert in experts],
            "slug": [block["slug"] for block in blocks if block.get("slug")],
            "extension": ["csv", "xlsx", "pdf", "tex", "svg", "png"],
            "number": [1, 2],
            "page": [1],
        }
        self.bodies = {
            "/api/v1/studies/{id}/": {"alternatives": ["x", {"name": "y"}]},
            "/api/v1/datasets/{id}/": {"columns": [{"name": "year", "type": "fuzzy"}]},
            "/api/v1/runs/{id}/": {"names": ["one", "two"]},
            "/api/v1/runs/{id}/predict/": {"rows": [{"bill_length_mm": 40, "sex": "male"}]},
            "/api/v1/experts/{id}/judgements/": [
                {"a": "Bill length", "b": name, "value": 2} for name in ("Bill depth", "Flipper length")
            ],
        }

    def cases(self, schema, path, method, count):
        """Cases that keep to the schema, and a third as many that break it."""
        operation, made = schemathesis.openapi.from_dict(schema)[path][method], []
        modes = {GenerationMode.POSITIVE: count, GenerationMode.NEGATIVE: count // 3 + 1}
        for mode, most in modes.items():

            @hypothesis.seed(self.seed)
            @hypothesis.settings(
                max_examples=most,
                database=None,
                deadline=None,
                phases=[hypothesis.Phase.generate],
                suppress_health_check=list(hypothesis.HealthCheck),
            )
            @hypothesis.given(operation.as_strategy(generation_mode=mode))
            def collect(case):
                made.append(case)

            try:
                collect()
            except hypothesis.errors.Unsatisfiable:  # a call without input cannot be broken
                if mode is GenerationMode.POSITIVE:
                    raise
        return made

    def realistic(self, value):
        if isinstance(value, list):
            return list(map(self.realistic, value))
        if not isinstance(value, dict):
            return value
        return {
            key: deepcopy(self.random.choice(self.real[key]))
            if key in self.real and self.random.random() < 0.8
            else self.realistic(part)
            for key, part in value.items()
        }

    def spoilt(self, value, awkward=AWKWARD):
        """With one part replaced."""
        if not isinstance(value, dict | list) or not value or self.random.random() < 0.05:
            return self.random.choice(awkward)
        copy = value.copy()
        key = self.random.choice(list(value) if isinstance(value, dict) else range(len(value)))
        copy[key] = self.spoilt(value[key], awkward)
        return copy

    def sometimes_spoilt(self, fields):
        """Of an address or a form, which hold only text."""
        if fields and self.random.random() < 0.3:
            return fields | {self.random.choice(list(fields)): self.random.choice(TEXTS)[:2000]}
        return fields

    def send(self, method, path, **parts):
        reply = self.session.request(method, self.site.url + path, timeout=120, **parts)
        if reply.status_code == 429 and (seconds := int(reply.headers["Retry-After"])) <= 61:
            time.sleep(seconds)  # the rate of runs
            return self.send(method, path, **parts)
        self.statuses[reply.status_code] += 1
        if reply.status_code >= 500 and reply.status_code != 503:
            self.faults.append(f"{reply.status_code} {method} {path} {parts!a:.600}")
        return reply

    def try_kind(self, kind, reference):
        """The schema does not tie `params` to `kind`, so each kind gets a schema that does."""
        schema = deepcopy(self.schema)
        schema["paths"][RUNS]["post"]["requestBody"]["content"] = {"application/json": {"schema": reference}}
        for case in self.cases(schema, RUNS, "POST", self.examples * 2):
            made = self.realistic(case.body) if isinstance(case.body, dict) else {}
            some = self.random.sample(list(made), min(len(made), self.random.randint(1, 3)))
            params = self.random.choice(self.params[kind]) | {key: made[key] for key in some}
            if self.random.random() < 0.4:
                params = self.spoilt(params)
            path = RUNS.format(id=self.ids["studies"][0])
            reply = self.send("POST", f"{path}?wait=20", json={"kind": kind, "params": params})
            if reply.status_code == 202:
                run = reply.json()
                self.ended[kind, run["status"]] += 1
                self.send("POST", f"/api/v1/runs/{run['id']}/cancel/")
                self.send("GET", f"/api/v1/runs/{run['id']}/report/")
                if "A fault in fuzzyweb" in run["error"]:
                    self.faults.append(f"A fault in {kind} {params!a:.600}")
        if not self.ended[kind, "done"]:
            self.faults.append(f"No run of {kind} finished, so that kind was not tried.")

    def try_operation(self, path, method):
        for case in self.cases(self.schema, path, method, self.examples):
            places = self.realistic(case.path_parameters or {})
            if "id" in places and self.random.random() < 0.95:
                places["id"] = self.real_id(path)
            query = self.realistic(case.query if isinstance(case.query, dict) else {})
            parts = {"params": self.sometimes_spoilt(query)}
            if case.media_type == "multipart/form-data":
                parts |= self.form(path, case.body)
            elif case.media_type:
                body = self.realistic(case.body)
                if path in self.bodies and self.random.random() < 0.4:
                    body = self.bodies[path]
                if self.random.random() < 0.5:
                    body = self.spoilt(body)
                parts["data"] = json.dumps(body, default=repr)
                parts["headers"] = {"Content-Type": "application/json"}
            # Whatever was made up stays inside its own segment of the path.
            quoted = {name: requests.utils.quote(str(p), safe="") for name, p in places.items()}
            self.send(method, path.format(**quoted), **parts)

    def real_id(self, path):
        suiting = {
            "predict": ["clustering", "classifier"],
            "rules": ["classifier", "associations"],
            "compare": ["clustering"],
            "briefing": ["agreement"],
            "{slug}": ["ranking"],
        }
        for word, kinds in suiting.items():
            if word in path and self.random.random() < 0.8:
                return self.of_kind[self.random.choice(kinds)]
        return self.random.choice(self.ids[path.split("/")[3]])

    def form(self, path, body):
        fields = dict(body) if isinstance(body, dict) else {}
        fields.pop("file", None)
        some = self.random.sample(list(fields), min(len(fields), self.random.randint(0, 2)))
        files = {"datasets": TABLE, "imports": JUDGEMENTS, "import": self.archive}
        content = bytearray(files[path.split("/")[-2]])
        for _ in range(self.random.choice([0, 0, 1, 5])):
            content[self.random.randrange(len(content))] = self.random.choice(b'\0\xff",\n9')
        return {
            "data": self.sometimes_spoilt({key: str(fields[key]) for key in some}),
            "files": {"file": (self.random.choice(["a.csv", "\0.csv", "é" * 300]), bytes(content))},
        }

    def try_everything(self):
        kinds = self.schema["components"]["schemas"]["ParamsRequest"]["oneOf"]
        for kind, reference in zip(self.params, kinds, strict=True):
            self.try_kind(kind, reference)
        calls = [(path, verb.upper()) for path, own in self.schema["paths"].items() for verb in own]
        # What changes or deletes the real objects comes last, and the study last of all.
        order = ["GET", "POST", "PUT", "PATCH", "DELETE"]
        holders = ["members", "runs", "experts", "datasets", "studies"]
        for path, method in sorted(
            calls, key=lambda c: (order.index(c[1]), holders.index(c[0].split("/")[3]), -len(c[0]))
        ):
            self.try_operation(path, method)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the fuzzyweb command")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--examples", type=int, default=15, help="for each call")
    options, start = parser.parse_args(), time.monotonic()
    with TemporaryDirectory() as home, own_database() as database:
        with Site(Path(home), database, program=[options.program]) as site:
            fuzzer = Fuzzer(site, options.seed, options.examples)
            fuzzer.try_everything()
        # A run that nobody waited for leaves its fault only here.
        if "Traceback" in (log := (Path(home) / "site.log").read_text()):
            fuzzer.faults.insert(0, log)
    print(*fuzzer.faults, sep="\n")
    print(f"{fuzzer.statuses.total():,} calls in {time.monotonic() - start:.0f} s")
    print("Replies:", dict(sorted(fuzzer.statuses.items())))
    print("Runs:", ", ".join(f"{n} {kind} {status}" for (kind, status), n in fuzzer.ended.items()))
    print("There were faults." if fuzzer.faults else "No server error.")
    return bool(fuzzer.faults)


if __name__ == "__main__":
    sys.exit(main())
