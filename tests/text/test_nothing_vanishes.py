"""Every letter and digit is scored, and only texts that a reader would call the same score 1."""

import json
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import data
from benchmarks.documents import texts_in
from wsmd_metric.text.document import read_document, sentences_of

pytestmark = pytest.mark.filterwarnings("ignore::wsmd_metric.WSMDWarning")

# In a template, each @ becomes a word of its own, and each # a number.
MARKDOWN = [
    "@ @ @.", "\u0023 @ @", "@\n===", "- @ @\n- @", "- # @\n- # @", "> @ @", "**@** *@* `@`", "@:",
    "**@**", "[@ @](https://@.org/@)", "![@](@.png '@')", "@[#](@)", "[@]: https://@.org",
    "<b>@</b>", "|@|@|\n|-|-|\n|@|#|", "|@|@|\n|-|-|\n|@||", "|@|@|\n|-|-|", "@,@\n@,#\n@,#",
    "@,@\n@,@", "|@ @ @ @ @ @ @ @ @ @|@|\n|-|-|\n|#|#|#|", "@? @.", "@ # kg, $#, #%", "\\boxed{#}",
    "```py @=@\n@(#)\n```", "```@ @\n```", "```\nif @:\n    @(#)\n@\n```", "    @ @", "---",
    "- @\n  - @\n    > @", "~~@~~ @ </think> @", "@ _@_ \\*@",
]  # fmt: skip
CODE = ["if @:", "    @(#, #)", "        return @[#]", "@ = '@'", "", "\t@ += #", "// @ @"]
KEYS = st.sampled_from(["@", "@_@", "@ @ @ @ @ @ @ @ @ @ @ @ @ @"])
VALUES = st.sampled_from(["@", "@ @. @ @.", "#", "", None, ["#"] * 14])
RECORDS = st.recursive(
    VALUES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, min_size=1),
    max_leaves=8,
)
TEMPLATES = st.one_of(
    st.lists(st.sampled_from(MARKDOWN), min_size=1, max_size=5).map("\n\n".join),
    st.lists(st.sampled_from(MARKDOWN[:9]), min_size=1, max_size=5).map("\n".join),
    st.lists(st.sampled_from(CODE), max_size=6).map(
        lambda lines: "\n".join(["```", *lines, "```"])
    ),
    st.dictionaries(KEYS, RECORDS, min_size=1).map(json.dumps),
)


def filled(template):
    """Return a text, and its words and numbers, of which no two are alike."""
    parts = []

    def fill(slot):
        count = len(parts)
        spelled = "".join("bdfgklmprs"[int(digit)] + "a" for digit in f"{count:03}")
        parts.append(spelled if slot[0] == "@" else str(1001 + 10 * count))
        return parts[-1]

    return re.sub(r"@|(?<!^)#", fill, template, flags=re.MULTILINE), parts


def unread(text, lang="en"):
    """Return the letters and digits that no character of the normal form stands for."""
    is_read = [False] * len(text)
    for sentence in read_document(text, lang):
        for start, end in set(zip(sentence.text.starts, sentence.text.ends, strict=True)):
            is_read[start:end] = [True] * (end - start)
    kept = (
        " " if read or not one.isalnum() else one for one, read in zip(text, is_read, strict=True)
    )
    return "".join(kept).split()


@given(TEMPLATES)
def test_every_word_and_number_of_a_generated_text_is_read(template):
    text, parts = filled(template)
    read = " ".join(sentences_of(text, "en"))
    assert [part for part in parts if part not in read] == []
    assert len(read) < 12 * len(text)


@given(TEMPLATES, st.integers(0, 1000))
def test_a_changed_word_or_number_scores_below_one(small, template, choice):
    text, parts = filled(template)
    for part in parts[choice % max(len(parts), 1) :][:1]:
        changed = text.replace(part, "otter" if part.isalpha() else "77")
        assert small.score([changed], [text], quiet=True).similarities[0] < 1 - 1e-6


def real_texts(folder, count):
    texts = {text for path in folder.glob("*/*.jsonl") for text in texts_in(data.json_lines(path))}
    return random.Random(0).sample(sorted(text for text in texts if len(text) < 3000), count)


def test_nothing_of_a_real_text_vanishes(data_folder):
    """An item's number is its place, and "and a half" lives on as ".5". JSON has escapes."""
    for text in real_texts(data_folder, 4000):
        text = re.sub(r"```\w+", "```", text)  # the name of a block's language is not shown
        lost = [
            part for part in unread(text) if not re.fullmatch(r"\d{1,3}|and|a|half|[nrt]", part)
        ]
        assert lost == [], text
        numbers = {sentence.place.number for sentence in read_document(text, "en")}
        assert {part for part in unread(text) if part.isdigit()} <= numbers, text


def test_a_changed_word_of_a_real_text_scores_below_one(small, data_folder):
    draw, pairs = random.Random(0), []
    for text in real_texts(data_folder, 150):
        if words := list(re.finditer(r"[^\W_]+", text := text[:400])):
            word = draw.choice(words)
            other = "otter" if not word[0].isdigit() else word[0] + "7"
            pairs.append((text[: word.start()] + other + text[word.end() :], text))
    scores = small.replace(lang="en").score(*zip(*pairs, strict=True), quiet=True).similarities
    assert [pair for pair, score in zip(pairs, scores, strict=True) if score > 1 - 1e-6] == []


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("See [the form](https://example.org/refund).", "See [the form](https://example.org/pay)."),
        ("Call handlers[0](request).", "Call handlers[0](response)."),
        ("```\nif a:\n    b()\n    c()\n```", "```\nif a:\n    b()\nc()\n```"),
        ("if a:\n    b()\n    c()", "if a:\n    b()\nc()"),
        ("```sh rm old\nls\n```", "```sh rm new\nls\n```"),
        ("It needs python 3.10.", "It needs python 3.1."),
        ("Use 0.5M NaCl.", "Use 500,000 NaCl."),
        ("Take .5 mg.", "Take 5 mg."),
        ("Tiene un año.", "Tiene un ano."),
    ],
)
def test_texts_that_differ(default, first, second):
    assert default.replace(lang="en").similarities([first], [second])[0] < 0.999


def test_an_address_that_only_one_text_has_costs_little(default, strict):
    linked = "Fill in [the refund form](https://example.org/help/refund-form?id=7) today."
    others = [linked, "Fill in the tax form today."]
    for scorer in (default, strict):
        with_link, changed = scorer.similarities(others, ["Fill in the refund form today."] * 2)
        assert 1 > with_link > max(changed, 0.65)


@pytest.mark.parametrize(
    ("answer", "reference"),
    [("No, wait, actually yes.", "No."), ("Yes.", "Yes, but only within 30 days.")],
)
def test_what_follows_a_yes_or_no_counts(strict, answer, reference):
    assert strict.score([answer], [reference], questions=["Can I return it?"]).similarities < 0.7


@pytest.mark.parametrize(
    "text",
    [
        "The model ends its reasoning with the tag </think> and then answers.",
        "analysisResult holds the outcome.",
    ],
)
def test_a_text_about_reasoning_stays_whole(small, text):
    assert small.explain(text, text).first.words[0] == text.split()[0]


def test_lines_without_a_header_may_come_in_any_order(strict):
    scores = strict.score(["Paris,France\nRome,Italy"], ["Rome,Italy\nParis,France"])
    assert scores.similarities[0] == pytest.approx(1) and scores.contradictions[0] == 0


def test_deep_json_does_not_grow_much():
    record = [1] * 3000
    for level in range(6):
        record = {f"{level}" * 100: record}
    assert len(" ".join(sentences_of(json.dumps(record), "en"))) < 2 * len(json.dumps(record))


def test_a_dish_is_no_sign_of_another_language(small):
    dish = "pasta al pomodoro con basilico"
    assert small.score([dish, dish, "A soup."], [dish, dish, "A stew."], quiet=True).similarities[0]
