"""A recipe with its models loaded: the way from rows to a product's method, and back."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ..claims.role_model import RoleModel
from ..encoding.fitting import fit_statistics, warn_if_small
from ..encoding.options import EncodingOptions
from ..encoding.statistics import Statistics
from ..grounding.method import GroundingMethod
from ..grounding.options import GroundingOptions
from ..grounding.result import Grounding
from ..inputs.rows import Against, Row
from ..method.batch import SplitRows
from ..method.comparer import Comparer
from ..method.interface import Method
from ..method.results import Scores
from ..models.classifier import Classifier
from ..models.encoder import Encoder
from ..models.loading import open_classifier, open_encoder
from ..models.options import ClassifierOptions
from ..models.shape import require_within
from ..options.signatures import digest, write_signature
from ..paper.options import PaperOptions
from ..plumbing.notices import Trouble
from ..plumbing.starting import without_collection
from .presets import ENGLISH_MODEL, MULTILINGUAL_MODEL
from .recipe import Recipe, SavedModel
from .review import find_troubles, require_the_language, require_whole, warn_of_troubles


class Engine(NamedTuple):
    """What stands behind a `WSMD`. Its callers have checked their input already."""

    recipe: Recipe
    method: Method

    @property
    def against(self) -> Against:
        return self.recipe.options.against

    @property
    def max_tokens(self) -> int:
        return self.method.reader.split.max_tokens

    def score(self, rows: Sequence[Row], quiet: bool = False) -> Scores:
        """Score the rows, and warn of those that need a look unless `quiet`."""
        scores = self.method.score(self.split(rows))
        self.tell(rows, scores.troubles.tolist(), quiet)
        return scores

    def ground(self, rows: Sequence[Row], quiet: bool = False) -> list[Grounding]:
        """Check each row's answer against its passages, and warn likewise."""
        if not isinstance(self.method, GroundingMethod):
            raise ValueError('ground needs the preset "grounding": use WSMD("grounding").')
        groundings = self.method.ground(self.split(rows))
        self.tell(rows, [grounding.troubles.value for grounding in groundings], quiet)
        return groundings

    def comparer(self, work: str) -> Comparer:
        """Return the method, for `work` that needs the likeness of two texts."""
        if not isinstance(self.method, Comparer):
            raise ValueError(
                f"{work} has no meaning under the grounding preset, which checks an answer against "
                "its source in one direction. Use default or strict."
            )
        return self.method

    def split(self, rows: Sequence[Row], prompt: str | None = None) -> SplitRows:
        """Split and review the rows. Any statistics that are not fitted come from them."""
        recipe, reader = self.recipe, self.method.reader
        rows = [self.method.as_read(row) if row.question else row for row in rows]
        texts = [text for row in rows for text in row.texts]
        splits = reader.split(texts, prompt)
        troubles = find_troubles(recipe.options, rows, splits)
        if any(flags & Trouble.OTHER_LANGUAGE.value for flags in troubles):
            self.require_language(rows)
        self.tell(rows, troubles, quiet=True)  # a text that is refused stops the work now
        statistics = recipe.statistics
        if statistics is None and recipe.options.needs_corpus:
            warn_if_small(len(splits))
            statistics = fit_statistics(reader, texts, lambda _: splits)
        return SplitRows(
            rows=rows,
            splits=splits,
            troubles=troubles,
            statistics=statistics or Statistics(),
            calibration=recipe.calibration,
            signature=self.signature(statistics),
            questions=reader.split([row.question for row in rows if row.question], prompt),
        )

    def require_language(self, rows: Iterable[Row]) -> None:
        """Refuse rows that are mostly in another language, unless the caller has named one."""
        if "lang" not in self.recipe.given and self.recipe.options.needs_language:
            require_the_language(rows)

    def tell(self, rows: Sequence[Row], troubles: Sequence[int], quiet: bool = False) -> None:
        """Refuse truncated rows if the options say so, and warn once of each kind of trouble."""
        if self.recipe.options.long_texts == "error":
            require_whole(troubles, self.max_tokens)
        if not quiet:
            flagged = ((at, flags, rows[at].texts) for at, flags in enumerate(troubles) if flags)
            warn_of_troubles(flagged, self.max_tokens)

    def signature(self, statistics: Statistics | None = None) -> str:
        """Name all that can change a score. `statistics` are those of one call's texts."""
        recipe, options = self.recipe, self.recipe.options
        corpus = (statistics or recipe.statistics or Statistics()).digest or "per-call"
        parts = options.signed() | self.method.resolved_options()
        parts |= {
            "wsmd": options.version,
            "model": self.model.label,
            "fusion": options.fusion,
            "prompt": digest(options.prompt) if options.prompt else None,
            "statistics": corpus if options.needs_corpus else None,
            "calibration": recipe.calibration.digest if recipe.calibration else None,
        }
        return write_signature(parts | dict.fromkeys(options.without_effect()))

    @property
    def model(self) -> SavedModel:
        """The encoder as it is saved and signed."""
        encoder, saved = self.method.encoder, self.recipe.saved_model
        return SavedModel(encoder.fingerprint, saved.label if saved else encoder.label)

    def with_fitted(self, **fitted: Any) -> "Engine":
        """Set the statistics or the calibration, which hold for this encoder's weights alone."""
        return self._replace(recipe=replace(self.recipe, saved_model=self.model, **fitted))


@without_collection()
def open_engine(recipe: Recipe) -> Engine:
    """Load the models, unless another scorer has them already, and put the method together.

    The methods that compare bring Numba with them, so they are imported only when they are needed.
    """
    options, encoder = recipe.options, _saved_encoder(recipe)
    classifier = _saved_classifier(recipe, encoder.device)
    checkers = (classifier, _role_model(options, encoder.device)) if classifier else None
    method: Method
    if isinstance(options, PaperOptions):
        from ..paper.method import paper_method

        method = paper_method(options, encoder, recipe.parses)
    elif isinstance(options, GroundingOptions):
        assert checkers
        if recipe.parses:
            raise ValueError("parses has no meaning under the grounding preset.")
        method = GroundingMethod(options, encoder, *checkers)
    else:
        from ..similarity.heads import known_heads, probe_heads
        from ..similarity.strict import similarity_method

        heads = known_heads(options, encoder)
        if heads is None:
            heads = recipe.probed_heads or probe_heads(encoder)
            recipe = replace(recipe, probed_heads=heads)
        method = similarity_method(options, encoder, checkers, recipe.parses, heads)
    require_within(encoder.shape, method.reader.embedding_layer, method.heads)
    return Engine(recipe, method)


def _role_model(options: EncodingOptions, device: str) -> RoleModel:
    """Its weights fit one encoder, which as a rule is loaded already."""
    own = ENGLISH_MODEL if options.lang == "en" else MULTILINGUAL_MODEL
    if options.model != own or options.subfolder:
        options = replace(options, model=own, revision=None, subfolder=None)
    return RoleModel(open_encoder(replace(options, device=device)), options.lang)


def _saved_encoder(recipe: Recipe) -> Encoder:
    encoder = open_encoder(recipe.options, recipe.loaded_model, recipe.given.get("tokenizer"))
    saved = recipe.saved_model
    if saved and saved.fingerprint not in saved.fingerprints_of(encoder):
        raise ValueError(
            f"This scorer was tuned, fitted or saved with the model {saved.label}, and "
            f"{encoder.label} has other weights. Use that model, or make the scorer anew."
        )
    return encoder


def _saved_classifier(recipe: Recipe, device: str) -> Classifier | None:
    options, saved = recipe.options, recipe.entailment or {}
    if not (isinstance(options, ClassifierOptions) and options.entailment_model):
        return None
    classifier = open_classifier(options, device, saved.get("commit"))
    if saved.get("fingerprint") not in (None, classifier.fingerprint):
        raise ValueError(
            f"This scorer was saved with another entailment model than {classifier.label}."
        )
    return classifier
