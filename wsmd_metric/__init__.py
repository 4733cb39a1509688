"""Word and sentence Structure Mover's Distance."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .notices import LongTextError, Trouble, WSMDWarning
from .registration import METRIC_PATH, register
from .settings import PRESETS, ModelShape, Settings, short_signature

if TYPE_CHECKING:
    from .analysis.comparison import Comparison, Difference, compare
    from .analysis.human_ratings import HumanAgreement, human_agreement
    from .analysis.report import score
    from .analysis.significance import Estimate
    from .encoded import EncodedCorpus, EncodedText
    from .explanation import (
        Check,
        Claim,
        Evidence,
        Explanation,
        Finding,
        Grounding,
        Relation,
        SentenceScore,
        Side,
    )
    from .harness import harness_metrics
    from .reporting import Report, report
    from .rewards import reward
    from .sample import paws_sample
    from .scorer import WSMD
    from .scoring.calibration import Calibration
    from .scoring.results import HeadScores, Hit, Scores
    from .training import trainer_metrics
    from .transport import ConvergenceWarning
    from .tuning import Tuning, calibrate, tune

__version__ = "0.3.0"
__all__ = [
    "METRIC_PATH", "PRESETS", "WSMD", "Calibration", "Check", "Claim", "Comparison",
    "ConvergenceWarning", "Difference", "EncodedCorpus", "EncodedText", "Estimate", "Evidence",
    "Explanation", "Finding", "Grounding", "HeadScores", "Hit", "HumanAgreement", "LongTextError",
    "ModelShape", "Relation", "Report", "Scores", "SentenceScore", "Settings", "Side", "Trouble",
    "Tuning", "WSMDWarning", "calibrate", "compare", "harness_metrics", "human_agreement",
    "paws_sample", "register", "report", "reward", "score", "short_signature", "trainer_metrics",
    "tune",
]  # fmt: skip

# Imported on first use, because they bring torch and Numba with them.
_BY_MODULE = {
    ".analysis.comparison": ("Comparison", "Difference", "compare"),
    ".analysis.human_ratings": ("HumanAgreement", "human_agreement"),
    ".analysis.report": ("score",),
    ".analysis.significance": ("Estimate",),
    ".encoded": ("EncodedCorpus", "EncodedText"),
    ".explanation": (
        "Check", "Claim", "Evidence", "Explanation", "Finding", "Grounding", "Relation",
        "SentenceScore", "Side",
    ),
    ".harness": ("harness_metrics",),
    ".reporting": ("Report", "report"),
    ".rewards": ("reward",),
    ".sample": ("paws_sample",),
    ".scorer": ("WSMD",),
    ".scoring.calibration": ("Calibration",),
    ".scoring.results": ("HeadScores", "Hit", "Scores"),
    ".training": ("trainer_metrics",),
    ".transport": ("ConvergenceWarning",),
    ".tuning": ("Tuning", "calibrate", "tune"),
}  # fmt: skip
_HEAVY = {name: module for module, names in _BY_MODULE.items() for name in names}


def __getattr__(name: str) -> Any:
    if name == "testing":
        return import_module(".testing", __name__)
    if name not in _HEAVY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HEAVY[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
