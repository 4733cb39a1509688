"""WSMD for `evaluate.load`. The metric itself is in the installed wsmd-metric package."""

from wsmd_metric.metric.module import Wsmd

__all__ = ["Wsmd"]
