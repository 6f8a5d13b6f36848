"""Counts as files spell them: 3, 3.0, 1e3 or 1,200."""

import re

from dmref.arithmetic import exact
from dmref.errors import InvalidValueError, TooLargeError, quote
from dmref.files import limits

DECIMAL = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")


def count(text: str) -> int:
    """The count that a plain decimal spells.

    >>> count("3"), count("3.0"), count("1e3")
    (3, 3, 1000)
    """
    if len(text) <= 18 and text.isascii() and text.isdigit():
        return int(text)
    if not DECIMAL.fullmatch(text):
        raise InvalidValueError(f"{quote(text)} is not a count")
    value = exact(text, "a count")
    if value < 0:
        raise InvalidValueError(f"{quote(text)} is negative, and a count is at least 0")
    if value.denominator != 1:
        raise InvalidValueError(
            f"{quote(text)} is not a whole number; "
            "the model needs raw counts, not relative abundances or other scaled values"
        )
    if value > limits.MAX_COUNT:
        raise TooLargeError(f"{quote(text)} is past the limit of {limits.MAX_COUNT:.0e} on a count")
    return value.numerator


def size(text: str, limit: int, what: str) -> int:
    """A number of samples or categories that a file declares, or implies by an id."""
    if (value := count(text)) > limit:
        raise TooLargeError(f"{value:,} is past the limit of {limit:,} {what}")
    return value
