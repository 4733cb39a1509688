from importlib.resources import files

import pytest

from wsmd_metric.language.tables import ENGLISH, language_of

CODES = [path.name[:-5] for path in files("wsmd_metric.language").iterdir() if ".toml" in path.name]


@pytest.mark.parametrize("code", sorted(CODES))
def test_each_table_loads_and_knows_its_yes_and_no(code):
    language = language_of(code)
    assert language.yes and language.no and language.negations and language.stem("Ab")


@pytest.mark.parametrize(
    "forms", ["warn warning warnings warned", "stop stops stopped", "class classes", "city cities"]
)
def test_the_forms_of_a_word_have_one_stem(forms):
    assert len(set(map(ENGLISH.stem, forms.split()))) == 1


@pytest.mark.parametrize("words", ["Mary Mars", "international internal"])
def test_other_words_have_other_stems(words):
    assert len(set(map(ENGLISH.stem, words.split()))) == 2


def test_a_language_without_a_table_has_its_commonest_words_as_stop_words():
    assert [language_of("pl").has_content(word) for word in ("nie", "żyrafa")] == [False, True]
