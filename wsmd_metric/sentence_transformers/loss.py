"""`WSMDLoss`: trains a sentence-transformers model so that WSMD ranks its examples rightly."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from sentence_transformers import SentenceTransformer
from torch import Tensor

from ..encoding.statistics import Statistics
from ..inputs import validation
from ..inputs.rows import Row
from ..models.trained_heads import keep_trained_heads
from ..options.declaring import Head
from ..plumbing.notices import Trouble, warn
from ..scorer import engine_of, for_parts
from ..scoring.review import advice
from ..similarity.training import require_trainable, similarities_with_gradients
from .model import WSMDModel
from .passing_texts import pass_texts_on, texts_of

Column = tuple[list[str], str | None]  # texts, and their prompt
_PRIVATE = ("token", "cache_dir")
_MIXED_TYPES = {"fp16": torch.float16, "bf16": torch.bfloat16}


class WSMDLoss(torch.nn.Module):
    """A ranking loss on WSMD's similarity, for the stock `SentenceTransformerTrainer`.

    It takes two texts with a binary or graded label, as `CoSENTLoss` does, or an anchor, a positive
    and any number of negatives.

    Args:
        model: The very model that the trainer gets.
        scale: What similarities are multiplied by.
        **options: Any that `WSMD` takes, but `device` and `dtype`.

    Raises:
        ValueError: The preset has no gradients, or uses corpus statistics or a calibration.
    """

    def __init__(self, model: SentenceTransformer, *, scale: float = 60.0, **options: Any) -> None:
        super().__init__()
        if not isinstance(model, SentenceTransformer):
            raise TypeError(
                "model must be the SentenceTransformer that the trainer gets, not "
                f"{type(model).__name__}."
            )
        if not 0 < scale < torch.inf:
            raise ValueError(f"scale must be above 0, not {scale!r}.")
        if given := options.keys() & {"device", "dtype"}:
            raise ValueError(
                f"{min(given)} would train a copy of the model. Move or convert the model itself, "
                "or set bf16 or fp16 in the training arguments."
            )
        self.model: Any = model
        self.scale, self._options, self._warned = scale, options, Trouble(0)
        self._weights: list[tuple[Any, ...]] = []
        self._open(model)
        self._options = options | {"layers": None, "heads": self.heads}
        pass_texts_on(model)

    @property
    def heads(self) -> tuple[Head, ...]:
        """The heads in use. They stay fixed, and are saved with the model and its checkpoints."""
        return self._method.heads

    def forward(self, features: Iterable[Mapping[str, Any]], labels: Tensor | None) -> Tensor:
        """Return a batch's loss. The trainer calls this.

        Args:
            features: What the collator made of each column of texts.
            labels: One for each row of two texts, or `None` for an anchor with its negatives.

        Raises:
            ValueError: The columns are of neither kind.
        """
        columns = [texts_of(column) for column in features]
        if labels is None and len(columns) > 2:
            found = self.scale * self._against_first(columns)
            return -found.log_softmax(dim=1)[:, 0].mean()
        if labels is None or len(columns) != 2 or labels.numel() != len(columns[0][0]):
            raise ValueError(
                "WSMDLoss takes two text columns and one number named label or score, or else an "
                f"anchor, a positive and negatives without a label. This data set has "
                f"{len(columns)} text columns and {'no' if labels is None else 'a'} label."
            )
        labels = labels.flatten().float()
        if not labels.isfinite().all():
            raise ValueError("A label is not a finite number.")
        found = self.scale * self._against_first(columns)[:, 0]
        # Each pair against every pair that has a higher label. In a mean, unlike CoSENT's
        # log-sum-exp, one wrong label cannot take over a batch.
        gaps = (found[:, None] - found)[labels[:, None] < labels]
        return torch.nn.functional.softplus(gaps).sum() / max(len(gaps), 1)

    def similarities(self, first: Iterable[str], second: Iterable[str]) -> Tensor:
        """Compare texts row by row, as the scorer does.

        Args:
            first: The predictions.
            second: One reference for each.

        Returns:
            A tensor of similarities that carries gradients.
        """
        first, second = validation.as_pairs(first, second)
        if not first:
            return torch.empty(0)
        return self._against_first([(first, None), (second, None)])[:, 0]

    def get_config_dict(self) -> dict[str, Any]:
        """Return the settings for the model card, without any secret."""
        shown = {name: value for name, value in self._options.items() if value is not None}
        return {"scale": self.scale} | {
            name: str(shown[name]) for name in shown if name not in _PRIVATE
        }

    def _against_first(self, columns: Sequence[Column]) -> Tensor:
        """Return the similarities to the first column, of shape (rows, other columns)."""
        model = self._unwrapped()
        self._open(model)
        records = {}
        with _mixed_precision(model):
            for prompt in dict.fromkeys(prompt for _, prompt in columns):
                texts = [text for column, its in columns if its == prompt for text in column]
                records[prompt] = self._read(texts, prompt)
        first, *others = ([records[prompt][text] for text in texts] for texts, prompt in columns)
        pairs = [pair for other in others for pair in zip(first, other, strict=True)]
        return similarities_with_gradients(self._method, pairs).view(len(others), -1).T

    def _read(self, texts: list[str], prompt: str | None) -> dict[str, Any]:
        method, rows = self._method, [Row(text) for text in validation.as_texts(texts, "a batch")]
        split = self._engine.split(rows, prompt)
        reader, splits = method.reader, split.splits
        for row, flags in zip(rows, split.troubles, strict=True):
            for kind in (Trouble(flags) & ~self._warned).kinds if flags else ():
                self._warned |= kind
                warn(f"In the training data, {advice(kind, row.texts, reader.split.max_tokens)}")
        records = reader.read(
            list(splits.values()), method.scoring_heads, Statistics(), gradients=True
        )
        return dict(zip(splits, records, strict=True))

    def _unwrapped(self) -> Any:
        """The trainer puts the model here as it runs it: compiled, say, or made anew."""
        if torch.distributed.is_initialized() and torch.distributed.get_world_size() > 1:
            raise ValueError(
                "WSMDLoss does not support distributed training (DDP, FSDP or DeepSpeed): "
                "gradients would not be shared. Train in one process."
            )
        return next(
            module for module in self.model.modules() if isinstance(module, SentenceTransformer)
        )

    def _open(self, model: Any) -> None:
        """Make the method anew if the weights were moved or replaced: gradients must reach them."""
        weights = [(id(weight), weight.device, weight.dtype) for weight in model.parameters()]
        if weights == self._weights:
            return
        dtype = str(model.transformers_model.dtype).removeprefix("torch.")
        scorer = WSMDModel(model, **self._options, dtype=dtype).scorer
        if scorer.settings.needs_corpus or scorer.threshold is not None:
            raise ValueError(
                "Corpus statistics and calibration do not follow a model that trains. Use the "
                "default preset, without idf or corpus whitening."
            )
        self._engine = engine_of(for_parts(scorer))
        self._method = require_trainable(self._engine.method, self._engine.recipe.preset)
        self._weights = weights
        keep_trained_heads(model.transformers_model, self.heads)


def _mixed_precision(model: Any) -> AbstractContextManager[Any]:
    """accelerate applies it inside the model's `forward`, which this loss does not call."""
    if "_original_forward" not in vars(model):
        return nullcontext()
    from accelerate.state import AcceleratorState

    name = AcceleratorState().mixed_precision
    if name not in (*_MIXED_TYPES, "no"):
        raise ValueError(f"WSMDLoss does not support {name} mixed precision. Use bf16 or fp16.")
    return torch.autocast(model.device.type, _MIXED_TYPES.get(name), enabled=name != "no")
