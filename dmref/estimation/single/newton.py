"""Newton's method, in floats or in Decimals of any length. It proposes; it proves nothing.

At a stationary point every h_k equals h (see `objective`). The method is applied to their
reciprocals, because 1/h_k is nearly a straight line: alpha_k over the number of rows that use
category k when alpha_k is small, and alpha_k over its total count when alpha_k is large.
The Hessian is diagonal plus rank one, so each step costs O(K) (Minka 2000).
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from operator import mul, sub
from typing import Any

from dmref.arithmetic import decimal_context
from dmref.arithmetic.special.floats import harmonic_sums
from dmref.estimation.single.objective import Objective
from dmref.estimation.single.statistics import Histogram

Scalar = Any  # a float at FLOAT_DIGITS, and a Decimal at more digits

FLOAT_DIGITS = 16
NOISY_DIGITS = 4  # the last digits of a sum of many terms are not trusted


class Linearisation:
    """The slopes and curvatures at one alpha, and the straight lines that they give."""

    def __init__(self, objective: Objective, alpha: Sequence[Scalar], digits: int) -> None:
        self.objective, self.digits = objective, digits
        with self.arithmetic():
            self.alpha: list[Scalar] = [self._number(a) for a in alpha]
            self.concentration = self._sum(self.alpha)
            shape, own = self._number(objective.shape), []
            for group, a in zip(objective.statistics.groups, self.alpha, strict=True):
                h_k, d_k = self._derivatives(group, a)
                own.append((h_k + shape / a, d_k + shape / (a * a)))
            h, d = self._derivatives(objective.statistics.totals, self.concentration)
            h += self._number(objective.rate)
            # The tangent to 1/h_k meets 0 at a distance h_k / d_k below alpha_k. Along that line,
            # alpha_k = intercept_k + gain_k / h_k.
            self.distances = [h_k / d_k for h_k, d_k in own]
            self._intercepts = list(map(sub, self.alpha, self.distances))
            self._gains = [h_k * h_k / d_k for h_k, d_k in own]
            self._shared_line = 1 / h, d / (h * h)
            # The least and greatest entries of the gradient, each divided by h.
            self.least, self.greatest = min(own)[0] / h - 1, max(own)[0] / h - 1
            self.curvatures = [d_k for _, d_k in own]
            self.inverse_curvature = self._sum(1 / d_k for d_k in self.curvatures)
            self.determinant_ratio = 1 - d * self.inverse_curvature  # 1 - d V, above 0 at a peak
            self.noise = self._number(10) ** (NOISY_DIGITS - digits)

    def arithmetic(self) -> AbstractContextManager[Context]:
        return localcontext(decimal_context(self.digits))

    def direction(self) -> int:
        """1 or -1 if the whole gradient has that sign, and otherwise 0."""
        return 1 if self.least > self.noise else -1 if self.greatest < -self.noise else 0

    def best_at(self, concentration: Scalar) -> list[Scalar]:
        """By the lines, the alpha with this sum at which all the h_k are equal."""
        with self.arithmetic():
            level = self._number(concentration) - self._sum(self._intercepts)
            level /= self._sum(self._gains)
            shape = self._number(self.objective.shape)
            lines = zip(
                self._intercepts, self._gains, self.objective.statistics.groups, strict=True
            )
            # h_k(a) is at least its first terms, (rows + shape) / a, which stops an overshoot.
            return [max(b + gain * level, (group.rows + shape) * level) for b, gain, group in lines]

    def stationary_concentration(self) -> Scalar:
        """By the lines, the A at which the common h_k equals h; or 0 if they show no maximum."""
        with self.arithmetic():
            gain, (level, rise) = self._sum(self._gains), self._shared_line
            gap = self._sum(self._intercepts) + gain * level - self.concentration
            closing = 1 - gain * rise
            return self.concentration + gap / closing if closing > 0 else 0

    def _number(self, value: Fraction | Scalar) -> Scalar:
        if self.digits == FLOAT_DIGITS:
            return float(value)
        numerator, denominator = value.as_integer_ratio()
        return Decimal(numerator) / denominator

    def _sum(self, values: Iterable[Scalar]) -> Scalar:
        return sum(map(mul, values, self.objective.statistics.sizes))

    def _derivatives(self, counts: Histogram, a: Scalar) -> tuple[Scalar, Scalar]:
        """The slope and curvature of sum_i log a^(n_i)."""
        if self.digits == FLOAT_DIGITS:
            return harmonic_sums(a, counts.counts, counts.times)
        first, second = (counts.harmonic(Fraction(a), order) for order in (1, 2))
        return first.to_decimal(self.digits), second.to_decimal(self.digits)
