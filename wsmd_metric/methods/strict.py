"""The `strict` preset: the default, and an entailment check that can only take away."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from scipy.special import softmax
from torch import Tensor

from ..encoder import Classifier, Encoder
from ..settings import Head, Settings
from ..text.units import units_differ
from .default.comparing import Compared
from .default.method import DefaultMethod
from .default.record import Text
from .interface import Attribution, Check, Pair, Terms
from .splitting import Splitter

_TEMPERATURE = 3.0  # classifiers are too sure of themselves to rank with
_WEIGHT = 0.4
_MOST_PREMISES = 3
_MASS_COVERED = 0.9


def verdict(logits: np.ndarray) -> np.ndarray:
    """1 for entailment, 0.6 for neutral, and 0.2 for contradiction."""
    entailment, contradiction = softmax(logits / _TEMPERATURE, axis=1)[:, :2].T
    return 1 - _WEIGHT * (1 - entailment + contradiction)


class _Claim(NamedTuple):
    """A sentence, and the sentences of the other text that should support it."""

    pair: int
    side: int
    premise: str
    hypothesis: str
    credit: np.ndarray  # (heads,): what it adds to the default's precision or recall


class StrictMethod(DefaultMethod):
    term_names = ("distance", "word", "structure", "precision", "recall", "contradiction")
    classifier: Classifier

    def __init__(
        self,
        settings: Settings,
        encoder: Encoder,
        heads: tuple[Head, ...],
        split: Splitter,
        classifier: Classifier,
    ) -> None:
        super().__init__(settings, encoder, heads, split)
        self.classifier, self._unchecked = (
            classifier,
            DefaultMethod(settings, encoder, heads, split),
        )

    def resolved_options(self) -> dict[str, object]:
        return super().resolved_options() | {"entailment_model": self.classifier.label}

    def require_trainable(self) -> None:
        raise ValueError(
            "The entailment check of strict has no gradients. Train with the default preset; the "
            "trained model can then be scored under strict."
        )

    def tensor_terms(self, pairs: Sequence[Pair], precise: bool = False) -> dict[str, Tensor]:
        """The verdicts are constants to autograd."""
        claims, terms = self._claims(pairs, precise)
        lost = np.zeros((2, *terms["distance"].shape))
        contradiction = np.zeros(lost.shape[1:])
        for claim, check in zip(claims, self._checks(claims), strict=True):
            lost[claim.side, claim.pair] += claim.credit * (1 - check.verdict)
            contradiction[claim.pair] = max(contradiction[claim.pair, 0], check.contradiction)
        ours, theirs = terms["distance"].new_tensor(lost)
        return terms | {
            "distance": terms["distance"] + (ours + theirs) / 2,
            "precision": terms["precision"] - ours,
            "recall": terms["recall"] - theirs,
            "contradiction": ours.new_tensor(contradiction),
        }

    def best_terms(self, pairs: Sequence[Pair], heads: int, rivals: Sequence[int]) -> Terms:
        """A reference is checked only if its unchecked score could beat the best checked one."""
        groups = np.unique(rivals, return_inverse=True)[1]
        if len(pairs) == groups.max() + 1:
            return self.terms(pairs, heads)
        terms = self._unchecked.terms(pairs, heads)
        terms["contradiction"] = np.zeros_like(terms["distance"])

        def scores() -> np.ndarray:
            return np.stack([-terms["distance"], terms["precision"], terms["recall"]], 1).mean(2)

        def check(rows: np.ndarray) -> None:
            for name, values in self.terms([pairs[row] for row in rows], heads).items():
                terms[name][rows] = values

        likeliest = np.argsort(-scores()[:, 0], kind="stable")
        leaders = likeliest[np.unique(groups[likeliest], return_index=True)[1]]
        check(leaders)
        could_win = (scores() > scores()[leaders][groups]).any(axis=1)
        check(np.flatnonzero(could_win))
        return terms

    def last_bounds(self, query: Text, others: Sequence[Text]) -> np.ndarray:
        pairs = [(query, other) for other in others]
        return self._unchecked.terms(pairs, len(self.scoring_heads))["distance"].mean(axis=1)

    def _attribute(self, first: Text, second: Text) -> Attribution:
        with torch.inference_mode():
            claims, _ = self._claims([(first, second)], True)
        found, checks = super()._attribute(first, second), self._checks(claims)
        verdicts = {(one.side, one.hypothesis): one.verdict for one in checks}
        scores = [
            one._replace(score=one.score * verdicts.get(one[:2], 1)) for one in found.sentences
        ]
        return found._replace(checks=checks, sentences=scores)

    def _checks(self, claims: Sequence[_Claim]) -> list[Check]:
        row_of = {pair: row for row, pair in enumerate(dict.fromkeys(one[2:4] for one in claims))}
        logits = self.classifier.logits(list(row_of))
        # Classifiers take "5 miles" and "5 km" for the same.
        clashes = [row for pair, row in row_of.items() if units_differ(*pair, self.settings.lang)]
        logits[clashes] = np.where(np.arange(logits.shape[1]) == 1, 0, -np.inf)
        logits = logits[[row_of[one[2:4]] for one in claims]]
        found = np.column_stack([softmax(logits, axis=1)[:, :2], verdict(logits)]).tolist()
        return [
            Check(
                *claim[1:4],
                entailed,
                contradicted,
                kept,
                float(claim.credit.mean()) * (1 - kept) / 2,
            )
            for claim, (entailed, contradicted, kept) in zip(claims, found, strict=True)
        ]

    def _claims(
        self, pairs: Sequence[Pair], precise: bool
    ) -> tuple[list[_Claim], dict[str, Tensor]]:
        """Also the default's terms. A sentence that the other text has too needs no check."""
        flows: dict[tuple[int, int, int], list[tuple[float, int, np.ndarray]]] = defaultdict(list)

        def noted(batches: Iterable[Compared]) -> Iterable[Compared]:
            for batch in batches:
                for side, credit in enumerate(batch.credits):
                    shares = batch.shares[side].sum(dim=1).tolist()
                    credits = (credit * batch.keep).detach().cpu().numpy()
                    for link, share, kept in zip(batch.links, shares, credits, strict=True):
                        flow = share, link.places[1 - side], kept
                        flows[link.pair, side, link.places[side]].append(flow)
                yield batch

        terms = self._summed(noted(self.compare(pairs, precise)), len(pairs))
        keys = [[{one.key for one in text.sentences} for text in pair] for pair in pairs]
        claims = []
        for (pair, side, place), of_sentence in sorted(flows.items()):
            sentence, others = pairs[pair][side].sentences[place], pairs[pair][1 - side].sentences
            credit = np.sum([flow[2] for flow in of_sentence], axis=0)
            if sentence.key not in keys[pair][1 - side] and credit.any():
                premise = " ".join(others[at].text for at in _premises(of_sentence))
                claims.append(_Claim(pair, side, premise, sentence.text, credit))
        return claims, terms


def _premises(flows: list[tuple[float, int, np.ndarray]]) -> list[int]:
    """The sentences that take most of this one's mass, in their text's order."""
    largest = sorted(((share, place) for share, place, _ in flows), reverse=True)
    covered = np.cumsum([share for share, _ in largest])
    count = min(int(np.searchsorted(covered, _MASS_COVERED * covered[-1])) + 1, _MOST_PREMISES)
    return sorted(place for _, place in largest[:count])
