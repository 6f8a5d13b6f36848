"""`Peak`: a proved local maximum, and the values there as `Real`s, to any digits."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from dmref.arithmetic import Interval, Real, enclosed
from dmref.arithmetic.expressions.symbolic import NotExact
from dmref.arithmetic.interval import hull
from dmref.errors import TooLargeError, UndecidedError
from dmref.estimation.single.newton import Scalar
from dmref.estimation.single.objective import Alpha, Objective
from dmref.estimation.single.proof import Box, prove

FIRST_BITS = 184  # enough for 40 digits
SPARE_BITS = 96  # so that a slightly finer question needs no new box
MAX_WORK = 2**41  # terms * bits^2: a minute or two


@dataclass(frozen=True)
class Peak:
    """The one stationary point in a proved box."""

    objective: Objective
    first: Box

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
        orders = self.objective.statistics.coefficient()
        return orders * self.value(Objective.numerator) / self.value(Objective.denominator)

    def value(self, function: Callable[..., Real], *arguments: int) -> Real:
        """One of the objective's monotone functions, at the peak, where it must be above 0."""
        source = _AtPeak(self, function, arguments)
        return enclosed(source, positive=True, definition=source.exactly)

    def box(self, bits: int) -> Box:
        """A proved box of at least so many bits. Each Newton step nearly doubles them."""
        boxes = self._boxes
        while (known := max(boxes)) < bits:
            self._check_affordable(bits)
            goal = min(2 * known - SPARE_BITS, bits + SPARE_BITS)
            box = prove(self.objective, boxes[known].low, goal)
            if not self.first.holds(box):  # only then is it the same point
                raise UndecidedError("a narrower box could not be proved; ask for fewer digits")
            boxes[goal] = box
        return boxes[min(known for known in list(boxes) if known >= bits)]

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

    @cached_property
    def _boxes(self) -> dict[int, Box]:
        return {FIRST_BITS: self.first}

    def _check_affordable(self, bits: int) -> None:
        statistics = self.objective.statistics
        histograms = *statistics.groups, statistics.totals
        terms = sum(min(h.largest, bits + len(h.counts) * bits // 16) + 1 for h in histograms)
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
