"""What differs between two texts, in plain words."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import regex

from ..claims.verdicts import LIKELY
from .attribution import Attribution, Block
from .pairing import Pairing, Run
from .parts import Finding, Parts
from .roles import exchanged_words

_SAYS_SOMETHING = regex.compile(r"[\p{L}\p{N}\p{S}%#&@]")
# Another spacing, as in "5km", or another hyphen, is no change of words. A sign is.
_SPACING = re.compile(r"\s|-(?!\d)|(?<=\w)-")
_LEAST_STRUCTURE = 0.04  # of a pair of sentences' mass; any rewording shifts attention a little


def find(explanation: Parts, pairing: Pairing, found: Attribution) -> list[Finding]:
    """Return the findings in no particular order."""
    return [
        *_of_whole_sentences(explanation, pairing, found),
        *_contradictions(explanation, found),
        *_of_words(explanation, pairing),
        *_of_structure(explanation, pairing, found.blocks),
    ]


def _of_whole_sentences(
    explanation: Parts, pairing: Pairing, found: Attribution
) -> Iterator[Finding]:
    """Such a sentence costs what its own side of the score loses in it."""
    for side, kind in enumerate(("added", "missing")):
        text, starts = explanation.sides[side], explanation.layout.sentence_starts[side]
        scores = [sentence.score for sentence in found.sentences if sentence.side == side]
        score_from = dict(zip(starts, scores, strict=False))
        for run in pairing.unmatched[side]:
            if said := _trimmed(explanation, side, run):
                share = float(text.word_shares[run].sum())
                if scores:
                    share = float(text.masses[run].sum()) * (1 - score_from[run[0]]) / 2
                positions = (run, []) if side == 0 else ([], run)
                yield Finding(kind, (_quoted(explanation, side, said),), *positions, share)


def _of_words(explanation: Parts, pairing: Pairing) -> Iterator[Finding]:
    for change in pairing.changes:
        runs = [_trimmed(explanation, side, run) for side, run in enumerate(change)]
        quoted = [_quoted(explanation, side, run) for side, run in enumerate(runs)]
        if _SPACING.sub("", quoted[0]).casefold() != _SPACING.sub("", quoted[1]).casefold():
            kind = "replaced" if all(runs) else "added" if runs[0] else "missing"
            both = zip(explanation.sides, runs, strict=True)
            share = np.mean([side.word_shares[run].sum() for side, run in both if run])
            yield Finding(kind, tuple(filter(None, quoted)), runs[0], runs[1], float(share))


def _of_structure(
    explanation: Parts, pairing: Pairing, blocks: Sequence[Block]
) -> Iterator[Finding]:
    equal, light = pairing.equal, pairing.light
    for block in blocks:
        share = float(block.structure_part.mean())
        if share < _LEAST_STRUCTURE * block.plans[0].sum():
            continue
        heavy = [pair for pair in block.pairs_within(equal) if not light[pair[0]]]
        if runs := exchanged_words(block, equal, light):
            kind = "roles changed"
        elif runs := _crossed(heavy, explanation.first.structure_shares):
            kind = "reordered"
        else:
            continue
        positions = [word for run in runs for word in run]
        texts = tuple(_quoted(explanation, 0, run) for run in runs)
        yield Finding(kind, texts, positions, sorted(equal[word] for word in positions), share)


def _crossed(pairs: list[tuple[int, int]], shares: np.ndarray) -> tuple[Run, Run] | None:
    """Of the words that have the opposite order in the second text, pick the two that cost most."""
    crossed = [
        (earlier, later)
        for (earlier, its_partner), (later, other_partner) in combinations(pairs, 2)
        if its_partner > other_partner
    ]
    if not crossed:
        return None
    earlier, later = max(crossed, key=lambda words: shares[list(words)].sum())
    return [earlier], [later]


def _contradictions(explanation: Parts, found: Attribution) -> list[Finding]:
    """The two directions are one finding, also where one of them read more sentences."""
    likely = [check for check in found.checks if check.contradiction > LIKELY]
    findings: list[Finding] = []
    for check in sorted(likely, key=lambda check: len(check.premise)):
        texts = check.hypothesis, check.premise
        if check.side == 1:
            texts = check.premise, check.hypothesis
        first, second = (_words_within(explanation, found, side, texts[side]) for side in (0, 1))
        for index, known in enumerate(findings):
            if set(known.first) & set(first) and set(known.second) & set(second):
                findings[index] = known._replace(share=known.share + check.share)
                break
        else:
            quoted = _quoted(explanation, 0, first), _quoted(explanation, 1, second)
            findings.append(Finding("contradicts", quoted, first, second, check.share))
    return findings


def _words_within(explanation: Parts, found: Attribution, side: int, text: str) -> Run:
    """Return the words of those sentences that a premise or a hypothesis is made of."""
    sentences = [sentence.text for sentence in found.sentences if sentence.side == side]
    places = [place for place, sentence in enumerate(sentences) if sentence in text]
    return [word for place in places for word in explanation.layout.words_of(side, place)]


def _trimmed(explanation: Parts, side: int, run: Run) -> Run:
    """Leave out the punctuation at both ends."""
    words = explanation.sides[side].words
    kept = [word for word in run if _SAYS_SOMETHING.search(words[word])]
    return list(range(kept[0], kept[-1] + 1)) if kept else []


def _quoted(explanation: Parts, side: int, run: Run) -> str:
    """Return the words as the text has them, on one line."""
    text, stretches = explanation.sides[side].text, explanation.layout.stretches(side, run)
    return " ".join(word for start, end in stretches for word in text[start:end].split())
