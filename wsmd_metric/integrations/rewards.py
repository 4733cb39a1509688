"""WSMD as a reward for TRL's `GRPOTrainer`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..inputs import chats, validation
from ..inputs.rows import Against, Row, as_rows
from ..options.signatures import digest
from ..plumbing.notices import Trouble, warn
from ..scorer import WSMD, engine_of
from ..scoring.choosing import takes_questions
from ..scoring.gate import require_measure
from ..scoring.review import advice
from .shared_scorers import for_a_loop, require_fitted

# Saying nothing must not pay, although it invents nothing under `grounding`.
_UNREWARDED = Trouble.EMPTY | Trouble.NO_CLAIMS | Trouble.REFUSED
_KEPT_BY_THE_TRAINER = ("prompt", "completion", "completion_ids")  # TRL hands on no such column


def reward(
    reference_column: str = "reference",
    preset: str = "strict",
    *,
    measure: str = "similarity",
    name: str | None = None,
    **options: Any,
) -> Callable[..., list[float | None]]:
    """Make a reward function for TRL's `GRPOTrainer`.

    Args:
        reference_column: The data set's column with each prompt's reference, or list of them.
            Under `grounding`, it has the source.
        preset: A name in `PRESETS`, or a saved scorer's folder.
        measure: `similarity`, `precision` or `recall`. A long answer can exploit the last.
        name: What the trainer logs it under; else `wsmd_similarity`, with whatever else was chosen.
        **options: Any that `WSMD` takes.

    Returns:
        A function of `completions`, as strings or lists of chat messages, and of the data set's
        columns as keywords. It gives each a reward from 0 to 1, an empty one 0, and `None`
        where the reference is missing. Any question in `prompts` is read with both.

    Raises:
        ValueError: The preset has no such measure, or needs corpus statistics that are not fixed.

    Example:
        >>> rewarded = reward("solution")
        >>> rewarded(completions=["It opens at nine.", ""], solution=["It opens at nine."] * 2)
        [1.0, 0.0]
    """
    if reference_column in _KEPT_BY_THE_TRAINER:
        raise ValueError(
            f"The trainer keeps the column {reference_column!r} to itself. Rename it, as in "
            f'data.rename_column({reference_column!r}, "reference").'
        )
    scorer = WSMD(preset, **for_a_loop(preset, options))
    require_fitted(scorer)
    require_measure(measure, scorer.measures)
    name = name or _name_of(reference_column, preset, measure, options)
    return _Reward(scorer, reference_column, measure, name, takes_questions(preset, options))


def _name_of(column: str, preset: str, measure: str, options: dict[str, Any]) -> str:
    """Name all that sets a reward apart from the usual one, so that two are logged apart."""
    parts = [
        "wsmd",
        measure,
        Path(preset).name * (preset != "strict"),
        column * (column != "reference"),
        digest(repr(sorted(options.items())))[:4] * bool(options),
    ]
    return "_".join(filter(None, parts))


class _Reward:
    """A class and no closure, so that it can be sent to another process."""

    def __init__(self, scorer: WSMD, column: str, measure: str, name: str, asks: bool) -> None:
        self.__name__ = name  # the trainer logs under it
        self._scorer, self._column, self._measure, self._asks = scorer, column, measure, asks
        # These are everyday in training.
        self._warned = _UNREWARDED | Trouble.REASONING | Trouble.ALL_EMPTY
        self._has_warned_of_a_bad_row = False

    def __call__(
        self, completions: Sequence[Any], prompts: Sequence[Any] | None = None, **columns: Any
    ) -> list[float | None]:
        if self._column not in columns:
            raise ValueError(
                f"The data set has no column {self._column!r}. Pass reference_column to reward; "
                f"the trainer gave: {', '.join(columns) or 'none'}."
            )
        completions = validation.as_list(completions, "completions")
        references = validation.as_list(columns[self._column], self._column)
        prompts = (
            [None] * len(completions) if prompts is None else validation.as_list(prompts, "prompts")
        )
        validation.require_same_length(
            completions=completions, references=references, prompts=prompts
        )
        rows = list(map(self._row_of, completions, references, prompts))
        rewards = iter(self._rewards(list(filter(None, rows))))
        return [row and next(rewards) for row in rows]

    def _row_of(self, completion: Any, reference: Any, prompt: Any) -> Row | None:
        """Return `None` for a row that cannot be judged. It must not end a training run."""
        against = engine_of(self._scorer).against
        try:
            if against is Against.REFERENCES:
                is_several = isinstance(reference, list | tuple) and not chats.messages_in(
                    reference
                )
                reference = list(map(chats.text_of, reference if is_several else [reference]))
            [row] = as_rows([chats.text_of(completion)], [reference], against)
            if not any(text.strip() for text in row.others):
                raise ValueError(f"{self._column} is empty.")
        except (TypeError, ValueError) as error:
            if not self._has_warned_of_a_bad_row:
                self._has_warned_of_a_bad_row = True
                warn(f"A row cannot be judged, and such rows get no reward: {error}")
            return None
        return row._replace(question=_question_in(prompt) if self._asks else None)

    def _rewards(self, rows: list[Row]) -> list[float]:
        scores: Any = engine_of(self._scorer).score(rows, quiet=True)
        for row, flags in zip(rows, scores.troubles.tolist(), strict=True):
            for kind in (Trouble(flags) & ~self._warned).kinds:
                self._warned |= kind
                told = advice(kind, [row.prediction], self._scorer.max_tokens)
                warn(f"In the rewarded rows, {told}")
        is_unrewarded = scores.troubles & _UNREWARDED.value
        return np.where(is_unrewarded, 0.0, scores.measure(self._measure)).tolist()


def _question_in(prompt: Any) -> str | None:
    """Without a question mark a prompt is a task, whose words the completion may well need."""
    text = chats.text_of(prompt, "user")
    is_question = isinstance(text, str) and any(mark in text for mark in "?？؟")
    return text[-validation.MAX_CHARACTERS :] if is_question else None
