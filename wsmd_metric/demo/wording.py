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
# WSMD: who did what to whom?
A similarity from 0 to 1 that compares two texts by their words **and** by how an encoder's
attention links those words.
"""
HELP = {
    "preset": "strict also checks facts; grounding, a source.",
    "lang": "That of both texts.",
    "model": "The encoder that reads the texts.",
    "weight": "At 0, only words count.",
    "first": "The prediction, such as a translation or an answer.",
    "second": "The reference to hold it against or, under grounding, the source.",
    "question": "The one that was asked. It makes a short answer checkable.",
    "question column": "What each row answers, if the file has that.",
    "sheet": "The sheet with the pairs.",
    "header": "A row of names is not scored.",
    "prediction": "The texts to score.",
    "references": "With several, each row takes its best. Under grounding, the passages.",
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
**Limits.** The default preset misses most wrong facts and opposites: choose *strict* for
those. It sees a change of roles where there is none, as in "Anna married Peter" and "Peter married
Anna". One changed word moves a long text's score little. It measures likeness, not truth or style.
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
