"""What all figures share. They never touch pyplot, so they need no screen and no clean-up."""

import io
import warnings
from functools import cache
from typing import Any

import matplotlib.figure
from matplotlib import font_manager
from matplotlib.text import Text

from .notices import warn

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

    def savefig(self, *arguments: Any, **options: Any) -> None:
        """Save as usual. Characters that no font here has stay text in an SVG, for its viewer."""
        if not self.lacks_glyphs():
            return super().savefig(*arguments, **options)
        if not str(options.get("format") or arguments[0]).endswith("svg"):
            warn(
                "No font on this machine has all of the figure's characters, so some show as "
                "boxes. Save it as .svg or .html, or install a font such as Noto Sans CJK."
            )
        with warnings.catch_warnings(), matplotlib.rc_context({"svg.fonttype": "none"}):
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            return super().savefig(*arguments, **options)

    def for_a_page(self) -> tuple[str, bytes]:
        """Return a media type and a picture that a browser can show with all its characters."""
        picture, kind = io.BytesIO(), "svg" if self.lacks_glyphs() else "png"
        self.savefig(picture, format=kind, dpi=110)
        return "image/svg+xml" if kind == "svg" else "image/png", picture.getvalue()

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        kind, picture = self.for_a_page()
        return {kind: picture if kind == "image/png" else picture.decode()}

    def lacks_glyphs(self) -> bool:
        """Tell whether some character has no glyph in any font on this machine."""
        shown = "".join(text.get_text() for text in self.findobj(Text))
        return any(not letter.isspace() and not _has_glyph(letter) for letter in set(shown))


@cache
def _has_glyph(letter: str) -> bool:
    paths = (font_manager.findfont(name) for name in as_plain_text()["family"])
    return any(font_manager.get_font(path).get_char_index(ord(letter)) for path in paths)


@cache
def as_plain_text() -> dict[str, Any]:
    """Text properties for users' words: any script, and `$x$` is not mathematics."""
    installed = {font.name for font in font_manager.fontManager.ttflist}
    families = [name for name in _FONTS if name in installed]
    return {"family": families, "parse_math": False, "usetex": False}
