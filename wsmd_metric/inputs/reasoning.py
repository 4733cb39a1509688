"""Finds the answer in a completion that also has a model's reasoning."""

import re

_TAGS = r"think|thinking|thought|reasoning|seed:think"
_OPENING = rf"<(?:{_TAGS})>|\[THINK\]|◁think▷|<\|begin_of_thought\|>"
_CLOSING = rf"</(?:{_TAGS})>|\[/THINK\]|◁/think▷|<\|end_of_thought\|>"
# gpt-oss, with its special tokens and without them.
_ANALYSIS = (
    r"(?:<\|start\|>assistant)?<\|channel\|>analysis"
    r"|(?-i:(?:assistant)?analysis(?=[A-Z](?s:.*?)assistantfinal))"
)
_FINAL = r"<\|channel\|>final<\|message\|>|assistantfinal"

_OPENS_REASONING = re.compile(rf"\s*(?:{_OPENING}|{_ANALYSIS})", re.IGNORECASE)
_CLOSES_REASONING = re.compile(rf"{_CLOSING}|{_FINAL}", re.IGNORECASE)
_WITHIN_A_SENTENCE = re.compile(r"(?:[\w,] |\s[`\"'(])\Z")
_ANY_OPENING = re.compile(_OPENING, re.IGNORECASE)
_OPENS_ANSWER = re.compile(r"<answer>|<\|begin_of_solution\|>", re.IGNORECASE)
_CLOSES_ANSWER = re.compile(r"</answer>|<\|end_of_solution\|>|<\|return\|>", re.IGNORECASE)


def answer_span(text: str) -> tuple[int, int]:
    """Return where a text's answer lies. That is all of a text without reasoning or answer tags.

    A completion that is cut off in its reasoning has no answer, and gets an empty span.
    """
    start = _end_of_reasoning(text)
    opening = _OPENS_ANSWER.search(text, start)
    closing = _CLOSES_ANSWER.search(text, opening.end() if opening else start)
    end = closing.start() if closing else len(text)
    if opening is None:
        return start, end if start else len(text)
    opens_a_line = not text[start : opening.start()].rpartition("\n")[2].strip()
    ends_the_text = closing and not text[closing.end() :].strip()
    # Tags in the middle of a sentence may well be what the answer is about.
    return (opening.end(), end) if opens_a_line or ends_the_text else (start, len(text))


def _end_of_reasoning(text: str) -> int:
    """A chat template may hold the opening tag, so that a text has only the closing one."""
    end = 0
    while True:
        is_opened, closing = _OPENS_REASONING.match(text, end), _CLOSES_REASONING.search(text, end)
        if closing is None:
            return len(text) if is_opened else end
        before = text[max(closing.start() - 2, 0) : closing.start()]
        is_named = _WITHIN_A_SENTENCE.search(before) and text[closing.end() :][:1] != "\n"
        if not is_opened and (end or is_named or _ANY_OPENING.search(text, 0, closing.start())):
            return end  # the tags stand within the answer
        end = closing.end()
