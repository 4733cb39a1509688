"""Gives a claim its evidence, and writes both out for the classifier."""

from typing import NamedTuple

import numpy as np

from ..claims.verdicts import Inference
from . import pronouns
from .drafting import Draft
from .evidence import Located, Source
from .passage import Passage


class Reading(NamedTuple):
    """What the classifier is asked about a claim."""

    evidence: list[Located]  # in the source's order
    likeness: np.ndarray  # (words,): how well the evidence has each word of the claim
    inference: Inference | None  # none if there is no evidence, or it is the claim itself


def reading_of(draft: Draft, answer: Passage, question: Passage | None, source: Source) -> Reading:
    """Choose a claim's evidence, and put both in their context."""
    words = draft.words.joined(draft.context_words) if draft.context_words else draft.words
    choice = source.choose(words)
    likeness = choice.likeness[: len(draft.words.words)]
    if not choice.sentences:
        return Reading([], likeness, None)
    best, hypothesis = choice.sentences[0], draft.text
    is_copied = best.text.casefold() == draft.text.casefold()
    evidence = _with_comment([best] if is_copied else choice.sentences)
    evidence.sort(key=_in_the_sources_order)
    texts = [one.text for one in evidence]

    earlier = _before(question, 1) + _before(answer, draft.position)
    ours = pronouns.antecedent(draft.text, earlier)
    theirs = pronouns.antecedent(best.text, _before(best.passage, best.position))
    if ours and theirs and pronouns.are_about_others(ours, theirs):
        hypothesis = pronouns.with_subject(draft.text, ours)
        texts[evidence.index(best)] = pronouns.with_subject(best.text, theirs)

    premise = _under_headings(evidence, texts)
    if draft.heading and (best.context or not is_copied):
        hypothesis = f"{draft.heading} {hypothesis}"
    if premise.casefold() == hypothesis.casefold():
        return Reading(evidence, likeness, None)
    coverage = float(np.average(choice.likeness, weights=words.mass))
    return Reading(evidence, likeness, Inference(premise, hypothesis, coverage, draft.question))


def _before(passage: Passage | None, position: int) -> list[str]:
    earlier = passage.sentences[max(position - pronouns.REACH, 0) : position] if passage else []
    return [sentence.text for sentence in earlier]


def _with_comment(evidence: list[Located]) -> list[Located]:
    """Add the sentence after the best one, if it comments on it."""
    following = evidence[0]._replace(position=evidence[0].position + 1)
    is_there = following.position < len(following.passage.sentences)
    if is_there and following not in evidence and pronouns.comments_on_the_last(following.text):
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
