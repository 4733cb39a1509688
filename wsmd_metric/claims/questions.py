"""Which sentence of a prompt asks, and what it gives away."""

from collections.abc import Callable, Sequence

import regex

from ..language.tables import language_of
from ..text.document import sentences_of

MASS_OF_AN_ASKED_WORD = 0.05  # a trace, for an answer that has no other words
_SENTENCES_AT_THE_END = 3  # of a prompt; a question further up belongs to a passage in it
_REACH_OF_OR = 2  # words on each side, as in "the cat or the dog"


def question_within(prompt: str, lang: str) -> str:
    """Return the sentence that asks, in its normal form, or "" if several stand and none asks.

    A prompt may also hold instructions and passages, whose words an answer has a right to.
    """
    sentences = [one for one in sentences_of(prompt, lang) if any(map(str.isalnum, one))]
    at_the_ends = sentences[:1] + sentences[-_SENTENCES_AT_THE_END:]
    asking = [one for one in at_the_ends if one.rstrip("\"')").endswith(("?", "؟"))]
    return asking[-1] if asking else sentences[0] if len(sentences) == 1 else ""


def given_away(words: Sequence[str], lang: str) -> Callable[[str], bool]:
    """Return a test for the words that an answer could copy from a question without answering it.

    A choice that the question offers is not among them, and nor is a negation.
    """
    language = language_of(lang)
    choices = [at for at, word in enumerate(words) if word.lower() in language.choice]
    offered = {
        word for at in choices for word in words[max(at - _REACH_OF_OR, 0) : at + _REACH_OF_OR + 1]
    }
    plain = {language.stem(word) for word in words if not language.is_negation(word)}
    stems = plain - set(map(language.stem, offered))
    return lambda word: language.stem(word) in stems


def is_echo(answer: str, question: str) -> bool:
    """Tell whether an answer is only the question again."""
    return regex.findall(r"\w+", answer.casefold()) == regex.findall(r"\w+", question.casefold())
