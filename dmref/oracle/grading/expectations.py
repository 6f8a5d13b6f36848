"""What an answer should be: each true number, and the grade that a result earns against it."""

import math
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar

from dmref.arithmetic import FLOAT64, BinaryFormat, Real, decimal_context
from dmref.errors import TooLargeError
from dmref.oracle.cases.arguments import Arguments, flattened
from dmref.oracle.grading.grades import TRUE_DIGITS, WORKING, ZERO, Bounds, Grade, Standard
from dmref.oracle.grading.sensitivity.estimates import Estimate
from dmref.oracle.grading.sensitivity.nudging import sensitivities

Item = TypeVar("Item")
Truth = Real | Fraction | int

# A grade needs only a few bits more than the result has, and they cost half what 40 digits do.
GRADING_BITS = 64
NEGLIGIBLE = -2_000  # a truth under 2 to this power is graded as 0 is, in any format


def decimal_of(truth: Truth) -> Decimal:
    """The truth to TRUE_DIGITS digits."""
    if not isinstance(truth, Real):
        return decimal_context(TRUE_DIGITS).divide(truth.numerator, truth.denominator)
    try:
        return truth.to_decimal(TRUE_DIGITS)
    except TooLargeError:  # too small even for a Decimal
        return ZERO


def _nearest(truth: Truth, dtype: BinaryFormat) -> float:
    """The truth rounded to the format. Python's division of ints does that quickest for float64."""
    if isinstance(truth, Real):
        return truth.to_float(dtype)
    if dtype is FLOAT64:
        with suppress(OverflowError):
            return truth.numerator / truth.denominator
    return dtype.round(truth)


def _rough_decimal(truth: Truth) -> Decimal:
    if not (isinstance(truth, Real) and truth.is_finite()):
        return decimal_of(truth)
    enclosure = truth.enclosure(GRADING_BITS)
    if enclosure.magnitude() < NEGLIGIBLE:
        return ZERO
    low, high, exponent = enclosure
    return WORKING.divide((low + high) << max(exponent, 0), 2 << max(-exponent, 0))


def _each_once(function: Callable[[Truth], Item], truths: list[Truth]) -> list[Item]:
    """The function of each truth, computed once for the entries that are one object."""
    results = {key: function(truth) for key, truth in {id(t): t for t in truths}.items()}
    return [results[id(truth)] for truth in truths]


class Answer:
    """The true numbers of an answer, a matrix going row by row.

    Their sensitivities cost more than they do, and are found only when a grade needs them.
    """

    def __init__(
        self,
        function: Callable[[Arguments], Any],
        arguments: Arguments,
        dtype: BinaryFormat,
        standard_for: Callable[[list[float]], Standard],
        estimate: Callable[[list[float]], list[Estimate]],
    ) -> None:
        self.function, self.arguments, self._estimate = function, arguments, estimate
        self.truths: list[Truth] = flattened(function(arguments))
        # This comes first, since a rounding can reuse its enclosure, but not the reverse.
        self._first = _rough_decimal(self.truths[0])
        self.rounded = _each_once(lambda truth: _nearest(truth, dtype), self.truths)
        self.standard = standard_for(self.rounded)

    def __len__(self) -> int:
        return len(self.truths)

    def __getitem__(self, entry: int) -> "Expected":
        return self.expected(entry, _rough_decimal(self.truths[entry]) if entry else self._first)

    def expected(self, entry: int, value: Decimal) -> "Expected":
        return Expected(self, entry, value)

    def precisely(self) -> list["Expected"]:
        """Every entry, with bounds that are right to TRUE_DIGITS digits."""
        return [self.expected(*pair) for pair in enumerate(self._decimals(self.arguments))]

    def overflows(self) -> bool:
        """Whether a finite truth is too large for the format."""
        if not any(map(math.isinf, self.rounded)):
            return False
        pairs = zip(self.truths, self.rounded, strict=True)
        return any(Real(truth).is_finite() for truth, value in pairs if math.isinf(value))

    @cached_property
    def sensitivities(self) -> list[Decimal]:
        return sensitivities(self._decimals, self.arguments)

    @cached_property
    def estimates(self) -> list[Estimate]:
        """Float estimates of the sensitivities; none if there is no formula, or it overflows."""
        with suppress(ArithmeticError, ValueError):
            return self._estimate(self.rounded)
        return []

    def worst(self, results: list[float]) -> tuple["Expected", Grade]:
        """The entry of the lowest grade and, within that grade, of the largest error."""
        if len(results) == 1:
            only = self[0]
            return only, only.grade(results[0])
        least, lowest = float(self.standard.least_size), float(self.standard.possible.low)
        errors = [
            _rough_error(*pair, least, lowest) for pair in zip(results, self.rounded, strict=True)
        ]
        # Below these errors, an entry is sure to be at least close, or at least stable.
        surely_close = 0.5 * float(self.standard.close) - float(self.standard.stable) / 8
        surely_stable = min(0.85 * float(self.standard.stable), surely_close)
        first, *others = sorted(range(len(errors)), key=errors.__getitem__, reverse=True)
        worst = self[first]
        lowest_grade = worst.grade(results[first])
        for entry in others:
            settled = surely_close if lowest_grade.rank >= Grade.CLOSE.rank else surely_stable
            if lowest_grade is Grade.WRONG or errors[entry] <= max(settled, 0):
                break
            expected = self[entry]
            grade = expected.grade(results[entry])
            if grade.rank > lowest_grade.rank:
                worst, lowest_grade = expected, grade
        return worst, lowest_grade

    def _decimals(self, arguments: Arguments) -> list[Decimal]:
        truths = self.truths if arguments is self.arguments else flattened(self.function(arguments))
        return _each_once(decimal_of, truths)


def _rough_error(result: float, rounded: float, least_size: float, lowest: float) -> float:
    if result == rounded:
        return 0.0
    error = abs(result - rounded) / max(abs(rounded), least_size)
    return math.inf if math.isnan(error) or result < lowest else error


class Expected:
    """One true number of an answer."""

    def __init__(self, answer: Answer, entry: int, value: Decimal) -> None:
        self.answer, self.entry, self.standard = answer, entry, answer.standard
        self.rounded, self.value = answer.rounded[entry], value
        self.scale = max(self.value.copy_abs(), self.standard.least_scale)

    @property
    def truth(self) -> Real:
        return Real(self.answer.truths[self.entry])

    def grade(self, result: float) -> Grade:
        if result == self.rounded:
            return Grade.ROUNDED
        if not (math.isfinite(result) and self.value.is_finite()):
            return Grade.WRONG
        if self.close().hold(result):
            return Grade.STABLE if self._is_stable(result) else Grade.CLOSE
        return Grade.ILL_CONDITIONED if self._is_stable(result) else Grade.WRONG

    def errors(self, result: float) -> tuple[float, float]:
        """The error relative to the size that `close` goes by, and in units in the last place."""
        if not (math.isfinite(result) and self.value.is_finite()):
            return (0.0, 0.0) if result == self.rounded else (math.inf, math.inf)
        gap, dtype = self._gap(result), self.standard.dtype
        exponent = math.frexp(max(abs(self.rounded), dtype.smallest_normal))[1]
        ulp = Decimal.from_float(math.ldexp(1, exponent - dtype.precision))
        return float(WORKING.divide(gap, self.scale)), float(WORKING.divide(gap, ulp))

    def close(self) -> Bounds:
        """The bounds of a close result, which may pass a probability of 1, but never 0."""
        radius = WORKING.multiply(self.standard.close, self.scale)
        low, high = WORKING.subtract(self.value, radius), WORKING.add(self.value, radius)
        if abs(self.rounded) <= self.standard.dtype.smallest_normal and self._is_subnormal():
            low, high = min(low, ZERO), max(high, ZERO)  # hardware may flush these to 0
        return Bounds(max(low, self.standard.possible.low), high)

    def stable(self) -> Bounds:
        radius = WORKING.multiply(
            self.standard.stable, WORKING.add(self._size(), self.sensitivity())
        )
        lowest, highest = self.standard.possible
        low, high = WORKING.subtract(self.value, radius), WORKING.add(self.value, radius)
        return Bounds(max(low, lowest), min(high, highest))

    def sensitivity(self) -> Decimal:
        return self.answer.sensitivities[self.entry]

    def _is_stable(self, result: float) -> bool:
        if not self.standard.possible.hold(result):
            return False
        # The sensitivity that would excuse this result.
        needed = WORKING.subtract(
            WORKING.divide(self._gap(result), self.standard.stable), self._size()
        )
        if needed <= 0:
            return True
        if self.answer.estimates:
            value, margin = self.answer.estimates[self.entry]
            if math.isfinite(value) and abs(float(needed) - value) >= margin:
                return float(needed) <= value
        return needed <= self.sensitivity()

    def _is_subnormal(self) -> bool:
        return self.value.copy_abs() < Decimal.from_float(self.standard.dtype.smallest_normal)

    def _size(self) -> Decimal:
        return max(self.value.copy_abs(), self.standard.least_size)

    def _gap(self, result: float) -> Decimal:
        return WORKING.subtract(Decimal.from_float(result), self.value).copy_abs()
