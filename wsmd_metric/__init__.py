"""Word and sentence Structure Mover's Distance."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .notices import WSMDWarning
from .registration import METRIC_PATH, register
from .settings import PRESETS, Settings

if TYPE_CHECKING:
    from .analysis.comparison import compare
    from .analysis.report import score
    from .scorer import WSMD
    from .tuning import calibrate, tune

__version__ = "0.1.0"
__all__ = [
    "METRIC_PATH",
    "PRESETS",
    "WSMD",
    "Settings",
    "WSMDWarning",
    "calibrate",
    "compare",
    "register",
    "score",
    "tune",
]

# Imported on first use, because they bring torch and Numba with them.
_HEAVY = {
    "WSMD": ".scorer",
    "calibrate": ".tuning",
    "compare": ".analysis.comparison",
    "score": ".analysis.report",
    "tune": ".tuning",
}


def __getattr__(name: str) -> Any:
    if name not in _HEAVY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HEAVY[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
