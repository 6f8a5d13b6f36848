"""Correct rounding of an expression to decimal digits, to a binary format and to an mpf."""

import decimal
import math
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

import mpmath

from dmref.arithmetic.elementary import fixed_log
from dmref.arithmetic.expressions.nodes import Difference, Node, Product, constant
from dmref.arithmetic.expressions.refinement import (
    approximations,
    at_ends,
    decide,
    sign,
    tight_enclosure,
)
from dmref.arithmetic.formats import BinaryFormat, floor_log2, nearest_whole
from dmref.arithmetic.interval import Interval
from dmref.errors import InvalidValueError, TooLargeError, UndecidedError, quote

MAX_DIGITS = 100_000
MODERATE_MAGNITUDE = 4_096
GUARD_BITS = 14


@lru_cache(maxsize=64)
def decimal_context(digits: int, rounding: str = decimal.ROUND_HALF_EVEN) -> decimal.Context:
    """A context with the widest exponent range, and none of the user's own settings."""
    traps = [decimal.InvalidOperation, decimal.DivisionByZero, decimal.Overflow]
    return decimal.Context(digits, rounding, decimal.MIN_EMIN, decimal.MAX_EMAX, 1, 0, [], traps)


def as_decimal(value: Fraction) -> Decimal:
    """The fraction, rounded in the current context."""
    return Decimal(value.numerator) / value.denominator


def bits_for(digits: int) -> int:
    """Enough bits to hold so many decimal digits."""
    if digits > MAX_DIGITS:
        raise TooLargeError(f"{quote(digits)} digits is past the limit of {MAX_DIGITS:,}")
    return digits * 10 // 3 + 1


def _rescaled(node: Node, base: int, power: int) -> Node:
    """The node times base^power."""
    return Product((1, power), (node, constant(Fraction(base)))) if power else node


def significant_digits(node: Node, digits: int) -> tuple[Decimal, int]:
    """The number as d * 10^shift, where d has exactly `digits` digits or is 0.

    The shift is 0 for all but extreme numbers, which may be past even Decimal's range.
    """
    if digits < 1:
        raise InvalidValueError(f"the number of digits must be at least 1, not {quote(digits)}")
    bits, context = bits_for(digits), decimal_context(digits)
    enclosure = tight_enclosure(node, bits, accuracy=1)
    if enclosure.low == 0:
        return Decimal(0), 0
    magnitude, shift = enclosure.magnitude(), 0
    if abs(magnitude) > MODERATE_MAGNITUDE:
        places = magnitude.bit_length() + 8
        shift = magnitude * fixed_log(2, 0, places) // fixed_log(10, 0, places)
        rounded = decide(_rescaled(node, 10, -shift), bits, context.divide)
    else:
        low, high = at_ends(enclosure, context.divide)
        rounded = low if low == high else decide(node, bits, context.divide)
    return context.quantize(rounded, context.scaleb(1, rounded.adjusted() + 1 - digits)), shift


def to_decimal(node: Node, digits: int) -> Decimal:
    rounded, shift = significant_digits(node, digits)
    if not shift:
        return rounded
    if abs(rounded.adjusted() + shift) > decimal.MAX_EMAX:
        raise TooLargeError("the exponent is past Decimal's range; use format() or take the log()")
    return decimal_context(digits).scaleb(rounded, shift)


def _whole_bits(node: Node) -> int:
    """Enough bits for the part before the point, which is refused if it is too long to write."""
    known = next(approximations(node, 32))
    magnitude = (Interval.of(known, 32) if isinstance(known, Fraction) else known).magnitude()
    if magnitude > bits_for(MAX_DIGITS):
        raise TooLargeError(f"the number has over {MAX_DIGITS:,} digits; use the format 'e'")
    return max(magnitude, 32)


def in_units(node: Node, places: int) -> int:
    """The number in units of 10^-places, rounded half to even."""
    bits_for(abs(places))  # refuses too many places
    scaled = _rescaled(node, 10, places)
    return decide(scaled, _whole_bits(scaled), nearest_whole)


def floor(node: Node) -> int:
    return decide(node, _whole_bits(node), lambda numerator, denominator: numerator // denominator)


def to_binary(node: Node, dtype: BinaryFormat) -> float:
    # A zero carries the sign of what underflowed to it, which == on floats would not see.
    return decide(node, dtype.precision, dtype.round_ratio) or math.copysign(0.0, sign(node))


def to_mpf(node: Node | float, bits: int) -> object:
    """The nearest mpf of so many bits, half to even."""
    return mpmath.mpf(node) if isinstance(node, float) else _mpf(*_nearest_binary(node, bits))


def to_mpf_operand(node: Node | float, bits: int) -> object:
    """An mpf that rounds, and compares with any mpf of so many bits, as the number does.

    It is a rounding to more bits, moved a little towards the number unless it is exact, as in
    rounding to odd. It has under 20 more, because mpmath's log can be wrong for a wider argument.
    """
    if isinstance(node, float):
        return mpmath.mpf(node)
    mantissa, exponent = _nearest_binary(node, bits + GUARD_BITS)
    side = 0
    with suppress(UndecidedError):  # then it is within thousands of bits of the rounding
        side = sign(Difference(None, (_rescaled(node, 2, -exponent), constant(Fraction(mantissa)))))
    return _mpf(mantissa + side, exponent)


def _nearest_binary(node: Node, bits: int) -> tuple[int, int]:
    """The nearest number of so many bits, as a mantissa with zeros at its end, and an exponent."""

    def nearest(numerator: int, denominator: int) -> Fraction:
        exponent = floor_log2(numerator, denominator) + 1 - bits
        return nearest_whole(numerator, denominator, exponent) * Fraction(2) ** exponent

    shift = bits + 4 - tight_enclosure(node, bits, accuracy=1).magnitude()
    return int(decide(_rescaled(node, 2, shift), bits, nearest)), -shift


def _mpf(mantissa: int, exponent: int) -> object:
    return mpmath.mp.make_mpf(mpmath.libmp.from_man_exp(mantissa, exponent))
