"""A high score must mean a good text."""

import random

import numpy as np
import pytest

from tests.support import PARAGRAPHS, SMALL
from wsmd_metric import WSMD, Trouble, WSMDWarning
from wsmd_metric.scorer import engine_of

CHASE = "The dog chased the postman."
SENTENCES = [sentence for paragraph in PARAGRAPHS for sentence in paragraph]
# A reference, its opposite in the same words, and a faithful rewording.
OPPOSITES = [
    ("1. No\n2. Yes", "1. Yes\n2. No", "1) no, 2) yes"),
    (
        "1. Italy\n2. France\n3. Brazil",
        "1. Brazil\n2. France\n3. Italy",
        "1. Italy, 2. France, and 3. Brazil",
    ),
    (
        "Is the drug safe? Yes. Is it cheap? No.",
        "Is the drug safe? No. Is it cheap? Yes.",
        "Is the drug safe? Yes, it is. Is it cheap? No, it is not.",
    ),
    (
        "Safe:\n- arsenic\n\nUnsafe:\n- aspirin",
        "Safe:\n- aspirin\n\nUnsafe:\n- arsenic",
        "Arsenic is safe. Aspirin is unsafe.",
    ),
    ("Change:\n+ 5 degrees", "Change:\n- 5 degrees", "The change is +5 degrees."),
    (
        "The total is\n99. The rest is\n3. Done.",
        "The total is\n42. The rest is\n17. Done.",
        "The total comes to 99, and the rest is 3. Done.",
    ),
]


def against(scorer, reference, *predictions):
    return scorer.similarities(predictions, [reference] * len(predictions))


@pytest.mark.parametrize(("preset", "count"), [("default", 60), ("strict", 8)])
def test_repeating_a_sentence_never_raises_the_similarity(preset, count, request):
    draw, once, repeated, references = random.Random(0), [], [], []
    reworded = [sentence.replace(" the ", " a ").replace(".", " too.") for sentence in SENTENCES]
    for _ in range(count):
        sentences = draw.choices(SENTENCES + reworded, k=draw.randint(1, 4))
        once.append(" ".join(sentences))
        again = draw.choice(sentences)
        for _ in range(draw.choice([1, 1, 2, 12])):
            sentences.insert(draw.randint(0, len(sentences)), again)
        repeated.append(" ".join(sentences))
        references.append(" ".join(draw.sample(SENTENCES, draw.randint(1, 4))))
    found = request.getfixturevalue(preset).similarities(once + repeated, references * 2)
    assert (found[count:] < found[:count] + 1e-6).all()


def test_texts_that_differ_in_a_number_a_sign_or_a_word_never_score_1(default):
    draw, first, second = random.Random(0), [], []
    layouts = [
        "{}",
        "- {}\n- {}",
        "1. {}\n2. {}",
        "# Result\n{}",
        "| a | {} |\n| b | c |",
        "**{}**",
    ]
    for _ in range(80):
        number = draw.choice(["5", "2.5", "1,200", "0.05", "17"])
        edits = [
            (number, f"-{number}"),
            (f"+{number}", f"−{number}"),
            (number, f"{number}1"),
            (number, f"1{number}"),
            (f"{number} up", f"{number} down"),
            (f"not {number}", number),
        ]
        frame = draw.choice(["{}", "It is {} degrees.", "Is it right? {}.", f"{CHASE} Add {{}}."])
        layout = draw.choice(layouts)
        for texts, value in zip((first, second), draw.choice(edits), strict=True):
            texts.append(layout.format(frame.format(value), SENTENCES[0]))
    assert default.similarities(first, second).max() < 0.9995


@pytest.mark.parametrize(("reference", "opposite", "reworded"), OPPOSITES)
def test_the_same_words_with_the_opposite_meaning(default, strict, reference, opposite, reworded):
    assert against(default, reference, opposite)[0] < 0.97
    wrong, right = against(strict, reference, opposite, reworded)
    assert wrong < right


def test_the_signs_of_a_diff_are_no_bullets(default):
    diffs = [f"```diff\n{old} x = 1\n{new} x = 2\n```" for old, new in ("-+", "+-")]
    assert against(default, *diffs)[0] < 0.97


def test_repeats_and_word_salad_are_below_a_real_rewording(default):
    reference = "Engineers had found deep cracks in two pillars of the old bridge."
    words = reference[:-1].split()
    shuffled = random.Random(0).sample(words, len(words))
    real, *degenerate = against(
        default,
        reference,
        "Deep cracks were discovered by engineers in two of the old bridge's pillars.",
        " ".join([reference] * 5),
        " ".join(words * 3),
        "\n".join(f"- {word}" for word in shuffled),
        " ".join(f"{word.capitalize()}." for word in shuffled),
    )
    assert max(degenerate) < real


def test_a_repeat_that_both_texts_have_counts(default):
    chorus = f"{CHASE} {CHASE} Nobody came to help."
    scores = default.score([chorus], [f"Nobody came to help. {CHASE} {CHASE}"])
    assert scores.similarities[0] == pytest.approx(1, abs=1e-5)


def test_cutting_a_sentence_into_pieces_gains_nothing(default):
    passive = "The postman was chased by the dog."
    pieces, whole = against(default, CHASE, "The postman. Chased. The dog.", passive)
    assert pieces < whole - 0.05


def test_a_swap_between_sentences_costs_as_one_within_a_sentence(default):
    swapped, reworded = against(
        default,
        "I live in Canada. How can I move to Spain?",
        "I live in Spain. How can I move to Canada?",
        "I am living in Canada. How do I relocate to Spain?",
    )
    assert swapped < reworded - 0.1


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("The dose is 2.50 mg.", "The dose is 2.5 mg."),
        ("It was –40.", "It was -40."),
        ("They did n't come.", "They didn't come."),
        ("The drug is sa\u200dfe.", "The drug is safe."),
    ],
)
def test_other_spellings_are_equal(strict, typed, plain):
    assert strict.similarities([typed], [plain]).tolist() == [1]


def test_a_sign_belongs_to_its_number(default):
    explanation = default.explain("It was -5 degrees.", "It was 5 degrees.")
    assert explanation.findings[0][:2] == ("replaced", ("-5", "5"))
    assert explanation.similarity < 0.85
    [encoded] = default.encode(["From 3-5 to (-2) in COVID-19"])
    assert " ".join(encoded.sentence.words) == "From 3 - 5 to ( -2 ) in COVID - 19"


def test_a_region_has_its_own_marks(small, tmp_path):
    spain, mexico = (WSMD(model=SMALL, lang=lang) for lang in ("es-ES", "es-MX"))
    assert spain.signature == WSMD(model=SMALL, lang="es").signature
    mexico.save(tmp_path)
    assert "region:MX" in mexico.signature == WSMD(tmp_path).signature
    assert "region" not in mexico.replace(lang="de").signature
    assert against(spain, "1250 kg", "1.250 kg") == 1 == against(mexico, "1250 kg", "1,250 kg")
    assert against(mexico, "1250 kg", "1.250 kg") < 0.8


@pytest.mark.parametrize(
    "answer",
    [
        "<think>{}</think> {}",
        "[THINK]{}[/THINK]{}",
        "\n<think>\n{}\n</think>\n\n{}",
        "{}</think>{}",
    ],
)
def test_reasoning_is_left_out_unless_asked_for(small, answer):
    rows = [answer.format("It may be Paris.", "The capital is Rome.")], ["It may be Paris."]
    with pytest.warns(WSMDWarning, match="keep_reasoning"):
        scores = small.score(*rows)
    assert scores.troubles.tolist() == [Trouble.REASONING]
    assert scores.recalls == small.score(["The capital is Rome."], rows[1]).recalls
    kept = small.replace(keep_reasoning=True).score(*rows, quiet=True)
    assert kept.recalls[0] > scores.recalls[0] + 0.15 and kept.signature != scores.signature


def test_unfinished_reasoning_is_no_answer_and_a_tag_within_an_answer_is_text(small):
    texts = ["<think>It may be Paris", "Models write <think> and </think> as tags."]
    scores = small.score(texts, ["It may be Paris", texts[1]], quiet=True)
    assert scores.similarities.tolist() == [0, 1]
    assert scores.troubles.tolist() == [Trouble.REASONING | Trouble.EMPTY, Trouble.MARKUP]


@pytest.mark.parametrize("text", ["!" * 50_000, "No. " * 25_000])
def test_endless_marks_and_fragments_make_few_small_problems(small, text):
    method = engine_of(small).method
    records = small.encode([text, f"Yes {text[:-4]}"]).sentences
    alignment = method.align([tuple(records)])
    assert len(alignment.links) < 20 and max(records[0].sentence_sizes) <= 128
    assert np.isfinite(small.similarities([text], [f"Yes {text[:-4]}"])).all()
