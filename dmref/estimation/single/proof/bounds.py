"""What the slopes and curvatures at one alpha prove about the profile likelihood.

At a fixed A the objective is strictly concave. So it has one best alpha, at which all the h_k
share one value L, the Lagrange multiplier. The profile P(A) is the objective there, and has

    P' = L - h                P'' = d - 1/V

Each h_k is a sum of terms c / (a + j) with c, j >= 0, and so is h, but for the rate. Multiplying
a by t multiplies each a + j by a factor between 1 and t. Three facts follow.

1. L lies between the least and the greatest h_k of any alpha with the sum A. For the best alpha
   is at least as large in one entry, and at most as large in another.
2. Between a and t a, a slope changes by a factor within t, and a curvature by one within t^2.
3. If a slope differs by at most x a d_k(a) between a and t a, then 1 - x <= t <= 1 / (1 - x).
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from operator import mul
from typing import NamedTuple

from dmref.estimation.single.newton import Linearisation, Scalar


class Range(NamedTuple):
    low: Fraction
    high: Fraction

    def holds(self, inner: Range) -> bool:
        return self.low <= inner.low and inner.high <= self.high

    def minus(self, other: Range) -> Range:
        return Range(self.low - other.high, self.high - other.low)

    @property
    def width(self) -> Fraction:
        return self.high - self.low

    @property
    def magnitude(self) -> Fraction:
        """The greatest absolute value in the range."""
        return max(self.high, -self.low)

    @property
    def sign(self) -> int:
        """1 or -1 if every number in the range has that sign, and otherwise 0."""
        if self.low.numerator > 0:
            return 1
        return -1 if self.high.numerator < 0 else 0


@dataclass(frozen=True)
class Bounds:
    """Ranges that hold the true values at one alpha."""

    concentration: Fraction  # A
    slopes: Range  # every h_k, and so L
    shared_slope: Range  # h
    shared_curvature: Range  # d
    inverse_curvature: Range  # V
    sensitivity: Fraction  # at most every alpha_k d_k

    @staticmethod
    def of(point: Linearisation) -> Bounds:
        """The point's own numbers, widened by the bounds on their relative errors."""
        assert point.is_bounded
        error = Fraction(point.error)
        with point.arithmetic():
            sensitivity = min(map(mul, point.alpha, point.curvatures))
        h, d, v = point.shared_slope, point.shared_curvature, point.inverse_curvature
        return Bounds(
            concentration=point.exact.total,
            slopes=_widened(min(point.slopes), max(point.slopes), error),
            shared_slope=_widened(h, h, error),
            shared_curvature=_widened(d, d, 3 * error),
            inverse_curvature=_widened(v, v, 3 * error),
            sensitivity=_widened(sensitivity, sensitivity, 3 * error).low,
        )

    @property
    def gradient(self) -> Range:
        """A range that holds every h_k - h, and so P'."""
        return self.slopes.minus(self.shared_slope)

    def radius(self, multiplier_change: Fraction = Fraction(0)) -> Fraction:
        """The x of fact 3 that leads from this alpha to the best one, if L changes by so much."""
        return (self.slopes.width + multiplier_change) / self.sensitivity

    def inverse_curvature_within(self, radius: Fraction) -> Range:
        """A range that holds V wherever each alpha_k is within a factor 1 - radius of this one."""
        factor = (1 - radius) ** 2
        return Range(self.inverse_curvature.low * factor, self.inverse_curvature.high / factor)


def _widened(low: Scalar, high: Scalar, error: Fraction) -> Range:
    return Range(Fraction(low) * (1 - error), Fraction(high) * (1 + error))
