"""WSMD as a reward for TRL's `GRPOTrainer`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ..common import inputs
from ..common.notices import Trouble, warn
from ..presets.measures import require_measure
from ..scorer import WSMD
from ..scoring.review import advice
from .shared_scorers import for_a_loop, require_fitted

# Saying nothing must not pay, although it invents nothing under `grounding`.
_UNREWARDED = Trouble.EMPTY | Trouble.NO_CLAIMS


def reward(
    reference_column: str = "reference",
    preset: str = "strict",
    *,
    measure: str = "similarity",
    **options: Any,
) -> Callable[..., list[float]]:
    """Make a reward function for TRL's `GRPOTrainer`.

    Args:
        reference_column: The data set's column with each prompt's reference, or list of them.
            Under `grounding`, it has the source.
        preset: A name in `PRESETS`, or a saved scorer's folder.
        measure: `similarity`, `precision` or `recall`. A long answer can exploit the last.
        **options: Any that `WSMD` takes.

    Returns:
        A function of `completions`, as strings or lists of chat messages, and of the data set's
        columns as keywords. It gives each a reward from 0 to 1, and an empty one 0. A group's
        reference is encoded once.

    Raises:
        ValueError: The preset has no such measure, or needs corpus statistics that are not fixed.

    Example:
        >>> rewarded = reward("solution")
        >>> rewarded(completions=["It opens at nine.", ""], solution=["It opens at nine."] * 2)
        [1.0, 0.0]
    """
    scorer = WSMD(preset, **for_a_loop(preset, options))
    require_fitted(scorer)
    require_measure(measure, scorer.measures)
    return _Reward(scorer, reference_column, measure)


class _Reward:
    """A class and no closure, so that it can be sent to another process."""

    def __init__(self, scorer: WSMD, column: str, measure: str) -> None:
        self.__name__ = f"wsmd_{measure}"  # the trainer logs under it
        self._scorer, self._column, self._measure = scorer, column, measure
        self._warned = _UNREWARDED | Trouble.REASONING  # these are everyday in training

    def __call__(self, completions: Sequence[Any], **columns: Any) -> list[float]:
        if self._column not in columns:
            raise ValueError(
                f"The data set has no column {self._column!r}. Pass reference_column to reward; "
                f"the trainer gave: {', '.join(columns) or 'none'}."
            )
        answers = list(map(_text_of, inputs.as_list(completions, "completions")))
        references = list(map(_text_of, inputs.as_list(columns[self._column], self._column)))
        scores: Any = self._scorer.score(answers, references, quiet=True)
        for answer, flags in zip(answers, scores.troubles.tolist(), strict=True):
            for kind in (Trouble(flags) & ~self._warned).kinds:
                self._warned |= kind
                warn(f"In the rewarded rows, {advice(kind, [answer], self._scorer.max_tokens)}")
        is_unrewarded = scores.troubles & _UNREWARDED.value
        return np.where(is_unrewarded, 0.0, scores.measure(self._measure)).tolist()


def _text_of(value: Any) -> Any:
    """Return the assistant's last message of a chat, and anything else as it is."""
    messages = [value] if isinstance(value, Mapping) else value
    if not isinstance(messages, list) or not all(map(_is_message, messages)):
        return value
    answers = [message for message in messages if message["role"] == "assistant"]
    content = answers[-1].get("content") if answers else None
    if isinstance(content, list):  # of parts, such as texts and images
        return "\n".join(part["text"] for part in content if part.get("text"))
    return content or ""


def _is_message(value: Any) -> bool:
    return isinstance(value, Mapping) and "role" in value
