"""Labels as people spell them."""

from typing import Any

from ..files.cell_values import as_number
from ..inputs.chats import is_missing

_RIGHT = """pass passed passes correct right good ok okay accept accepted acceptable t faithful
supported grounded valid positive + ✓ ✔ ✅ 👍 ja wahr richtig oui vrai sí si sim verdadero correcto
是 对 正确"""
_WRONG = """fail failed fails incorrect wrong bad reject rejected unacceptable f unfaithful
unsupported ungrounded hallucinated hallucination invalid negative ✗ ✘ ❌ 👎 nein falsch non faux
não falso incorrecto 否 错 错误"""
_WORDS = dict.fromkeys(_RIGHT.split(), True) | dict.fromkeys(_WRONG.split(), False)


def as_label(value: Any, where: str) -> bool | None:
    """Return whether a label says that the answer is right, or `None` if it is blank.

    Raises:
        ValueError: It says neither. `where` names it.
    """
    value = value.item() if getattr(value, "shape", None) == () else value
    spelled = "" if is_missing(value) else str(value).strip(" .!\n\t\ufe0f").casefold()
    if not spelled:
        return None
    if spelled in _WORDS:
        return _WORDS[spelled]
    if (number := as_number(spelled)) in (0, 1):
        return bool(number)
    raise ValueError(
        f"{where} is {str(value)[:60]!r}. A label must say right or wrong, as 1 and 0, true and "
        "false, yes and no, or pass and fail do."
    )
