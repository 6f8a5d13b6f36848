"""`Peak`: a proved local maximum, and the values there as `Real`s, to any digits."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal

from dmref.arithmetic import Interval, Real, enclosed, total
from dmref.arithmetic.expressions.symbolic import NotExact
from dmref.errors import TooLargeError, UndecidedError
from dmref.estimation.single.newton import (
    BLOCK_DIGITS,
    FLOAT_DIGITS,
    MAX_STEPS,
    Linearisation,
    Scalar,
    halfway,
    leading_bits,
)
from dmref.estimation.single.objective import Alpha, Evaluation, Objective
from dmref.estimation.single.proof.bounds import Bounds, Range
from dmref.estimation.single.proof.local import Box, proved_box

Quantity = Literal[
    "alpha",
    "curvatures",
    "shared_curvature",
    "inverse_curvature",
    "likelihood",
    "posterior",
]

FIRST_BITS = 72  # enough for a float
RATIONAL_BITS = 184  # enough to recognise a fraction of 25 digits over 25 digits
UNUSED_BITS = 16  # a Real asks for 32 bits more than it needs, and half of them are enough
SPARE_DIGITS = 14
MAX_WORK = 2**41  # terms * bits^2: a minute or two


def _silent() -> None:
    """Report no progress."""


@dataclass(frozen=True)
class Centre:
    """An alpha near a peak, with a proved box around it."""

    point: Linearisation
    bounds: Bounds
    box: Box

    @cached_property
    def bits(self) -> int:
        """Each value at the peak, but for the likelihood, is within a factor 1 - 2^-bits of here.

        A curvature changes by at most the square of the factor in alpha.
        """
        return leading_bits(2 * self.box.radius)

    @cached_property
    def likelihood_bits(self) -> int:
        """The same for the likelihood, and for the posterior.

        The objective is concave in the box, so it gains at most the gradient times the change in
        alpha, which is under 2 A radius in all. The prior's part changes by its own slopes.
        """
        objective, bounds = self.point.objective, self.bounds
        slope = bounds.concentration * (bounds.gradient.magnitude + objective.rate)
        return leading_bits(
            2 * self.box.radius * (slope + objective.shape * sum(objective.statistics.sizes))
        )


@dataclass(frozen=True)
class Peak:
    """The one stationary point whose A is in `bracket`."""

    objective: Objective
    bracket: Range
    _centres: list[Centre] = field(compare=False)  # ever nearer to it

    @staticmethod
    def within(bracket: Range, start: Linearisation, report: Callable[[], None] = _silent) -> Peak:
        """A peak between an A where the profile rises and one where it falls."""
        first = _converge(start, bracket, FIRST_BITS, report)
        return Peak(start.objective, first.box.concentrations, [first])

    def __reduce__(self) -> tuple[Any, ...]:
        first = self._centres[0].point
        return _restored, (self.objective, self.bracket, first.exact.alpha, first.digits)

    @cached_property
    def alpha(self) -> list[Real]:
        """One entry for each group of categories."""
        return [self.value("alpha", k) for k in range(len(self.objective.statistics.groups))]

    @cached_property
    def concentration(self) -> Real:
        """As the sum of those very entries, so that the shares are known to sum to 1."""
        pairs = self.objective.statistics.with_sizes(self.alpha)
        return total(a if size == 1 else a * size for a, size in pairs)

    @cached_property
    def likelihood(self) -> Real:
        return self.value("likelihood")

    def value(self, quantity: Quantity, k: int | None = None) -> Real:
        """One of an `Evaluation`'s values at the peak, or its entry k. It must be above 0."""
        source = _AtPeak(self, quantity, k)
        return enclosed(source, positive=True, definition=source.exactly)

    def centre(self, bits: int, of_likelihood: bool = False) -> Centre:
        """The first centre at which values are within a factor 1 - 2^-bits of the peak's."""
        while True:
            for centre in list(self._centres):
                missing = bits - (centre.likelihood_bits if of_likelihood else centre.bits)
                if missing <= 0:
                    return centre
            check_affordable(self.objective, centre.bits + missing)
            self._centres.append(_converge(centre.point, self.bracket, centre.bits + missing))

    @cached_property
    def rational(self) -> Evaluation | None:
        """The exact values, if short fractions near the peak make the gradient exactly 0."""
        centre, alpha = self.centre(RATIONAL_BITS), []
        for a in centre.point.exact.alpha:
            tolerance = a / 2**RATIONAL_BITS
            alpha.append(a.limit_denominator(math.isqrt(1 // (100 * tolerance)) + 1))
            if abs(alpha[-1] - a) > 2 * tolerance:
                return None
        exact = Evaluation(self.objective, tuple(alpha))
        try:
            slopes = {slope.to_fraction() for slope in (*exact.slopes(), exact.shared_slope())}
        except TooLargeError:
            return None
        is_this_peak = self.bracket.low <= exact.total <= self.bracket.high
        return exact if len(slopes) == 1 and is_this_peak else None


def _restored(objective: Objective, bracket: Range, alpha: Alpha, digits: int) -> Peak:
    return Peak.within(bracket, Linearisation(objective, alpha, digits))


@dataclass(frozen=True)
class _AtPeak:
    peak: Peak
    quantity: Quantity
    k: int | None

    def __call__(self, bits: int) -> Interval:
        wanted = max(bits - UNUSED_BITS, 1)
        centre = self.peak.centre(wanted, self.quantity in ("likelihood", "posterior"))
        factor = Interval((1 << wanted) - 1, (1 << wanted) + 2, -wanted)  # 1 - x to 1 / (1 - x)
        # Every short request gets the same enclosure, which is then computed once.
        return self._at(centre.point.exact).enclosure(max(wanted, FIRST_BITS)).times(factor, bits)

    def exactly(self) -> Real:
        if self.peak.rational is None:
            raise NotExact
        return self._at(self.peak.rational)

    def _at(self, evaluation: Evaluation) -> Real:
        value = getattr(evaluation, self.quantity)
        return Real(value if self.k is None else value[self.k])


def check_affordable(objective: Objective, bits: int) -> None:
    histograms = *objective.statistics.groups, objective.statistics.totals
    terms = sum(min(h.largest, bits + len(h.counts) * bits // 16) + 1 for h in histograms)
    if terms * bits**2 > MAX_WORK:
        raise TooLargeError(
            f"{bits:,} bits of this fit are past the limit on its work; ask for fewer digits, "
            "and compare numbers that may be equal by their rounded values"
        )


def _converge(
    point: Linearisation, bracket: Range, bits: int, report: Callable[[], None] = _silent
) -> Centre:
    """Newton's method, with bisection where it leaves the bracket, until a box is proved in it."""
    low, high = bracket
    for _ in range(2 * MAX_STEPS):
        if point.digits > FLOAT_DIGITS and (box := proved_box(bounds := Bounds.of(point))):
            centre = Centre(point, bounds, box)
            if centre.bits >= bits and bracket.holds(box.concentrations):
                return centre
        concentration = Fraction(point.concentration)
        if low < concentration < high and (direction := point.direction()):
            low, high = (concentration, high) if direction > 0 else (low, concentration)
        target = point.stationary_concentration()
        alpha = point.best_at(target if low < target < high else halfway(low, high))
        point = Linearisation(point.objective, alpha, _next_digits(point, alpha, bits))
        report()
    raise UndecidedError("the likelihood is too flat at a peak to prove it; give a prior")


def _next_digits(point: Linearisation, alpha: list[Scalar], bits: int) -> int:
    """The cheapest precision that is worth using after the step from this point to alpha."""
    with point.arithmetic():
        step = max(abs(new / old - 1) for new, old in zip(alpha, point.alpha, strict=True))
    # A step doubles the right digits. Where 1 - d V is small, the slopes must have more of them.
    right = 2 * min(_digits(step), point.digits)
    lost = min(_digits(point.determinant_ratio), point.digits)
    if point.digits == BLOCK_DIGITS and right + lost < BLOCK_DIGITS:
        return BLOCK_DIGITS
    if point.digits <= FLOAT_DIGITS and right + lost < FLOAT_DIGITS - 2:
        return FLOAT_DIGITS
    goal = max(bits * 3 // 10 + 1, lost)  # a box must be narrower than 1 - d V
    return max(point.digits, min(2 * right, goal) + lost + SPARE_DIGITS, FLOAT_DIGITS + 1)


def _digits(x: Scalar) -> int:
    return max(leading_bits(Fraction(x)) * 3 // 10, 0)
