"""Signs that a text is still in the form of the program that made it."""

import re
from collections.abc import Sequence

from ..language.tables import STOP_WORDS

_LEFTOVER = re.compile(
    r"</?(?:think|thinking|s|pad|unk|eos|bos|extra_id_\d+|end_of_turn)>|<\|[\w ]{1,30}\|>"
    r"|\[/?(?:CLS|SEP|PAD|UNK|INST)\]|&(?:apos|quot|amp|lt|gt|nbsp|#\d{2,5}|#x[0-9a-fA-F]{2,4});"
    r"|@[-.,]@|@@(?= )|▁"
    # A terminal's code, without the escape character that would run it in a warning.
    r"|\[(?<=\x1b\[)[\d;?]{0,30}[A-Za-z]"
)


def find_leftover(text: str) -> str:
    """Return the first tag, special token, escape, terminal code or sub-word mark, or ""."""
    found = _LEFTOVER.search(text)
    return found[0] if found else ""


def is_garbled(text: str) -> bool:
    """Tell whether a text is UTF-8 that was read in another encoding."""
    if text.isascii():
        return False
    from ftfy import fix_encoding

    return fix_encoding(text) != text


def is_word_list(prediction: str, references: Sequence[str]) -> bool:
    """Tell whether the references are one sentence's words. A list of short answers is not."""
    words = prediction.lower().split()
    if len(words) < 3 or any(len(text.split()) != 1 for text in references):
        return False
    lowered = [text.lower() for text in references]
    is_prose = not STOP_WORDS.isdisjoint(references) or references[-1][-1] in ".?!"
    return is_prose or 2 * len(set(lowered) & set(words)) > len(lowered)
