"""WSMD for `evaluate.load`. The metric itself is in the wsmd-metric package."""

import importlib

# Imported by name: for a plain import, evaluate would point to PyPI, where this package is not.
try:
    Wsmd = importlib.import_module("wsmd_metric.metric.module").Wsmd
except ModuleNotFoundError as error:
    raise ImportError(
        "This metric needs the wsmd-metric package. Install the wheel that is among this Space's "
        'files, or run "pip install ." in a checkout of the project.'
    ) from error
