"""One form for texts that differ only in how they were typed."""

import unicodedata

_PLAIN: dict[int, str | None] = {
    # Ligatures and full-width ASCII. Full NFKC would also turn x² into x2.
    **{
        code: unicodedata.normalize("NFKC", chr(code))
        for code in (*range(0xFB00, 0xFB07), *range(0xFF01, 0xFF5F))
    },
    **dict.fromkeys(map(ord, "‘’‚‛"), "'"),
    **dict.fromkeys(map(ord, "“”„‟"), '"'),
    **dict.fromkeys(map(ord, "\u2010\u2011"), "-"),
    **dict.fromkeys(map(ord, "\0\u00ad\u200b\u200e\u200f\u2060\ufe0f\ufeff")),
    ord("…"): "...",
}


def normalise(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text.translate(_PLAIN)).split())
