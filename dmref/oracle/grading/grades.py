"""Grades, and the range of results that earns each. u is the format's unit roundoff.

rounded   the correctly rounded value
stable    within 16 u (|f| + sum |alpha_k df/dalpha_k|), which is 16 times what it would cost
          to round the result and the parameters
close     within sqrt(u) |f|, so that half the digits are right
wrong     anything else

A result inside the stable bound that is not close is ill-conditioned: the question is at fault.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, StrEnum, auto
from functools import cache, cached_property
from typing import NamedTuple

from dmref.arithmetic import BinaryFormat, Real, decimal_context

STABLE_MULTIPLE = 16
TRUE_DIGITS = 40
WORKING = decimal_context(TRUE_DIGITS + 10)  # decimal arithmetic is the same on every platform
ZERO, ONE, INFINITY = Decimal(0), Decimal(1), Decimal("Infinity")


class Quantity(Enum):
    """What a number is, which decides the values that it can have."""

    LOG_PROBABILITY = auto()
    PROBABILITY = auto()
    AT_LEAST_ZERO = auto()
    ANY_SIGN = auto()
    QUANTILE = auto()


class Grade(StrEnum):
    """From best to worst. A sampler or a fitter has either passed or is wrong."""

    PASSED = "passed"
    ROUNDED = "rounded"
    STABLE = "stable"
    CLOSE = "close"
    ILL_CONDITIONED = "ill-conditioned"
    WRONG = "wrong"

    @property
    def rank(self) -> int:
        return _RANKS[self]

    def falls_short_of(self, required: str) -> bool:
        return self is not Grade.ILL_CONDITIONED and self.rank > _RANKS[required]


_RANKS: dict[str, int] = {grade: rank for rank, grade in enumerate(Grade)}


class Bounds(NamedTuple):
    low: Decimal
    high: Decimal

    def hold(self, result: float) -> bool:
        return self.low <= Decimal.from_float(result) <= self.high


class Tolerances(NamedTuple):
    stable: Decimal
    close: Decimal
    smallest_normal: Decimal


@cache
def tolerances(dtype: BinaryFormat) -> Tolerances:
    u = WORKING.divide(1, 2**dtype.precision)
    smallest = WORKING.create_decimal_from_float(dtype.smallest_normal)
    return Tolerances(WORKING.multiply(STABLE_MULTIPLE, u), WORKING.sqrt(u), smallest)


@dataclass(frozen=True)
class Expected:
    """One true number. Its sensitivity costs more than it does, and is asked for only at need."""

    truth: Real
    quantity: Quantity
    dtype: BinaryFormat
    sensitivity: Callable[[], Decimal]

    @cached_property
    def value(self) -> Decimal:
        return self.truth.to_decimal(TRUE_DIGITS)

    @cached_property
    def rounded(self) -> float:
        return self.truth.to_float(self.dtype)

    def grade(self, result: float) -> Grade:
        if result == self.rounded:
            return Grade.ROUNDED
        if not (math.isfinite(result) and self.truth.is_finite()):
            return Grade.WRONG
        if self.close().hold(result):
            stable = self._stable_given(ZERO).hold(result) or self.stable().hold(result)
            return Grade.STABLE if stable else Grade.CLOSE
        return Grade.ILL_CONDITIONED if self.stable().hold(result) else Grade.WRONG

    def stable(self) -> Bounds:
        return self._stable_given(self.sensitivity())

    def close(self) -> Bounds:
        limits = tolerances(self.dtype)
        low, high = self._around(WORKING.multiply(limits.close, self._scale()))
        if self.value.copy_abs() < limits.smallest_normal:  # hardware may flush these to 0
            return Bounds(min(low, ZERO), max(high, ZERO))
        return Bounds(low, high)

    def possible(self) -> Bounds:
        """What such a number can be at all. A probability may round to a little over 1."""
        slack = tolerances(self.dtype).stable
        if self.quantity is Quantity.LOG_PROBABILITY:
            return Bounds(INFINITY.copy_negate(), slack)
        if self.quantity is Quantity.PROBABILITY:
            return Bounds(ZERO, WORKING.add(1, slack))
        return Bounds(
            INFINITY.copy_negate() if self.quantity is Quantity.ANY_SIGN else ZERO, INFINITY
        )

    def errors(self, result: float) -> tuple[float, float]:
        """The error relative to the size that `close` goes by, and in units in the last place."""
        if not (math.isfinite(result) and self.truth.is_finite()):
            return (0.0, 0.0) if result == self.rounded else (math.inf, math.inf)
        gap = WORKING.subtract(Decimal.from_float(result), self.value).copy_abs()
        ulp = Decimal.from_float(float(self.dtype.ulp(self.rounded)))
        return float(WORKING.divide(gap, self._scale())), float(WORKING.divide(gap, ulp))

    def _scale(self) -> Decimal:
        # An error of e in a log-probability is a relative error of e in the probability.
        absolute = self.quantity in (Quantity.LOG_PROBABILITY, Quantity.QUANTILE)
        return max(
            self.value.copy_abs(), ONE if absolute else tolerances(self.dtype).smallest_normal
        )

    def _stable_given(self, sensitivity: Decimal) -> Bounds:
        limits = tolerances(self.dtype)
        size = max(self.value.copy_abs(), limits.smallest_normal)
        return self._around(WORKING.multiply(limits.stable, WORKING.add(size, sensitivity)))

    def _around(self, radius: Decimal) -> Bounds:
        lowest, highest = self.possible()
        low, high = WORKING.subtract(self.value, radius), WORKING.add(self.value, radius)
        return Bounds(max(low, lowest), min(high, highest))
