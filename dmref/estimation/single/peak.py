"""`Peak`: a proved local maximum, and the values there as `Real`s, to any digits."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from dmref.arithmetic import Interval, Real, enclosed, total
from dmref.arithmetic.expressions.symbolic import NotExact
from dmref.errors import TooLargeError
from dmref.estimation.single.centre import Centre, check_work_limit, converge
from dmref.estimation.single.newton import Linearisation
from dmref.estimation.single.objective import Alpha, Evaluation, Objective
from dmref.estimation.single.proof.bounds import Range

Quantity = Literal[
    "alpha", "curvatures", "shared_curvature", "inverse_curvature", "likelihood", "posterior"
]

FIRST_BITS = 72  # enough for a float
RATIONAL_BITS = 184  # enough to recognise a fraction of 25 digits over 25 digits
UNUSED_BITS = 16  # a Real asks for 32 bits more than it needs, and half of them are enough


@dataclass(frozen=True)
class Peak:
    """The one stationary point whose A is in `bracket`."""

    objective: Objective
    bracket: Range
    _centres: list[Centre] = field(compare=False)  # ever nearer to it

    @staticmethod
    def within(
        bracket: Range, start: Linearisation, report: Callable[[], None] | None = None
    ) -> Peak:
        """A peak between an A where the profile rises and one where it falls."""
        first = converge(start, bracket, FIRST_BITS, report)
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
        """A, as the sum of the `Real`s in `alpha`, so that the shares are known to sum to 1."""
        pairs = self.objective.statistics.with_sizes(self.alpha)
        return total(a if size == 1 else a * size for a, size in pairs)

    @cached_property
    def likelihood(self) -> Real:
        return self.value("likelihood")

    def standard_error(self, k: int) -> Real:
        """The root of Var alpha_k = (d_k + d / (1 - d V)) / d_k^2, from the inverse of -Hessian."""
        d_k = self.value("curvatures", k)
        return (d_k + self._rank_one_term).sqrt() / d_k

    @cached_property
    def concentration_error(self) -> Real:
        """The root of Var A = V / (1 - d V) = V (1 + V d / (1 - d V))."""
        v = self.value("inverse_curvature")
        return (v * (1 + v * self._rank_one_term)).sqrt()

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
            check_work_limit(self.objective, centre.bits + missing)
            self._centres.append(converge(centre.point, self.bracket, centre.bits + missing))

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

    @cached_property
    def _rank_one_term(self) -> Real:
        """d / (1 - d V), the factor of the correction in the Sherman-Morrison formula."""
        if not self.objective.statistics.totals.counts:
            return Real(0)
        return 1 / (1 / self.value("shared_curvature") - self.value("inverse_curvature"))


def _restored(objective: Objective, bracket: Range, alpha: Alpha, digits: int) -> Peak:
    return Peak.within(bracket, Linearisation(objective, alpha, digits))


@dataclass(frozen=True)
class _AtPeak:
    """The enclosures of one quantity at a peak: its value at a centre, widened by the proof."""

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
