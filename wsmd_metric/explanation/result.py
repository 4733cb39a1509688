"""An explanation, and the forms that it can take."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..atomic import replacing
from .markup import as_html
from .parts import Finding, Parts
from .terminal import as_text

if TYPE_CHECKING:
    from ..plotting import Figure


class Explanation(Parts):
    def to_dict(self) -> dict[str, Any]:
        def plain(value: Any) -> Any:
            if hasattr(value, "_asdict"):
                worded = {"description": value.description} if isinstance(value, Finding) else {}
                return {name: plain(part) for name, part in value._asdict().items()} | worded
            if isinstance(value, list | tuple):
                return [plain(item) for item in value]
            return value.tolist() if isinstance(value, np.ndarray) else value

        parts = {name: plain(value) for name, value in vars(self).items()}
        return {"format": "wsmd-explanation", "format_version": 1, "findings": []} | parts

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False)

    def to_html(self, *, with_figures: bool = True) -> str:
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
        return as_text(self)

    def _repr_html_(self) -> str:
        return self.to_html()
