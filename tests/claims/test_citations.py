"""Which marks are citations, and which passages they name."""

import pytest

from wsmd_metric.claims.citations import HIDDEN, citations_in, without_citations
from wsmd_metric.inputs.sources import passages_of

PASSAGES = passages_of(
    [
        {"id": "faq-7", "title": "Returns", "text": "Shoes may be returned.[3] Keep the box."},
        {"page_content": "Shipping costs 5 euros.", "metadata": {"source": "docs/fees.pdf"}},
    ]
)


@pytest.mark.parametrize(
    ("mark", "passages"),
    [
        ("[2]", (1,)),
        ("[1, 2]", (0, 1)),
        ("[1-2]", (0, 1)),
        ("[^1]", (0,)),
        ("(passage 2)", (1,)),
        ("[Source 1]", (0,)),
        ("[faq-7]", (0,)),
        ("[Returns]", (0,)),
        ("(fees.pdf)", (1,)),
    ],
)
def test_by_number_id_title_or_file(mark, passages):
    answer = f"It is cheap {mark}."
    [citation] = citations_in(answer, PASSAGES, "en")
    assert citation.passages == passages and not citation.is_dangling
    hidden = without_citations(answer, [citation])
    assert len(hidden) == len(answer) and hidden.replace(HIDDEN, "") == "It is cheap."


@pytest.mark.parametrize("mark", ["[7]", "[faq-9]"])
def test_a_passage_that_does_not_exist(mark):
    [citation] = citations_in(f"It is cheap {mark}.", PASSAGES, "en")
    assert citation.is_dangling


@pytest.mark.parametrize(
    "answer",
    [
        "Shoes may be returned.[3]",
        "Read `items[1]` first.",
        "It opened (2019) and [sic] closed.",
        "We take them back (returns) within a month.",
        "See [the form](https://example.org/form).",
    ],
)
def test_copied_marks_and_other_brackets_are_none(answer):
    assert citations_in(answer, PASSAGES, "en") == []
