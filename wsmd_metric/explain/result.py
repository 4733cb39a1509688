"""An explanation, and the forms that it can take."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..plumbing.atomic import replacing
from .html import framed, whole_page
from .markup import MOST_DRAWN_WORDS, in_full
from .parts import Parts
from .plain_values import as_plain
from .terminal import as_text

if TYPE_CHECKING:
    from ..plumbing.plotting import Figure


class Explanation(Parts):
    """Why a pair got its score. It prints as text, and renders in a notebook.

    Attributes:
        findings: What differs: whole sentences first, then numbers, names, negations and roles.
        remarks: What the settings overlook, where it may matter.
        first: The prediction, with each word's shares.
        second: The reference, likewise.
        similarity: As `score` gives it.
        distance: The sum of `word_part`, `structure_part` and `entailment_part`.
        word_part: What the words lose.
        structure_part: What their changed attention loses.
        entailment_part: What any entailment checks take.
        sentences: Each sentence's score, worst first, if a text has several.
        checks: Each sentence that a classifier checked, with its premise and verdict.
        partners: The positions of words that stand for each other.
        layout: The spans of the words and sentences in their texts, and which are linked.
        plan: The transport plan, of shape (first's words, second's), averaged over the heads.
        relations: The relations between words that changed most, largest first.
        lang: The texts' language.
        question: The one that both texts answer, if any.
        signature: The scorer's.
    """

    def to_dict(self) -> dict[str, Any]:
        """Return every field as plain values, in the format `wsmd-explanation`."""
        parts = {name: as_plain(value) for name, value in vars(self).items()}
        return {"format": "wsmd-explanation", "format_version": 1, "findings": []} | parts

    def to_json(self) -> str:
        """Return `to_dict` as JSON."""
        return json.dumps(self.to_dict(), ensure_ascii=False)

    def to_html(self, *, with_figures: bool = True) -> str:
        """Return the findings and the texts side by side, as HTML to put in a page.

        Args:
            with_figures: Whether to draw the alignment and the attention too.
        """
        return framed(in_full(self, with_figures))

    def figure(self, panels: str = "both") -> "Figure":
        """Return a matplotlib figure.

        Args:
            panels: `alignment`, `attention` or `both`.

        Raises:
            ValueError: A text is empty.
        """
        from .figures import draw

        return draw(self, panels)

    def save(self, path: str | Path) -> None:
        """Write a page, a figure or all fields.

        Args:
            path: Ends in `.html` for a page, `.png`, `.svg` or `.pdf` for a figure, or `.json`.

        Raises:
            ValueError: It has another ending.
        """
        kind = Path(path).suffix.lower().removeprefix(".")
        if kind not in ("html", "png", "svg", "pdf", "json"):
            raise ValueError(
                f"Cannot save as {path}: it must end in .html, .png, .svg, .pdf or .json."
            )
        with replacing(Path(path)) as draft:
            if kind == "html":
                title = f"Similarity {self.similarity:.3f}"
                draft.write_text(whole_page(title, self._repr_html_(), self.signature), "utf-8")
            elif kind == "json":
                draft.write_text(self.to_json(), encoding="utf-8")
            else:
                self.figure().savefig(draft, format=kind, dpi=130)

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        return self.to_html(with_figures=max(self.plan.shape) <= MOST_DRAWN_WORDS)
