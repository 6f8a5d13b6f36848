"""Newton's method, from three digits to any number of them. Its results are proved elsewhere.

At a stationary point every h_k equals h (see `objective`). The method is applied to their
reciprocals, because 1/h_k is nearly a straight line: alpha_k over the number of rows that use
category k when alpha_k is small, and alpha_k over its total count when alpha_k is large.
The Hessian is diagonal plus rank one, so each step costs O(K) (Minka 2000).
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import cached_property
from operator import mul, truediv
from typing import Any

from dmref.arithmetic import Interval, bits_for, decimal_context
from dmref.arithmetic.special.floats import harmonic_sums
from dmref.estimation.single.objective import Evaluation, Objective

Scalar = Any  # a float up to FLOAT_DIGITS, and a Decimal at more digits

BLOCK_DIGITS = 3  # the precision of `blocks`
FLOAT_DIGITS = 16
FLOAT_ERROR = 1e-13  # only an estimate, so a point in floats proves nothing
MAX_STEPS = 100


class Linearisation:
    """The slopes and curvatures at one alpha, and the tangents to each 1/h_k and to 1/h there.

    If `is_bounded`, then `error` bounds the relative error of each slope, and three times it that
    of each curvature, of its product with alpha_k, and of V.
    """

    def __init__(self, objective: Objective, alpha: Sequence[Scalar], digits: int) -> None:
        self.objective, self.digits, self._given = objective, digits, alpha
        self.is_bounded = digits != FLOAT_DIGITS
        with self.arithmetic():
            if digits > FLOAT_DIGITS:
                self._in_decimals()
            else:
                self._in_floats()
            self.inverse_curvature = self._sum(1 / d_k for d_k in self.curvatures)
            # 1 - d V, which is above 0 at a peak, and tiny where the data are nearly multinomial.
            self.determinant_ratio = 1 - self.shared_curvature * self.inverse_curvature
            self.spread = max(self.slopes) / min(self.slopes) - 1  # 0 at the best alpha for this A
            # Along the tangent to 1/h_k, alpha_k = intercept_k + coefficient_k / h_k.
            ratios = list(map(truediv, self.slopes, self.curvatures))
            self._intercepts = [a - ratio for a, ratio in zip(self.alpha, ratios, strict=True)]
            self._coefficients = list(map(mul, self.slopes, ratios))

    @cached_property
    def exact(self) -> Evaluation:
        """The exact values at this alpha, whose entries are binary fractions."""
        bits = bits_for(max(self.digits, FLOAT_DIGITS))
        return Evaluation(self.objective, tuple(_binary(a, bits) for a in self._given))

    def arithmetic(self) -> AbstractContextManager[Context]:
        return localcontext(decimal_context(self.digits))

    def direction(self) -> int:
        """1 or -1 if the whole gradient has that sign, and otherwise 0."""
        with self.arithmetic():
            h, margin = self.shared_slope, 1 + 3 * self.error
            if min(self.slopes) > h * margin:
                return 1
            return -1 if max(self.slopes) * margin < h else 0

    def best_at(self, concentration: Fraction) -> list[Scalar]:
        """The alpha with this sum at which, along the tangents, all the h_k are equal."""
        with self.arithmetic():
            inverse_slope = self._number(concentration) - self._sum(self._intercepts)
            inverse_slope /= self._sum(self._coefficients)
            shape, groups = self._number(self.objective.shape), self.objective.statistics.groups
            tangents = zip(self._intercepts, self._coefficients, groups, strict=True)
            # h_k(a) is at least its first terms, (rows + shape) / a, which stops an overshoot.
            return [
                max(intercept + coefficient * inverse_slope, (group.rows + shape) * inverse_slope)
                for intercept, coefficient, group in tangents
            ]

    def stationary_concentration(self) -> Fraction:
        """The A at which, along the tangents, every h_k equals h; or 0 if that is no maximum."""
        with self.arithmetic():
            coefficient, h = self._sum(self._coefficients), self.shared_slope
            # The alphas at which h_k = h miss A by this gap, which shrinks at this rate as A grows.
            gap = self._sum(self._intercepts) + coefficient / h - self.concentration
            rate = 1 - coefficient / h * self.shared_curvature / h
            return Fraction(self.concentration + gap / rate if rate > 0 else 0)

    def _number(self, value: Fraction) -> Scalar:
        if self.digits <= FLOAT_DIGITS:
            return float(value)
        return Decimal(value.numerator) / value.denominator

    def _sum(self, values: Iterable[Scalar]) -> Scalar:
        return sum(map(mul, values, self.objective.statistics.sizes))

    def _in_floats(self) -> None:
        statistics, shape = self.objective.statistics, float(self.objective.shape)
        self.alpha: list[Scalar] = list(map(float, self._given))
        self._given, self.concentration = self.alpha, self._sum(self.alpha)
        histograms = *statistics.groups, statistics.totals
        places = list(zip(histograms, [*self.alpha, self.concentration], strict=True))
        if self.is_bounded:
            of_sums = len(self.alpha) * 2.0**-51  # the rounding of A and of V
            self.error: Scalar = max(counts.blocks.error(a) for counts, a in places) + of_sums
            *own, (h, d) = (counts.blocks.harmonic_sums(a) for counts, a in places)
        else:
            self.error = FLOAT_ERROR
            *own, (h, d) = (harmonic_sums(a, counts.counts, counts.times) for counts, a in places)
        sums = list(zip(own, self.alpha, strict=True))
        self.slopes: list[Scalar] = [h_k + shape / a for (h_k, _), a in sums]
        self.curvatures: list[Scalar] = [d_k + shape / (a * a) for (_, d_k), a in sums]
        self.shared_slope: Scalar = h + float(self.objective.rate)
        self.shared_curvature: Scalar = d

    def _in_decimals(self) -> None:
        exact, digits = self.exact, self.digits
        self.alpha = list(map(self._number, exact.alpha))
        self.concentration = self._number(exact.total)
        self.slopes = [h_k.to_decimal(digits) for h_k in exact.slopes()]
        self.curvatures = [d_k.to_decimal(digits) for d_k in exact.curvatures]
        self.shared_slope = exact.shared_slope().to_decimal(digits)
        self.shared_curvature = exact.shared_curvature.to_decimal(digits)
        # Each rounding adds at most half of 10^(1 - digits), and V has the most of them.
        self.error = Decimal(len(self.alpha) + 1).scaleb(1 - digits)


def newton_iterates(
    objective: Objective,
    alpha: Sequence[Scalar],
    concentration: Fraction,
    precisions: Iterable[int],
) -> Iterator[Linearisation]:
    """Ever better approximations to the best alpha at this A, at each precision in turn."""
    for digits in precisions:
        for _ in range(MAX_STEPS):
            point = Linearisation(objective, alpha, digits)
            yield point
            alpha = point.best_at(concentration)
            # A step squares the spread. A proof needs a pass that shows it, but floats do not.
            spread, error = Fraction(point.spread), Fraction(point.error)
            if not point.is_bounded:
                spread **= 2
            if spread < error:
                break


def halfway(low: Fraction, high: Fraction) -> Fraction:
    """The geometric mean, or the arithmetic one where floats could not tell the two ends apart."""
    if high < 2 * low:
        return (low + high) / 2
    return Fraction(math.sqrt(low) * math.sqrt(high))


def digits_for(bits: int) -> int:
    return math.ceil(bits * math.log10(2))


def leading_zero_bits(x: Fraction) -> int:
    """A whole b with |x| <= 2^-b, and within 2 of the largest such b if there is one."""
    return x.denominator.bit_length() - x.numerator.bit_length() - 1 if x else 10**9


def _binary(value: Scalar, bits: int) -> Fraction:
    """A float exactly, or any other number cut to so many bits."""
    if type(value) is float:
        return Fraction(value)
    mantissa, _, exponent = Interval.of(Fraction(value), bits)
    return Fraction(mantissa << max(exponent, 0), 1 << max(-exponent, 0))
