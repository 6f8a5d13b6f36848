"""A weighted sum of harmonic sums that follow one another, in one pass over whole numbers.

A fit needs thousands of these at each step, most of them a few terms long. As separate nodes
they would cost far more than their terms do.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from dmref.arithmetic.interval import Interval
from dmref.arithmetic.real import Real, total
from dmref.arithmetic.special.functions import enclosed, harmonic
from dmref.arithmetic.special.stirling import ERROR_UNITS, stirling, threshold

Steps = Sequence[tuple[int, int, int]]  # (start, length, weight), the last two above 0


def harmonic_staircase(a: Fraction, steps: Steps, order: int = 1) -> Real:
    """The sum of weight * harmonic(a + start, length, order) over the steps, for a > 0.

    >>> harmonic_staircase(Fraction(1), [(0, 1, 7), (1, 2, 6)])
    Real(12)
    """
    source = _Staircase(a, steps, order)
    return enclosed(source, positive=True, definition=source.plainly) if steps else Real(0)


def staircase_terms(steps: Steps, bits: int) -> int:
    """Roughly how many long divisions an enclosure of so many bits takes."""
    return min(sum(length for _, length, _ in steps), threshold(bits) + len(steps) * bits // 16)


@dataclass(frozen=True)
class _Staircase:
    a: Fraction
    steps: Steps
    order: int

    def plainly(self) -> Real:
        a, order = self.a, self.order
        return total(weight * harmonic(a + j, length, order) for j, length, weight in self.steps)

    def __call__(self, bits: int) -> Interval:
        (p, q), order = self.a.as_integer_ratio(), self.order
        # The first term sets the scale. Each division is off by under one unit of 2^-places.
        places = -(-(bits + order * (p // q + self.steps[0][0] + 1).bit_length()) // 32) * 32
        one, far = q**order << places, threshold(places)
        series_start = p + max(0, far - p // q) * q
        value = error = 0
        for start, length, weight in self.steps:
            z = p + start * q
            end = z + length * q
            split = end if 4 * length <= far else min(end, max(z, series_start))
            part = sum([one // term**order for term in range(z, split, q)])
            if split < end:
                part += stirling(order, split, q, places) - stirling(order, end, q, places)
            value += weight * part
            error += weight * (min(length, far) + 2 * ERROR_UNITS)
        return Interval(value - error, value + error, -places)
