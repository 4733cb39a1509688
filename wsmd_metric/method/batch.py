"""Rows whose texts are split and reviewed, and so are ready for a method."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..encoding.splitting import SplitText
from ..encoding.statistics import Statistics
from ..inputs.rows import Row
from .calibration import Calibration


class SplitRows(NamedTuple):
    """All that a method needs to score some rows."""

    rows: Sequence[Row]
    splits: Mapping[str, SplitText]  # by the texts as they were given
    troubles: Sequence[int]  # each row's `Trouble` flags, as far as its texts show them
    statistics: Statistics
    calibration: Calibration | None
    signature: str
    questions: Mapping[str, SplitText]  # by the rows' questions

    def question_of(self, position: int) -> SplitText | None:
        """Return the question of the row at a position, if it has one with words."""
        question = self.questions.get(self.rows[position].question or "")
        return question if question and question.sentences else None

    def splits_by_row(self) -> dict[int, list[SplitText]]:
        """Return each row's texts, the prediction first, by the row's position."""
        return {
            position: [self.splits[text] for text in row.texts]
            for position, row in enumerate(self.rows)
        }
