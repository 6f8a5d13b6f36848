"""The proof by tangents that a range of A holds no stationary point, or at most one.

The profile rises where the multiplier L is above h (see `bounds`). Compare their reciprocals,

    M(A) = 1 / L,   M' = M^2 / V                R(A) = 1 / h,   R' = R^2 d

Both are concave. For h is a constant plus terms c / (a + j), so h h'' >= 2 h'^2 by the
Cauchy-Schwarz inequality, which makes 1/h concave. So is each 1/h_k. Hence each best alpha_k is a
convex function of M, and so is their sum A, whose inverse M(A) is therefore concave.

A concave function lies under its tangents and over its chords, and its slope falls. So the values
and slopes at the two ends of a range bound M and R all along it. Both are nearly straight lines,
which is why a few dozen ranges usually cover every A.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from dmref.estimation.single.proof.bounds import Bounds, Range


class Tangent(NamedTuple):
    """The value and slope of a concave function at one A."""

    value: Range
    slope: Range


@dataclass(frozen=True)
class Tangents:
    concentration: Fraction
    own: Tangent  # of M
    shared: Tangent  # of R

    @staticmethod
    def of(bounds: Bounds) -> Tangents | None:
        """The tangents at this A, or None if the alpha is too far from the best one to bound V."""
        if (radius := bounds.radius()) >= 1:
            return None
        own_curvature = _reciprocal(bounds.inverse_curvature_within(radius))
        own = _of_reciprocal(bounds.slopes, own_curvature)
        shared = _of_reciprocal(bounds.shared_slope, bounds.shared_curvature)
        return Tangents(bounds.concentration, own, shared)

    @cached_property
    def gap(self) -> Range:
        """R - M, which has the sign of the profile's slope."""
        return self.shared.value.minus(self.own.value)

    @property
    def gap_slope(self) -> Range:
        """R' - M'."""
        return self.shared.slope.minus(self.own.slope)


def crosses_at_most_once(left: Tangents, right: Tangents) -> bool:
    """Whether R - M only falls, or only rises, from left to right."""
    falls = left.shared.slope.high < right.own.slope.low
    rises = left.own.slope.high < right.shared.slope.low
    return falls or rises


def never_crosses(left: Tangents, right: Tangents) -> bool:
    """Whether the lower curve's two tangents keep it under the upper curve's chord.

    Each tangent starts under the chord by a gap, and ends over it by an overshoot. It is under the
    chord for the fraction gap / (gap + overshoot) of the range, and those must add up to over 1.
    """
    if not left.gap.sign or left.gap.sign != right.gap.sign:
        return False
    (left_gap, left_overshoot), (right_gap, right_overshoot) = clearances(left, right)
    return left_overshoot < 0 or left_overshoot * right_overshoot < left_gap * right_gap


def clearances(left: Tangents, right: Tangents) -> list[tuple[Fraction, Fraction]]:
    """The least gap and the greatest overshoot of the tangent at each end."""
    if left.gap.sign > 0:  # R is above M
        left_lower, left_upper = left.own, left.shared
        right_lower, right_upper = right.own, right.shared
    else:
        left_lower, left_upper = left.shared, left.own
        right_lower, right_upper = right.shared, right.own
    width = right.concentration - left.concentration
    from_left = left_lower.value.high + left_lower.slope.high * width
    from_right = right_lower.value.high - right_lower.slope.low * width
    return [
        (left_upper.value.low - left_lower.value.high, from_left - right_upper.value.low),
        (right_upper.value.low - right_lower.value.high, from_right - left_upper.value.low),
    ]


def _of_reciprocal(slope: Range, curvature: Range) -> Tangent:
    """The tangent to 1/h, whose slope is d / h^2, from a slope h and its curvature d."""
    low, high = value = _reciprocal(slope)
    return Tangent(value, Range(low * low * curvature.low, high * high * curvature.high))


def _reciprocal(positive: Range) -> Range:
    return Range(1 / positive.high, 1 / positive.low)
