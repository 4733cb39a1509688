"""What the pronoun that opens a sentence points to. This knows English only, and has no parser."""

from collections.abc import Sequence

import regex

from ..language.tables import ENGLISH, STOP_WORDS, any_of

_PRONOUN = regex.compile(
    rf"(?:{any_of(ENGLISH.pronouns)}|({any_of(ENGLISH.possessives)}))(?= )", regex.IGNORECASE
)
_COMMENT = regex.compile(
    r"(?:(?:But|However|Actually|In fact),? )?(?:That|This|It|Which)(?:'s| (?:\w+ )?(?:is|was)\b)"
    r"|(?:Not (?:so|true)|False|Wrong)\b",
    regex.IGNORECASE,
)
_NAME = regex.compile(r"\p{Lu}[\w-]*(?: [\p{Lu}\d][\w-]*)*")
REACH = 3  # sentences


def comments_on_the_last(sentence: str) -> bool:
    """Tell whether a sentence may take back the one before it, as "That is a myth." does."""
    return bool(_COMMENT.match(sentence))


def antecedent(sentence: str, earlier: Sequence[str]) -> str | None:
    """Return the last earlier sentence with a subject of its own, if this one has a pronoun's."""
    if not _PRONOUN.match(sentence):
        return None
    return next((text for text in earlier[::-1][:REACH] if not _PRONOUN.match(text)), None)


def subject_of(sentence: str) -> str | None:
    """Guess it: the first name or, after "The", the words that follow."""
    if found := regex.match(r"The (?:\p{Lu}\S*(?: \p{Lu}\S*)*|[\w-]+)", sentence):
        return found[0]
    names = (found[0] for found in _NAME.finditer(sentence))
    return next((name for name in names if name.lower() not in STOP_WORDS), None)


def are_about_others(first: str, second: str) -> bool:
    """Tell whether neither sentence names the other's subject."""
    subjects = subject_of(first), subject_of(second)
    return all(
        subject and ENGLISH.stems_in(subject).isdisjoint(ENGLISH.stems_in(other))
        for subject, other in zip(subjects, (second, first), strict=True)
    )


def with_subject(sentence: str, of_sentence: str) -> str:
    """Put another sentence's subject in place of the opening pronoun."""
    subject = subject_of(of_sentence) or ""
    return _PRONOUN.sub(lambda found: f"{subject}'s" if found[1] else subject, sentence, count=1)
