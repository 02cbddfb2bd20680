"""Whatever is typed into an analysis, or passed off as a study, is either understood or refused."""

import io
import json
import zipfile
from contextlib import suppress
from functools import reduce
from operator import getitem

import numpy as np
from django.db import transaction
from hypothesis import example, given, settings
from hypothesis import strategies as st
from rest_framework.exceptions import ValidationError

from analysis.kinds.common.filters import passing
from analysis.kinds.common.options import CutPoints
from analysis.kinds.comparison.candidates import Candidate, candidates_of
from analysis.kinds.frequencies.table import read_frequencies
from elicitation.models import Study
from fuzzyweb.errors import Refusal
from tests.helpers import as_file, body_of, ranking_of, respond_flat, run
from tests.strategies import json_values, text_of


def test_any_condition_and_its_opposite_share_out_the_rows(api, study, dataset):
    changes = [{"name": "SPEED!", "type": "fuzzy"}, {"name": "safety_score", "type": "ordinal"}]
    api.patch(f"/api/v1/datasets/{dataset['id']}/", {"columns": changes})
    data = vars(study.datasets.get())
    values = st.sampled_from(["3", "red", "low", "1 | 2"]) | text_of("1", "red", "|", ".", "-", "<")

    @given(
        st.sampled_from(["cost", "SPEED!", "safety_score", "colour", "id", ""]),
        st.sampled_from([("=", "≠"), ("<", ">="), ("≤", ">")]),
        values,
    )
    @example("cost", ("<", ">="), "3")
    def check(column, signs, value):
        value = value.replace("\ud800", "")  # which the field refuses before this is reached
        with suppress(Refusal):
            one, other = (passing([f"{column} {sign} {value}"], data) for sign in signs)
            assert (one ^ other).all()

    check()


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.integers(0, 3), st.integers(0, 2), text_of("1", "-", ",", ".", "<", "+", '"')),
        min_size=1,
        max_size=2,
    )
)
def test_any_table_of_frequencies_has_rising_bins_or_is_refused(edits):
    rows = [["age", "ill", "well"], ["0-9", "1", "5"], ["10-19", "4", "2"], ["20-29", "6", "1"]]
    for row, column, text in edits:
        rows[row][column] = text
    with suppress(Refusal):
        # The field refuses a lone surrogate before this is reached.
        text = "\n".join(map("\t".join, rows)).replace("\ud800", "")
        table, _ = read_frequencies(text)
        midpoints, widths = np.transpose(table["bins"])
        assert (np.diff(midpoints) > 0).all()
        assert (widths > 0).all()
        json.dumps(table, allow_nan=False)


@settings(max_examples=15)
@given(st.dictionaries(st.integers(0, 99), st.integers(1, 999), min_size=2, max_size=6))
def test_frequencies_read_back_in_the_order_of_their_bins(counts):
    lines = (f"{10 * at}-{10 * at + 10},{count}" for at, count in counts.items())
    table, _ = read_frequencies("\n".join(["age,ill", *lines]))
    assert [midpoint for midpoint, _ in table["bins"]] == [10 * at + 5 for at in sorted(counts)]
    assert table["counts"] == [["ill", [counts[at] for at in sorted(counts)]]]


@given(json_values | text_of("1", "2.5", ",", ", ", ";", " ", "-", "e"))
def test_any_cuts_rise_and_can_be_typed_again_or_are_refused(given):
    try:
        cuts = CutPoints().run_validation(given)
    except ValidationError:
        return
    assert (np.diff(cuts) > 0).all()
    assert CutPoints().run_validation(", ".join(map(str, cuts))) == cuts


typed = st.builds(
    "{}, {}={}".format,
    st.sampled_from(["tree", "Rules", "dominance", "membership", "minmax", ""]),
    st.sampled_from(list(Candidate().fields)),
    st.sampled_from(["3", "0.2", "crisp", "true"]) | text_of("1", ",", "="),
)
keyed = st.dictionaries(st.sampled_from(list(Candidate().fields)), json_values, max_size=1)


@given(typed | keyed | json_values)
@example("tree, confidence=0.2")
def test_any_candidate_is_stored_as_what_reads_the_same_or_is_refused(given):
    try:
        settings = Candidate().run_validation(given)
    except ValidationError, Refusal:
        return
    stored = json.loads(json.dumps(Candidate().to_representation(settings), allow_nan=False))
    assert Candidate().run_validation(stored) == settings
    with suppress(Refusal):
        assert candidates_of({"preset": None, "candidates": [stored]})[0]["name"]


def places(value, depth=4):
    """The paths to a manifest's parts, with the first of each list standing for the rest."""
    keys = value if isinstance(value, dict) else [0] if value and isinstance(value, list) else []
    for key in keys if depth else []:
        yield (key,)
        yield from ((key, *rest) for rest in places(value[key], depth - 1))


def test_any_archive_is_imported_whole_or_refused(api, study, dataset):
    respond_flat(study, "P1", [2, "Strong", 2])
    run(api, study, "topsis", dataset=dataset["id"], ranking=ranking_of(study).pk)
    exported = body_of(api.get(f"/api/v1/studies/{study.pk}/export.zip"))
    source = zipfile.ZipFile(io.BytesIO(exported))

    def status_of(content):
        with transaction.atomic():
            file = {"file": as_file(content, "study.zip")}
            status = api.post("/api/v1/studies/import/", file, format="multipart").status_code
            assert (status, Study.objects.count()) in ((201, 2), (400, 1))
            transaction.set_rollback(True)
        return status

    def with_manifest(text):
        with zipfile.ZipFile(content := io.BytesIO(), "w") as target:
            for name in source.namelist():
                target.writestr(name, text if name == "study.json" else source.read(name))
        return content.getvalue()

    @settings(max_examples=40)
    @given(st.sampled_from(list(places(json.loads(source.read("study.json"))))), json_values)
    @example(("study", "round"), float("inf"))
    def check_manifest(place, value):
        manifest = json.loads(source.read("study.json"))
        reduce(getitem, place[:-1], manifest)[place[-1]] = value
        status_of(with_manifest(json.dumps(manifest)))

    directory = exported.index(b"PK\x01\x02")

    @settings(max_examples=20)
    @given(st.integers(0, 200) | st.integers(directory, len(exported) - 1), st.integers(0, 255))
    @example(40, 255)  # no such deflate block
    @example(directory + 8, 1)  # encrypted
    @example(directory + 10, 99)  # an unknown compression
    def check_bytes(at, byte):
        status_of(exported[:at] + bytes([byte]) + exported[at + 1 :])

    assert status_of(exported) == 201
    assert status_of(with_manifest("[" * 100_000)) == 400
    check_manifest()
    check_bytes()
