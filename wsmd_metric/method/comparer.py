"""A method that compares a prediction with each of its references."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..encoding.cache import Records, encoded_chunks
from ..encoding.reader import Reader
from ..encoding.record import Pair, Record, Stored
from ..encoding.splitting import SplitText
from ..encoding.statistics import Statistics
from ..explain.attribution import Attribution
from ..explain.building import MOST_WORDS, build_explanation
from ..explain.errors import ERRORS, errors_of, errors_within_sentences
from ..explain.markup import findings_and_texts
from ..explain.result import Explanation
from ..options.declaring import Head
from ..options.signatures import describe_heads
from ..text.parsers import GivenParses, Parser, SpacyParser
from .batch import SplitRows
from .bounds import Bounds
from .interface import Examined, Method, Names
from .options import StructureOptions
from .references import RowPairs, best_of_each_row, triage
from .results import HeadScores, Scores

# Arrays of shape (pairs, heads), by name. Every comparer gives distance, word and structure.
Terms = dict[str, np.ndarray]


class Comparer(Method):
    """A subclass compares pairs of different texts with words. The other pairs go by rule."""

    term_names: tuple[str, ...] = ("distance", "word", "structure")
    empty_distance = 1.0
    bounds = Bounds()
    on_overlooked_facts = ""  # what to tell a reader where a negation or a number differs

    def __init__(self, options: StructureOptions, reader: Reader, heads: tuple[Head, ...]) -> None:
        super().__init__(reader)
        self.options, self.heads = options, heads
        self.scoring_heads = heads if options.structure_weight else ()

    @property
    def threads(self) -> int:
        """How many the solver may use."""
        return self.options.threads or self.encoder.threads

    @property
    def error_kinds(self) -> list[str]:
        can_find = {
            "contradiction": self.classifier is not None,
            "roles": bool(self.options.structure_weight),
            "negation": not self.options.drop_stop_words,
        }
        return [error for error in ERRORS if can_find.get(error, True)]

    def resolved_options(self) -> dict[str, object]:
        heads = describe_heads(self.heads, self.encoder.shape.heads)
        return super().resolved_options() | {"heads": heads}

    def score(self, batch: SplitRows) -> Scores:
        """Score each row. Each measure takes its best reference."""
        pairs = RowPairs.of(batch)
        terms = self.terms_of_pairs(pairs, self.scoring_heads, batch.statistics)
        similarities = self.similarities(terms["distance"].mean(axis=1), pairs.one_is_empty)
        probabilities = None
        if batch.calibration:
            by_head = HeadScores.of(self.scoring_heads, terms)
            probabilities = batch.calibration.probabilities(by_head)
        return best_of_each_row(batch, pairs, terms, similarities, probabilities)

    def terms_of_pairs(
        self, pairs: RowPairs, heads: tuple[Head, ...], statistics: Statistics
    ) -> Terms:
        """Encode and compare any number of pairs in bounded memory, each distinct one once."""
        shape = len(pairs.splits), max(len(heads), 1)
        terms = {name: np.zeros(shape) for name in self.term_names}
        originals, rivals = pairs.originals(), pairs.rivals()

        def size_of(position: int) -> int:
            return max(self.reader.size_of(split, heads) for split in pairs.splits[position])

        # Texts of like length go together, which saves padding.
        largest_first = sorted(dict.fromkeys(originals), key=size_of, reverse=True)
        wanted = {position: pairs.splits[position] for position in largest_first}
        for chunk, records in encoded_chunks(self.reader, wanted, heads, statistics):
            found = self.best_terms(
                [self._pair_of(wanted[at], pairs.questions[at], records) for at in chunk],
                len(heads),
                [rivals[at] for at in chunk],
            )
            for name, values in found.items():
                terms[name][chunk] = values
        return {name: values[originals] for name, values in terms.items()}

    def _pair_of(
        self, texts: tuple[SplitText, SplitText], question: SplitText | None, records: Records
    ) -> Pair:
        """Return the records of a prediction and a reference, as answers to any question."""
        return records[texts[0].text], records[texts[1].text]

    def best_terms(self, pairs: Sequence[Pair], heads: int, rivals: Sequence[int]) -> Terms:
        """Do as `terms`, but of pairs with one number in `rivals` only the best must be right."""
        return self.terms(pairs, heads)

    def terms(self, pairs: Sequence[Pair], heads: int, repeatable: bool = False) -> Terms:
        """Compare pairs of records.

        Args:
            pairs: A prediction and its reference each.
            heads: How many the records hold. Without any, the arrays have one column.
            repeatable: Take longer, and give the same records the very same digits in any batch.
        """
        kinds = triage(pairs)
        terms = {name: np.zeros((len(pairs), max(heads, 1))) for name in self.term_names}
        for name in ("distance", "word"):
            terms[name][kinds.one_is_empty] = self.empty_distance
        for name in terms.keys() & {"precision", "recall"}:
            terms[name][kinds.equal] = 1
        if kinds.rows:
            compared = self.compare([pairs[row] for row in kinds.rows], repeatable)
            for name, values in terms.items():
                values[kinds.rows] = compared[name]
        return terms

    def distances_of(self, pairs: Sequence[Pair]) -> np.ndarray:
        """Compare records that are encoded already, with the same digits in any batch."""
        return self.terms(pairs, len(self.scoring_heads), repeatable=True)["distance"].mean(axis=1)

    def similarities_of(self, pairs: Sequence[Pair]) -> np.ndarray:
        """Do the same for similarities."""
        return self.similarities(self.distances_of(pairs), triage(pairs).one_is_empty)

    def similarities(self, distances: np.ndarray, one_is_empty: np.ndarray) -> np.ndarray:
        """Turn distances into similarities in [0, 1]."""
        return np.where(one_is_empty, 0.0, self._similarities(distances))

    def explain(self, batch: SplitRows) -> tuple[Explanation, int]:
        for split in batch.splits.values():
            if (words := split.word_count) > MOST_WORDS:
                raise ValueError(
                    f"A text has {words:,} words; explain takes at most {MOST_WORDS:,}."
                )
        [(_, _, explanation)] = self._explained_rows(batch)
        assert explanation
        return explanation, batch.troubles[0]

    def examine(self, batch: SplitRows, names: Names) -> Iterator[Examined]:
        for position, similarity, explanation in self._explained_rows(batch):
            errors, html = None, f"<p>A text has over {MOST_WORDS:,} words.</p>"
            if explanation:
                errors, html = errors_of(explanation), findings_and_texts(explanation, names)
            yield Examined(position, similarity, batch.troubles[position], errors, html)

    def _explained_rows(self, batch: SplitRows) -> Iterator[tuple[int, float, Explanation | None]]:
        """Yield each row's position, its similarity, and its explanation unless it is too long.

        They come one at a time, since explanations are too large to keep.
        """
        splits = batch.splits_by_row()
        chunks = encoded_chunks(self.reader, splits, self.scoring_heads, batch.statistics)
        for chunk, records in chunks:
            texts, pairs = {}, {}
            for row in chunk:
                texts[row], pairs[row] = self._closest(splits[row], batch.question_of(row), records)
            short = [row for row in chunk if max(t.word_count for t in texts[row]) <= MOST_WORDS]
            attributions = self._attributions([pairs[row] for row in short])
            for row, attribution in zip(short, attributions, strict=True):
                explanation = self._explanation(texts[row], pairs[row], attribution, batch)
                explanation = replace(explanation, question=batch.rows[row].question or "")
                yield row, explanation.similarity, explanation
            for row in sorted(set(chunk) - set(short)):
                yield row, float(self.similarities_of([pairs[row]])[0]), None

    def _closest(
        self, texts: Sequence[SplitText], question: SplitText | None, records: Records
    ) -> tuple[tuple[SplitText, SplitText], Pair]:
        """Return a row's prediction with its closest reference, as texts and as records."""
        candidates = [(texts[0], reference) for reference in texts[1:]]
        pairs = [self._pair_of(candidate, question, records) for candidate in candidates]
        best = int(self.similarities_of(pairs).argmax()) if len(pairs) > 1 else 0
        return candidates[best], pairs[best]

    def _attributions(self, pairs: Sequence[Pair]) -> list[Attribution]:
        kinds = triage(pairs)
        by_rule = np.where(kinds.one_is_empty, self.empty_distance, 0)
        attributions = [
            Attribution((distance * first.mass, distance * second.mass), [])
            for (first, second), distance in zip(pairs, by_rule, strict=True)
        ]
        compared = self.attribute([pairs[row] for row in kinds.rows]) if kinds.rows else []
        for row, attribution in zip(kinds.rows, compared, strict=True):
            attributions[row] = attribution
        return attributions

    def _explanation(
        self, texts: tuple[SplitText, SplitText], pair: Pair, found: Attribution, batch: SplitRows
    ) -> Explanation:
        [similarity] = self.similarities(np.array([found.distance]), triage([pair]).one_is_empty)
        explanation = build_explanation(
            texts, pair, found, float(similarity), self.options.lang, batch.signature
        )
        return replace(explanation, remarks=self._remarks(explanation))

    def _remarks(self, explanation: Explanation) -> list[str]:
        """Say what these options overlook, where it may matter."""
        remarks = []
        overlooked = sorted(errors_within_sentences(explanation) & {"negation", "number"})
        if overlooked and self.on_overlooked_facts:
            differs = "differ" if len(overlooked) > 1 else "differs"
            remarks.append(f"A {' and a '.join(overlooked)} {differs}. {self.on_overlooked_facts}")
        if self.options.drop_stop_words:
            remarks.append('These settings do not look at stop words, such as "not".')
        if not self.options.structure_weight:
            remarks.append("With no weight on structure, these settings do not look at roles.")
        return remarks

    def _similarities(self, distances: np.ndarray) -> np.ndarray:
        return np.maximum(1 - distances, 0)

    @abstractmethod
    def compare(self, pairs: Sequence[Pair], repeatable: bool) -> Terms:
        """Give the terms of pairs of different texts with words."""

    @abstractmethod
    def attribute(self, pairs: Sequence[Pair]) -> list[Attribution]:
        """Split the distances of such pairs among their words."""

    @abstractmethod
    def restore(self, stored: Stored) -> Record:
        """Make a record from what its `stored` gave."""


def parser_for(options: StructureOptions, parses: GivenParses | None) -> Parser | None:
    """Return the user's own parses, else spaCy's pipeline, or `None` if no text is parsed."""
    if parses and (options.parser or not options.needs_syntax):
        raise ValueError('parses needs weights="swf" or cost="swd", and no parser.')
    if options.needs_syntax and not parses:
        return SpacyParser(options.parser, options.lang)
    return parses
