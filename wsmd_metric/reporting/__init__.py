"""One page on a whole data set: its scores, its kinds of error, and its worst rows."""

from .building import Output, report, report_on
from .result import Report

__all__ = ["Output", "Report", "report", "report_on"]
