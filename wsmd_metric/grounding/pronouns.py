"""What the pronoun that opens a sentence points to. This has no parser, and so is cautious."""

from collections.abc import Sequence
from functools import cache

import regex

from ..language.tables import Language, any_of

_NAME = regex.compile(r"\p{Lu}[\w-]*(?: [\p{Lu}\d][\w-]*)*")
REACH = 3  # sentences


def comments_on_the_last(sentence: str, language: Language) -> bool:
    """Tell whether a sentence may take back the one before it, as "That is a myth." does."""
    return sentence.casefold().startswith(tuple(f"{one} " for one in language.commenting))


def with_subjects(
    sentences: tuple[str, str], earlier: tuple[Sequence[str], Sequence[str]], language: Language
) -> tuple[str, str]:
    """Name the subjects of two sentences whose pronouns point to different ones."""
    ours, theirs = (_antecedent(*both, language) for both in zip(sentences, earlier, strict=True))
    first, second = _subject_of(ours, language), _subject_of(theirs, language)
    stems = language.stems_in
    if first and second and not (stems(first) & stems(theirs) or stems(second) & stems(ours)):
        return with_subject(first, sentences[0], language), with_subject(
            second, sentences[1], language
        )
    return sentences


def topic_of(sentence: str, earlier: Sequence[str], source: str, language: Language) -> str:
    """Return what a chat last named, such as "Basic plan", if the source names it too."""
    if not _pronoun(language).match(sentence):
        return ""
    phrase = rf"(?<=\b(?i:{any_of(language.determiners)}) )[\w-]+ [\w-]+|(?<=\w ){_NAME.pattern}"
    for text in reversed(earlier):
        for topic in regex.findall(phrase, text):
            is_in_source = regex.search(rf"\b{regex.escape(topic)}\b", source, regex.IGNORECASE)
            if is_in_source and all(map(language.has_content, topic.split())):
                return topic[0].upper() + topic[1:]
    return ""


@cache
def _pronoun(language: Language) -> regex.Pattern[str]:
    pronouns = rf"{any_of(language.pronouns)}|({any_of(language.possessives)})"
    return regex.compile(rf"(?:{pronouns})(?= )", regex.IGNORECASE)


def _antecedent(sentence: str, earlier: Sequence[str], language: Language) -> str:
    """Return the last earlier sentence with a subject of its own, if this one has a pronoun's."""
    pronoun = _pronoun(language)
    candidates = earlier[::-1][:REACH] if pronoun.match(sentence) else ()
    return next((text for text in candidates if not pronoun.match(text)), "")


def _subject_of(sentence: str, language: Language) -> str | None:
    """Guess it: the first name or, after a determiner, the words that follow."""
    opening = rf"(?i:{any_of(language.determiners)}) (?:\p{{Lu}}\S*(?: \p{{Lu}}\S*)*|[\w-]+)"
    if found := regex.match(opening, sentence):
        return found[0]
    return next(filter(language.has_content, _NAME.findall(sentence)), None)


def with_subject(subject: str, sentence: str, language: Language) -> str:
    return _pronoun(language).sub(
        lambda found: f"{subject}'s" if found[1] else subject, sentence, count=1
    )
