"""Whatever is typed or uploaded is either understood or refused."""

import csv
import io
import time
from contextlib import suppress
from itertools import combinations

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from elicitation.design import outline
from elicitation.design.hierarchy import Hierarchy
from elicitation.design.scales import Scale
from elicitation.design.values import read_value, write_value
from elicitation.importers import ImportOptions, Source, read_judgements, roster
from elicitation.models import Upload
from elicitation.services import imports
from fuzzyweb.errors import Refusal
from tests.helpers import upload
from tests.strategies import json_values, text_of

SCALE = Scale.of("four-label")
NAMES = ["Cost", "Speed", "Safety"]
PAIRS = list(combinations(NAMES, 2))
# Nothing is stored, so one study serves every example.
one_study = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)


@given(text_of("A", "b", "\n", "\n  ", "\n\t", ": ", ":", "\\", "- ", "1. ", "\x0c", "\x1f"))
def test_any_outline_is_refused_or_can_be_written_and_read_again(text):
    try:
        nodes = outline.parse(text)
        outline.check(nodes, [])
    except Refusal:
        return
    assert outline.parse(outline.write(nodes)) == nodes


@given(text_of("P One", "p@example.org", "<", ">", '"', ",", ";", "\t", "\n", " ", "2,5", "@"))
def test_any_roster_names_people_or_is_refused(text):
    with suppress(Refusal):
        assert all(person["name"] for person in roster.parse(text))


@given(
    st.lists(
        st.fixed_dictionaries(
            {
                "name": st.sampled_from(["P One", "Two, Q", "Ñ O’Three"]),
                "email": st.sampled_from(["p@example.org", "q+r@example.org"]),
                "group": st.sampled_from(["", "Nurses", "Ward 2"]),
                "weight": st.integers(1, 400).map(lambda n: n / 4),
            }
        ),
        min_size=1,
        max_size=3,
    ),
    st.sampled_from("\t;"),
)
def test_a_roster_from_a_spreadsheet_reads_back(people, between):
    columns = ("name", "email", "group", "weight")
    lines = (between.join(str(person[column]) for column in columns) for person in people)
    assert roster.parse("\n".join(lines)) == people


@given(json_values | text_of("1/", "Strong", "3", "0", ".", ",", ";", "e", "-", "(", "="))
@example("1/" * 2000 + "Strong")
def test_any_json_is_a_value_that_reads_back_or_is_refused(value):
    try:
        answer = read_value(value, SCALE)
    except Refusal:
        return
    assert read_value(write_value(answer), SCALE).same_as(answer)


def layouts(values):
    """One expert's judgements of `PAIRS`, in each of the three layouts."""
    x, y, z = values
    return [
        [["expert", "a", "b", "value"], *(["P", *p, v] for p, v in zip(PAIRS, values, strict=True))],
        [["P", *NAMES], ["Cost", 1, x, y], ["Speed", "", 1, z], ["Safety", "", "", 1]],
        [["name", *(f"{a} vs {b}" for a, b in PAIRS)], ["P", *values]],
    ]


def as_csv(rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode(errors="replace")


@settings(one_study, max_examples=10)
@given(st.tuples(*[st.sampled_from(["Equal", "Strong", "1/Moderate", "(2, 3, 4)"])] * 3))
def test_every_layout_gives_back_what_was_written(study, values):
    source = Source(Hierarchy.of(study), SCALE, ImportOptions(), panel={"p"})
    written = [("P", *pair, read_value(v, SCALE)) for pair, v in zip(PAIRS, values, strict=True)]
    for rows in layouts(values):
        statements = read_judgements([("file.csv", as_csv(rows))], source).statements
        assert [(s.expert, s.a, s.b, s.answer) for s in statements] == written


cells = st.sampled_from(
    [*NAMES, "", "under", "round", "Sum", "Cost_Cost", "-3", "0", "1/3", "{first}", "-", "x" * 201]
) | text_of("1", "/", "-", "_", "Cost")
options = st.builds(
    ImportOptions,
    numbers=st.sampled_from(["crisp", "scale"]),
    transpose=st.booleans(),
    columns=st.dictionaries(st.just("Cost vs Speed"), st.lists(cells, min_size=2, max_size=3)),
    values=st.dictionaries(st.sampled_from(["2", "Strong"]), json_values),
)
edits = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), cells), max_size=4)


@pytest.mark.parametrize("criteria", ["", "\n".join(NAMES)], ids=["new", "designed"])
@pytest.mark.parametrize("layout", range(3))
def test_any_file_of_judgements_is_imported_or_refused(make_study, criteria, layout):
    study, imported = make_study(criteria), []

    @settings(max_examples=20)
    @given(edits, options)
    @example([], ImportOptions(columns={"Cost vs Speed": ["Cost", ""]}))
    def check(edits, options):
        rows = layouts(["2", "Strong", "1/3"])[layout]
        for row, column, text in edits:
            rows[row % len(rows)][column] = text
        file = Upload(study=study, name="file.csv", content=as_csv(rows))
        with suppress(Refusal):
            reading = imports.read([file], options)
            imported.append(imports.import_reading(study, reading, is_preview=True))

    check()
    assert imported
    assert not study.experts.exists()


def test_one_long_word_is_read_quickly():
    word, start = "9" * 30_000 + "x", time.process_time()
    assert roster.parse(word)[0]["name"] == word
    with pytest.raises(Refusal, match="not a number"):
        read_value(word, SCALE)
    assert time.process_time() - start < 1


def test_a_survey_mapping_nested_too_deeply_is_refused(api, study):
    reply = upload(api, study, "imports", "name,Cost vs Speed\nP,2", values="[" * 100_000)
    assert "nested too deeply" in reply.json()["non_field_errors"][0]
