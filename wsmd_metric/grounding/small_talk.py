"""Tells greetings, lead-ins and refusals from claims, by their likeness to a few of each.

The examples are model-written. They are part of the method: a change here changes scores.
"""

import re

from ..text.numbers import value_of
from .evidence import Source
from .reader import EncodedSentence

EXAMPLES = (
    "Hello, and thank you for your question!",
    "Sure, I would be happy to help you with that.",
    "Of course, certainly, and that is a great question!",
    "Good luck, and have a nice day!",
    "I hope this helps.",
    "Please let me know if you have any other questions.",
    "Is there anything else that you would like to know?",
    "Here is a short summary of the text in a few words:",
    "Based on the given documents, here is the answer to your question:",
    "Here are the steps to follow:",
    "I am sorry, but I cannot answer that.",
    "I don't know.",
    "I am unable to answer based on the given context.",
    "The provided documents do not contain enough information to answer the question.",
    "The text does not mention or specify this.",
)
_LEAST_COVERAGE = 0.55
# A lead-in or a question repeats the topic that was asked about, which no example has.
_LEAST_COVERAGE_OF_A_LEAD_IN = 0.33
_EXAMPLES_AT_ONCE = 2
_WORDS_OF_A_BARE_ANSWER = 6  # with its punctuation, as in "Yes, it is."
_THEIR_WORDS = frozenset(re.findall(r"[\w']+", " ".join(EXAMPLES).lower()))


def is_small_talk(sentence: EncodedSentence, examples: Source) -> bool:
    """Tell whether the examples have most of what a sentence says."""
    leads_in = sentence.text.endswith((":", "?"))
    if not leads_in and _may_state_a_fact(sentence.words):
        return False
    least = _LEAST_COVERAGE_OF_A_LEAD_IN if leads_in else _LEAST_COVERAGE
    return examples.choose(sentence, _EXAMPLES_AT_ONCE).coverage >= least


def _may_state_a_fact(words: list[str]) -> bool:
    """A number, a name or a bare answer is checked, however polite the words around it."""
    new_words = [word for word in words[1:] if word.lower() not in _THEIR_WORDS]
    is_bare = len(words) <= _WORDS_OF_A_BARE_ANSWER and words[0].lower() not in _THEIR_WORDS
    has_name = any(word[0].isupper() and not word.startswith("I'") for word in new_words)
    return is_bare or has_name or any(map(value_of, words))
