"""The profile-likelihood interval for A: where the profile is within z^2 / 2 of its maximum.

Those A can form several pieces, and the interval runs from the first to the last. Beyond the
outermost peak that is above the cutoff, the profile crosses the cutoff only once.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction

from dmref.arithmetic import Interval, Number, Real, elementary, enclosed, exact
from dmref.errors import InvalidValueError, UndecidedError, quote
from dmref.estimation.single.newton import (
    FLOAT_DIGITS,
    MAX_STEPS,
    Linearisation,
    Scalar,
    halfway,
    improving,
    leading_bits,
)
from dmref.estimation.single.objective import Objective
from dmref.estimation.single.peak import SPARE_DIGITS, Peak, check_affordable
from dmref.estimation.single.proof.bounds import Bounds, Range
from dmref.estimation.single.proof.crossing import crossing_within, profile_excess
from dmref.estimation.single.search import LARGEST_CONCENTRATION, first_guess

LEVELS = Range(Fraction(1, 10**9), 1 - Fraction(1, 10**30))
SMALLEST_CONCENTRATION = 1 / LARGEST_CONCENTRATION
UNUSED_BITS = 27  # of the 32 that a Real asks for beyond its needs
LONGEST_STEP = 16  # as a factor in A
FLOAT_STEP = 0.01  # after a step this short, alpha is near enough without a pass in floats


def checked_level(level: Number) -> Fraction:
    value = exact(level, "the level")
    if not LEVELS.low <= value <= LEVELS.high:
        raise InvalidValueError(f"the level must be from 1e-9 to 1 - 1e-30, not {quote(level)}")
    return value


def interval_end(
    objective: Objective, peaks: Sequence[Peak], cutoff: Real, z: Real, side: int
) -> Real:
    """The least (side -1) or greatest (side 1) A at which the profile's likelihood is `cutoff`."""
    above = [peak for peak in peaks if peak.likelihood > cutoff]
    outermost = max(above, key=lambda peak: side * peak.bracket.low, default=None)
    return enclosed(_End(objective, outermost, cutoff, z, side), positive=True)


class _End:
    """The crossing on one side of a peak, or the only crossing if there is no peak."""

    def __init__(
        self, objective: Objective, peak: Peak | None, cutoff: Real, z: Real, side: int
    ) -> None:
        self.objective, self.cutoff, self.side = objective, cutoff, side
        self.region = Range(SMALLEST_CONCENTRATION, LARGEST_CONCENTRATION)
        if peak is None:
            alpha, target, step = first_guess(objective, Fraction(1)), Fraction(1), 1.0
        else:
            # The crossing is at least z / sqrt(draws) away, and so outside a box this narrow.
            centre = peak.centre(40 + objective.statistics.totals.draws.bit_length())
            low, high = centre.box.concentrations
            self.region = Range(high, self.region.high) if side > 0 else Range(self.region.low, low)
            target = _by_standard_error(centre.point, side * float(z))
            alpha, step = centre.point.best_at(target), float(abs(target / low - 1))
        self.start: tuple[Sequence[Scalar], Fraction, float] = alpha, target, step

    def __call__(self, bits: int) -> Interval:
        """Newton's method, with bisection where it leaves the bracket, until it is proved."""
        wanted = max(bits - UNUSED_BITS, 8)
        check_affordable(self.objective, wanted)
        (alpha, target, step), (low, high) = self.start, self.region
        digits = max(wanted * 3 // 10 + SPARE_DIGITS, FLOAT_DIGITS + 1)
        for _ in range(4 * MAX_STEPS):
            point, bounds = self._best(alpha, target, digits, with_floats=step > FLOAT_STEP)
            at, slope, excess = (
                bounds.concentration,
                bounds.gradient.low,
                self._excess(point, bounds, wanted),
            )
            crossing = crossing_within(bounds, excess, 2 * excess.magnitude / abs(slope))
            if crossing and self.region.holds(crossing) and crossing.width * 2**wanted <= at:
                self.start = point.best_at(crossing.low), crossing.low, 0
                return Interval.between(*crossing, bits)
            if low < at < high and excess.sign:
                low, high = (at, high) if excess.sign == self.side else (low, at)
            target = at - excess.low / slope
            allowed = max(low, at / LONGEST_STEP), min(high, at * LONGEST_STEP)
            if not allowed[0] < target < allowed[1]:
                target = halfway(*allowed)
            alpha, step, digits = point.best_at(target), float(abs(target / at - 1)), point.digits
        raise UndecidedError("an end of the interval could not be enclosed; try another level")

    def _best(
        self, alpha: Sequence[Scalar], concentration: Fraction, digits: int, with_floats: bool
    ) -> tuple[Linearisation, Bounds]:
        """An alpha so near the best one that the profile's slope is known to a few percent."""
        precisions = [FLOAT_DIGITS] * with_floats + [digits << doublings for doublings in range(5)]
        for point in improving(self.objective, alpha, concentration, precisions):
            if point.is_bounded:
                bounds = Bounds.of(point)
                if bounds.gradient.width * 32 < bounds.gradient.magnitude and bounds.radius() < 1:
                    return point, bounds
        raise UndecidedError("the likelihood is too flat near an end of the interval")

    def _excess(self, point: Linearisation, bounds: Bounds, wanted: int) -> Range:
        """P - cutoff, closely enough to place the crossing to so many bits."""
        slope = bounds.gradient.magnitude
        # Where the slope is small beside h, only a very short step keeps its sign for certain.
        step_bits = max(wanted, leading_bits(slope / bounds.shared_slope.high) + 8)
        bits = max(step_bits + leading_bits(slope * bounds.concentration) + 8, 16)
        ratio = (point.exact.likelihood / self.cutoff).enclosure(bits)
        return profile_excess(bounds, Range(*elementary.log(ratio, bits).bounds()))


def _by_standard_error(peak: Linearisation, z: float) -> Fraction:
    """The A that is z standard errors from the peak in log A, or a long step that way."""
    a = peak.exact.total
    variance = Fraction(peak.inverse_curvature) / Fraction(peak.determinant_ratio) / a**2
    distance = min(abs(z) * math.sqrt(variance), math.log(LONGEST_STEP))
    return a * (1 + Fraction(math.expm1(math.copysign(distance, z))))
