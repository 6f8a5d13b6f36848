"""Grades, and the range of results that earns each. u is the format's unit roundoff.

With f for the true value, a result is:

rounded   the correctly rounded value
stable    within 16 u (|f| + sum |alpha_k df/dalpha_k|), which is 16 times what it would cost
          to round the result and the parameters
close     within sqrt(u) |f|, so that half the digits are right
wrong     anything else

A result inside the stable bound that is not close is ill-conditioned: the question is at fault.
"""

import math
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, StrEnum, auto
from functools import lru_cache
from typing import NamedTuple

from dmref.arithmetic import BinaryFormat, decimal_context

STABLE_MULTIPLE = 16
LONG_SUM = 100  # past so many terms, the multiple is their number: the bound for a plain sum
TRUE_DIGITS = 40
WORKING = decimal_context(TRUE_DIGITS + 10)  # decimal arithmetic is the same on every platform
ZERO, ONE, INFINITY = Decimal(0), Decimal(1), Decimal("Infinity")


class Quantity(Enum):
    """What a number is, which decides the values that it can have."""

    LOG_PROBABILITY = auto()
    LOG_DENSITY = auto()  # or an entropy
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


@dataclass(frozen=True)
class Standard:
    """What the numbers of one answer are held to."""

    dtype: BinaryFormat
    stable: Decimal  # 16 u
    close: Decimal  # sqrt(u), or the user's tolerance
    least_size: Decimal  # the size of a smaller number is taken to be this
    least_scale: Decimal  # the same, for `close` alone
    possible: Bounds  # what such a number can be at all, give or take its rounding


@lru_cache(maxsize=256)
def standard(
    dtype: BinaryFormat, quantity: Quantity, tolerance: float | None, terms: int, norm: float
) -> Standard:
    """The standard for a sum of so many terms. `norm` is 0, or the size to judge all entries by."""
    u = WORKING.divide(1, 2**dtype.precision)
    multiple = min(terms, math.isqrt(2**dtype.precision)) if terms > LONG_SUM else STABLE_MULTIPLE
    stable = WORKING.multiply(multiple, u)
    close = WORKING.sqrt(u) if tolerance is None else Decimal.from_float(tolerance)
    least = WORKING.create_decimal_from_float(max(dtype.smallest_normal, norm))
    # An error of e in a log-probability is a relative error of e in the probability.
    absolute = quantity in (Quantity.LOG_PROBABILITY, Quantity.LOG_DENSITY, Quantity.QUANTILE)
    highest = {Quantity.LOG_PROBABILITY: stable, Quantity.PROBABILITY: WORKING.add(1, stable)}
    signed = quantity in (Quantity.LOG_PROBABILITY, Quantity.LOG_DENSITY, Quantity.ANY_SIGN)
    possible = Bounds(INFINITY.copy_negate() if signed else ZERO, highest.get(quantity, INFINITY))
    return Standard(dtype, stable, close, least, ONE if absolute else least, possible)
