"""The profile-likelihood interval for A: where the profile is within z^2 / 2 of its maximum.

Here z is the normal quantile for the confidence level (Wilks 1938). Those A can form several
pieces, and the interval runs from the first to the last. Beyond the outermost peak that is above
the cutoff, the profile crosses the cutoff only once.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from dmref.arithmetic import Interval, Number, Real, elementary, enclosed, exact
from dmref.errors import InvalidValueError, UndecidedError, quote
from dmref.estimation.single.centre import GUARD_DIGITS, check_work_limit
from dmref.estimation.single.newton import (
    FLOAT_DIGITS,
    MAX_STEPS,
    Linearisation,
    Scalar,
    digits_for,
    halfway,
    leading_zero_bits,
    newton_iterates,
)
from dmref.estimation.single.objective import Objective
from dmref.estimation.single.peak import Peak
from dmref.estimation.single.proof.bounds import Bounds, Range
from dmref.estimation.single.proof.crossing import crossing_within, profile_excess
from dmref.estimation.single.search import LARGEST_CONCENTRATION, first_guess

LEVELS = Range(Fraction(1, 10**9), 1 - Fraction(1, 10**30))
SMALLEST_CONCENTRATION = 1 / LARGEST_CONCENTRATION
UNUSED_BITS = 27  # of the 32 that a Real asks for beyond its needs
LONGEST_STEP = 16  # as a factor in A
FLOAT_STEP = 0.01  # after a shorter step, alpha is near enough without a pass in floats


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


class _Guess(NamedTuple):
    alpha: Sequence[Scalar]
    concentration: Fraction
    is_rough: bool  # whether floats can improve it


def _step(point: Linearisation, concentration: Fraction) -> _Guess:
    is_long = abs(concentration / point.exact.total - 1) > FLOAT_STEP
    return _Guess(point.best_at(concentration), concentration, is_long)


@dataclass
class _End:
    """The crossing on one side of a peak, or the only crossing if there is no peak."""

    objective: Objective
    peak: Peak | None
    cutoff: Real = field(compare=False)  # it follows from the rest
    z: Real
    side: int

    def __post_init__(self) -> None:
        low, high = SMALLEST_CONCENTRATION, LARGEST_CONCENTRATION
        if self.peak is None:
            self.region = Range(low, high)
            self.guess = _Guess(first_guess(self.objective, Fraction(1)), Fraction(1), True)
            return
        # The crossing is at least z / sqrt(draws) away, and so outside a box this narrow.
        centre = self.peak.centre(40 + self.objective.statistics.totals.draws.bit_length())
        box = centre.box.concentrations
        self.region = Range(box.high, high) if self.side > 0 else Range(low, box.low)
        start = _by_standard_error(centre.point, self.side * float(self.z))
        self.guess = _step(centre.point, start)

    def __call__(self, bits: int) -> Interval:
        """An enclosure of the crossing, by Newton's method, with bisection to stay in a bracket."""
        wanted = max(bits - UNUSED_BITS, 8)
        check_work_limit(self.objective, wanted)
        guess, (low, high) = self.guess, self.region
        digits = max(digits_for(wanted) + GUARD_DIGITS, FLOAT_DIGITS + 1)
        for _ in range(4 * MAX_STEPS):
            point, bounds = self._best(guess, digits)
            concentration, slope = bounds.concentration, bounds.gradient.low
            excess = self._excess(point, bounds, wanted)
            crossing = crossing_within(bounds, excess, 2 * excess.magnitude / abs(slope))
            if (
                crossing
                and self.region.holds(crossing)
                and crossing.width * 2**wanted <= concentration
            ):
                self.guess = _step(point, crossing.low)
                return Interval.between(*crossing, bits)
            if low < concentration < high and excess.sign:
                low, high = (
                    (concentration, high) if excess.sign == self.side else (low, concentration)
                )
            target = concentration - excess.low / slope
            least, most = (
                max(low, concentration / LONGEST_STEP),
                min(high, concentration * LONGEST_STEP),
            )
            guess = _step(point, target if least < target < most else halfway(least, most))
            digits = point.digits
        raise UndecidedError("an end of the interval could not be enclosed; try another level")

    def _best(self, guess: _Guess, digits: int) -> tuple[Linearisation, Bounds]:
        """An alpha so near the best one that the profile's slope is known to a few percent."""
        precisions = [digits << doublings for doublings in range(5)]
        if guess.is_rough:
            precisions.insert(0, FLOAT_DIGITS)
        for point in newton_iterates(self.objective, guess.alpha, guess.concentration, precisions):
            if point.is_bounded:
                bounds = Bounds.of(point)
                if bounds.gradient.width * 32 < bounds.gradient.magnitude and bounds.radius() < 1:
                    return point, bounds
        raise UndecidedError("the likelihood is too flat near an end of the interval")

    def _excess(self, point: Linearisation, bounds: Bounds, wanted: int) -> Range:
        """P - cutoff, closely enough to place the crossing to so many bits."""
        slope = bounds.gradient.magnitude
        # Where the slope is small beside h, only a very short step keeps its sign for certain.
        step_bits = max(wanted, leading_zero_bits(slope / bounds.shared_slope.high) + 8)
        bits = max(step_bits + leading_zero_bits(slope * bounds.concentration) + 8, 16)
        ratio = (point.exact.likelihood / self.cutoff).enclosure(bits)
        return profile_excess(bounds, Range(*elementary.log(ratio, bits).bounds()))


def _by_standard_error(peak: Linearisation, z: float) -> Fraction:
    """The A that is z standard errors from the peak in log A, or a long step that way."""
    a = peak.exact.total
    variance = Fraction(peak.inverse_curvature) / Fraction(peak.determinant_ratio) / a**2
    distance = min(abs(z) * math.sqrt(variance), math.log(LONGEST_STEP))
    return a * (1 + Fraction(math.expm1(math.copysign(distance, z))))
