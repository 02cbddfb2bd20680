from django.urls import reverse

from tests.helpers import as_file


def test_a_slider_with_a_point_for_each_step_is_offered(pages, study):
    headers = ["Q1", "Q2", "Q3"]
    survey = as_file("Q1,Q2,Q3\n" + "1,2,3\n4,5,6\n7,4,1\n" * 10)
    address = pages.post(reverse("import", args=[study.pk]), {"file": survey}).url
    pairs = {"first": ["Cost", "Cost", "Speed"], "second": ["Speed", "Safety", "Safety"]}
    mapping = {"header": headers, "under": [""] * 3, **pairs}
    [question] = pages.post(address, mapping).context["reading"].questions
    assert "1 to 7" in question.choices
    page = pages.post(address, mapping | {"reply numbers": "1 to 7"}).context
    meanings = {code: page["meanings"][value] for code, value, _ in page["codes"]}
    assert [meanings[code] for code in "147"] == [
        "First wins: Very strong",
        "Equal",
        "Second wins: Very strong",
    ]
