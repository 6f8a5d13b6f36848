"""Proved bounds on the cdf of one share or one count, which are quick at any size.

A share is Beta(a, b), and its log-odds is log G_a - log G_b for independent gamma variates G.
A count is at most k just when the share is below the (k+1)-th least of n uniform points, which is
Beta(k + 1, n - k). Short sums are exact. The rest are approximated, with a bound on the error.
"""

import math
from fractions import Fraction
from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple

from dmref.arithmetic import Real
from dmref.distributions.beta import Beta
from dmref.distributions.tails import Tails

LONGEST_SUM = 2_000
LARGEST_SHAPE = 4_000  # of a beta distribution whose series is summed
HALF = Fraction(1, 2)


class Chance(NamedTuple):
    """A probability lies from `low` to `high`."""

    low: float
    high: float

    def widened(self, error: float) -> "Chance":
        return Chance(max(self.low - error, 0.0), min(self.high + error, 1.0))


def exactly(probability: Real | float) -> Chance:
    """The `Chance` of a known probability, with room for its rounding to a float."""
    return Chance(float(probability), float(probability)).widened(2**-53)


@lru_cache(maxsize=4_096)
def share_cdf(t: Fraction, a: Fraction, b: Fraction) -> Chance:
    """P(share <= t), for 0 < t < 1."""
    if not (a and b):
        return exactly(0 if a else 1)
    if min(a, b) > LARGEST_SHAPE:
        return _normal_cdf((b - HALF) * t / ((a - HALF) * (1 - t)), a, b)
    return exactly(Beta(a, b).lower_tail(Real(t), Real(1 - t)))


@lru_cache(maxsize=4_096)
def count_cdf(k: int, n: int, a: Fraction, b: Fraction) -> Chance:
    """P(count <= k), for 0 <= k < n.

    It is the mean of the share's cdf at the log-odds of the uniform point. By Taylor's theorem
    that differs from the cdf at the point's centre by at most half its variance times the
    largest slope of the density, which is under the Fisher information a b / (a + b + 1).
    """
    if not (a and b):
        return exactly(0 if a else 1)
    if min(k + 1, n - k) <= LONGEST_SUM:
        count = Tails(n, a, b)
        return exactly(count.mass(0, k) if 2 * k < n else 1 - count.mass(k + 1, n))
    t, shapes = (k + HALF) / n, (a, b, k + 1, n - k)
    taylor_error = 0.6 * float(min(a, b)) * (1 / k + 1 / (n - k - 1))
    if taylor_error < _normal_error(*shapes):
        return share_cdf(t, a, b).widened(taylor_error)
    return _normal_cdf((b - HALF) * t / ((a - HALF) * (1 - t)), *shapes)


def largest_density(*shapes: Fraction | int) -> float:
    """A bound on the density of a sum or difference of log G, for gamma variates of such shapes."""
    least = float(min(shapes))
    return min(least, math.sqrt(least))


def _normal_cdf(ratio: Fraction, *shapes: Fraction | int) -> Chance:
    """The chance that a sum or difference of log G, less its mean, is at most log(ratio).

    The shapes are over 100, where log G has mean log(shape - 1/2) and variance 1 / (shape - 1/2).
    """
    deviation = math.sqrt(sum(float(1 / (shape - HALF)) for shape in shapes))
    probability = NormalDist().cdf(float(Real(ratio).log()) / deviation)
    return exactly(probability).widened(_normal_error(*shapes) + 2**-50)


def _normal_error(*shapes: Fraction | int) -> float:
    """The Berry-Esseen bound, as log G is a sum of arbitrarily many independent parts.

    Its constant is 0.56 (Shevtsova 2010). The rest of 0.6 covers the mean and the variance.
    """
    return 0.6 / math.sqrt(min(shapes))
