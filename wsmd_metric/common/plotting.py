"""What all figures share. They never touch pyplot, so they need no screen and no clean-up."""

import io
from functools import cache
from typing import Any

import matplotlib.figure
from matplotlib import font_manager

# Tried in turn for characters that the first font lacks.
_FONTS = (
    "DejaVu Sans", "Noto Sans CJK SC", "Noto Sans CJK JP", "Source Han Sans SC", "PingFang SC",
    "Hiragino Sans GB", "Microsoft YaHei", "Malgun Gothic", "WenQuanYi Zen Hei",
    "Droid Sans Fallback", "Noto Sans Devanagari", "Noto Sans Thai", "Arial Unicode MS",
)  # fmt: skip


class Figure(matplotlib.figure.Figure):
    """Lays itself out, and shows in a notebook."""

    def __init__(self, **arguments: Any) -> None:
        super().__init__(layout="constrained", **arguments)

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=110)
        return picture.getvalue()


@cache
def as_plain_text() -> dict[str, Any]:
    """Text properties for users' words: any script, and `$x$` is not mathematics."""
    installed = {font.name for font in font_manager.fontManager.ttflist}
    families = [name for name in _FONTS if name in installed]
    return {"family": families, "parse_math": False, "usetex": False}
