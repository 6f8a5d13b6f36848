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
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from operator import add, le, sub
from typing import NamedTuple

from dmref.arithmetic import Real, bits_for
from dmref.errors import UndecidedError
from dmref.estimation.single.newton import Linearisation, Scalar
from dmref.estimation.single.objective import Alpha, Objective

SPARE_DIGITS = 12
MAX_STEPS = 20


class Box(NamedTuple):
    low: Alpha
    high: Alpha

    def holds(self, inner: Box) -> bool:
        return all(map(le, self.low, inner.low)) and all(map(le, inner.high, self.high))


def is_proved(objective: Objective, box: Box, bits: int) -> bool:
    """Whether both conditions hold, with the slopes enclosed to so many bits."""

    def ends(value: Real) -> tuple[Fraction, Fraction]:
        return value.enclosure(bits).bounds()

    low, high, groups = box.low, box.high, range(len(box.low))
    above, below = ends(objective.shared_slope(low))[1], ends(objective.shared_slope(high))[0]
    return (
        all(0 < a < b for a, b in zip(low, high, strict=True))
        and all(ends(objective.slope(low, k))[0] > above for k in groups)
        and all(ends(objective.slope(high, k))[1] < below for k in groups)
        and objective.shared_curvature(low) * objective.inverse_curvature(high) < 1
    )


def prove(objective: Objective, alpha: Sequence[Scalar], bits: int) -> Box:
    """A proved box about 2^-bits wide, in relative terms, found by Newton's method from alpha."""
    wanted = math.ceil(bits * math.log10(2))
    lost = 0  # the digits that 1 - d V cancels; many, where the data are nearly multinomial
    for _ in range(MAX_STEPS):
        # The box must be narrower than 1 - d V, and the gradient is smaller by it again.
        narrow = max(wanted, lost + SPARE_DIGITS)
        point = Linearisation(objective, alpha, narrow + lost + SPARE_DIGITS)
        if not (target := point.stationary_concentration()) > 0:
            break
        alpha, lost_before, lost = point.best_at(target), lost, -point.determinant_ratio.adjusted()
        with point.arithmetic():
            step = max(abs(new / old - 1) for new, old in zip(alpha, point.alpha, strict=True))
            if step * step > Decimal(10) ** -(narrow + lost + 4) or lost > lost_before + 4:
                continue
            # The way from the centre to a corner is along 1 / d_k, which moves all h_k alike.
            radii = [distance.scaleb(-narrow - 2) for distance in point.distances]
            box = Box(
                tuple(map(Fraction, map(sub, alpha, radii))),
                tuple(map(Fraction, map(add, alpha, radii))),
            )
        if is_proved(objective, box, bits_for(point.digits)):
            return box
    raise UndecidedError("the likelihood is too flat at a peak to prove it; give a prior")
