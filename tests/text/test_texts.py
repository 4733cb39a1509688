"""Texts as people and programs really write them."""

import warnings

import pytest
import torch

from tests.support import SMALL, write_csv
from wsmd_metric import WSMD, Trouble, WSMDWarning, compare
from wsmd_metric.inputs import validation
from wsmd_metric.text.document import sentences_of
from wsmd_metric.text.normal_form import normalised


def masses(scorer, text):
    record = scorer.encode([text])[0].sentence
    return dict(zip(record.words, record.mass, strict=True))


def test_blank_padding_is_no_reference(small, wsmd, tmp_path):
    references = [["A sentence.", ""], [" ", "Another one."]]
    assert small.score(["", ""], references, quiet=True).similarities.tolist() == [0, 0]
    assert not small.score(["A line."] * 2, references).troubles.any()
    with pytest.warns(WSMDWarning, match="silent: 2 rows"):
        result = compare(
            {"silent": ["", ""], "real": ["A line.", "One more."]}, references, scorer=small
        )
    assert result.means["silent"].value == 0 < result.means["real"].value
    path = write_csv(tmp_path / "a.csv", [["prediction", "ref1", "ref2"], ["", *references[0]]])
    assert '"similarities": [0.0]' in wsmd("score", path, "--json", "--model", SMALL).out


def test_the_warning_on_two_empty_texts_is_true(small):
    with pytest.warns(WSMDWarning, match="all texts of the row are empty; it is left out of means"):
        scores = small.score(["", "It may snow."], ["", "It may rain."])
    assert scores.similarities[0] == 1 > scores.similarities[1] == scores.mean()


@pytest.mark.parametrize(
    ("lang", "typed", "plain"),
    [
        ("en", "It costs 1,000 or 1,25,000 or 2\u202f500.", ["It costs 1000 or 125000 or 2500."]),
        ("en", "Take 1,2,3 or 0,125 or 3.141,592", None),
        ("de", "Es kostet 1.000,50 am 3.10.2020.", ["Es kostet 1000,50 am 3.10.2020."]),
        ("fr", "1 000 euros en 2020 100 fois", ["1000 euros en 2020 100 fois"]),
        ("hi", "१२ लोग", ["12 लोग"]),
        ("zh", "老 师 表 扬 了 学 生 。", ["老师表扬了学生。"]),
        ("de", "DER HUND BISS DEN MANN.", ["der hund biss den mann."]),
        ("en", "NATO met the EU", None),
        ("en", "## Title\n- **Red** item\n* an _other_", ["Title", "Red item", "an other"]),
        (
            "en",
            "1. Mix `it`\n2. Bake\n\n---\nA wrapped\nline.",
            ["Mix it", "Bake", "A wrapped line."],
        ),
        ("en", "| a | b |\n|---|---|\n| 1 | 2 |", ["a: 1, b: 2"]),
        ("en", "3 * 4 in C# is 2*3*2, a**2 + b**2 or my_var_name", None),
        ("en", "> 5", None),
        ("en", "- 2 eggs go in\n- 3 figs go in", ["2 eggs go in", "3 figs go in"]),
        ("en", "Change:\n- 5 degrees", ["Change:", "- 5 degrees"]),
        ("en", "The total is\n42. The rest is\n17.", ["The total is 42.", "The rest is 17."]),
        ("en", "```py\n- a*b*c + 1.0\n```", ["- a*b*c + 1.0"]),
        (
            "en",
            "Is it safe? No. Is it cheap? Yes, it is.",
            ["Is it safe? No.", "Is it cheap?", "Yes, it is."],
        ),
        (
            "en",
            "Safe:\n- tap water\n- rye and oat bread\nUnsafe:\n- lye",
            ["Safe:", "tap water", "rye and oat bread", "Unsafe:", "lye"],
        ),
        ("en", "It is 2.50 mg, $3.00 or 0.0 in all", ["It is 2.5 mg, $3 or 0 in all"]),
        ("en", "Use Python 3.10, v1.20 or 1.2.0 on 100 hosts", None),
        ("de", "Es sind 2,50 m um 8.30 Uhr", ["Es sind 2,5 m um 8.30 Uhr"]),
        ("en", "It is –40 or −3", ["It is -40 or -3"]),
        ("zh", "120，350，480元", ["120, 350, 480元"]),
        ("zh", "共有1,250人和１，０００元", ["共有1250人和1000元"]),
        ("zh", "安全吗？不。我们今天去北京。", ["安全吗?不。", "我们今天去北京。"]),
        ("en", "He did n't come , and it 's fine", ["He didn't come , and it's fine"]),
        ("en", "The letter 's' and the word 'set' differ", None),
        ("en", "It is sa\u200dfe for a 👩\u200d🔬", ["It is safe for a 👩\u200d🔬"]),
        ("fa", "می\u200cروم", None),
        ("en", "Okafor et al. [2011] found that it works.", None),
        (
            "en",
            "The rock 'n roll band played. The hall was full. The singers' bus broke down.",
            ["The rock 'n roll band played.", "The hall was full.", "The singers' bus broke down."],
        ),
        (
            "en",
            "He said 'Stop it. Go home.' We left then.",
            ["He said 'Stop it. Go home.'", "We left then."],
        ),
        ("en", "***", None),
        ("de", "3. Mai ist frei.", None),
    ],
)
def test_normal_forms(lang, typed, plain):
    assert sentences_of(typed, lang) == (plain or [typed])


def test_a_number_is_one_word_in_any_spelling(default):
    others = ["It costs 1,000 dollars.", "It costs 9000 dollars."]
    same, other = default.similarities(["It costs 1000 dollars."] * 2, others)
    assert same == 1 and other < 0.95
    in_german = default.replace(lang="de", model=default.settings.model)
    assert in_german.similarities(["Es kostet 1000 Euro."], ["Es kostet 1.000 Euro."]) == 1
    assert list(masses(default, "It weighs 3.75 kg.")) == ["It", "weighs", "3.75", "kg", "."]


def test_words_are_counted_as_wordfreq_counts_them(default, german):
    found = masses(default, "It isn't raining today.")
    assert list(found) == ["It", "isn't", "raining", "today", "."]
    assert found["isn't"] < found["raining"]
    french = masses(WSMD(lang="fr"), "L'eau gèle aujourd'hui")
    assert list(french) == ["L'", "eau", "gèle", "aujourd'hui"] and french["L'"] < french["eau"] / 2


def test_korean_masses_follow_frequency(german):
    found = masses(WSMD(lang="ko"), "나는 학교에서 코끼리를 보았습니다")
    assert found["나는"] < found["학교에서"] < found["코끼리를"]


def test_capitals_spaces_and_layout_carry_no_meaning(default, german):
    others = ["Der Hund biss den Mann.", "ES REGNET HEUTE IN BERLIN."]
    itself, unrelated = german.similarities(["DER HUND BISS DEN MANN."] * 2, others)
    assert itself > 0.85 and unrelated < 0.3
    assert WSMD(lang="zh").similarities(["老 师 表 扬 了 学 生 。"], ["老师表扬了学生。"]) == 1
    plain = "The capital is Paris. It lies on the Seine."
    laid_out = "- The capital is **Paris**.\n- It lies on the *Seine*."
    scores = default.score([laid_out, f"## Answer\n{laid_out}"], [plain] * 2)
    assert scores.similarities[0] == 1 and scores.recalls[1] > 0.85


@pytest.mark.parametrize("mark", ["<think>", "<|im_end|>", "&apos;", "@-@", "@@"])
def test_leftovers_of_a_program_get_one_warning(small, mark):
    with pytest.warns(WSMDWarning) as caught:
        small.score(["A plain text.", f"A te{mark} xt.", f"More{mark} text."], ["A text."] * 3)
    [message] = [str(one.message) for one in caught]
    assert "rows 1, 2" in message and mark in message


@pytest.mark.parametrize("code", ["[32m", "[1;38;5;208m", "[2K", "[?25l"])
def test_terminal_codes_get_a_warning_that_does_not_run_them(small, code):
    with pytest.warns(WSMDWarning) as caught:
        small.score([f"A {code} text.", f"\x1b{code}A text."], ["A text."] * 2)
    [message] = [str(one.message) for one in caught]
    assert "1 row (row 1)" in message and code in message and "\x1b" not in message


@pytest.mark.parametrize(
    ("text", "read_as"),
    [("It isn’t open.", "cp1252"), ("Kot gonił mysz.", "cp1250"), ("Кошка спит.", "cp1251")],
)
def test_a_text_in_the_wrong_encoding_gets_a_warning(small, text, read_as):
    texts = [text, text.encode().decode(read_as), "“1º” de São João"]
    with pytest.warns(WSMDWarning) as caught:
        small.score(texts, ["A text."] * 3)
    [message] = [str(one.message) for one in caught if "wrong encoding" in str(one.message)]
    assert message.startswith("1 row (row 1): ")


def test_words_passed_as_references_get_a_warning(small):
    with pytest.warns(WSMDWarning, match="words of one sentence"):
        small.score(["A dog chased a cat."], ["The dog chased the cat.".split()])  # noqa: SIM905
    assert not small.score(["It is in Paris."], [["Paris", "France", "Europe"]]).troubles.any()


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("Собака укусила человека.", "ru"),
        ("कुत्ते ने आदमी को काटा।", "hi"),
        ("Der Hund biss den Mann.", "de"),
        ("Le chat dort sur le canapé.", "fr"),
    ],
)
def test_another_language_gets_a_warning_that_names_it(small, german, text, lang):
    with pytest.warns(WSMDWarning) as caught:
        scores = small.replace(lang="en").score([text], [text])
    assert any(f'try lang="{lang}"' in str(one.message) for one in caught)
    assert Trouble.OTHER_LANGUAGE & int(scores.troubles[0])
    assert not german.score([text], [text]).troubles.any()


def test_names_and_short_quotes_get_none(small, paws):
    texts = ["Ludwig Mies van der Rohe.", 'He said "ich bin ein Berliner" to the crowd.']
    texts += ["Tolstoy wrote Война и мир in 1869.", "acute myeloid leukemia", *paws[0]]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        small.encode(texts)


@pytest.mark.parametrize(("long", "short"), [("eng", "en"), ("deu", "de"), ("zho_Hans", "zh")])
def test_long_language_codes(default, german, long, short):
    assert WSMD(lang=long).signature == WSMD(lang=short).signature


def test_a_long_run_of_marks_is_sorted_in_short_stretches():
    stretches = normalised("a" + "\u0301\u0323" * 45_000).text.split("\u034f")
    assert len(stretches) == 3000 and max(map(len, stretches)) <= 31


def test_labels_may_be_tensors_of_one_number():
    assert validation.as_labels(list(torch.tensor([1.0, 0.0]))).tolist() == [1, 0]
