"""`strict` behind the interface of a method."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor

from ...encoder import Classifier
from ..attribution import Attribution, Check
from ..bounds import Bounds
from ..default import formulas
from ..default.alignment import Alignment, scores_of
from ..default.attributing import attributions_of
from ..default.method import DefaultMethod
from ..default.record import Text
from ..interface import Method, Terms
from ..special_cases import Pair
from .checks import check_sentences

_OWN_TERMS = ("contradiction", "cut_off")


class StrictMethod(Method):
    classifier: Classifier

    def __init__(self, unchecked: DefaultMethod, classifier: Classifier) -> None:
        super().__init__(unchecked.reader, unchecked.heads)
        self._unchecked, self.classifier = unchecked, classifier
        self.term_names = unchecked.term_names + _OWN_TERMS
        self.bounds = _UncheckedBounds(unchecked)

    def compare(self, pairs: Sequence[Pair], repeatable: bool) -> Terms:
        return self._unchecked.compare(pairs, repeatable, self._checked_scores)

    def best_terms(self, pairs: Sequence[Pair], heads: int, rivals: Sequence[int]) -> Terms:
        """A reference is checked only if its unchecked score could beat the best checked one."""
        groups = np.unique(rivals, return_inverse=True)[1]
        if len(pairs) == groups.max() + 1:
            return self.terms(pairs, heads)
        terms = self._unchecked.terms(pairs, heads)
        terms |= {name: np.zeros_like(terms["distance"]) for name in _OWN_TERMS}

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

    def _checked_scores(self, alignment: Alignment) -> dict[str, Tensor]:
        terms = scores_of(alignment)
        shape = terms["distance"].shape
        lost, contradiction, cut_off = np.zeros((2, *shape)), np.zeros(shape), np.zeros(shape)
        for checked in check_sentences(alignment, self.classifier, self.settings):
            pair, check = checked.pair, checked.check
            lost[check.side, pair] += checked.lost
            contradiction[pair] = np.maximum(contradiction[pair], check.contradiction)
            cut_off[pair] += checked.is_cut_off
        as_tensor = terms["distance"].new_tensor
        precision = terms["precision"] - as_tensor(lost[0])
        recall = terms["recall"] - as_tensor(lost[1])
        return terms | {
            "distance": formulas.distance(precision, recall),
            "precision": precision,
            "recall": recall,
            "contradiction": as_tensor(contradiction),
            "cut_off": as_tensor(cut_off),
        }

    def _attributions(self, pairs: Sequence[Pair]) -> list[Attribution]:
        return self._unchecked.attribute(pairs, self._checked_attributions)

    def _checked_attributions(self, alignment: Alignment) -> list[Attribution]:
        checks: list[list[Check]] = [[] for _ in alignment.pairs]
        for checked in check_sentences(alignment, self.classifier, self.settings):
            checks[checked.pair].append(checked.check)
        return list(map(_with_checks, attributions_of(alignment, self.settings), checks))


def _with_checks(attribution: Attribution, checks: list[Check]) -> Attribution:
    verdicts = {(check.side, check.hypothesis): check.verdict for check in checks}
    sentences = [
        sentence._replace(score=sentence.score * verdicts.get((sentence.side, sentence.text), 1))
        for sentence in attribution.sentences
    ]
    return attribution._replace(checks=checks, sentences=sentences)


class _UncheckedBounds(Bounds):
    """The check only takes away, so the default's bounds hold, and its distance is one more."""

    def __init__(self, unchecked: DefaultMethod) -> None:
        self._unchecked = unchecked

    def fine(self, query: Text, others: Sequence[Text]) -> np.ndarray:
        return self._unchecked.bounds.fine(query, others)

    def last(self, query: Text, others: Sequence[Text]) -> np.ndarray:
        pairs, heads = [(query, other) for other in others], len(self._unchecked.scoring_heads)
        return self._unchecked.terms(pairs, heads)["distance"].mean(axis=1)
