"""Matrices among the working that theses keep around them, and the analyst's corrections."""

import json

import numpy as np
import pytest
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from elicitation.design.hierarchy import Hierarchy
from elicitation.importers import ImportOptions, Source, read_judgements
from tests.helpers import as_file, text_of, upload, weights_of, workbook
from tests.page_forms import form_on

pytestmark = pytest.mark.once

NAMES = ["Cost", "Speed", "Safety"]


def consistent(*worth):
    return np.divide.outer(worth, worth)


def block(values, names=NAMES, corner=""):
    return [[corner, *names], *([name, *row] for name, row in zip(names, values.tolist(), strict=True))]


def csv(*rows):
    return "\n".join(";".join(map(str, row)) for row in rows)


def in_proportion(*worth):
    return approx({name: each / sum(worth) for name, each in zip(NAMES, worth, strict=True)})


@pytest.fixture
def empty(make_study):
    return make_study("")


def test_the_answers_are_found_wherever_they_stand_and_whatever_stands_around_them(empty):
    source = Source(Hierarchy.of(empty), empty.labels, ImportOptions(), set())
    strengths = st.sampled_from([2, 3, 4, 5, 7, 9, 1 / 2, 1 / 3, 1 / 5, 1 / 8])
    extras = st.sets(st.sampled_from(["sums", "priorities", "normalised", "squared", "ratio", "title"]))

    @settings(max_examples=60)
    @given(st.integers(3, 6), st.data(), extras, st.integers(0, 3), st.integers(0, 3))
    def check(n, data, extras, down, across):
        names, values = [f"Kriteria {letter}" for letter in "ABCDEF"[:n]], np.ones((n, n))
        for i, j in zip(*np.triu_indices(n, 1), strict=True):
            values[i, j] = data.draw(strengths)
            values[j, i] = 1 / values[i, j]
        rows, shares = block(values, names), values / values.sum(axis=0)
        if "priorities" in extras:
            rows = [[*row, more] for row, more in zip(rows, ["Bobot", *shares.mean(axis=1)], strict=True)]
        if "sums" in extras:
            rows.append(["Jumlah", *values.sum(axis=0)])
        if "normalised" in extras:
            rows += [[], *block(shares, names)]
        if "squared" in extras:
            rows += [[], *block(values @ values, names)]
        if "ratio" in extras:
            rows += [[], ["CR", 0.04]]
        if "title" in extras:
            rows.insert(0, ["Matriks perbandingan"])
        content = csv(*[[]] * down, *([""] * across + row for row in rows))
        reading = read_judgements([("mine.csv", content.encode())], source)
        assert not reading.problem
        assert not reading.questions
        said = {
            (s.expert, *sorted((s.a, s.b))): s.answer.value[1] ** (1 if s.a < s.b else -1)
            for s in reading.statements
        }
        assert said == approx(
            {("mine", names[i], names[j]): values[i, j] for i in range(n) for j in range(i + 1, n)}, rel=1e-3
        )

    check()


def test_a_pooled_matrix_is_told_by_its_numbers(api, empty):
    first, second = consistent(4, 2, 1), consistent(1, 2, 1)
    content = workbook(Ana=block(first), Budi=block(second), Hasil=block(np.sqrt(first * second)))
    reply = upload(api, empty, "imports", content).json()
    assert [(b["range"], b["expert"], b["ignored_as"]) for b in reply["blocks"]] == [
        ("Ana!B2:D4", "Ana", ""),
        ("Budi!B2:D4", "Budi", ""),
        ("Hasil!B2:D4", "", "a pooled matrix"),
    ]
    assert reply["blocks"][0]["weights"] == in_proportion(4, 2, 1)


def test_differences_with_an_empty_diagonal_are_working(api, empty):
    differences = [["", *NAMES], ["Cost", "", 0, 1], ["Speed", 0, "", -1], ["Safety", -1, 1, ""]]
    reply = upload(api, empty, "imports", csv(*block(consistent(4, 2, 1)), [], *differences))
    assert reply.status_code == 201
    assert weights_of(empty) == in_proportion(4, 2, 1)


def test_each_of_several_files_is_an_expert(pages, empty):
    files = [
        as_file(csv(*block(consistent(*worth), corner="Kriterien")), name)
        for name, worth in (("Ana.csv", (4, 2, 1)), ("Ben.csv", (1, 2, 4)))
    ]
    page = pages.post(reverse("import", args=[empty.pk]), {"file": files}, follow=True)
    form_on(pages, page, "Import").send("Import")
    assert [expert.name for expert in empty.experts.all()] == ["Ana", "Ben"]
    assert weights_of(empty) == in_proportion(5, 4, 5)


@pytest.mark.parametrize(("reply", "experts"), [("same", ["file"]), ("new", ["file", "file (2)"])])
def test_a_second_file_of_one_name_replaces_nothing_unasked(api, study, reply, experts):
    upload(api, study, "imports", csv(*block(consistent(4, 2, 1))))
    second = csv(*block(consistent(1, 2, 4)))
    assert upload(api, study, "imports", second).status_code == 400
    assert weights_of(study) == in_proportion(4, 2, 1)
    upload(api, study, "imports", second, replies=json.dumps({"same-name": reply}))
    assert [expert.name for expert in study.experts.all()] == experts


def test_a_block_is_corrected_on_the_page(pages, empty):
    content = csv(["Expert 1"], *block(consistent(4, 2, 1)), [], ["Expert 2"], *block(consistent(1, 2, 4)))
    page = pages.post(reverse("import", args=[empty.pk]), {"file": as_file(content)}, follow=True)
    assert "from 2 experts" in text_of(page)
    page = form_on(pages, page, "Read it").send("Read it", {"use-0": "ignore", "expert-1": "Ben"})
    form_on(pages, page, "Import").send("Import")
    assert empty.experts.get().name == "Ben"
    assert weights_of(empty) == in_proportion(1, 2, 4)


def test_a_range_is_picked_by_hand(api, study):
    content = csv([7, 7, 7, 7], [7, 1, 2, 4], [7, 0.5, 1, 2], [7, 0.25, 0.5, 1])
    assert upload(api, study, "imports", content).status_code == 400
    wrong = upload(api, study, "imports", content, blocks='{"B2:C4": {}}')
    assert "B2:C4 is no matrix" in str(wrong.json())
    upload(api, study, "imports", content, blocks='{"B2:D4": {"expert": "Ana"}}')
    assert study.experts.get().name == "Ana"
    assert weights_of(study) == in_proportion(4, 2, 1)


def test_boxes_ticked_between_two_names(api, empty):
    def ticked(a, box, b):
        return [a, *("x" if at == box else "" for at in range(9)), b]

    rows = [["", 9, 7, 5, 3, 1, 3, 5, 7, 9, ""]]
    rows += [ticked("Cost", 5, "Speed"), ticked("Cost", 3, "Safety"), ticked("Speed", 0, "Safety")]
    upload(api, empty, "imports", csv(*rows))
    assert weights_of(empty) == in_proportion(3, 9, 1)


def test_experts_side_by_side_keep_their_columns(api, empty):
    def beside(left, right):
        return [[*a, *[""] * (5 - len(a)), *b] for a, b in zip(left, right, strict=True)]

    rows = beside([["Experto 1"], *block(consistent(4, 2, 1))], [["Experto 2"], *block(consistent(1, 2, 4))])
    for title in ("Price", "Pace", "Security"):
        options = [[title], *block(consistent(3, 1), ["North", "South"])]
        rows += [[], *beside(options, options)]
    [question] = upload(api, empty, "imports", csv(*rows), preview=True).json()["questions"]
    reply = upload(api, empty, "imports", csv(*rows), replies=json.dumps({question["key"]: "yes"})).json()
    assert [(b["expert"], b["under"]) for b in reply["blocks"]] == [
        (expert, under) for under in ("", *NAMES) for expert in ("Experto 1", "Experto 2")
    ]


def test_bare_matrices_that_spaces_line_up(api, empty):
    content = "1    2    4\n1/2  1    2\n1/4  1/2  1\n" + "\n1 3\n1/3 1\n\n1 1/3\n3 1\n\n1 4\n1/4 1\n"
    [question] = upload(api, empty, "imports", content, preview=True).json()["questions"]
    reply = upload(api, empty, "imports", content, replies=json.dumps({question["key"]: "yes"}))
    assert reply.status_code == 201, reply.json()
    assert weights_of(empty, "alternatives")["A1"] == approx((4 * 0.75 + 2 * 0.25 + 0.8) / 7)


def test_each_pair_may_be_given_on_either_side(api, empty):
    upload(api, empty, "imports", "1 2 0 8\n0 1 0 4\n2 4 1 16\n0 0 0 1")
    assert weights_of(empty) == approx({"1": 8 / 29, "2": 4 / 29, "3": 16 / 29, "4": 1 / 29})


def test_a_list_of_numbered_pairs_is_not_searched_for_chance_matrices(api, empty):
    values = consistent(1, 5, 1, 2, 5)
    rows = [[77, i, j, values[i, j]] for i in range(5) for j in range(5)]
    reply = upload(api, empty, "imports", csv(["project", "criterion1", "criterion2", "value"], *rows))
    assert reply.json()["layout"] == "a row per judgement"
    assert weights_of(empty)["1"] == approx(5 / 14)


def test_numbered_criteria_are_not_taken_for_numbered_options(api, empty):
    def numbered(title, *worth):
        return [*block(consistent(*worth), ["1", "2", "3"], title), []]

    rows = (
        numbered("K2", 1, 1, 2)
        + numbered("K1", 2, 1, 1)
        + numbered("K3", 1, 2, 1)
        + numbered("Ziel", 4, 2, 1)
    )
    [question] = upload(api, empty, "imports", csv(*rows), preview=True).json()["questions"]
    upload(api, empty, "imports", csv(*rows), replies=json.dumps({question["key"]: "B17:D19"}))
    assert weights_of(empty, "alternatives") == approx({"A1": 11 / 28, "A2": 8 / 28, "A3": 9 / 28})


def test_a_triangle_under_a_row_of_names(api, empty):
    upload(api, empty, "imports", csv(NAMES, [0, 0, 0], [2, 0, 0], [4, 2, 0]))
    assert weights_of(empty) == in_proportion(1, 2, 4)


def test_numbered_options_under_named_criteria_need_no_question(api, empty):
    rows = block(consistent(4, 2, 1))
    for name, worth in zip(NAMES, (3, 1 / 3, 4), strict=True):
        rows += [[], [name], *block(consistent(worth, 1), ["1", "2"])]
    upload(api, empty, "imports", csv(*rows))
    assert weights_of(empty, "alternatives")["1"] == approx((4 * 0.75 + 2 * 0.25 + 0.8) / 7)
