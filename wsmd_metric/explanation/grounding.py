"""An answer's check against its source, and the forms that it can take."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..atomic import replacing
from ..methods.grounding.claims import SUPPORTED, Claim
from ..notices import Trouble
from ..scoring.rows import Rows
from ..scoring.sources import weakest_support
from .claims_view import claims_as_html, claims_as_text
from .html import framed, whole_page
from .plain_values import as_plain


@dataclass(frozen=True, repr=False)
class Grounding:
    """How far a source supports an answer. It prints as text, and renders in a notebook.

    Attributes:
        answer: As it was given.
        passages: The source's texts, as they were given.
        claims: The answer's sentences in their order, without greetings and refusals.
        support: That of the weakest claim, which `score` gives as the similarity.
        troubles: Why the row needs a look, if it does.
        signature: The scorer's.
    """

    answer: str
    passages: list[str]
    claims: list[Claim]
    support: float
    troubles: Trouble
    signature: str

    @property
    def doubtful(self) -> list[Claim]:
        """The claims that are unsupported or contradicted, weakest first."""
        doubtful = (claim for claim in self.claims if claim.verdict != SUPPORTED)
        return sorted(doubtful, key=lambda claim: claim.support)

    def to_dict(self) -> dict[str, Any]:
        """Return plain values in the format `wsmd-grounding`, with evidence but no whole source."""
        return {
            "format": "wsmd-grounding",
            "format_version": 1,
            "answer": self.answer,
            "support": self.support,
            "claims": as_plain(self.claims),
            "note": self.troubles.note,
            "signature": self.signature,
        }

    def to_json(self) -> str:
        """Return `to_dict` as JSON, on one line."""
        return json.dumps(self.to_dict(), ensure_ascii=False)

    def to_html(self) -> str:
        """Return the answer beside its source, as HTML in which a claim shows its evidence."""
        return framed(claims_as_html(self))

    def save(self, path: str | Path) -> None:
        """Write a page, or the claims.

        Args:
            path: Ends in `.html` or `.json`.

        Raises:
            ValueError: It has another ending.
        """
        kind = Path(path).suffix.lower()
        if kind not in (".html", ".json"):
            raise ValueError(f"Cannot save as {path}: it must end in .html or .json.")
        page = whole_page(f"Support {self.support:.3f}", self.to_html(), self.signature)
        with replacing(Path(path)) as draft:
            draft.write_text(page if kind == ".html" else self.to_json(), encoding="utf-8")

    def __repr__(self) -> str:
        return claims_as_text(self, self.doubtful)

    def _repr_html_(self) -> str:
        return self.to_html()


def groundings_of(
    rows: Rows,
    sources: Sequence[list[str]],
    claims: Sequence[list[Claim]],
    troubles: Sequence[int],
    signature: str,
) -> list[Grounding]:
    """Put each row's result together. `sources` are as given, with any blank passages."""
    return [
        Grounding(
            answer=rows.texts[row][0],
            passages=sources[row],
            claims=[_with_indices(claim, rows.positions[row]) for claim in claims[row]],
            support=weakest_support(claims[row], troubles[row]),
            troubles=Trouble(troubles[row]),
            signature=signature,
        )
        for row in range(len(sources))
    ]


def _with_indices(claim: Claim, positions: list[int]) -> Claim:
    evidence = (found._replace(passage=positions[found.passage]) for found in claim.evidence)
    return claim._replace(evidence=tuple(evidence))
