"""The upper tail Q(z) of the standard normal distribution, whose density is phi.

Q(z) = 1/2 - phi(z) (z + z^3/3 + z^5/(3 5) + ...)     converges, but cancels as z grows
Q(z) = phi(z) (1/z - 1/z^3 + 3/z^5 - 3 5/z^7 + ...)   diverges, but its partial sums bracket Q
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate

from dmref.arithmetic.interval import Interval, hull
from dmref.arithmetic.real import Real, total
from dmref.arithmetic.special.functions import enclosed, gamma

HALF = Fraction(1, 2)


def normal_tail(z: Real) -> Real:
    """P(Z > z) for z > 0, however far out.

    >>> f"{normal_tail(Real('1.96')):.6f}", f"{normal_tail(Real(1000)):.3e}"
    ('0.024998', '2.291e-217151')
    """
    return enclosed(_Tail(z), positive=True)


@dataclass(frozen=True)
class _Tail:
    z: Real

    def __call__(self, bits: int) -> Interval:
        # Q falls, so it lies between its values at the two ends of z.
        ends = self.z.enclosure(bits).bounds()
        return hull([value.enclosure(bits) for z in ends for value in _bracket(z, bits)], bits)


def _bracket(z: Fraction, bits: int) -> tuple[Real, Real]:
    """Two numbers that Q(z) lies between, apart by about 2^-bits of it."""
    square = z * z
    density = Real(-square / 2).exp() / (Real(2).sqrt() * gamma(HALF))
    if square > 2 * bits:
        ratios = (-(2 * j + 1) / square for j in range(bits))
        *terms, last = accumulate(ratios, Real.__mul__, initial=density / z)
        return total(terms), total([*terms, last])
    ratios = (square / (2 * j + 3) for j in range(5 * bits))
    *terms, last = accumulate(ratios, Real.__mul__, initial=density * z)
    # Each later term is under half of the one before, so together they are under twice `last`.
    return HALF - total(terms), HALF - total([*terms, 2 * last])
