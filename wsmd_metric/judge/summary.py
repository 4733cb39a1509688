"""The verdicts on many answers, and what they add up to."""

from collections import Counter
from pathlib import Path

import numpy as np

from ..plumbing.atomic import replacing
from ..plumbing.notices import counted
from .cases import Case
from .page import as_page
from .rates import Rate, groups_of
from .verdict import KINDS, Verdict


def question_of(case: Case) -> object:
    """Return what related rows share: their question or, without one, their reference or source."""
    question = " ".join((case.question or "").casefold().split())
    return question or (tuple(case.references) or tuple(case.sources or ()) or case.answer)


class Verdicts(list[Verdict]):
    """A list of the verdicts in `iterable`, one for each answer. It prints as a summary."""

    @property
    def pass_rate(self) -> Rate:
        """The share that passes, also among the unsure, with its interval."""
        return self._rate([verdict.passed for verdict in self])

    @property
    def unsure_rate(self) -> Rate:
        """The share that is worth a second look."""
        return self._rate([not verdict.sure for verdict in self])

    @property
    def failures(self) -> dict[str, int]:
        """For each kind of reason, how many of the failing answers have it."""
        kinds = ({reason.kind for reason in one.reasons} for one in self if not one.passed)
        counts = Counter(kind for of_one in kinds for kind in of_one)
        return {kind: counts[kind] for kind in KINDS if counts[kind]}

    @property
    def blames(self) -> dict[str, int]:
        """How many failures are the retrieval's, and how many the answer's."""
        return dict(Counter(verdict.blame for verdict in self if verdict.blame).most_common())

    def save(self, path: str | Path) -> None:
        """Write a report to `path`, as one HTML page with the failures first."""
        with replacing(Path(path)) as draft:
            draft.write_text(as_page(self), encoding="utf-8")

    def _rate(self, flags: list[bool]) -> Rate:
        return Rate.of(np.array(flags, bool), groups_of([question_of(one.case) for one in self]))

    def __str__(self) -> str:
        counts = {"Failures": self.failures, "To blame": self.blames}
        listed = (
            f"{title}: {', '.join(f'{name} {count:,}' for name, count in of_title.items())}."
            for title, of_title in counts.items()
            if of_title
        )
        unsure = sum(not verdict.sure for verdict in self)
        first = (
            f"{counted(len(self), 'answer')}: pass rate {self.pass_rate}; "
            f"unsure {self.unsure_rate.value:.0%} ({unsure:,})."
        )
        return "\n".join([first, *listed])
