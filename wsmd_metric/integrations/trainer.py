"""WSMD as the `compute_metrics` of a `Seq2SeqTrainer`."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..analysis.summary import means
from ..method.results import in_means
from ..scorer import WSMD
from .shared_scorers import for_a_loop, require_fitted

_IGNORED = -100  # what the trainer pads with
_TOKENS_OF_AN_ENDING = 4
Ids = list[int]


def trainer_metrics(
    tokenizer: Any, preset: str = "default", *, decoder_only: bool | None = None, **options: Any
) -> Callable[..., dict[str, float]]:
    """Make a `compute_metrics` for a `Seq2SeqTrainer` with `predict_with_generate=True`.

    A decoder-only model returns its prompt with its answer. To have the answer scored alone, set
    `include_for_metrics=["inputs"]`, and give the evaluation rows the prompt alone as `input_ids`.

    Args:
        tokenizer: That of the model in training.
        preset: A name in `PRESETS`, or a saved scorer's folder.
        decoder_only: Whether the model is one; else the tokenizer and the ids tell.
        **options: Any that `WSMD` takes.

    Returns:
        A function that gives `wsmd_similarity`, `wsmd_precision` and `wsmd_recall`; higher is
        better. It raises `ValueError` where it cannot tell the answers from their prompts.

    Raises:
        ValueError: The settings need corpus statistics that are not fixed.
    """
    scorer = WSMD(preset, **for_a_loop(preset, options))
    require_fitted(scorer)
    totals: dict[str, float] = defaultdict(float)

    def compute_metrics(evaluated: Any, compute_result: bool = True) -> dict[str, float]:
        """Under `batch_eval_metrics`, this gets one batch, and `compute_result` with the last."""
        try:
            answers, labels = _answers_and_labels(evaluated, tokenizer, decoder_only)
            texts = (
                tokenizer.batch_decode(ids, skip_special_tokens=True) for ids in (answers, labels)
            )
            scores = scorer.score(*texts)
            for name, mean in (means(scores) | {"rows": 1}).items():
                totals[name] += mean * np.count_nonzero(in_means(scores.troubles))
        except BaseException:
            totals.clear()
            raise
        if not compute_result:
            return {}
        rows, sums = totals.pop("rows") or 1, dict(totals)
        totals.clear()
        return {name: total / rows for name, total in sums.items() if name != "wsmd_contradiction"}

    return compute_metrics


def _answers_and_labels(
    evaluated: Any, tokenizer: Any, decoder_only: bool | None
) -> tuple[list[Ids], list[Ids]]:
    if evaluated.label_ids is None:
        raise ValueError("The evaluation rows have no labels to compare the answers with.")
    generated, labels = _rows_of(evaluated.predictions), _rows_of(evaluated.label_ids)
    given = getattr(evaluated, "inputs", None)
    prompts = None if given is None else _rows_of(given)
    repeats_prompts = prompts is not None and all(map(_goes_on_from, prompts, generated))
    if decoder_only is None:
        decoder_only = repeats_prompts or _is_a_decoders(tokenizer)
    if not decoder_only:
        return generated, labels
    if prompts is None or not repeats_prompts:
        raise ValueError(
            "A decoder-only model returns its prompt with its answer, and here the two cannot be "
            'told apart. Pass include_for_metrics=["inputs"] in the training arguments. If the '
            "predictions hold no prompts, pass decoder_only=False to trainer_metrics."
        )

    special = set(tokenizer.all_special_ids)
    asked, expected = (
        [[token for token in row if token not in special] for row in rows]
        for rows in (prompts, labels)
    )
    answers, references = [], []
    for prompt, row, given, label in zip(prompts, generated, asked, expected, strict=True):
        if label and _holds_its_answer(given, label):
            raise ValueError(
                "Some evaluation rows' input_ids hold their answers, so the model only goes on "
                "after them. Pass the prompt alone as input_ids, padded on the left, and the "
                "answer as labels."
            )
        answers.append(row[len(prompt) :])
        references.append(label[len(given) :] if _goes_on_from(given, label) else label)
    return answers, references


def _rows_of(ids: Any) -> list[Ids]:
    """Take an array, a batch's tensor or dictionary, or a list of those, and drop the padding."""
    if isinstance(ids, tuple):
        return _rows_of(ids[0])
    if isinstance(ids, Mapping):
        return _rows_of(ids["input_ids"])
    if isinstance(ids, list) and not all(isinstance(row, list) for row in ids):
        return [row for batch in ids for row in _rows_of(batch)]
    array = ids if hasattr(ids, "ndim") else np.asarray(ids)
    if array.ndim != 2 or "int" not in str(array.dtype):
        raise ValueError("The predictions are not token ids: set predict_with_generate=True.")
    return [row[row != _IGNORED].tolist() for row in array]


def _is_a_decoders(tokenizer: Any) -> bool:
    """An encoder's tokenizer closes each text with a special token. A decoder's leaves it open."""
    is_closed = tokenizer("a")["input_ids"][-1] in tokenizer.all_special_ids
    return tokenizer.padding_side == "left" or not is_closed


def _goes_on_from(start: Ids, row: Ids) -> bool:
    return len(row) > len(start) and row[: len(start)] == start


def _holds_its_answer(prompt: Ids, label: Ids) -> bool:
    """The label of a chat of several turns has them all, and the prompt ends in the last one."""
    ending = label[-_TOKENS_OF_AN_ENDING:]
    return len(label) > 1 and prompt[-len(ending) :] == ending
