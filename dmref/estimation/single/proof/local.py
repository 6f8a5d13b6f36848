"""The proof of a strict local maximum, from the bounds at one alpha, the centre.

Take all A within some w of the centre's. The box is all alpha within a factor u = 1 - x of the
centre, where x is the radius for a change of 2 w / V in the multiplier L (see `bounds`).

1. If x <= 1/4, then u^2 > 1/2, and in the box V is over half of its value at the centre. L moves
   at the rate 1/V, so by under 2 w / V: the best alpha stays in the box for all those A.
2. In the box, -P'' = 1/V - d is at least m = u^2 / V - d / u^2.
3. If m w > |P'| at the centre, then P' falls throughout, and changes sign. So there is exactly one
   stationary point among those A. Since d V < 1 there, it is a strict local maximum.
"""

from fractions import Fraction
from typing import NamedTuple

from dmref.estimation.single.proof.bounds import Bounds, Range

MAX_RADIUS = Fraction(1, 4)


class Box(NamedTuple):
    concentrations: Range  # exactly one stationary point has its A in here
    radius: Fraction  # each alpha_k of that point is within a factor 1 - radius of the centre's


def box_of_width(centre: Bounds, w: Fraction) -> Box | None:
    """The box for this w > 0, if the three steps hold."""
    radius = centre.radius(2 * w / centre.inverse_curvature.low)
    if radius > MAX_RADIUS or _concavity(centre, radius) * w <= centre.gradient.magnitude:
        return None
    return Box(Range(centre.concentration - w, centre.concentration + w), radius)


def proved_box(centre: Bounds) -> Box | None:
    """A box with the peak well inside, if the centre is near enough to a peak to prove one."""
    concavity = _concavity(centre, Fraction(0))
    if concavity <= 0:
        return None
    return box_of_width(centre, 2 * centre.gradient.magnitude / concavity)


def _concavity(centre: Bounds, radius: Fraction) -> Fraction:
    """The m of step 2."""
    greatest_d = centre.shared_curvature.high / (1 - radius) ** 2
    return 1 / centre.inverse_curvature_within(radius).high - greatest_d
