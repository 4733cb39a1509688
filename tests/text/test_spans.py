"""Words and sentences lie where their spans say, in the text as it was given."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.documents import faulty_spans
from wsmd_metric.scorer import engine_of

PIECES = [
    "The", "DOG BARKED", "café", "cafe\u0301", "ﬁne", "12,500", "2.50", "3.0", "−4", "did n't",
    "**bold**", "`code`", "“so”", "…", "ＡＢ", "老师", "😀", "so\u00adft", "[SEP]", ".", "?", "\n",
    "\n- ", "\n## ", "\n1. ", "\n```py\n", "|", "İSTANBUL", "१२", "Straße", "2,000",
    "$2.4B", "five km", "Adults:", "[a](b)", '{"a": [1, "b c"]}', "\n|a|b|\n|-|-|\n|", "\n> ",
    "three million",
]  # fmt: skip


def split(scorer, text):
    return engine_of(scorer).method.reader.split([text])[text]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("## The **DOG BARKED** loudly", "The|DOG|BARKED|loudly"),
        ("It costs 12,500.00 or 2.50, not −4…", "It|costs|12,500.00|or|2.50|,|not|−4|…|…|…"),
        ("We did n't see the cafe\u0301 ﬁre", "We|did n't|see|the|cafe\u0301|ﬁre"),
        ("<think>The end</think>The end", "The|end"),
        ("```python\nprint(p)\n```", "print|(|p|)"),
    ],
)
def test_words(small, text, words):
    spans = split(small, text).word_spans()
    assert "|".join(text[slice(*span)] for span in spans) == words
    assert spans[0][0] >= text.find("</think>")


@pytest.mark.filterwarnings("ignore::wsmd_metric.WSMDWarning")
@given(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join))
def test_every_span_holds_its_text(small, text):
    assert faulty_spans(split(small, text)) == []
    assert 0 <= small.explain(text, "The dog barked 2,000 times.").similarity <= 1
