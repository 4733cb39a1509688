"""Tells greetings, lead-ins and refusals from claims, by their likeness to a few of each.

The examples are model-written. They are part of the method: a change here changes scores.
"""

import regex

from ..default.record import Sentence
from .evidence import Source

EXAMPLES = (
    "Hello, and thank you for your question!",
    "Sure, I would be happy to help you with that.",
    "Yes, of course. Certainly. Good luck, and have a nice day!",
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
_LEAST_COVERAGE = 0.6
_EXAMPLES_AT_ONCE = 2
_NUMBER = regex.compile(r"\d")


def is_small_talk(sentence: Sentence, examples: Source) -> bool:
    """Tell whether the examples have nearly all that a sentence says."""
    return examples.choose(sentence, _EXAMPLES_AT_ONCE).coverage >= _LEAST_COVERAGE
