"""A recipe with its model loaded. It takes input that is checked already."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..encoder import open_encoder
from ..notices import warn_of_troubles
from ..sentence.sentence import Sentence, SplitText
from ..sentence.statistics import Statistics
from ..settings import sign
from .batching import read_all, score_pairs
from .fitting import fit_statistics, warn_if_small
from .fusion import make_fusion
from .pairs import HeadScores, PairSolver
from .reader import Reader
from .recipe import Recipe
from .review import find_troubles

Rows = Sequence[Sequence[str]]


class Scores(NamedTuple):
    """One value per row, each against the row's closest reference."""

    distances: np.ndarray
    similarities: np.ndarray
    probabilities: np.ndarray | None  # if the scorer is calibrated
    troubles: np.ndarray  # `Trouble` flags
    signature: str


class _Prepared(NamedTuple):
    splits: dict[str, SplitText]
    statistics: Statistics
    troubles: list[int]

    def pairs(self, rows: Rows) -> list[tuple[SplitText, SplitText]]:
        return [(self.splits[row[0]], self.splits[other]) for row in rows for other in row[1:]]


class Engine:
    def __init__(self, recipe: Recipe) -> None:
        self.recipe, self.settings = recipe, recipe.settings
        tokenizer = recipe.options.get("tokenizer")
        self.encoder = open_encoder(self.settings, recipe.loaded_model, tokenizer)
        if recipe.fingerprint not in (None, self.encoder.fingerprint):
            raise ValueError(
                f"This scorer was tuned, fitted or saved with the model {recipe.model_label}, and "
                f"{self.encoder.label} has other weights. Use that model, or make the scorer anew."
            )
        self.reader = Reader(self.settings, self.encoder, recipe.parses)
        self.fusion = make_fusion(self.settings, self.encoder.shape.width)
        self.model_label = recipe.model_label or self.encoder.label
        self.scoring_heads = self.reader.heads if self.settings.structure_weight else ()

    @property
    def solver(self) -> PairSolver:
        threads = self.settings.threads or self.encoder.threads
        return PairSolver(self.fusion, self.settings.solver, threads)

    @property
    def needs_fit(self) -> bool:
        return self.settings.needs_corpus and self.recipe.statistics is None

    def signature(self, statistics: Statistics | None = None) -> str:
        reader, calibration = self.reader, self.recipe.calibration
        statistics = statistics or self.recipe.statistics or Statistics()
        resolved = {
            "model": self.model_label,
            "embedding_layer": reader.embedding_layer,
            "max_tokens": reader.max_tokens,
            "parser": reader.parser.label if reader.parser else None,
            "statistics": (statistics.digest or "per-call") if self.settings.needs_corpus else None,
            "calibration": calibration.digest if calibration else None,
        }
        return sign(self.settings, self.scoring_heads, self.encoder.shape.heads, resolved)

    def fit(self, corpus: Iterable[str]) -> Statistics | None:
        return fit_statistics(self.reader, corpus, self.reader.split)

    def score(self, rows: Rows, quiet: bool) -> Scores:
        """Each row's first text against the closest of its others."""
        prepared = self._prepare(rows, quiet=quiet)
        pairs, statistics = prepared.pairs(rows), prepared.statistics
        scores = score_pairs(self.reader, self.solver, pairs, self.scoring_heads, statistics)
        empty = np.array([bool(a.words.texts) != bool(b.words.texts) for a, b in pairs], bool)
        distances = scores.mean_distances
        similarities = self.similarity(distances, empty)
        bounds = np.cumsum([0] + [len(row) - 1 for row in rows])
        ranked = np.where(empty, np.inf, distances)
        closest = [start + ranked[start:end].argmin() for start, end in pairwise(bounds)]
        probabilities = None
        if calibration := self.recipe.calibration:
            probabilities = np.where(empty, 0.0, calibration.probabilities(scores))[closest]
        return Scores(
            distances[closest],
            similarities[closest],
            probabilities,
            np.array(prepared.troubles, int),
            self.signature(statistics),
        )

    def head_scores(self, rows: Rows) -> HeadScores:
        prepared = self._prepare(rows)
        pairs = prepared.pairs(rows)
        return score_pairs(self.reader, self.solver, pairs, self.reader.heads, prepared.statistics)

    def read(self, rows: Rows, prompt: str | None = None) -> tuple[dict[str, Sentence], str]:
        """The sentence of each text in the rows, and their signature."""
        splits, statistics, _ = self._prepare(rows, prompt)
        sentences = read_all(self.reader, list(splits.values()), self.scoring_heads, statistics)
        return dict(zip(splits, sentences, strict=True)), self.signature(statistics)

    def compare(self, pairs: Sequence[tuple[Sentence, Sentence]]) -> np.ndarray:
        return self.similarity_of(pairs, self.solver.distances(pairs))

    def similarity_of(
        self, pairs: Sequence[tuple[Sentence, Sentence]], distances: np.ndarray
    ) -> np.ndarray:
        empty = [bool(first.words) != bool(second.words) for first, second in pairs]
        return self.similarity(distances, np.array(empty, bool))

    def similarity(self, distances: np.ndarray, one_is_empty: np.ndarray) -> np.ndarray:
        return np.where(one_is_empty, 0.0, self.fusion.similarity(distances))

    def _prepare(self, rows: Rows, prompt: str | None = None, quiet: bool = False) -> _Prepared:
        texts = [text for row in rows for text in row]
        splits = self.reader.split(texts, prompt)
        troubles = find_troubles(self.reader, rows, splits)
        if not quiet:
            warn_of_troubles(enumerate(troubles), self.reader.max_tokens)
        statistics = self.recipe.statistics
        if self.needs_fit:
            warn_if_small(len(splits))
            statistics = fit_statistics(self.reader, texts, lambda _: splits)
        return _Prepared(splits, statistics or Statistics(), troubles)
