"""Binary floating-point formats, and correct rounding into them."""

import math
from dataclasses import dataclass
from fractions import Fraction


def floor_log2(numerator: int, denominator: int) -> int:
    """The e with 2^e <= |numerator| / denominator < 2^(e+1)."""
    guess = numerator.bit_length() - denominator.bit_length()
    is_too_high = abs(numerator) << max(-guess, 0) < denominator << max(guess, 0)
    return guess - 1 if is_too_high else guess


def nearest_whole(numerator: int, denominator: int, exponent: int = 0) -> int:
    """numerator / denominator in units of 2^exponent, rounded half to even."""
    denominator <<= max(exponent, 0)
    floor, remainder = divmod(numerator << max(-exponent, 0), denominator)
    rounds_up = 2 * remainder + floor % 2 > denominator  # an odd floor tips a tie
    return floor + 1 if rounds_up else floor


@dataclass(frozen=True)
class BinaryFormat:
    """An IEEE 754 style format. Its numbers are held in Python floats, which hold them exactly.

    >>> FLOAT16.round(Fraction(1, 3))
    0.333251953125
    """

    name: str
    precision: int  # bits of the significand, the hidden one included
    max_exponent: int

    @property
    def unit_roundoff(self) -> Fraction:
        return Fraction(1, 2**self.precision)

    @property
    def largest(self) -> float:
        return math.ldexp(2**self.precision - 1, self.max_exponent + 1 - self.precision)

    @property
    def smallest_normal(self) -> float:
        return math.ldexp(1, 1 - self.max_exponent)

    @property
    def smallest_subnormal(self) -> float:
        return math.ldexp(1, 2 - self.max_exponent - self.precision)

    def ulp(self, value: Fraction | float) -> Fraction:
        """The gap between neighbouring numbers of the format at a finite value."""
        return Fraction(2) ** self._last_place(*value.as_integer_ratio())

    def round(self, value: Fraction | float) -> float:
        """The nearest number of the format to a finite value."""
        return self.round_ratio(*value.as_integer_ratio())

    def round_ratio(self, numerator: int, denominator: int) -> float:
        """The nearest number, half to even, with gradual underflow and overflow to infinity."""
        exponent = self._last_place(numerator, denominator)
        significand = nearest_whole(abs(numerator), denominator, exponent)
        overflows = significand.bit_length() + exponent > self.max_exponent + 1
        size = math.inf if overflows else math.ldexp(significand, exponent)
        return -size if numerator < 0 else size

    def _last_place(self, numerator: int, denominator: int) -> int:
        lowest = 1 - self.max_exponent
        leading = max(floor_log2(numerator, denominator), lowest) if numerator else lowest
        return leading + 1 - self.precision


FLOAT64 = BinaryFormat("float64", 53, 1023)
FLOAT32 = BinaryFormat("float32", 24, 127)
FLOAT16 = BinaryFormat("float16", 11, 15)
BFLOAT16 = BinaryFormat("bfloat16", 8, 127)
FORMATS = {dtype.name: dtype for dtype in (FLOAT64, FLOAT32, FLOAT16, BFLOAT16)}
