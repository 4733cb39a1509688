"""`wsmd register`."""

from ..integrations import registration
from .messages import say


def register() -> None:
    """Make evaluate.load("wsmd") work on this machine."""
    say(f'Registered: evaluate.load("wsmd") now reads {registration.register()}')
