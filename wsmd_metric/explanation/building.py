"""Builds an explanation from a method's attribution."""

from dataclasses import replace
from itertools import accumulate

import numpy as np

from ..methods import Method
from ..methods.attribution import Attribution
from ..methods.special_cases import Pair, triage
from ..reading import SplitText
from ..settings import Settings
from .errors import errors_in, in_order_of_importance
from .findings import find
from .pairing import pair_words
from .parts import Layout, Parts, Side
from .relations import MOST_RELATIONS, changes_in, largest_relations
from .result import Explanation


def build_explanation(
    method: Method,
    splits: tuple[SplitText, SplitText],
    records: Pair,
    found: Attribution,
    signature: str,
) -> Explanation:
    """Put one pair's attribution in words."""
    settings, kinds = method.settings, triage([records])
    words, masses = (records[0].words, records[1].words), (records[0].mass, records[1].mass)
    plan = np.diag(masses[0]) if kinds.equal[0] else np.zeros((len(words[0]), len(words[1])))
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
    word_part = float(max(shares.sum() for shares in found.word_shares))
    structure_part = float(sum(block.structure_part.mean() for block in found.blocks))
    entailment_part = float(sum(check.share for check in found.checks))
    distance = word_part + structure_part + entailment_part
    pairing = pair_words(records, found.blocks)
    worst_first = sorted(found.sentences, key=lambda sentence: sentence.score)
    explanation = Explanation(
        first=first,
        second=second,
        distance=distance,
        similarity=float(method.similarities(np.array([distance]), kinds.one_is_empty)[0]),
        word_part=word_part,
        structure_part=structure_part,
        plan=plan,
        relations=sorted(relations, key=lambda relation: -relation.share)[:MOST_RELATIONS],
        signature=signature,
        entailment_part=entailment_part,
        checks=found.checks,
        sentences=worst_first if len(found.sentences) > 2 else [],
        partners=sorted((pairing.equal | pairing.alike).items()),
        layout=_layout(splits, records, found),
        lang=settings.lang,
    )
    findings = in_order_of_importance(find(explanation, pairing, found), explanation)
    explanation = replace(explanation, findings=findings)
    return replace(explanation, remarks=_remarks(explanation, settings))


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


def _remarks(explanation: Parts, settings: Settings) -> list[str]:
    """Say what these settings overlook, where it may matter."""
    remarks = []
    errors: set[str] = set()
    for finding in explanation.findings:
        # A whole stretch that is added or missing does lower the score.
        if (shown := errors_in(finding, explanation)).isdisjoint({"omission", "invention"}):
            errors |= shown
    if not settings.entailment_model and (overlooked := sorted(errors & {"negation", "number"})):
        differs = "differ" if len(overlooked) > 1 else "differs"
        remarks.append(
            f"A {' and a '.join(overlooked)} {differs}. This score barely shows that; the strict "
            "preset weighs it."
        )
    if settings.drop_stop_words:
        remarks.append('These settings do not look at stop words, such as "not".')
    if not settings.structure_weight:
        remarks.append("With no weight on structure, these settings do not look at roles.")
    return remarks
