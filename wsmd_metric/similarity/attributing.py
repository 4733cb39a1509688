"""Reads off an alignment which words, links and sentences make up each pair's distance."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from torch import Tensor

from ..explain.attribution import Attribution, Block, SentenceScore
from . import formulas
from .alignment import Alignment, Link, Transport
from .record import Sentence, Text
from .scores import Credits


class _Linked(NamedTuple):
    """One link, off the device."""

    link: Link
    transport: Transport
    losses: list[np.ndarray]  # (n,) and (m,): what each word adds to the distance here
    shares: np.ndarray  # (2,)
    of_words: np.ndarray  # (2,)
    of_link: np.ndarray  # (2, heads)


def attributions_of(alignment: Alignment, credits: Credits) -> list[Attribution]:
    """Return one for each pair of an alignment that has its transports."""
    by_pair: dict[int, list[_Linked]] = defaultdict(list)
    for linked in _off_the_device(alignment, credits):
        by_pair[linked.link.pair].append(linked)
    copies, fits = _array(alignment.copies), _array(alignment.fits)
    partners, attributions = alignment.partners.cpu().numpy(), []
    for row, (texts, starts) in enumerate(zip(alignment.pairs, alignment.starts, strict=True)):
        links = by_pair[row]
        counted = [_counted(texts[side], copies[starts[side] :]) for side in (0, 1)]
        attributions.append(
            Attribution(
                word_shares=_word_shares(texts, starts, links, counted),
                blocks=[_block(linked, starts) for linked in links],
                sentences=_sentence_scores(texts, links, counted),
                partners=_partners(texts, starts, partners, fits),
            )
        )
    return attributions


def _off_the_device(alignment: Alignment, credits: Credits) -> list[_Linked]:
    ends = np.cumsum([len(one.words) for link in alignment.links for one in link.sentences])
    losses = np.split(_array(alignment.memberships.shares * (1 - credits.matches)) / 2, ends[:-1])
    by_link = [_array(tensor) for tensor in (credits.shares, credits.of_words, credits.of_links)]
    return [
        _Linked(link, transport, losses[2 * at : 2 * at + 2], *(field[at] for field in by_link))
        for at, (link, transport) in enumerate(
            zip(alignment.links, alignment.transports, strict=True)
        )
    ]


def _partners(
    texts: tuple[Text, Text], starts: tuple[int, int], partners: np.ndarray, fits: np.ndarray
) -> list[tuple[int, int]]:
    """Return each word of either text with the partner that it took, the best fit first."""
    slots = np.arange(starts[0], starts[1] + sum(texts[1].sentence_sizes))
    slots = slots[np.argsort(-fits[slots], kind="stable")]
    slots = slots[fits[slots] > 0]
    # Of a word and its partner, the one in the first text has the lower slot.
    ours, theirs = np.sort([slots, partners[slots]], axis=0)
    return list(zip((ours - starts[0]).tolist(), (theirs - starts[1]).tolist(), strict=True))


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
) -> tuple[np.ndarray, np.ndarray]:
    masses = [text.mass for text in texts]
    shares = np.zeros(len(masses[0])), np.zeros(len(masses[1]))
    for linked in links:
        losses = _losses_between_words(linked)
        for side, by_word in enumerate((losses.sum(axis=1), losses.sum(axis=0))):
            start = linked.link.slots[side] - starts[side]
            shares[side][start : start + len(by_word)] += by_word
    for side, text in enumerate(texts):
        # A copy too many has no partners, so on the other side all words bear its loss.
        lost = masses[side] / 2 * ~np.repeat(counted[side], text.sentence_sizes)
        shares[side][:] += lost
        shares[1 - side][:] += lost.sum() * masses[1 - side]
    return shares


def _losses_between_words(linked: _Linked) -> np.ndarray:
    """Return one link's share of the word part, as (n, m).

    Each word's loss goes with its mass, to the words that it moves to.
    """
    (ours, theirs), plan = linked.losses, _array(linked.transport.plans).mean(axis=0) + 1e-300
    return plan * (ours[:, None] / plan.sum(axis=1, keepdims=True) + theirs / plan.sum(axis=0))


def _block(linked: _Linked, starts: tuple[int, int]) -> Block:
    link = linked.link
    return Block(
        starts=(link.slots[0] - starts[0], link.slots[1] - starts[1]),
        structures=(_attention(link.sentences[0]), _attention(link.sentences[1])),
        plans=_array(linked.transport.plans) * linked.shares.mean(),
        couplings=_array(linked.transport.couplings),
        likeness=_array(formulas.likeness(linked.transport.cost)),
        structure_part=linked.of_words.mean() - linked.of_link.mean(axis=0),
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
            earned[key] += linked.of_link[side].mean()
            mass[key] += linked.shares[side]
        for sentence, counts in zip(text.sentences, counted[side], strict=True):
            score = earned[sentence.key] / mass[sentence.key] if counts else 0.0
            scores.append(SentenceScore(side, sentence.text, float(score)))
    return scores


def _array(tensor: Tensor) -> np.ndarray:
    return tensor.cpu().double().numpy()
