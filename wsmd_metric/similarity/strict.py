"""The `strict` preset's method: the default, and an entailment check that can only take away."""

from collections.abc import Sequence

import numpy as np

from ..claims.role_model import RoleModel
from ..encoding.record import Pair
from ..explain.attribution import Attribution, Check
from ..method.bounds import Bounds
from ..method.comparer import Terms, parser_for
from ..models.classifier import Classifier
from ..models.encoder import Encoder
from ..options.declaring import Head
from ..text.parsers import GivenParses
from . import formulas
from .alignment import Alignment
from .checks import check_sentences
from .method import DefaultMethod
from .options import SimilarityOptions
from .reader import DefaultReader
from .record import Text
from .scores import Credits

_OWN_TERMS = ("contradiction", "cut_off")


class StrictMethod(DefaultMethod):
    classifier: Classifier
    measures = (*DefaultMethod.measures, "contradiction")
    term_names = (*DefaultMethod.term_names, *_OWN_TERMS)
    on_overlooked_facts = ""

    def __init__(self, unchecked: DefaultMethod, classifier: Classifier, roles: RoleModel) -> None:
        super().__init__(unchecked.options, unchecked.reader, unchecked.heads)
        self._unchecked, self.classifier, self.roles = unchecked, classifier, roles
        self.bounds = _UncheckedBounds(unchecked)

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

    def _checked_terms(self, terms: Terms, alignment: Alignment, credits: Credits) -> Terms:
        shape = terms["distance"].shape
        lost, contradiction, cut_off = np.zeros((2, *shape)), np.zeros(shape), np.zeros(shape)
        for checked in check_sentences(
            alignment, credits, self.classifier, self.roles, self.options
        ):
            pair, check = checked.pair, checked.check
            lost[check.side, pair] += checked.lost
            contradiction[pair] = np.maximum(contradiction[pair], check.contradiction)
            cut_off[pair] += checked.is_cut_off
        precision, recall = terms["precision"] - lost[0], terms["recall"] - lost[1]
        return terms | {
            "distance": formulas.distance(precision, recall),
            "precision": precision,
            "recall": recall,
            "contradiction": contradiction,
            "cut_off": cut_off,
        }

    def _checked_attributions(
        self, attributions: list[Attribution], alignment: Alignment, credits: Credits
    ) -> list[Attribution]:
        checks: list[list[Check]] = [[] for _ in alignment.pairs]
        for checked in check_sentences(
            alignment, credits, self.classifier, self.roles, self.options
        ):
            checks[checked.pair].append(checked.check)
        return list(map(_with_checks, attributions, checks))


def similarity_method(
    options: SimilarityOptions,
    encoder: Encoder,
    checkers: tuple[Classifier, RoleModel] | None,
    parses: GivenParses | None,
    heads: tuple[Head, ...],
) -> DefaultMethod:
    """Return `strict`'s method if there is a classifier, and else the default's."""
    reader = DefaultReader(options, encoder, parser_for(options, parses))
    unchecked = DefaultMethod(options, reader, heads)
    return StrictMethod(unchecked, *checkers) if checkers else unchecked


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
