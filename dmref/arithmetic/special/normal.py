"""The upper tail Q(z) of the standard normal distribution, whose density is phi.

Q(z) = 1/2 - phi(z) (z + z^3/3 + z^5/(3 5) + ...)     converges, but cancels as z grows
Q(z) = phi(z) (1/z - 1/z^3 + 3/z^5 - 3 5/z^7 + ...)   diverges, but its partial sums bracket Q
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from itertools import accumulate
from statistics import NormalDist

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


@lru_cache(maxsize=16)
def normal_quantile(tail: Fraction) -> Real:
    """The z with P(Z > z) = tail, for a tail from 1e-300 to just under 1/2.

    >>> f"{normal_quantile(Fraction(1, 40)):.20f}"
    '1.95996398454005423552'
    """
    return enclosed(partial(_quantile, tail), positive=True)


def _quantile(tail: Fraction, bits: int) -> Interval:
    """An enclosure of the quantile, by interval Newton: each step uses the mean value theorem."""
    z = Fraction(-NormalDist().inv_cdf(float(tail)))
    while True:
        ends = hull([value.enclosure(bits + 32) for value in _bracket(z, bits + 32)], bits + 32)
        excesses = [end - tail for end in ends.bounds()]
        # Within w of z, the density changes by a factor within exp((z + w) w).
        density = _density(z).enclosure(bits + 32).bounds()
        w = 2 * max(map(abs, excesses)) / density[0]
        change = (z + w) * w
        slopes = density[0] * (1 - change), density[1] / (1 - change)
        places = [z + excess / slope for excess in excesses for slope in slopes]
        enclosure = Interval.between(min(places), max(places), bits + 32)
        if 2 * change <= 1 and (max(places) - min(places)) * 2**bits <= z:
            return enclosure
        z = enclosure.bounds()[0]


@dataclass(frozen=True)
class _Tail:
    z: Real

    def __call__(self, bits: int) -> Interval:
        # Q falls, so it lies between its values at the two ends of z.
        ends = self.z.enclosure(bits).bounds()
        return hull([value.enclosure(bits) for z in ends for value in _bracket(z, bits)], bits)


def _density(z: Fraction) -> Real:
    return Real(-z * z / 2).exp() / (Real(2).sqrt() * gamma(HALF))


def _bracket(z: Fraction, bits: int) -> tuple[Real, Real]:
    """Two numbers that Q(z) lies between, apart by about 2^-bits of it."""
    square, density = z * z, _density(z)
    if square > 2 * bits:
        ratios = (-(2 * j + 1) / square for j in range(bits))
        *terms, last = accumulate(ratios, Real.__mul__, initial=density / z)
        return total(terms), total([*terms, last])
    ratios = (square / (2 * j + 3) for j in range(5 * bits))
    *terms, last = accumulate(ratios, Real.__mul__, initial=density * z)
    # Each later term is under half of the one before, so together they are under twice `last`.
    return HALF - total(terms), HALF - total([*terms, 2 * last])
