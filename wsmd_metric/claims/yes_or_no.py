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


def opening_of(answer: str, lang: str) -> Opening | None:
    """Return an answer's opening yes or no, if it has one."""
    answer = answer.strip(_AROUND)
    found = _opening(lang).match(answer)
    if found is None:
        return None
    return Opening(found["word"], bool(found["yes"]), found.end(), found.end() == len(answer))


def as_statement(opening: Opening, question: str, lang: str) -> str | None:
    """Spell out "No." to "Is it free?" as "It is not free.", if the question has that form."""
    asked = _question(lang).fullmatch(question)
    if asked is None:
        return None
    verb = asked["verb"].lower() + ("" if opening.affirms else " not")
    statement = f"{asked['subject']} {verb} {asked['rest']}."
    return statement[0].upper() + statement[1:]


@cache
def _opening(lang: str) -> regex.Pattern[str]:
    words = language_of(lang)
    tag = rf"{any_of(words.subjects)} {any_of(words.auxiliaries)}(?: ?not|n?'t)?"
    return regex.compile(
        rf"(?P<word>(?P<yes>{any_of(words.yes)})|{any_of(words.no)})[*_]*"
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
