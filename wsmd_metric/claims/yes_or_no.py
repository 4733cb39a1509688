"""What a "Yes." or "No." says in answer to its question."""

from functools import cache
from typing import NamedTuple

import regex

from ..language.tables import any_of, language_of

_AROUND = " \n*_"  # white space, and Markdown's emphasis


class Opening(NamedTuple):
    """The "Yes," or "No, it is not." with which an answer opens."""

    word: str
    affirms: bool
    end: int  # where the answer goes on
    is_bare: bool  # whether the answer says no more
    is_assent: bool  # whether it is an "Of course", which may be mere politeness


def opening_of(answer: str, lang: str) -> Opening | None:
    """Return an answer's opening yes or no, if it has one."""
    answer = answer.strip(_AROUND)
    found = _opening(lang).match(answer)
    if found is None:
        return None
    affirms, is_bare = bool(found["yes"] or found["assent"]), found.end() == len(answer)
    return Opening(found["word"], affirms, found.end(), is_bare, bool(found["assent"]))


def as_statement(opening: Opening, question: str, lang: str, known: str) -> str | None:
    """Spell out "No." to "Is it free?" as "It is not free.", if the question has that form.

    The subject takes the next word too if the `known` text has the two together, as in "Is return
    shipping free?".
    """
    asked = _question(lang).fullmatch(question)
    if asked is None:
        return None
    subject, (following, _, rest) = asked["subject"], asked["rest"].partition(" ")
    last = subject.split()[-1]
    are_content = all(map(language_of(lang).has_content, (last, following)))
    if rest and are_content and f"{last} {following} ".casefold() in known.casefold():
        subject = f"{subject} {following}"
    else:
        rest = asked["rest"]
    statement = f"{subject} {asked['verb'].lower()}{'' if opening.affirms else ' not'} {rest}."
    return statement[0].upper() + statement[1:]


def is_a_request(question: str, lang: str) -> bool:
    """Tell whether a question is like "Can you help me?", to which a yes states nothing."""
    return question.casefold().startswith(tuple(language_of(lang).requests))


@cache
def _opening(lang: str) -> regex.Pattern[str]:
    words = language_of(lang)
    tag = rf"{any_of(words.subjects)} {any_of(words.auxiliaries)}(?: ?not|n?'t)?"
    return regex.compile(
        rf"(?P<word>(?P<yes>{any_of(words.yes)})|(?P<assent>{any_of(words.assent)})"
        rf"|{any_of(words.no)})[*_]*"
        rf"(?:\s*(?:[,.!;:。、,，！]|[-–—] )\s*(?:(?:{tag})?[.!。]*$)?|$)",
        regex.IGNORECASE,
    )


@cache
def _question(lang: str) -> regex.Pattern[str]:
    """Without a parser, the subject is a pronoun, a name, or one word after any determiner."""
    words = language_of(lang)
    named = rf"(?:{any_of(words.determiners)} )?(?:\p{{Lu}}\S*(?: \p{{Lu}}\S*)*|\S+)"
    return regex.compile(
        rf"(?P<verb>(?i:{any_of(words.auxiliaries)})) "
        rf"(?P<subject>{any_of(words.subjects)}|{named}) "
        rf"(?P<rest>(?!.* {any_of(words.choice)} )[^?]+)\??"
    )
