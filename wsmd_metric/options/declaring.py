"""How an option is declared. Python, `evaluate`, the command line and the signature read that."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any

from . import values

Head = tuple[int, int]  # a layer, and a head within it


def option(
    default: Any,
    read: Callable[[Any], Any],
    help: str,
    *,
    typed_as: type = str,
    signed: bool = True,
    secret: bool = False,
) -> Any:
    """Declare a field of an `Options` class.

    Args:
        default: Its value unless one is given.
        read: Checks a given value, and returns it in its one form.
        help: A sentence for `help` and `--help`.
        typed_as: Its type on a command line.
        signed: Whether it can change a score, and so belongs in the signature.
        secret: Whether `repr` hides it.
    """
    metadata = {"read": read, "help": help, "typed_as": typed_as, "signed": signed}
    return field(default=default, metadata=metadata, repr=not secret)


def choice(help: str, *choices: str, signed: bool = True) -> Any:
    """Declare an option that takes one of some words. The first is the default."""
    listed = ", ".join(choices)
    return option(choices[0], values.one_of(*choices), f"{help}: {listed}.", signed=signed)


def as_declared_in(options: Any, name: str) -> Any:
    """Declare a field again, just as another `Options` class has it."""
    declared = options.__dataclass_fields__[name]
    return field(default=declared.default, metadata=declared.metadata)


@dataclass(frozen=True, kw_only=True)
class Options:
    """Checks each value as its field declares."""

    def __post_init__(self) -> None:
        for declared in fields(self):
            value = getattr(self, declared.name)
            if value is not None or declared.default is not None:
                value = values.checked(declared.name, value, declared.metadata["read"])
                object.__setattr__(self, declared.name, value)

    def signed(self) -> dict[str, Any]:
        """Return the options that can change a score, by name."""
        names = (declared.name for declared in fields(self) if declared.metadata["signed"])
        return {name: getattr(self, name) for name in names}
