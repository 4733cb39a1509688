"""Makes `evaluate.load("wsmd")` find this package."""

import hashlib
import logging
from pathlib import Path

from ..plumbing.atomic import replacing

METRIC_PATH = str(Path(__file__).parents[1] / "metric" / "wsmd.py")


def _is_no_false_alarm(record: logging.LogRecord) -> bool:
    """`evaluate` reports a registered metric as one that it could not find."""
    message = record.getMessage()
    return not ("latest cached version" in message and "evaluate-metric--wsmd" in message)


logging.getLogger("evaluate.loading").addFilter(_is_no_false_alarm)


def register() -> Path:
    """Put the metric's script in `evaluate`'s module cache, so that `evaluate.load("wsmd")` works.

    The script only imports the installed package, so it outlives upgrades.

    Returns:
        Where the script went.

    Raises:
        OSError: The cache cannot be written.
    """
    from evaluate import config

    script = Path(METRIC_PATH).read_bytes()
    metrics = Path(config.HF_MODULES_CACHE).expanduser() / "evaluate_modules" / "metrics"
    folder = metrics / "evaluate-metric--wsmd" / hashlib.sha256(script).hexdigest()
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / "wsmd.py") as draft:
        draft.write_bytes(script)
    return folder / "wsmd.py"
