"""Builds an explanation from a method's attribution."""

from dataclasses import replace
from itertools import accumulate

import numpy as np

from ..encoding.record import Pair
from ..encoding.splitting import SplitText
from .attribution import Attribution
from .errors import in_order_of_importance
from .findings import find
from .pairing import pair_words
from .parts import Layout, Side
from .relations import MOST_RELATIONS, changes_in, largest_relations
from .result import Explanation

MOST_WORDS = 5000  # of a text; the plan and the attention maps are dense


def build_explanation(
    splits: tuple[SplitText, SplitText],
    records: Pair,
    found: Attribution,
    similarity: float,
    lang: str,
    signature: str,
) -> Explanation:
    """Put one pair's attribution in words."""
    are_equal = records[0].key == records[1].key
    words, masses = (records[0].words, records[1].words), (records[0].mass, records[1].mass)
    plan = np.diag(masses[0]) if are_equal else np.zeros((len(words[0]), len(words[1])))
    structure_shares, relations = [np.zeros(len(side)) for side in words], []
    for block in found.blocks:
        plan[block.places] = block.plans.mean(axis=0)
        changes = changes_in(block), changes_in(block.swapped())
        for shares, place, changed in zip(structure_shares, block.places, changes, strict=True):
            shares[place] += (changed.sum(axis=1) + changed.sum(axis=2)).mean(axis=0) / 2
        relations += largest_relations(words, block, changes[0])

    first, second = (
        Side(
            text=splits[side].given,
            words=words[side],
            masses=masses[side],
            word_shares=found.word_shares[side],
            structure_shares=structure_shares[side],
            attention=records[side].mean_attention(),
        )
        for side in (0, 1)
    )
    pairing = pair_words(records, found)
    as_given = [split.given[slice(*span)] for split in splits for span in split.sentence_spans()]
    quoted = (one._replace(text=text) for one, text in zip(found.sentences, as_given, strict=False))
    worst_first = sorted(quoted, key=lambda sentence: sentence.score)
    explanation = Explanation(
        first=first,
        second=second,
        distance=found.distance,
        similarity=similarity,
        word_part=found.word_part,
        structure_part=found.structure_part,
        plan=plan,
        relations=sorted(relations, key=lambda relation: -relation.share)[:MOST_RELATIONS],
        signature=signature,
        entailment_part=found.entailment_part,
        checks=found.checks,
        sentences=worst_first if len(found.sentences) > 2 else [],
        partners=sorted((pairing.equal | pairing.alike).items()),
        layout=_layout(splits, records, found),
        lang=lang,
    )
    findings = in_order_of_importance(find(explanation, pairing, found), explanation)
    return replace(explanation, findings=findings)


def _layout(splits: tuple[SplitText, SplitText], records: Pair, found: Attribution) -> Layout:
    first, second = (list(accumulate(record.sentence_sizes, initial=0)) for record in records)
    links = [
        (first.index(block.starts[0]), second.index(block.starts[1])) for block in found.blocks
    ]
    if records[0].key == records[1].key:
        links = [(place, place) for place in range(len(first) - 1)]
    return Layout(
        word_spans=(splits[0].word_spans(), splits[1].word_spans()),
        sentence_spans=(splits[0].sentence_spans(), splits[1].sentence_spans()),
        sentence_starts=(first, second),
        links=sorted(links),
    )
