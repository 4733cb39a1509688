"""An answer's check against its source, and the forms that it can take."""

import json
from pathlib import Path
from typing import Any

from ..explain.html import escape, framed, whole_page
from ..explain.plain_values import as_plain
from ..plumbing.atomic import replacing
from .claims import CheckedAnswer
from .view import claims_as_html, claims_as_text


class Grounding(CheckedAnswer):
    """How far a source supports an answer. It prints as text, and renders in a notebook.

    Attributes:
        answer: As it was given; of a chat, all replies.
        passages: The source's texts. Those of a chat's tools and of its user follow them.
        claims: The answer's sentences in their order, without what is left out.
        support: That of the weakest claim, which `score` gives as the similarity.
        troubles: Why the row needs a look, if it does.
        signature: The scorer's.
        left_out: The parts of the answer that were not checked, each with the reason.
        question: What the answer, or a chat's last reply, was read with.
    """

    def to_dict(self) -> dict[str, Any]:
        """Return plain values in the format `wsmd-grounding`, with evidence but no whole source."""
        return {
            "format": "wsmd-grounding",
            "format_version": 1,
            "question": self.question,
            "answer": self.answer,
            "support": self.support,
            "claims": as_plain(self.claims),
            "left_out": as_plain(self.left_out),
            "refused": self.refused,
            "unused_passages": self.unused_passages,
            "note": self.troubles.note,
            "signature": self.signature,
        }

    def to_json(self) -> str:
        """Return `to_dict` as JSON, on one line."""
        return json.dumps(self.to_dict(), ensure_ascii=False)

    def to_html(self) -> str:
        """Return the answer beside its source, as HTML in which a claim shows its evidence."""
        asked = self.question and f'<p dir="auto"><b>Question:</b> {escape(self.question)}</p>'
        return framed(asked + claims_as_html(self))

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
        return claims_as_text(self, list(dict.fromkeys([*self.doubtful, *self.miscited])))

    def _repr_html_(self) -> str:
        return self.to_html()
