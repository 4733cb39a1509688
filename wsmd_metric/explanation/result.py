"""An explanation, and the forms that it can take."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..atomic import replacing

if TYPE_CHECKING:
    from ..plotting import Figure


class Side(NamedTuple):
    """One text. Its words' two shares add up to the whole distance."""

    text: str
    words: list[str]
    masses: np.ndarray
    word_shares: np.ndarray
    structure_shares: np.ndarray
    attention: np.ndarray  # (words, words), as compared, averaged over the heads


class Relation(NamedTuple):
    """Attention from one word to another in the first text, and between their partners."""

    first: tuple[int, int]  # positions in the first text's words
    second: tuple[int, int]
    first_words: tuple[str, str]
    second_words: tuple[str, str]
    before: float  # at the head where it changed most
    after: float
    share: float  # of the distance


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    first: Side
    second: Side
    distance: float
    similarity: float
    word_part: float
    structure_part: float
    plan: np.ndarray  # (first's words, second's words), averaged over the heads
    relations: list[Relation]  # those that changed most, first
    signature: str

    def to_dict(self) -> dict[str, Any]:
        def plain(value: Any) -> Any:
            if isinstance(value, Side | Relation):
                return {name: plain(part) for name, part in value._asdict().items()}
            if isinstance(value, list | tuple):
                return [plain(item) for item in value]
            return value.tolist() if isinstance(value, np.ndarray) else value

        parts = {name: plain(value) for name, value in vars(self).items()}
        return {"format": "wsmd-explanation", "format_version": 1, **parts}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False)

    def to_html(self, *, with_figures: bool = True) -> str:
        from .markup import as_html

        return as_html(self, with_figures)

    def figure(self, panels: str = "both") -> "Figure":
        """`panels` is `alignment`, `attention` or `both`."""
        from .figures import draw

        return draw(self, panels)

    def save(self, path: str | Path) -> None:
        """Write the figure as PNG, SVG or PDF, or the whole as JSON, by the file's ending."""
        kind = Path(path).suffix.lower().removeprefix(".")
        if kind not in ("png", "svg", "pdf", "json"):
            raise ValueError(f"Cannot save as {path}: it must end in .png, .svg, .pdf or .json.")
        with replacing(Path(path)) as draft:
            if kind == "json":
                draft.write_text(self.to_json(), encoding="utf-8")
            else:
                self.figure().savefig(draft, format=kind, dpi=130)

    def __repr__(self) -> str:
        from .terminal import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        return self.to_html()
