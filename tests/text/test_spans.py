"""Words and sentences lie where their spans say, in the text as it was given."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsmd_metric.scorer import engine_of

PIECES = [
    "The", "DOG BARKED", "café", "cafe\u0301", "ﬁne", "12,500", "2.50", "3.0", "−4", "did n't",
    "**bold**", "`code`", "“so”", "…", "ＡＢ", "老师", "😀", "so\u00adft", "[SEP]", ".", "?", "\n",
    "\n- ", "\n## ", "\n1. ", "\n```py\n", "|", "İSTANBUL", "१२", "Straße",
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


@given(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join))
def test_every_word_is_found_in_order(small, text):
    found = split(small, text)
    spans = found.word_spans()
    assert spans == sorted(spans) and all(0 <= start < end <= len(text) for start, end in spans)
    words = [word for sentence in found.sentences for word in sentence.words.texts]
    for word, span in zip(words, spans, strict=True):
        if word.lower() in ("the", "dog", "bold", "code", "😀"):
            assert text[slice(*span)].lower() == word.lower()
