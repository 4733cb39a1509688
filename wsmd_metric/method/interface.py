"""What every product's method offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..encoding.reader import Reader
from ..inputs.rows import Row
from ..models.classifier import Classifier
from ..options.declaring import Head
from .batch import SplitRows
from .results import Scores

Names = tuple[str, str]  # of a row's two sides, such as those of their columns


class Examined(NamedTuple):
    """What a report keeps of one row's explanation."""

    position: int  # of the row
    score: float
    troubles: int  # `Trouble` flags
    errors: set[str] | None  # the kinds that it has; none if it is too long to explain
    html: str


class Method(ABC):
    """Turns split rows into scores and explanations."""

    score_name = "similarity"  # what its main score is called
    measures: tuple[str, ...] = ()  # what it gives beside that score, such as `recall`
    heads: tuple[Head, ...] = ()
    classifier: Classifier | None = None

    def __init__(self, reader: Reader) -> None:
        self.reader, self.encoder = reader, reader.encoder

    def resolved_options(self) -> dict[str, object]:
        """Return, for the signature, what the options leave to the models."""
        classifier = self.classifier.label if self.classifier else None
        return self.reader.resolved_options() | {"entailment_model": classifier}

    def as_read(self, row: Row) -> Row:
        """Return a row that has a question as this method reads it."""
        raise ValueError("These settings take no question. Leave it out, or use another preset.")

    @property
    @abstractmethod
    def error_kinds(self) -> list[str]:
        """The kinds of error that `examine` can find."""

    @abstractmethod
    def score(self, batch: SplitRows) -> Scores:
        """Score each row."""

    @abstractmethod
    def explain(self, batch: SplitRows) -> tuple[Any, int]:
        """Return the explanation of a batch's only row, and that row's `Trouble` flags."""

    @abstractmethod
    def examine(self, batch: SplitRows, names: Names) -> Iterator[Examined]:
        """Explain each row for a report, one at a time and in any order."""
