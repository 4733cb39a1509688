"""Choosing layers and heads, and calibrating, from a scorer's per-head results."""

from .procedure import calibrate, tune
from .result import Tuning

__all__ = ["Tuning", "calibrate", "tune"]
