"""What the page says. It names its own controls, and never a flag or an argument."""

import re
from collections.abc import Sequence
from pathlib import Path

from ..explain.html import escape
from ..files.table import ReadError
from ..plumbing.notices import Trouble
from ..scoring.review import advice
from .reading_controls import controls_for

INTRODUCTION = """
# WSMD: is this answer right?
Check an answer against a reference, its sources or both. Small models say whether it passes, and
why not. Or compare two texts, and see who did what to whom.
"""
HELP = {
    "answer": "What the chatbot said.",
    "reference": "An answer that is right.",
    "sources": "The passages that it had, with a blank line between each two.",
    "source columns": "The passages that each answer had.",
    "job": "Scores use the settings under Two texts.",
    "preset": "strict also checks facts; grounding, a source.",
    "lang": "That of all texts.",
    "model": "The encoder that reads the texts.",
    "weight": "At 0, only words count.",
    "first": "The prediction, such as a translation or an answer.",
    "second": "The reference to hold it against or, under grounding, the source.",
    "question": "The one that was asked. It makes a short answer checkable.",
    "question column": "What each row answers, if the file has that.",
    "sheet": "The sheet with the pairs.",
    "header": "A row of names is not scored.",
    "prediction": "The answers, or other texts, to check.",
    "references": "With several, each row takes its best.",
}
SCALE = (
    "1 means the same text, and lower means further apart. A score is no probability: compare it "
    "with other scores from the same settings, and read the findings to see why it is low."
)
SUPPORT_SCALE = (
    "From 0.3 on, a claim counts as supported. This checks what the source says, not what is true, "
    "and it errs both ways: read the evidence."
)
LIMITS = """
**Limits.** The judge holds an answer against what you give it, not against the truth, and it errs
both ways: read the evidence. In comparing texts, the default preset misses most wrong facts and
opposites, so choose *strict* for those. It sees a change of roles where there is none, as in "Anna
married Peter" and "Peter married Anna".
"""
PAPER_NOTE = (
    'the paper\'s presets give no weight to stop words such as "not", and their structure term '
    "can raise the score as well as lower it."
)
ENGLISH_MODEL_NOTE = (
    "this model knows English only, so the score is unreliable. Set Model to the preset's own."
)
CORPUS_NOTE = "this preset's corpus statistics come from 400 PAWS-Wiki sentences."
_ADVICE = {
    Trouble.REASONING: "the reasoning before the answer was left out.",
    Trouble.TRUNCATED: "a text is too long for this preset, and part of it was left out. Set "
    "Preset to default.",
    Trouble.UNKNOWN_WORDS: "the model does not know many of these words. Set Language to that of "
    "the texts, or choose another Model.",
    Trouble.OTHER_LANGUAGE: "a text does not look like English, so the score is unreliable. Set "
    "Language to that of the texts.",
}


def trouble_note(kind: Trouble, texts: Sequence[str], max_tokens: int) -> str:
    return _ADVICE.get(kind) or advice(kind, texts, max_tokens)


def in_force(language: str, method: str) -> str:
    """Return the line beside a result that says how its texts were read."""
    return f'<p class="in-force">Read as {escape(language)}, by {escape(method)}.</p>'


def note(text: str) -> str:
    return f'<p class="note"><b>Note:</b> {escape(text)}</p>'


def of_file(message: str, upload: str) -> str:
    return re.sub(r" \(--[a-z-]+\)", "", message.replace(upload, Path(upload).name))


def refusal(problem: str | Exception, upload: str | None = None) -> str:
    """Return the HTML for an error, which names the controls that can settle it."""
    message = str(problem)
    if isinstance(problem, ReadError):
        controls = " or ".join(controls_for(problem))
        message = f"{problem.cause} Set {controls}." if controls else problem.cause
    told = of_file(message, upload) if upload else message
    return f'<p class="refusal" role="alert">{escape(told)}</p>'
