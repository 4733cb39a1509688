"""Gives a claim its evidence, and writes both out for the classifier."""

from typing import NamedTuple

import numpy as np

from ..claims.statements import Statement
from ..claims.verdicts import Inference
from . import pronouns
from .drafting import Draft, Reply
from .evidence import Located, Source
from .passage import Passage


class Reading(NamedTuple):
    """What the classifier is asked about a claim, and which of its words the source lacks."""

    evidence: list[Located]  # the sentence that covers most comes first
    lacking: np.ndarray  # (words,), of booleans
    inference: Inference | None  # none if there is no evidence, or it is the claim itself


def reading_of(draft: Draft, reply: Reply, source: Source) -> Reading:
    """Choose a claim's evidence, and put both in their context."""
    words = draft.words.joined(draft.context_words) if draft.context_words else draft.words
    choice, (text, heading, question) = source.choose(words), draft.statement
    if not choice.sentences:
        return Reading([], _lacking_words(draft, [], source), None)
    best = choice.sentences[0]
    is_copied = best.text.casefold() == text.casefold()
    evidence = _with_comment([best] if is_copied else choice.sentences, source)
    in_order = sorted(evidence, key=_in_the_sources_order)

    asked = [reply.question.text] if reply.question else []
    earlier = asked + _before(reply.passage, draft.position), _before(best.passage, best.position)
    text, best_text = pronouns.with_subjects((text, best.text), earlier, source.language)
    premise = _under_headings(
        in_order, [best_text if one is best else one.text for one in in_order]
    )
    hypothesis = Statement(text, heading if best.context or not is_copied else "").under_heading

    coverage = float(np.average(choice.likeness, weights=words.mass))
    inference = Inference(premise, hypothesis, coverage, question)
    is_the_same = premise.casefold() == hypothesis.casefold()
    lacking = _lacking_words(draft, evidence, source)
    return Reading(evidence, lacking, None if is_the_same else inference)


def _lacking_words(draft: Draft, evidence: list[Located], source: Source) -> np.ndarray:
    """A number has to be in the evidence. Somewhere else, it belongs to something else."""
    language = source.language
    read = {language.stem(word) for located in evidence for word in located.words}
    read = read.union(*(language.stems_in(located.context) for located in evidence))

    # An answer may speak of "the passages", which never speak of themselves.
    anywhere = source.stems.union(map(language.stem, language.passage))

    def is_lacking(word: str) -> bool:
        known = read if word[-1].isdigit() else anywhere
        return language.has_content(word) and language.stem(word) not in known

    return np.array(list(map(is_lacking, draft.words.words)), bool)


def _before(passage: Passage, position: int) -> list[str]:
    earlier = passage.sentences[max(position - pronouns.REACH, 0) : position]
    return [sentence.text for sentence in earlier]


def _with_comment(evidence: list[Located], source: Source) -> list[Located]:
    """Add the sentence after the best one, if it comments on it."""
    following = evidence[0]._replace(position=evidence[0].position + 1)
    is_new = following.position < len(following.passage.sentences) and following not in evidence
    if is_new and pronouns.comments_on_the_last(following.text, source.language):
        return [*evidence, following]
    return evidence


def _in_the_sources_order(located: Located) -> tuple[str, int]:
    return located.passage.split.text, located.position


def _under_headings(evidence: list[Located], texts: list[str]) -> str:
    """Join the sentences, each after its heading unless that has just been read."""
    parts: list[str] = []
    in_force = ""
    for located, text in zip(evidence, texts, strict=True):
        if located.context != in_force and not (parts and parts[-1].startswith(located.context)):
            parts.append(located.context)
        in_force = located.context
        parts.append(f"{text}." if text[-1].isalnum() and len(texts) > 1 else text)
    return " ".join(filter(None, parts))
