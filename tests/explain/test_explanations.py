import json

import numpy as np
import pytest

from tests.support import PRESETS, SMALL

A, B = "The dog chased the postman in Leeds.", "The postman chased the dog in Leeds."


@pytest.mark.filterwarnings("ignore::wsmd_metric.WSMDWarning")
@pytest.mark.parametrize(
    ("preset", "options"),
    [
        *((preset, {}) for preset in PRESETS if isinstance(preset, str)),
        pytest.param("paper-synwmd", {"cost": "swd"}, marks=pytest.mark.full),
        ("default", {"structure_weight": 0}),
    ],
)
def test_the_parts_add_up_to_the_distance(fitted, paws, preset, options):
    scorer = fitted(preset, **options)
    pairs = [
        *zip(paws[0][:4], paws[1][:4], strict=True),
        (A, B),
        (B, A),
        (A, A),
        ("Yes", "Rates fell."),
    ]
    for first, second in pairs:
        found, scores = scorer.explain(first, second), scorer.score([first], [second])
        assert found.word_part + found.structure_part == pytest.approx(
            scores.distances[0], abs=1e-6
        )
        assert found.similarity == pytest.approx(scores.similarities[0], abs=1e-6)
        for side, axis in ((found.first, 1), (found.second, 0)):
            np.testing.assert_allclose(found.plan.sum(axis=axis), side.masses, atol=1e-9)
    empty = scorer.explain(A, "")
    assert empty.first.word_shares.sum() == pytest.approx(scorer.distances([A], [""])[0])
    assert empty.similarity == 0 and "empty" in empty.to_html() and "similarity 0.000" in str(empty)


@pytest.mark.parametrize("preset", ["default", "paper-wmd", "paper-wrd"])
def test_the_shares_fall_on_the_changed_word_and_add_up_to_the_word_term(fitted, preset):
    scorer, other = fitted(preset), A.replace("Leeds", "winter")
    found, weight = scorer.explain(A, other), 0.5 if "paper" in preset else 1
    word_term = scorer.head_scores([A], [other]).word.mean()
    for side, word in ((found.first, "Leeds"), (found.second, "winter")):
        assert side.words[side.word_shares.argmax()] == word
        assert side.word_shares.sum() == pytest.approx(weight * word_term, abs=1e-6)


@pytest.mark.parametrize("preset", ["default", "strict"])
def test_repeated_sentences_add_up_too(preset, request):
    scorer, other = request.getfixturevalue(preset), "Nobody came to help him."
    first, second = f"{A} {other} {A} {A}", f"{B} {B} Nobody helped at all."
    found = scorer.explain(first, second)
    assert found.distance == pytest.approx(scorer.distances([first], [second])[0], abs=1e-5)
    assert found.first.word_shares.sum() == pytest.approx(found.second.word_shares.sum())
    assert found.sentences[0][1:] == (A, 0)


def test_it_points_at_the_swap(default):
    found = default.explain(A, B)
    assert found.structure_part > 5 * found.word_part
    assert set(found.relations[0].first_words) <= {"dog", "chased", "postman"}
    assert found.relations[0].first_words == found.relations[0].second_words
    assert json.loads(found.to_json())["first"]["words"] == found.first.words


def test_text_stays_text(small, tmp_path):
    found = small.explain("<script>alert(1)</script> costs $x$", "<b>costs</b> \x1b[31m $\\frac$")
    page = found._repr_html_()
    assert "<script" not in page and "&lt;" in page and page.count("data:image/png") == 2
    assert "\x1b" not in str(found)
    dollars = found.first._replace(words=["$\\nosuchcommand$", *found.first.words[1:]])
    type(found)(**vars(found) | {"first": dollars}).save(tmp_path / "figure.svg")
    assert "$\\nosuchcommand$" in (tmp_path / "figure.svg").read_text()
    found.save(tmp_path / "why.html")
    assert found.to_html() in (tmp_path / "why.html").read_text()


def test_the_command(wsmd, small, tmp_path):
    run = wsmd("explain", A, B, "--model", SMALL, "-o", tmp_path / "figure.png")
    assert run.out == f"{small.explain(A, B)}\n"
    assert (tmp_path / "figure.png").read_bytes()[:4] == b"\x89PNG"
    assert (
        ".png, .svg" in wsmd("explain", A, B, "--model", SMALL, "-o", tmp_path / "figure.bmp").err
    )
