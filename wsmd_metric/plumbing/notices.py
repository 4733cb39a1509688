"""What the package tells its user while it works: warnings and progress."""

import enum
import re
import sys
import warnings
from collections.abc import Sequence
from typing import Any

ROWS_NAMED = 10


class WSMDWarning(UserWarning):
    """Scores were computed, but something about them needs a look."""


class Trouble(enum.IntFlag):
    """Why a row needs a look. `Trouble(flags).note` puts a row's flags in words.

    Attributes:
        TRUNCATED: A text was cut at a limit.
        EMPTY: A text has no words.
        UNKNOWN_WORDS: The model's vocabulary lacks many of them.
        MARKUP: A text has tags, escapes or token marks.
        WORD_LIST: The references look like one sentence's words.
        OTHER_LANGUAGE: A text is not English, and `lang` says that it is.
        GARBLED: A text was read in the wrong encoding.
        REASONING: The reasoning before an answer was left out.
        NO_CLAIMS: An answer that is checked against its source is only a greeting.
        REFUSED: Such an answer only declines.
        ALL_EMPTY: No text of the row has words, so there is nothing to compare.
    """

    TRUNCATED = 1
    EMPTY = 2
    UNKNOWN_WORDS = 4
    MARKUP = 8
    WORD_LIST = 16
    OTHER_LANGUAGE = 32
    GARBLED = 64
    REASONING = 128
    NO_CLAIMS = 256
    REFUSED = 512
    ALL_EMPTY = 1024

    @property
    def kinds(self) -> list["Trouble"]:
        """The single flags that are set, without one that another implies."""
        implied = Trouble.EMPTY if Trouble.ALL_EMPTY in self else 0
        return [kind for kind in Trouble if kind & self and kind != implied]

    @property
    def note(self) -> str:
        """Their names in small letters, as output files have them."""
        return ", ".join(str(kind.name).lower().replace("_", " ") for kind in self.kinds)

    def advice(self, max_tokens: int, found: str = "") -> str:
        """Explain a single flag. `max_tokens` is the limit, and `found` the markup or language."""
        return {
            Trouble.TRUNCATED: f"a text is over the limit of {max_tokens} tokens and was "
            'truncated; long_texts="error" refuses such texts.',
            Trouble.EMPTY: "a text is empty, or only repeats its question; it scores 0 against a "
            "text with words.",
            Trouble.UNKNOWN_WORDS: "many words are not in the model's vocabulary; set lang, or "
            "choose another model.",
            Trouble.MARKUP: f"a text has tags, escapes or token marks{found and f' ({found})'}, "
            "which are scored as words; remove or decode them first.",
            Trouble.WORD_LIST: "the references look like the words of one sentence, and each is "
            "scored as a reference of its own; pass the sentence as one text.",
            Trouble.OTHER_LANGUAGE: "a text does not look like English, so unrelated texts score "
            + (f'too high; try lang="{found}".' if found else "too high; set lang."),
            Trouble.GARBLED: 'a text was read in the wrong encoding (as "café" becomes "cafÃ©"), '
            "and is scored so; its file may mix two encodings. Save all of it as UTF-8.",
            Trouble.REASONING: "the reasoning before an answer was left out; keep_reasoning=True "
            "scores it too.",
            Trouble.NO_CLAIMS: "an answer is only a greeting; it invents nothing and so scores 1, "
            "but is left out of means.",
            Trouble.REFUSED: "an answer only declines; it scores 0, and is left out of means.",
            Trouble.ALL_EMPTY: "all texts of the row are empty; it is left out of means, and fails "
            "a gate.",
        }[self]


class LongTextError(ValueError):
    """A text is over the limit of tokens, and `long_texts` is "error".

    Args:
        max_tokens: The limit.
        rows: The rows that are over it, which a job renames as its file does.
        noun: What a row is called.
    """

    def __init__(self, max_tokens: int, rows: Sequence[int], noun: str = "row") -> None:
        super().__init__(max_tokens, rows, noun)
        self.max_tokens, self.rows, self.noun = max_tokens, list(rows), noun

    def renumbered(self, numbers: Sequence[int], noun: str) -> "LongTextError":
        """Return the error with each row called by its `noun` and its entry in `numbers`."""
        return LongTextError(self.max_tokens, [numbers[row] for row in self.rows], noun)

    def __str__(self) -> str:
        return (
            f"{name_rows(self.rows, len(self.rows), self.noun)}: a text is over the limit of "
            f'{self.max_tokens} tokens, and long_texts is "error".'
        )


def name_rows(rows: Sequence[int], count: int, noun: str) -> str:
    """Name rows as in "3 rows (lines 2, 5, 9)". `rows` may be only the first few of `count`."""
    listed = ", ".join(map(str, rows[:ROWS_NAMED])) + (", ..." if count > ROWS_NAMED else "")
    return f"1 row ({noun} {listed})" if count == 1 else f"{count} rows ({noun}s {listed})"


def printable(text: str) -> str:
    """Replace control characters, which would steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", without_direction_marks(text))


def without_direction_marks(text: str) -> str:
    """Drop the marks that would turn around whatever is shown after the text."""
    return re.sub("[\u202a-\u202e\u2066-\u2069]", "", text)


def warn(message: str) -> None:
    """Warn at the caller's own line, however deep in the package the cause lies."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("wsmd_metric"):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, WSMDWarning, stacklevel=level)


def progress_bar(total: int | None, description: str, unit: str, shown: bool = True) -> Any:
    """Make a bar that appears only on a terminal, and only once the work proves long."""
    from tqdm import tqdm

    hidden = None if shown else True
    return tqdm(total=total, desc=description, unit=unit, disable=hidden, delay=1, leave=False)


def counted(count: int, noun: str) -> str:
    """Return such words as "1 row" or "2,000 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
