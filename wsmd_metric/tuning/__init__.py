"""Choosing layers and heads, and calibrating, from a scorer's per-head results."""

from .result import Tuning
from .tune import calibrate, tune

__all__ = ["Tuning", "calibrate", "tune"]
