"""Newton's method, in floats or in Decimals of any length. It proposes; it proves nothing.

At a stationary point every h_k equals h (see `objective`). The method is applied to their
reciprocals, because 1/h_k is nearly a straight line: alpha_k over the number of rows that use
category k when alpha_k is small, and alpha_k over its total count when alpha_k is large.
Each step costs O(K).
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from operator import mul
from typing import Any

from dmref.arithmetic import Real, bits_for, decimal_context
from dmref.arithmetic.special.floats import harmonic_sums
from dmref.estimation.single.objective import Objective
from dmref.estimation.single.tally import Histogram

Scalar = Any  # a float at FLOAT_DIGITS, and a Decimal at more digits

FLOAT_DIGITS = 16
NOISY_DIGITS = 4  # the last digits of a sum of many terms are not trusted


class Tangent:
    """The slopes and curvatures at one alpha, and the straight lines that they give."""

    def __init__(self, objective: Objective, alpha: Sequence[Scalar], digits: int) -> None:
        self.objective, self.digits = objective, digits
        with self.arithmetic():
            self.alpha: list[Scalar] = [self._number(a) for a in alpha]
            self.concentration = self._sum(self.alpha)
            own, (h, d) = self._in_floats() if digits == FLOAT_DIGITS else self._in_decimals()
            # The tangent to 1/h_k meets 0 at `reach` below alpha_k. Along that line,
            # alpha_k = intercept_k + gain_k / h_k.
            self.reach = [h_k / d_k for h_k, d_k in own]
            self._intercepts = [a - reach for a, reach in zip(self.alpha, self.reach, strict=True)]
            self._gains = [h_k * h_k / d_k for h_k, d_k in own]
            self._shared_line = 1 / h, d / (h * h)
            # The least and greatest entries of the gradient, each divided by h.
            self.least, self.greatest = min(own)[0] / h - 1, max(own)[0] / h - 1
            self.curvatures = [d_k for _, d_k in own]
            self.flatness = self._sum(1 / d_k for d_k in self.curvatures)
            self.margin = 1 - d * self.flatness  # above 0 at a peak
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
            lines = zip(self._intercepts, self._gains, self.objective.tally.kinds, strict=True)
            # h_k(a) is at least its first terms, (rows + shape) / a, which stops an overshoot.
            return [max(b + gain * level, (kind.rows + shape) * level) for b, gain, kind in lines]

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
        return sum(map(mul, values, self.objective.tally.sizes))

    def _in_floats(self) -> tuple[list[tuple[Scalar, Scalar]], tuple[Scalar, Scalar]]:
        tally, shape = self.objective.tally, float(self.objective.shape)
        own = [
            _float_sums(kind, a, shape / a, shape / (a * a))
            for kind, a in zip(tally.kinds, self.alpha, strict=True)
        ]
        return own, _float_sums(tally.totals, self.concentration, float(self.objective.rate), 0.0)

    def _in_decimals(self) -> tuple[list[tuple[Scalar, Scalar]], tuple[Scalar, Scalar]]:
        objective, alpha, bits = (
            self.objective,
            list(map(Fraction, self.alpha)),
            bits_for(self.digits),
        )

        def near(value: Real) -> Decimal:
            low, _, exponent = value.enclosure(bits)
            return low * Decimal(2) ** exponent

        own = [
            (near(objective.slope(alpha, k)), near(objective.curvature(alpha, k)))
            for k in range(len(alpha))
        ]
        return own, (near(objective.shared_slope(alpha)), near(objective.shared_curvature(alpha)))


def _float_sums(counts: Histogram, a: float, slope: float, curvature: float) -> tuple[float, float]:
    first, second = harmonic_sums(a, [n for n, _ in counts.pairs], [t for _, t in counts.pairs])
    return slope + first, curvature + second
