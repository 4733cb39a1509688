"""The marks with which an answer cites its passages, and the passages that they name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import regex

from ..language.tables import ENGLISH, any_of, language_of
from ..text.traced import Span
from ..text.words import ADDRESS

HIDDEN = "\u200b"  # reading drops it, and the text keeps its length
_NAMING_FIELD = regex.compile(
    r"^(?:\w+ )?(?:id|title|source|ur[il]|name|filename|path): (.{1,200}?)\.?$",
    regex.IGNORECASE | regex.MULTILINE,
)
_FILE = rf"(?:{ADDRESS}\S+|[\w/-]+\.(?:pdf|md|txt|docx?|html?|csv|xlsx|json)\b)"
_LOOKS_LIKE_A_NAME = regex.compile(rf"{_FILE}|\p{{L}}+[-_:#]\d[\w-]*", regex.IGNORECASE)
_CODE = regex.compile(r"```.*?```|`[^`\n]*`", regex.DOTALL)
_NUMBERS = r"\d{1,2}(?: ?(?:[,;&]|[-–]|,? \p{L}{1,3}) ?\d{1,2}){0,20}"


class Citation(NamedTuple):
    span: Span  # in the answer as it was given
    passages: tuple[int, ...]  # their indices; a number that is too high keeps its own
    is_dangling: bool  # whether it names a passage that does not exist
    is_listed: bool = False  # whether it is a line of a list of sources, and so of no claim


def citations_in(answer: str, passages: Sequence[str], lang: str) -> list[Citation]:
    """Return an answer's citations in their order. A mark that it only copied is none."""
    marks = list(_mark(lang).finditer(_CODE.sub(lambda code: " " * len(code[0]), answer)))
    if not marks:
        return []
    names = _Names(
        passages, lang, counts_from=0 if any(one["numbers"] == "0" for one in marks) else 1
    )
    found = (names.citation(mark) for mark in marks if not _is_copied(mark, passages))
    return list(filter(None, found))


def without_citations(answer: str, citations: Sequence[Citation]) -> str:
    """Hide the citations from the models. Every other character keeps its place."""
    characters = list(answer)
    for start, end in (citation.span for citation in citations):
        start -= answer[start - 1 : start] == " " and not answer[end : end + 1].isalnum()
        characters[start:end] = HIDDEN * (end - start)
    return "".join(characters)


def _word_for_a_passage(lang: str) -> str:
    """A prompt's labels are often English, whatever the language of its texts."""
    return rf"{any_of(language_of(lang).passage | ENGLISH.passage)}s?"


@cache
def _label(lang: str) -> regex.Pattern[str]:
    """As a line of a passage opens: "[2]", "[faq-7]", "Passage 2:" or a Markdown title."""
    passage = _word_for_a_passage(lang)
    return regex.compile(
        rf"^(?:\[(?:{passage} ?)?(?<name>[^\]\n]{{1,60}})\]"
        rf"|{passage} ?(?<name>\d+):|#+ (?<name>.+))",
        regex.IGNORECASE | regex.MULTILINE,
    )


@cache
def _mark(lang: str) -> regex.Pattern[str]:
    passage = _word_for_a_passage(lang)
    return regex.compile(
        # A line of a list of sources.
        rf"(?<=:[*_]*\s*\n(?:.*{_FILE}\s*\n){{0,20}})"
        rf"(?<listed>[ \t]*(?:[-*]|\d+\.|\[\d+\]:?) *{_FILE})[ \t]*$"
        rf"|[\[【]\^?(?<numbers>{_NUMBERS})(?:†[^】]*)?[\]】](?:\({ADDRESS}\S*\)|(?!\())"
        rf"|[\[(](?:\p{{L}}+:? ){{0,3}}{passage}:? ?#?(?<numbers>{_NUMBERS})[\])]"
        rf"|[\[(](?<label>{passage}: ?)?(?<name>[^\[\]()\n]{{2,200}})[\])](?!\()"
        # As in "According to passage 2,", where only the number is hidden.
        rf"|(?<=\b{passage} )(?<numbers>{_NUMBERS})\b(?![.,]\d| ?%)",
        regex.IGNORECASE | regex.MULTILINE,
    )


def _is_copied(mark: Any, passages: Sequence[str]) -> bool:
    """The source has the mark after the same word, as it has the footnotes of an encyclopedia."""
    before = regex.search(
        r"(?r)\w+\W{0,12}$", mark.string[max(mark.start() - 40, 0) : mark.start()]
    )
    if before is None or mark[0][0] not in "[(【":
        return False
    return any(before[0] + mark[0] in text for text in passages)


class _Names:
    """What a source's passages go by: their ids, titles and files, and their numbers."""

    def __init__(self, passages: Sequence[str], lang: str, counts_from: int) -> None:
        self._named: dict[str, list[int]] = defaultdict(list)
        self._count, self._counts_from = len(passages), counts_from
        self._has_labels = False
        for index, passage in enumerate(passages):
            labels = [found["name"] for found in _label(lang).finditer(passage)]
            if labels and labels[0].isdigit() and _label(lang).match(passage.lstrip()):
                self._has_labels = True
            names = [*_NAMING_FIELD.findall(passage), *labels]
            for spelling in {one for name in names for one in _spellings(name)}:
                self._named[spelling].append(index)

    def citation(self, mark: Any) -> Citation | None:
        if mark["listed"]:
            return Citation(mark.span("listed"), (), False, is_listed=True)
        if mark["numbers"]:
            indices = [self._numbered(number) for number in _numbers_in(mark["numbers"])]
            exist = all(index is not None and 0 <= index < self._count for index in indices)
            return Citation(mark.span(), tuple(at for at in indices if at is not None), not exist)
        whole = mark["name"].strip().casefold()
        names = [whole] if whole in self._named else regex.split(r" ?[,;] ?", whole)
        known = [index for name in names for index in self._named.get(name, ())]
        # In round brackets, a title may be an ordinary remark.
        is_plainly_one = mark["label"] or _LOOKS_LIKE_A_NAME.fullmatch(names[0])
        if known and (is_plainly_one or mark[0][0] == "["):
            return Citation(mark.span(), tuple(known), False)
        if is_plainly_one and (mark["label"] or mark[0][0] == "["):
            # Where no passage has a name, nothing can be said against this one.
            return Citation(mark.span(), (), bool(self._named))
        return None

    def _numbered(self, number: int) -> int | None:
        """Passages that open with numbers go by those, and others by their place."""
        own = self._named.get(str(number), [None])[0]
        position = number - self._counts_from
        return (
            own if self._has_labels or (own is not None and position >= self._count) else position
        )


def _spellings(name: str) -> set[str]:
    """A file also goes by its name without its folder, and without its ending."""
    name = name.strip().casefold()
    file = name.rpartition("/")[2]
    return {name, file, file.rpartition(".")[0]} - {""}


def _numbers_in(listed: str) -> Iterator[int]:
    for first, last in regex.findall(r"(\d+)(?: ?[-–] ?(\d+))?", listed):
        yield from range(int(first), max(int(last or 0), int(first)) + 1)
