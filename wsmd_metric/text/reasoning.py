"""The reasoning that a chat model writes before its answer."""

import re

_OPENING = re.compile(r"\s*(?:<(?:think|thinking|reasoning)>|\[THINK\])", re.IGNORECASE)
_CLOSING = re.compile(r"</(?:think|thinking|reasoning)>|\[/THINK\]", re.IGNORECASE)
_ANY_OPENING = re.compile(_OPENING.pattern.removeprefix(r"\s*"), re.IGNORECASE)


def start_of_answer(text: str) -> int:
    """Return where the answer begins: after any reasoning, or else at 0.

    A chat template may hold the opening tag, so that a text has only the closing one. Reasoning
    that was cut off has only the opening one, and leaves no answer.
    """
    is_opened, closing = _OPENING.match(text), _CLOSING.search(text)
    if closing is None:
        return len(text) if is_opened else 0
    if not is_opened and _ANY_OPENING.search(text, 0, closing.start()):
        return 0  # the tags stand within the answer, which may well be about them
    return closing.end()
