"""`WSMD`, the scorer: it checks what callers pass in, and hands it on."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from .encoding.fitting import fit_statistics
from .explain.result import Explanation
from .grounding.result import Grounding
from .inputs import validation
from .inputs.rows import Against, as_pair_rows, as_rows
from .method.calibration import Calibration
from .method.references import RowPairs
from .method.results import HeadScores, Hit, Scores
from .method.search import nearest
from .method.variability import attention_variability
from .models.shape import ModelShape
from .options.declaring import Head
from .options.signatures import short_signature
from .plumbing.notices import progress_bar, warn
from .scoring.arguments import Arguments, takes_the_arguments_of
from .scoring.engine import Engine, open_engine
from .scoring.gate import require_calibratable
from .scoring.recipe import Recipe
from .scoring.settings import Settings
from .storage.encoded import EncodedCorpus, EncodedText, as_corpora, open_corpus, search_index
from .storage.scorer_folder import engine_for, open_scorer, write_scorer

Texts = Iterable[str]
Questions = Iterable[str | None]
Comparable = Texts | Iterable[EncodedText]


class WSMD:
    """Word and sentence Structure Mover's Distance.

    Texts may come as lists, tuples, arrays, pandas Series or `datasets` columns. A method that
    takes them raises `TypeError` for what is no text, and `ValueError` for a text of over 100,000
    characters or for lists of different lengths.

    Example:
        >>> scorer = WSMD()
        >>> others = ["The postman was chased by the dog.", "The postman chased the dog."]
        >>> passive, swapped = scorer.similarities(["The dog chased the postman."] * 2, others)
        >>> bool(passive > swapped)
        True
    """

    _engine: Engine
    _model_prompts: Mapping[str, str] = {}  # of a sentence-transformers model that wraps this

    @takes_the_arguments_of(Arguments)
    def __init__(self, preset: str | Path = "default", **options: Any) -> None:
        """Load the models, unless another scorer has them already.

        Args:
            preset: A name in `PRESETS`, or a saved scorer's folder.
            tokenizer: That of `model`, if `model` is a loaded transformers model.
            parses: In place of a parser, each text's dependency heads.

        Raises:
            ValueError: An option is unknown, out of range, or without effect beside the others.
            OSError: A model cannot be loaded.
        """
        self._engine = engine_for(preset, options)

    def __repr__(self) -> str:
        return f"WSMD({self._engine.signature()!r})"

    @property
    def settings(self) -> Settings:
        """The options in force: the preset's, with the caller's laid over them."""
        return self._engine.recipe.settings

    @property
    def heads(self) -> tuple[Head, ...]:
        """The (layer, head) pairs in use."""
        return self._engine.method.heads

    @property
    def model_shape(self) -> ModelShape:
        """The encoder's sizes."""
        return self._engine.method.encoder.shape

    @property
    def max_tokens(self) -> int:
        """The `max_tokens` option, or else the most tokens that the encoder reads at once."""
        return self._engine.max_tokens

    @property
    def needs_fit(self) -> bool:
        """Whether a score still depends on the other texts of the same call."""
        return self.settings.needs_corpus and self._engine.recipe.statistics is None

    @property
    def threshold(self) -> float | None:
        """The probability from which a calibrated scorer calls a pair a match."""
        calibration = self._engine.recipe.calibration
        return calibration.threshold if calibration else None

    @property
    def signature(self) -> str:
        """Names all that can change a score. Equal signatures mean comparable scores."""
        return engine_of(self).signature()

    @property
    def short_signature(self) -> str:
        """Fits a footnote, and changes whenever `signature` does."""
        return short_signature(self.signature)

    @property
    def measures(self) -> tuple[str, ...]:
        """What each row gets beside its distance, such as `similarity` and `recall`."""
        calibrated = [] if self.threshold is None else ["probability"]
        return ("similarity", *calibrated, *self._engine.method.measures)

    def score(
        self,
        predictions: Texts,
        references: Iterable[Any],
        *,
        questions: Questions | None = None,
        quiet: bool = False,
    ) -> Scores:
        """Score each prediction against its reference.

        Args:
            predictions: The texts to judge.
            references: For each, a text or a list of texts. Of a list, each measure takes its best
                reference; under `grounding`, they are passages that count together.
            questions: For each, the question that it answers, or `None`. It makes a short answer
                checkable, and its own words earn nothing.
            quiet: Give no warning for rows that need a look. They still show in `troubles`.

        Returns:
            Each row's similarity, precision, recall and more, with the signature.

        Raises:
            LongTextError: A text would be truncated, and `long_texts` is "error".

        Example:
            >>> reference = "The bridge closed on Monday. Drivers must use the tunnel."
            >>> scores = WSMD().score(["The bridge closed on Monday."], [reference])
            >>> bool(scores.precisions[0] > 0.95 > 0.7 > scores.recalls[0])
            True
        """
        rows = as_rows(predictions, references, self._engine.against, questions)
        return engine_of(self).score(rows, quiet)

    def similarities(self, first: Texts, second: Texts) -> np.ndarray:
        """Compare two lists of texts, row by row.

        Args:
            first: The predictions.
            second: One reference for each.

        Returns:
            An array with values from 0 to 1, which equal texts get.
        """
        return engine_of(self).score(as_pair_rows(first, second, self._engine.against)).similarities

    def distances(self, first: Texts, second: Texts) -> np.ndarray:
        """Compare two lists of texts, row by row.

        Args:
            first: The predictions.
            second: One reference for each.

        Returns:
            An array in which lower is closer, and equal texts have 0.
        """
        return engine_of(self).score(as_pair_rows(first, second, self._engine.against)).distances

    def probabilities(self, first: Texts, second: Texts) -> np.ndarray:
        """Classify pairs with a calibrated scorer.

        Args:
            first: The predictions.
            second: One reference for each.

        Returns:
            Each row's probability of label 1.

        Raises:
            ValueError: The scorer is not calibrated.
        """
        if self.threshold is None:
            raise ValueError("This scorer is not calibrated: see wsmd_metric.calibrate.")
        return np.asarray(engine_of(self).score(as_pair_rows(first, second)).probabilities)

    def ground(
        self,
        answers: Iterable[Any],
        sources: Iterable[Any],
        *,
        questions: Questions | None = None,
        quiet: bool = False,
    ) -> list[Grounding]:
        """Check each answer against its source, claim by claim.

        Args:
            answers: The generated texts, or chats that end in them.
            sources: For each, a text or a list of passages that count together. A passage may also
                be a framework's document, a `dict` or a table.
            questions: For each, the question that it answers, or `None`.
            quiet: Give no warning for rows that need a look.

        Returns:
            For each answer, its claims with their support, verdicts and evidence.

        Raises:
            ValueError: The preset is not `grounding`.

        Example:
            >>> checker = WSMD("grounding")
            >>> answer = "The shop opens at nine. Parking is free all day."
            >>> [result] = checker.ground([answer], ["Our shop is open from nine to six."])
            >>> [claim.verdict for claim in result.claims]
            ['supported', 'unsupported']
        """
        return engine_of(self).ground(as_rows(answers, sources, Against.PASSAGES, questions), quiet)

    def explain(
        self, first: str, second: Any, *, question: str | None = None
    ) -> "Explanation | Any":
        """Show what makes two texts differ.

        Args:
            first: The prediction.
            second: Its reference; under `grounding`, its source.
            question: The one that both answer, if any.

        Returns:
            An `Explanation`; under `grounding`, a `Grounding`. Either prints as text, renders in a
            notebook, and has `save`.

        Raises:
            ValueError: A text has over 5,000 words. `grounding` has no such limit.

        Example:
            >>> why = WSMD().explain("Flights from Oslo to Lima", "Flights from Lima to Oslo")
            >>> print(why.findings[0])
            roles changed: "Oslo" and "Lima" have traded places
        """
        engine = engine_of(self)
        if engine.against is Against.REFERENCES:
            first, second = validation.as_text(first, "first"), validation.as_text(second, "second")
        rows = as_rows([first], [second], engine.against, [question])
        explanation, troubles = engine.method.explain(engine.split(rows))
        engine.tell(rows, [troubles])
        return explanation

    def head_scores(self, first: Texts, second: Texts) -> HeadScores:
        """Give each pair's terms at each head, from one pass.

        Args:
            first: The predictions.
            second: One reference for each.

        Returns:
            The distance, the word term and the structure term, each of shape (pairs, heads).
        """
        engine = engine_of(self)
        method, batch = engine.comparer("head_scores"), engine.split(as_pair_rows(first, second))
        engine.tell(batch.rows, batch.troubles)
        terms = method.terms_of_pairs(RowPairs.of(batch), method.heads, batch.statistics)
        return HeadScores.of(method.heads, terms)

    def attention_variability(self, corpus: Texts) -> np.ndarray:
        """Measure how far each head's attention differs from text to text.

        Args:
            corpus: At least two different texts.

        Returns:
            For each of `heads`, a value from 0 to 1.
        """
        method = engine_of(self).comparer("attention_variability")
        return attention_variability(method, validation.as_texts(corpus, "corpus"))

    def encode(self, texts: Texts, *, prompt: str | None = None) -> EncodedCorpus:
        """Encode texts once, for `search`, `similarity_matrix` and `paired_similarities`.

        Args:
            texts: The texts.
            prompt: What the encoder reads before each, in place of the `prompt` option.

        Returns:
            A sequence of encoded texts, which can be saved.

        Raises:
            ValueError: The settings use corpus statistics, and `fit` has not fixed them.
        """
        engine = engine_of(self)
        engine.comparer("encode")
        if self.needs_fit:
            raise ValueError("These settings use corpus statistics: call fit before encode.")
        return as_corpora(engine, {"texts": texts}, prompt)[0]

    def load_corpus(self, path: str | Path, *, prompt: str | None = None) -> EncodedCorpus:
        """Read what `EncodedCorpus.save` wrote.

        Args:
            path: The file.
            prompt: The one that it was encoded with, if an error asks for that.

        Returns:
            The corpus. One that has an earlier method's numbers is encoded again, with a notice.

        Raises:
            ValueError: The file is damaged, or has another signature.
        """
        prompts = [*([] if prompt is None else [prompt]), *self._model_prompts.values()]
        return open_corpus(Path(path), engine_of(self), prompts)

    def similarity_matrix(self, queries: Comparable, corpus: Comparable) -> np.ndarray:
        """Compare every query with every text of a corpus.

        Args:
            queries: Texts, or encoded texts.
            corpus: Likewise.

        Returns:
            Similarities, of shape (queries, corpus).

        Raises:
            ValueError: Texts were encoded under another signature.
        """
        engine = engine_of(self)
        method = engine.comparer("similarity_matrix")
        asked, searched = as_corpora(engine, {"queries": queries, "corpus": corpus})
        matrix = np.empty((len(asked), len(searched)))
        with progress_bar(len(asked), "Comparing", " queries", self.settings.progress) as bar:
            for row, query in enumerate(asked.sentences):
                pairs = [(query, other) for other in searched.sentences]
                matrix[row] = method.similarities_of(pairs)
                bar.update()
        return matrix

    def paired_similarities(self, first: Comparable, second: Comparable) -> np.ndarray:
        """Do as `similarities`, for texts that may be encoded already.

        Args:
            first: Texts, or encoded texts.
            second: One for each of them.

        Returns:
            Each row's similarity.

        Raises:
            ValueError: Texts were encoded under another signature.
        """
        engine = engine_of(self)
        method = engine.comparer("paired_similarities")
        ours, theirs = as_corpora(engine, {"first": first, "second": second})
        validation.require_same_length(first=ours, second=theirs)
        return method.similarities_of(list(zip(ours.sentences, theirs.sentences, strict=True)))

    def search(
        self, queries: Comparable, corpus: Comparable, *, top_k: int = 10
    ) -> list[list[Hit]]:
        """Find exactly the closest texts of a corpus, without solving most of them.

        Args:
            queries: Texts, or encoded texts.
            corpus: Likewise. Encode it once if you search it again.
            top_k: How many to find for each query.

        Returns:
            Each query's hits, closest first.

        Raises:
            ValueError: Texts were encoded under another signature.

        Example:
            >>> corpus = ["Trains from Lima to Oslo", "Cheap trains from Oslo to Lima"]
            >>> [[hit]] = WSMD().search(["Trains from Oslo to Lima"], corpus, top_k=1)
            >>> hit.row
            1
        """
        engine = engine_of(self)
        method, top_k = engine.comparer("search"), validation.as_count(top_k, "top_k")
        asked, searched = as_corpora(engine, {"queries": queries, "corpus": corpus})
        index = search_index(searched, method)
        return [nearest(method, query, index, top_k) for query in asked.sentences]

    def fit(self, corpus: Texts) -> "WSMD":
        """Fix idf, word flow and whitening on a corpus; a score then depends on its pair alone.

        Args:
            corpus: The texts, which are read once.

        Returns:
            This scorer.

        Raises:
            ValueError: The corpus has no words, or the scorer is calibrated.
        """
        texts = validation.iter_texts(corpus, "corpus")
        if not self.settings.needs_corpus:
            warn("fit has no effect: these settings use no corpus statistics.")
            return self
        if self.threshold is not None:
            raise ValueError("This scorer is calibrated on its present statistics; fit a new one.")
        engine = _renewed(self._engine, keep_fitted=False)
        statistics = fit_statistics(engine.method.reader, texts, engine.method.reader.split)
        if statistics is None:
            raise ValueError("corpus has no words to fit on.")
        self._engine = engine.with_fitted(statistics=statistics)
        return self

    def replace(self, **options: Any) -> "WSMD":
        """Change some options, without loading the model again.

        Args:
            **options: Any that `WSMD` takes.

        Returns:
            A new scorer.

        Raises:
            ValueError: The change would outdate what was fitted or calibrated.
        """
        return self._from_recipe(engine_of(self).recipe.with_options(options))

    def with_calibration(self, calibration: Calibration | None) -> "WSMD":
        """Set or remove a calibration. `wsmd_metric.calibrate` fits one.

        Args:
            calibration: The new one, or `None`.

        Returns:
            A new scorer.

        Raises:
            ValueError: The preset has an entailment check.
        """
        if calibration:
            require_calibratable(self.measures)
        return self._from_recipe(engine_of(self).with_fitted(calibration=calibration).recipe)

    def save(self, folder: str | Path, *, holds_model: bool = False) -> None:
        """Write JSON and safetensors files that `load`, `evaluate.load` and `--preset` take.

        Args:
            folder: Where to write. A loaded model is saved there too.
            holds_model: Whether the folder has the model's files already.

        Raises:
            OSError: The folder cannot be written. What it held stays whole.
        """
        write_scorer(Path(folder), engine_of(self), holds_model)

    @classmethod
    def load(cls, folder: str | Path, **options: Any) -> "WSMD":
        """Open a saved scorer. A notice says so if it was saved under an earlier method.

        Args:
            folder: What `save` wrote.
            **options: Any that `WSMD` takes. A `model` must have the saved one's weights.

        Returns:
            The scorer.

        Raises:
            FileNotFoundError: The folder holds none.
            ValueError: It is damaged, or from a later release.
        """
        scorer = cls.__new__(cls)
        scorer._engine = open_scorer(Path(folder), options)
        return scorer

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the recipe, and loads the model itself.

        The signature goes along for caches that are keyed on a pickle, as that of `datasets` is.
        """
        engine = engine_of(self)
        return self._from_recipe, (engine.recipe, engine.signature())

    @classmethod
    def _from_recipe(cls, recipe: Recipe, _signature: str = "") -> "WSMD":
        scorer = cls.__new__(cls)
        scorer._engine = open_engine(recipe)
        return scorer


def engine_of(scorer: WSMD) -> Engine:
    """Return what stands behind a scorer, for the parts of this package that work on rows."""
    scorer._engine = _renewed(scorer._engine)
    return scorer._engine


def for_parts(scorer: WSMD) -> WSMD:
    """Return a scorer for a few rows at a time of a larger whole.

    It shows no progress, and a part that is in another language is only flagged.
    """
    settings = scorer.settings
    return scorer.replace(progress=False, lang=settings.lang, region=settings.region)


def _renewed(engine: Engine, keep_fitted: bool = True) -> Engine:
    """Open the engine anew if its model was lent, and has been trained or moved since."""
    recipe = engine.recipe
    if recipe.loaded_model is None or not engine.method.encoder.is_stale():
        return engine
    if not (keep_fitted and (recipe.statistics or recipe.calibration)):
        recipe = replace(recipe, statistics=None, saved_model=None)
    return open_engine(recipe)
