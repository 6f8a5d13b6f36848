"""Every error that dmref raises on purpose."""

import reprlib
from collections.abc import Sequence


class DmrefError(Exception):
    """The base of all of dmref's errors."""


class InvalidValueError(DmrefError, ValueError):
    """An input of the right kind that the mathematics does not allow."""


class InvalidTypeError(DmrefError, TypeError):
    """An input of the wrong kind, such as None for a number."""


class TooLargeError(DmrefError, ValueError):
    """Work past a stated limit. The message names the limit and the way forward."""


class NotRationalError(DmrefError, ValueError):
    """A fraction was asked of a number that is not known to be rational."""


class UndecidedError(DmrefError, ArithmeticError):
    """A rounding or comparison that no affordable precision settles."""


class DivisionByZeroError(InvalidValueError, ZeroDivisionError):
    """A division by a number that is exactly zero."""


def quote(value: object) -> str:
    """A repr short enough for a message, even past Python's limit on an integer's digits."""
    try:
        return reprlib.repr(value)
    except ValueError:
        return "a number of thousands of digits"


def listing(names: Sequence[str], most: int = 10) -> str:
    """The first few names, for a message."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(repr(name[:100]) for name in names[:most]) + rest


def plural(noun: str, number: int) -> str:
    """The noun in the form that goes with this number, for a message."""
    return noun if number == 1 else noun + "s"
