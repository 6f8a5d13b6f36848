"""The proof that a box, low <= alpha <= high, holds one stationary point, a strict local maximum.

Raising any other alpha_j raises A, which lowers h and so raises gradient_k = h_k - h. Hence:

1. If the whole gradient is positive at the corner `low` and negative at the corner `high`, then
   gradient_k is positive all over the face alpha_k = low_k and negative all over the opposite
   one. By the Poincare-Miranda theorem, the gradient is 0 somewhere in the box.
2. d is largest at `low`, and V at `high`. If d(low) V(high) < 1, the Hessian is negative definite
   throughout the box. So there is only one such point, and it is a strict local maximum.

The corners are rational, and each inequality is decided between enclosures.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from operator import add, le, sub
from typing import NamedTuple

from dmref.arithmetic import Interval, Real, bits_for, enclosed
from dmref.arithmetic.hull import hull
from dmref.arithmetic.symbolic import NotExact
from dmref.errors import TooLargeError, UndecidedError
from dmref.estimation.single.newton import Scalar, Tangent
from dmref.estimation.single.objective import Alpha, Objective

FIRST_BITS = 184  # enough for 40 digits; each later box has twice the bits of the one before
SPARE_DIGITS = 12
MAX_STEPS = 20
MAX_WORK = 2**40  # distinct counts * bits^2


class Box(NamedTuple):
    low: Alpha
    high: Alpha

    def holds(self, inner: Box) -> bool:
        return all(map(le, self.low, inner.low)) and all(map(le, inner.high, self.high))


def is_proved(objective: Objective, box: Box, bits: int) -> bool:
    """Whether enclosures of so many bits show both conditions."""

    def ends(value: Real) -> tuple[Fraction, Fraction]:
        return value.enclosure(bits).bounds()

    low, high, kinds = box.low, box.high, range(len(box.low))
    above, below = ends(objective.shared_slope(low))[1], ends(objective.shared_slope(high))[0]
    return (
        all(0 < a < b for a, b in zip(low, high, strict=True))
        and all(ends(objective.slope(low, k))[0] > above for k in kinds)
        and all(ends(objective.slope(high, k))[1] < below for k in kinds)
        and ends(objective.shared_curvature(low) * objective.flatness(high))[1] < 1
    )


def prove(objective: Objective, alpha: Sequence[Scalar], bits: int) -> Box:
    """A proved box about 2^-bits wide, in relative terms, found by Newton's method from alpha."""
    wanted = math.ceil(bits * math.log10(2))
    lost = 0  # the digits that 1 - d V cancels; many, where the data are nearly multinomial
    for _ in range(MAX_STEPS):
        # The box must be narrower than that margin, and the gradient is smaller by it again.
        narrow = max(wanted, lost + SPARE_DIGITS)
        point = Tangent(objective, alpha, narrow + lost + SPARE_DIGITS)
        if not (target := point.stationary_concentration()) > 0:
            break
        alpha, lost_before, lost = point.best_at(target), lost, -point.margin.adjusted()
        with point.arithmetic():
            step = max(abs(new / old - 1) for new, old in zip(alpha, point.alpha, strict=True))
            if step * step > Decimal(10) ** -(narrow + lost + 4) or lost > lost_before + 4:
                continue
            # The way from the centre to a corner is along 1 / d_k, which moves all h_k alike.
            radii = [reach.scaleb(-narrow - 2) for reach in point.reach]
            box = Box(
                tuple(map(Fraction, map(sub, alpha, radii))),
                tuple(map(Fraction, map(add, alpha, radii))),
            )
        if is_proved(objective, box, bits_for(point.digits)):
            return box
    raise UndecidedError("the likelihood is too flat at a peak to prove it; give a prior")


@dataclass(frozen=True)
class Peak:
    """The one stationary point in a proved box."""

    objective: Objective
    first: Box
    _narrower: dict[int, Box] = field(default_factory=dict, compare=False)

    @staticmethod
    def near(objective: Objective, alpha: Sequence[Scalar]) -> Peak:
        return Peak(objective, prove(objective, alpha, FIRST_BITS))

    def __reduce__(self) -> tuple[type[Peak], tuple[Objective, Box]]:
        return Peak, (self.objective, self.first)

    @cached_property
    def concentration(self) -> Real:
        return self.value(Objective.concentration)

    @cached_property
    def likelihood(self) -> Real:
        orders = self.objective.tally.coefficient()
        return orders * self.value(Objective.numerator) / self.value(Objective.denominator)

    def value(self, function: Callable[..., Real], *arguments: int) -> Real:
        """One of the objective's monotone functions, at the peak, where it must be above 0."""
        source = _AtPeak(self, function, arguments)
        return enclosed(source, positive=True, definition=source.exactly)

    def box(self, bits: int) -> Box:
        if bits <= FIRST_BITS:
            return self.first
        bits = FIRST_BITS << ((bits - 1) // FIRST_BITS).bit_length()
        if bits not in self._narrower:
            self._check_affordable(bits)
            box = prove(self.objective, self.box(bits // 2).low, bits)
            if not self.first.holds(box):  # only then is it the same point
                raise UndecidedError("a narrower box could not be proved; ask for fewer digits")
            self._narrower[bits] = box
        return self._narrower[bits]

    @cached_property
    def rational_alpha(self) -> Alpha | None:
        """The exact alpha, if short fractions in the box make the gradient exactly 0."""
        alpha, objective = [], self.objective
        for low, high in zip(*self.first, strict=True):
            alpha.append(low.limit_denominator(math.isqrt(1 // (100 * (high - low))) + 1))
            if not low <= alpha[-1] <= high:
                return None
        try:
            slopes = {objective.slope(alpha, k).to_fraction() for k in range(len(alpha))}
            return alpha if slopes == {objective.shared_slope(alpha).to_fraction()} else None
        except TooLargeError:
            return None

    def _check_affordable(self, bits: int) -> None:
        tally = self.objective.tally
        terms = sum(len(kind.pairs) + 1 for kind in (*tally.kinds, tally.totals))
        if terms * bits**2 > MAX_WORK:
            raise TooLargeError(
                f"{bits:,} bits of this fit are past the limit on its work; ask for fewer digits, "
                "and compare numbers that may be equal by their rounded values"
            )


@dataclass(frozen=True)
class _AtPeak:
    peak: Peak
    function: Callable[..., Real]
    arguments: tuple[int, ...]

    def __call__(self, bits: int) -> Interval:
        # A monotone function lies between its values at the two corners.
        return hull([self._at(corner).enclosure(bits) for corner in self.peak.box(bits)], bits)

    def exactly(self) -> Real:
        if self.peak.rational_alpha is None:
            raise NotExact
        return self._at(self.peak.rational_alpha)

    def _at(self, alpha: Alpha) -> Real:
        return self.function(self.peak.objective, alpha, *self.arguments)
