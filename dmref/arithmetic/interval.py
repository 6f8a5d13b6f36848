"""Intervals with whole-number ends and a shared binary exponent.

The one contract: the result of an operation contains the result of that operation on every
choice of points from its operands. Low ends are therefore rounded down and high ends up.
`bits` says how many bits to keep; it decides the width, and never the containment.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple


class TooWide(Exception):
    """An interval is too wide for an operation, which should be tried again with more bits."""


def shift_down(value: int, places: int) -> int:
    """floor(value * 2^places)."""
    return value << places if places >= 0 else value >> -places


def shift_up(value: int, places: int) -> int:
    """ceiling(value * 2^places)."""
    return -shift_down(-value, places)


class Interval(NamedTuple):
    """All numbers from low * 2^exponent to high * 2^exponent."""

    low: int
    high: int
    exponent: int

    @staticmethod
    def of(value: Fraction | int, bits: int) -> Interval:
        """An interval around a rational."""
        return Interval.ratio(value.numerator, value.denominator, bits)

    @staticmethod
    def ratio(numerator: int, denominator: int, bits: int) -> Interval:
        """An interval around numerator / denominator, for a positive denominator."""
        places = bits + denominator.bit_length() - numerator.bit_length()
        low, remainder = divmod(numerator << max(places, 0), denominator << max(-places, 0))
        return Interval(low, low + (remainder > 0), -places)

    @staticmethod
    def between(low: Fraction | int, high: Fraction | int, bits: int) -> Interval:
        """An interval around all numbers from low to high."""
        spread = Interval.of(high - low, bits)
        return Interval.total([Interval.of(low, bits), spread._replace(low=0)], bits)

    @staticmethod
    def total(terms: Iterable[Interval], bits: int) -> Interval:
        """The sum, kept to `bits` bits below the largest term."""
        nonzero = [term for term in terms if term.low or term.high]
        exponent = max((term.magnitude() for term in nonzero), default=0) - bits
        low = high = 0
        for term in nonzero:
            low += shift_down(term.low, term.exponent - exponent)
            high += shift_up(term.high, term.exponent - exponent)
        return Interval(low, high, exponent)

    def magnitude(self) -> int:
        """The least m such that every point is smaller than 2^m in size."""
        return max(self.high, -self.low).bit_length() + self.exponent

    def bounds(self) -> tuple[Fraction, Fraction]:
        """The two ends as fractions. The exponent must be of a size that memory can hold."""
        unit = Fraction(2) ** self.exponent
        return self.low * unit, self.high * unit

    def negated(self) -> Interval:
        return Interval(-self.high, -self.low, self.exponent)

    def times(self, other: Interval, bits: int) -> Interval:
        # A product is linear in each factor, so its extremes are at the corners.
        low, high = self.low * other.low, self.high * other.high
        if self.low < 0 or other.low < 0:
            corners = low, high, self.low * other.high, self.high * other.low
            low, high = min(corners), max(corners)
        excess = max(0, max(high, -low).bit_length() - bits)
        return Interval(low >> excess, -(-high >> excess), self.exponent + other.exponent + excess)

    def reciprocal(self, bits: int) -> Interval:
        low, high, exponent = self
        if low <= 0 <= high:
            raise TooWide
        # 1/x falls on each side of 0, so the ends change places.
        places = bits + max(high, -low).bit_length()
        one = 1 << places
        return Interval(one // high, -(-one // low), -exponent - places)

    def power(self, exponent: int, bits: int) -> Interval:
        """A whole power, by repeated squaring."""
        if exponent == 0:
            return Interval(1, 1, 0)
        # Raising to the n-th power multiplies relative errors by n.
        bits += exponent.bit_length()
        result = base = self if exponent > 0 else self.reciprocal(bits)
        for digit in f"{abs(exponent):b}"[1:]:
            result = result.times(result, bits)
            if digit == "1":
                result = result.times(base, bits)
        return result


def hull(intervals: Sequence[Interval], bits: int) -> Interval:
    """An interval around all of these, kept to `bits` bits below the largest.

    >>> hull([Interval(1, 2, 0), Interval(3, 3, 1)], 3)
    Interval(low=1, high=6, exponent=0)
    """
    exponent = max(interval.magnitude() for interval in intervals) - bits
    return Interval(
        min(shift_down(low, own - exponent) for low, _, own in intervals),
        max(shift_up(high, own - exponent) for _, high, own in intervals),
        exponent,
    )
