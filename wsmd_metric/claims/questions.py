"""What a question gives away, and what a bare "Yes." or "No." says in answer to it."""

from collections.abc import Sequence

import regex

from ..language.negation import is_negation
from ..language.stems import stem
from ..text.document import sentences_of

_SENTENCES_AT_THE_END = 3  # of a prompt; a question further up belongs to a passage in it
_OR = frozenset(["or", "oder", "o", "u", "ou", "of", "или", "还是", "或", "それとも"])
_REACH_OF_OR = 2  # words on each side, as in "the cat or the dog"
_AROUND = " \n*_"  # white space, and Markdown's emphasis
_PARTICLE = regex.compile(
    r"(?:(yes|yeah|yep|ja|oui|sí|sì|sim|да|はい|是的)|no|nope|nein|nee|non|não|нет|いいえ|不是)"
    r"[*_]*(?:\s*(?:[,.!;:。、,]|[-–—] )\s*|$)",
    regex.IGNORECASE,
)
_AUXILIARY = "(?:is|are|am|was|were|do|does|did|has|have|had|can|could|will|would|should|may|must)"
_PRONOUN = "(?:i|you|he|she|it|we|they|there)"
_TAG = regex.compile(rf"(?:{_PRONOUN} {_AUXILIARY}(?: ?not|n?'t)?)?[.!。]*", regex.IGNORECASE)
_DETERMINER = "(?:the|a|an|this|that|these|those|my|your|our|his|her|their|its|all|any)"
# Without a parser, the subject is a pronoun, a name, or one word after any determiner.
_YES_OR_NO = regex.compile(
    rf"(?P<verb>(?i:{_AUXILIARY})) "
    rf"(?P<subject>{_PRONOUN}|(?:{_DETERMINER} )?(?:\p{{Lu}}\S*(?: \p{{Lu}}\S*)*|\S+)) "
    r"(?P<rest>(?!.* or )[^?]+)\??"
)


def question_within(prompt: str, lang: str) -> str:
    """Return the sentence that asks, in its normal form, or "" if several stand and none asks.

    A prompt may also hold instructions and passages, whose words an answer has a right to.
    """
    sentences = [one for one in sentences_of(prompt, lang) if any(map(str.isalnum, one))]
    at_the_ends = sentences[:1] + sentences[-_SENTENCES_AT_THE_END:]
    asking = [one for one in at_the_ends if one.rstrip("\"')").endswith(("?", "؟"))]
    return asking[-1] if asking else sentences[0] if len(sentences) == 1 else ""


def given_away(words: Sequence[str], lang: str) -> frozenset[str]:
    """Return the stems that an answer could copy from a question without answering it.

    A choice that the question offers is not among them, and nor is a negation.
    """
    choices = [at for at, word in enumerate(words) if word.lower() in _OR]
    if lang != "nl":  # where "of" means "or"
        choices = [at for at in choices if words[at].lower() != "of"]
    offered = {
        word for at in choices for word in words[max(at - _REACH_OF_OR, 0) : at + _REACH_OF_OR + 1]
    }
    plain = {stem(word) for word in words if not is_negation(word, lang)}
    return frozenset(plain - set(map(stem, offered)))


def is_echo(answer: str, question: str) -> bool:
    """Tell whether an answer is only the question again."""
    return regex.findall(r"\w+", answer.casefold()) == regex.findall(r"\w+", question.casefold())


def affirms(answer: str) -> bool | None:
    """Return whether an answer opens with "Yes" rather than "No", or `None` if with neither."""
    found = _PARTICLE.match(answer.strip(_AROUND))
    return bool(found[1]) if found else None


def after_yes_or_no(answer: str) -> int:
    """Return where an answer goes on after any "Yes," or "No, it is not."."""
    found = _PARTICLE.match(answer)
    if found and _TAG.fullmatch(answer, found.end()):
        return len(answer)
    return found.end() if found else 0


def is_bare_yes_or_no(answer: str) -> bool:
    """Tell whether an answer says no more than "Yes." or "No, it is not." does."""
    answer = answer.strip(_AROUND)
    return bool(answer) and after_yes_or_no(answer) == len(answer)


def yes_or_no_of(answer: str) -> str:
    """Return an answer's opening "Yes." or "No.", or all of it if it has none."""
    found = _PARTICLE.match(answer.strip(_AROUND))
    return regex.sub(r"\W*$", "", found[0]) + "." if found else answer


def as_statement(answer: str, question: str) -> str | None:
    """Spell out a bare "No." to "Is it free?" as "It is not free.". This knows English only."""
    asked = _YES_OR_NO.fullmatch(question)
    if not (asked and is_bare_yes_or_no(answer)):
        return None
    verb = asked["verb"].lower() + ("" if affirms(answer) else " not")
    statement = f"{asked['subject']} {verb} {asked['rest']}."
    return statement[0].upper() + statement[1:]
