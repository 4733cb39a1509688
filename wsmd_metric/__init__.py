"""Word and sentence Structure Mover's Distance."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .integrations.registration import METRIC_PATH, register
from .models.shape import ModelShape
from .options.signatures import short_signature
from .plumbing.notices import LongTextError, Trouble, WSMDWarning
from .plumbing.starting import without_collection
from .scoring.presets import PRESETS
from .scoring.settings import Settings

if TYPE_CHECKING:
    from .analysis.comparison import Comparison, Difference, compare
    from .analysis.human_ratings import HumanAgreement, human_agreement
    from .analysis.significance import Estimate
    from .analysis.summary import score
    from .explain.attribution import Check, SentenceScore
    from .explain.parts import Finding, Relation, Side
    from .explain.result import Explanation
    from .grounding.claims import Claim, Evidence, LeftOut
    from .grounding.result import Grounding
    from .integrations.harness import harness_metrics
    from .integrations.rewards import reward
    from .integrations.trainer import trainer_metrics
    from .judge.cases import Case
    from .judge.judge import Judge
    from .judge.rates import Rate
    from .judge.summary import Verdicts
    from .judge.validation import Validation
    from .judge.verdict import Reason, Verdict
    from .method.calibration import Calibration
    from .method.results import HeadScores, Hit, Scores
    from .reporting import Report, report
    from .sample import paws_sample
    from .scorer import WSMD
    from .storage.encoded import EncodedCorpus, EncodedText
    from .transport import ConvergenceWarning
    from .tuning import Tuning, calibrate, tune

__version__ = "0.5.0"
__all__ = [
    "METRIC_PATH", "PRESETS", "WSMD", "Calibration", "Case", "Check", "Claim", "Comparison",
    "ConvergenceWarning", "Difference", "EncodedCorpus", "EncodedText", "Estimate", "Evidence",
    "Explanation", "Finding", "Grounding", "HeadScores", "Hit", "HumanAgreement", "Judge",
    "LeftOut", "LongTextError", "ModelShape", "Rate", "Reason", "Relation", "Report", "Scores",
    "SentenceScore", "Settings", "Side", "Trouble", "Tuning", "Validation", "Verdict", "Verdicts",
    "WSMDWarning", "calibrate", "compare", "harness_metrics", "human_agreement", "paws_sample",
    "register", "report", "reward", "score", "short_signature", "trainer_metrics", "tune",
]  # fmt: skip

# Imported on first use, because they bring torch and Numba with them.
_BY_MODULE = {
    ".analysis.comparison": ("Comparison", "Difference", "compare"),
    ".analysis.human_ratings": ("HumanAgreement", "human_agreement"),
    ".analysis.summary": ("score",),
    ".analysis.significance": ("Estimate",),
    ".storage.encoded": ("EncodedCorpus", "EncodedText"),
    ".explain.attribution": ("Check", "SentenceScore"),
    ".explain.parts": ("Finding", "Relation", "Side"),
    ".explain.result": ("Explanation",),
    ".grounding.claims": ("Claim", "Evidence", "LeftOut"),
    ".grounding.result": ("Grounding",),
    ".integrations.harness": ("harness_metrics",),
    ".judge.cases": ("Case",),
    ".judge.judge": ("Judge",),
    ".judge.rates": ("Rate",),
    ".judge.summary": ("Verdicts",),
    ".judge.validation": ("Validation",),
    ".judge.verdict": ("Reason", "Verdict"),
    ".reporting": ("Report", "report"),
    ".integrations.rewards": ("reward",),
    ".sample": ("paws_sample",),
    ".scorer": ("WSMD",),
    ".method.calibration": ("Calibration",),
    ".method.results": ("HeadScores", "Hit", "Scores"),
    ".integrations.trainer": ("trainer_metrics",),
    ".transport": ("ConvergenceWarning",),
    ".tuning": ("Tuning", "calibrate", "tune"),
}  # fmt: skip
_HEAVY = {name: module for module, names in _BY_MODULE.items() for name in names}


def __getattr__(name: str) -> Any:
    if name == "testing":
        return import_module(".testing", __name__)
    if name not in _HEAVY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with without_collection():
        return getattr(import_module(_HEAVY[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
