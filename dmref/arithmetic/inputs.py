"""Exact conversion of whatever a user passes as a number. Nothing is rounded on the way in."""

import numbers
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import Any, SupportsFloat, TypeAlias

from dmref.errors import InvalidTypeError, InvalidValueError, TooLargeError, quote

# An int, float, Fraction, Decimal, mpf, NumPy scalar, rational Real, or text like "0.1" or "1/3".
Number: TypeAlias = SupportsFloat | str

MAX_DECIMAL_EXPONENT = 10_000
MAX_TEXT_LENGTH = 200_000


def exact(value: object, name: str = "a number") -> Fraction:
    """The rational that a value is: a float's binary value, or the number that a text spells.

    >>> exact("0.1"), exact("1/3"), exact(0.375)
    (Fraction(1, 10), Fraction(1, 3), Fraction(3, 8))
    """
    if type(value) is Fraction and type(value.numerator) is type(value.denominator) is int:
        return value
    if type(value) is int:
        return Fraction(value)
    try:
        return _convert(value)
    except (TooLargeError, InvalidTypeError) as error:
        raise type(error)(f"{name} {error}, not {quote(value)}") from None
    except (ValueError, OverflowError, ZeroDivisionError, InvalidOperation) as error:
        if hasattr(value, "to_fraction"):
            raise type(error)(f"{name} must be rational: {error}") from None
        raise InvalidValueError(f"{name} must be a finite number, not {quote(value)}") from None


def _convert(value: Any) -> Fraction:
    if isinstance(value, str):
        return _from_text(value)
    if isinstance(value, Decimal):
        _check_exponent(value.adjusted() if value else 0)
        return Fraction(value) if value else Fraction(0)
    if hasattr(value, "_mpf_"):
        return _from_mpf(*value._mpf_)
    if isinstance(value, numbers.Rational):
        # int() is for NumPy's integers, whose arithmetic wraps around.
        return Fraction(int(value.numerator), int(value.denominator))
    if hasattr(value, "as_integer_ratio"):
        return Fraction(*value.as_integer_ratio())
    if hasattr(value, "to_fraction"):
        return Fraction(value.to_fraction())
    if getattr(value, "shape", None) == () and not hasattr(value.item(), "shape"):
        return _convert(value.item())
    raise InvalidTypeError("must be a real number")


def _from_text(text: str) -> Fraction:
    if len(text) > MAX_TEXT_LENGTH:
        raise TooLargeError(f"must have at most {MAX_TEXT_LENGTH:,} characters")
    numerator, slash, denominator = text.partition("/")
    value = _convert(Decimal(numerator))
    return value / _convert(Decimal(denominator)) if slash else value


def _from_mpf(negative: int, mantissa: int, exponent: int, bits: int) -> Fraction:
    if exponent and not mantissa:  # how mpmath writes infinities and NaN
        raise ValueError
    _check_exponent((exponent + bits) * 30_103 // 100_000)  # log10(2) is 0.30103
    return int(-mantissa if negative else mantissa) * Fraction(2) ** int(exponent)


def _check_exponent(exponent: int) -> None:
    if abs(exponent) > MAX_DECIMAL_EXPONENT:
        limit = MAX_DECIMAL_EXPONENT
        raise TooLargeError(f"must be 0 or between 1e-{limit} and 1e{limit} in size")


def whole(value: object, name: str = "a count") -> int:
    """The int that a value is, such as 3 for 3.0 or "3"."""
    if type(value) is int:
        return value
    number = exact(value, name)
    if number.denominator != 1:
        raise InvalidValueError(f"{name} must be a whole number, not {quote(value)}")
    return number.numerator


def natural(value: object, name: str) -> int:
    """A whole number that is at least 0."""
    number = whole(value, name)
    if number < 0:
        raise InvalidValueError(f"{name} must be at least 0, not {quote(value)}")
    return number


def probability(value: object, name: str) -> Fraction:
    number = exact(value, name)
    if not 0 <= number <= 1:
        raise InvalidValueError(f"{name} must be between 0 and 1, not {quote(value)}")
    return number


def as_list(values: Any, name: str) -> list[Any]:
    """The items of an ordered collection. Arrays hand over Python's own numbers, unrounded."""
    if type(values) in (list, tuple):
        return list(values)
    items = values.tolist() if hasattr(values, "tolist") else values
    if isinstance(items, str | bytes | Mapping | Set) or not isinstance(items, Iterable):
        raise InvalidTypeError(f"{name} must be a sequence, not {quote(values)}")
    return list(items)
