"""Newton's method towards a peak, until a box around the last alpha is proved to hold it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from dmref.errors import TooLargeError, UndecidedError
from dmref.estimation.single.newton import (
    BLOCK_DIGITS,
    FLOAT_DIGITS,
    MAX_STEPS,
    Linearisation,
    Scalar,
    digits_for,
    halfway,
    leading_zero_bits,
)
from dmref.estimation.single.objective import Objective
from dmref.estimation.single.proof.bounds import Bounds, Range
from dmref.estimation.single.proof.local import Box, proved_box

GUARD_DIGITS = 14
MAX_WORK = 2**41  # terms * bits^2: a minute or two


@dataclass(frozen=True)
class Centre:
    """An alpha near a peak, with a proved box around it."""

    point: Linearisation
    bounds: Bounds
    box: Box

    @cached_property
    def bits(self) -> int:
        """At the peak, alpha and the curvatures are within a factor 1 - 2^-bits of those here.

        A curvature changes by at most the square of the factor in alpha.
        """
        return leading_zero_bits(2 * self.box.radius)

    @cached_property
    def likelihood_bits(self) -> int:
        """The likelihood and the posterior at the peak are within a factor 1 - 2^-bits of these.

        Each alpha_k changes by a fraction under twice the radius. The objective is concave in the
        box, so it gains at most the gradient times those changes. The likelihood differs from it
        by the prior's terms, shape log alpha_k and rate A.
        """
        objective, bounds = self.point.objective, self.bounds
        slope = bounds.concentration * (bounds.gradient.magnitude + objective.rate)
        slope += objective.shape * sum(objective.statistics.sizes)
        return leading_zero_bits(2 * self.box.radius * slope)


def check_work_limit(objective: Objective, bits: int) -> None:
    histograms = *objective.statistics.groups, objective.statistics.totals
    terms = sum(min(h.largest, bits + len(h.counts) * bits // 16) + 1 for h in histograms)
    if terms * bits**2 > MAX_WORK:
        raise TooLargeError(
            f"{bits:,} bits of this fit are past the limit on its work; ask for fewer digits, "
            "and compare numbers that may be equal by their rounded values"
        )


def converge(
    point: Linearisation, bracket: Range, bits: int, report: Callable[[], None] | None = None
) -> Centre:
    """A centre right to so many bits, by Newton's method, with bisection to stay in the bracket."""
    low, high = bracket
    for _ in range(2 * MAX_STEPS):
        centre = _proved_centre(point)
        if centre and centre.bits >= bits and bracket.holds(centre.box.concentrations):
            return centre
        concentration = Fraction(point.concentration)
        if low < concentration < high and (direction := point.direction()):
            low, high = (concentration, high) if direction > 0 else (low, concentration)
        target = point.stationary_concentration()
        alpha = point.best_at(target if low < target < high else halfway(low, high))
        point = Linearisation(point.objective, alpha, _next_digits(point, alpha, bits))
        if report:
            report()
    raise UndecidedError("the likelihood is too flat at a peak to prove it; give a prior")


def _proved_centre(point: Linearisation) -> Centre | None:
    if point.digits <= FLOAT_DIGITS:
        return None
    bounds = Bounds.of(point)
    box = proved_box(bounds)
    return Centre(point, bounds, box) if box else None


def _next_digits(point: Linearisation, alpha: list[Scalar], bits: int) -> int:
    """The cheapest precision that is worth using after the step from this point to alpha."""
    with point.arithmetic():
        step = max(abs(new / old - 1) for new, old in zip(alpha, point.alpha, strict=True))
    # A step doubles the correct digits. Where 1 - d V is small, the slopes must have more of them.
    correct = 2 * min(_leading_zero_digits(step), point.digits)
    lost = min(_leading_zero_digits(point.determinant_ratio), point.digits)
    if point.digits == BLOCK_DIGITS and correct + lost < BLOCK_DIGITS:
        return BLOCK_DIGITS
    if point.digits <= FLOAT_DIGITS and correct + lost < FLOAT_DIGITS - 2:
        return FLOAT_DIGITS
    goal = max(digits_for(bits), lost)  # a box must be narrower than 1 - d V
    return max(point.digits, min(2 * correct, goal) + lost + GUARD_DIGITS, FLOAT_DIGITS + 1)


def _leading_zero_digits(x: Scalar) -> int:
    """About how many zeros follow the decimal point."""
    return max(digits_for(leading_zero_bits(Fraction(x))) - 1, 0)
