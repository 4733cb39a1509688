"""Reads off an alignment which words, links and sentences make up each pair's distance."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from torch import Tensor

from ...settings import Settings
from ..attribution import Attribution, Block, SentenceScore
from . import formulas
from .alignment import Alignment, Link, Transport
from .record import Sentence, Text


class _Linked(NamedTuple):
    """One link, off the device."""

    link: Link
    transport: Transport
    shares: np.ndarray  # (2,)
    credits: np.ndarray  # (2, heads or 1)
    keep: np.ndarray  # (heads,)


def attributions_of(alignment: Alignment, settings: Settings) -> list[Attribution]:
    """Return one for each pair of an alignment that has its transports."""
    by_link = map(_array, (alignment.shares, alignment.credits, alignment.keep))
    by_pair: dict[int, list[_Linked]] = defaultdict(list)
    for fields in zip(alignment.links, alignment.transports, *by_link, strict=True):
        linked = _Linked(*fields)
        by_pair[linked.link.pair].append(linked)

    copies, attributions = _array(alignment.copies), []
    for row, (texts, starts) in enumerate(zip(alignment.pairs, alignment.starts, strict=True)):
        links = by_pair[row]
        counted = [_counted(texts[side], copies[starts[side] :]) for side in (0, 1)]
        attributions.append(
            Attribution(
                word_shares=_word_shares(texts, starts, links, counted, settings),
                blocks=[_block(linked, starts) for linked in links],
                sentences=_sentence_scores(texts, links, counted),
            )
        )
    return attributions


def _counted(text: Text, copies: np.ndarray) -> list[bool]:
    """Tell for each sentence whether it earns credit, which a copy too many does not."""
    allowed: dict[str, float] = defaultdict(float)
    counted, start = [], 0
    for sentence in text.sentences:
        allowed[sentence.key] += copies[start] - 1
        counted.append(allowed[sentence.key] >= 0)
        start += len(sentence.words)
    return counted


def _word_shares(
    texts: tuple[Text, Text],
    starts: tuple[int, int],
    links: list[_Linked],
    counted: list[list[bool]],
    settings: Settings,
) -> tuple[np.ndarray, np.ndarray]:
    masses = [text.mass for text in texts]
    shares = np.zeros(len(masses[0])), np.zeros(len(masses[1]))
    for linked in links:
        losses = _losses_between_words(linked.transport, settings)
        for side, by_word in enumerate((losses.sum(axis=1), losses.sum(axis=0))):
            start = linked.link.slots[side] - starts[side]
            shares[side][start : start + len(by_word)] += by_word
    for side, text in enumerate(texts):
        # A copy too many has no partners, so on the other side all words bear its loss.
        lost = masses[side] / 2 * ~np.repeat(counted[side], text.sentence_sizes)
        shares[side][:] += lost
        shares[1 - side][:] += lost.sum() * masses[1 - side]
    return shares


def _losses_between_words(transport: Transport, settings: Settings) -> np.ndarray:
    """Return one link's share of the word part, as (n, m)."""
    plans = _array(transport.plans)
    if not settings.steps.best_partners:
        apart = (1 - transport.cosine).clamp_min(0)
        moved = plans * _array(formulas.blend(transport.cost, apart, settings.sentence_weight))
        word_term = 1 - _array(transport.matches[0])
        bent = word_term / np.maximum(moved.sum(axis=(1, 2))[:, None], 1e-30)  # 1 up to 0.9
        return (moved * bent[..., None]).mean(axis=0)
    ours, theirs = (
        _array(share * (1 - match[0])) / 2
        for share, match in zip(transport.shares, transport.matches, strict=True)
    )
    # Each word's loss goes with its mass, to the words that it moves to.
    plan = plans.mean(axis=0) + 1e-300
    return plan * (ours[:, None] / plan.sum(axis=1, keepdims=True) + theirs / plan.sum(axis=0))


def _block(linked: _Linked, starts: tuple[int, int]) -> Block:
    link = linked.link
    return Block(
        starts=(link.slots[0] - starts[0], link.slots[1] - starts[1]),
        structures=(_attention(link.sentences[0]), _attention(link.sentences[1])),
        plans=_array(linked.transport.plans) * linked.shares.mean(),
        couplings=_array(linked.transport.couplings),
        structure_part=linked.credits.mean(axis=0) * (1 - linked.keep),
    )


def _attention(sentence: Sentence) -> np.ndarray:
    """Without heads there is one, which is blank."""
    size = len(sentence.words)
    return _array(sentence.structure) if len(sentence.structure) else np.zeros((1, size, size))


def _sentence_scores(
    texts: tuple[Text, Text], links: list[_Linked], counted: list[list[bool]]
) -> list[SentenceScore]:
    scores = []
    for side, text in enumerate(texts):
        earned: dict[str, float] = defaultdict(float)
        mass: dict[str, float] = defaultdict(float)
        for linked in links:
            key = linked.link.sentences[side].key
            earned[key] += (linked.credits[side] * linked.keep).mean()
            mass[key] += linked.shares[side]
        for sentence, counts in zip(text.sentences, counted[side], strict=True):
            score = earned[sentence.key] / mass[sentence.key] if counts else 0.0
            scores.append(SentenceScore(side, sentence.text, float(score)))
    return scores


def _array(tensor: Tensor) -> np.ndarray:
    return tensor.cpu().double().numpy()
