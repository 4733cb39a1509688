"""The names that columns usually have. Patterns match a name's `plain_name`."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple


class Family(NamedTuple):
    """Two patterns for names that go together."""

    predictions: str
    references: str


class TextColumns(NamedTuple):
    predictions: list[int]
    references: list[int]


_TEXT = r"(answer|output|summary|text|response|translation|completion|caption|sentence)s?"
_PREDICTION = (
    r"predictions?|preds?|predicted|hypothes[ie]s|hyps?|candidates?|cands?|mt|translation"
    r"|(system|model)?outputs?|(generated|predicted)(text|summary|answer)|generated"
)
_REFERENCE = r"(references?|refs?)(\d*|[a-d]|text)|targets?|targettext|gold|groundtruth|expected"
_ANY_PREDICTION = (
    rf"{_PREDICTION}|responses?|completions?|generations?|actual"
    rf"|(model|system|generated|predicted|pred|actual|candidate|llm|bot|chatbot){_TEXT}"
)
_ANY_REFERENCE = (
    rf"{_REFERENCE}|groundtruths|ideal"
    rf"|(reference|ref|gold|golden|expected|target|true|correct|ideal|human|groundtruth){_TEXT}"
)
_EITHER_SIDE = r"answers?|summary"  # the other column's name decides

# The first family that a header fits is used.
SIDED = (
    Family(_PREDICTION, _REFERENCE),
    Family(
        r"(sentence|sent|text|question|string|s|q)(1|a)",
        r"(sentence|sent|text|question|string|s|q)(2|b)",
    ),
    Family(_ANY_PREDICTION, _ANY_REFERENCE),
    Family(_EITHER_SIDE, _ANY_REFERENCE),
    Family(_ANY_PREDICTION, _EITHER_SIDE),
)
# These go together too, but say less about which is the prediction.
LOOSE = Family(
    r"first|premise|anchor|query|source|original",
    r"second|hypothesis|positive|document|target|paraphrase",
)
RETRIEVED = r"(retrieved|retrieval)(context|source|document|doc|passage|chunk|text|node)?s?\d*"
ANSWER_AND_SOURCE = Family(
    rf"{_ANY_PREDICTION}|{_EITHER_SIDE}|claims?|result",
    rf"{RETRIEVED}|(source)?(context|source|document|doc|passage|article|chunk|node)(s?\d*|text)"
    r"|evidence|premise",
)
# Unlike `source`, which a file of translations has too, these can only be passages.
PASSAGES_BY_NAME = Family(
    ANSWER_AND_SOURCE.predictions,
    rf"{RETRIEVED}|(context|passage|chunk)s?\d*|documents|source(document|node)s",
)
QUESTION = r"question|query|user(input|query|question)"
DEEPEVAL_QUESTION, DEEPEVAL_ANSWER = "input", "actualoutput"
EXPECTED = _ANY_REFERENCE
INPUTS = r"(source|src|input)(text|sentence)?|prompt|question|document|article|context"
_LABELS = (
    r"labels?|goldlabel|isduplicate|isparaphrase|quality",
    r"score|human|humanscore|similarity|similarityscore|rating|relatedness(score)?",
)
_ANY_NAME = "|".join([*(name for family in (*SIDED, LOOSE) for name in family), *_LABELS, "id|a|b"])

# Words within a name, by how far they point to the reference (above 0) or the prediction.
_LEANINGS = {
    2: r"ref(erence)?s?|gold(en)?|expect(s|ed)?|targets?|truth|true|correct|ideal|human",
    1: r"source|original|document|article|context|premise",
    -1: r"outputs?|responses?|completions?|summary|translation|paraphrase",
    -2: r"pred(iction|icted)?s?|model|system|generated|actual|candidate|hypothesis|llm|(chat)?bot",
}


def plain_name(name: Any) -> str:
    """Return the one form of "Sentence 1", "sentence_1" and "SENTENCE1"."""
    return re.sub(r"[\W_]", "", str(name).casefold())


def matching(pattern: str, names: Sequence[Any]) -> list[int]:
    """Return the positions of the names that fit a pattern."""
    return [at for at, name in enumerate(names) if re.fullmatch(pattern, plain_name(name))]


def text_columns(names: Sequence[Any], families: Sequence[Family]) -> TextColumns | None:
    """Return the columns of the first family of which both sides are among the names."""
    for family in families:
        found = TextColumns(*(matching(pattern, names) for pattern in family))
        if found.predictions and found.references:
            return found
    return None


def names_two_texts(cells: Sequence[Any]) -> bool:
    return text_columns(cells, (*SIDED, LOOSE, ANSWER_AND_SOURCE)) is not None


def reference_columns(names: Sequence[Any]) -> list[int]:
    return matching(_REFERENCE, names) or matching(_ANY_REFERENCE, names)


def label_columns(names: Sequence[Any]) -> list[int]:
    return next((found for pattern in _LABELS if (found := matching(pattern, names))), [])


def count_usual(cells: Sequence[Any]) -> int:
    return len(matching(_ANY_NAME, cells))


def leaning(name: Any) -> int:
    """Weigh a name's words: above 0 for a reference, below 0 for a prediction."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", str(name))]
    return sum(
        weight
        for weight, pattern in _LEANINGS.items()
        if any(re.fullmatch(pattern, word) for word in words)
    )
