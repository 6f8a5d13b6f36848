"""Harmonic sums, H(a, n) = 1/a + ... + 1/(a+n-1) = digamma(a+n) - digamma(a), for a > 0.

At order 2 the terms are squared, and the sum is trigamma(a) - trigamma(a+n).
A weighted sum of them at one a is a single node, since they share their first terms.
"""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, count
from operator import mul, sub

from dmref.arithmetic.expressions.nodes import ZERO, Node
from dmref.arithmetic.expressions.symbolic import Exact, NotExact, check_budget
from dmref.arithmetic.interval import Interval
from dmref.arithmetic.real import Real, wrap
from dmref.arithmetic.stirling import ERROR_UNITS, stirling, threshold

Rational = Fraction | int


def harmonic(a: Rational, n: Rational, order: int = 1) -> Real:
    """H(a, n), for any n >= 0.

    >>> harmonic(1, 3), harmonic(1, 3, order=2)
    (Real('11/6'), Real('49/36'))
    """
    counts = (n.numerator if n.denominator == 1 else n,)
    return wrap(HarmonicSum((a, counts, (1,), order), (), True) if n else ZERO)


def weighted_harmonic(
    a: Rational, counts: Sequence[int], weights: Sequence[int], order: int = 1
) -> Real:
    """The sum of weight * H(a, count), for whole numbers above 0, with the counts in rising order.

    >>> weighted_harmonic(1, [1, 3], [1, 6])
    Real(12)
    """
    return wrap(HarmonicSum((a, counts, weights, order), (), True) if counts else ZERO)


class HarmonicSum(Node):
    """`data` is (a, counts, weights, order). Only a lone count may be a fraction."""

    __slots__ = ()

    def enclose(self, operands: list[Interval], bits: int) -> Interval:
        a, counts, weights, order = self.data
        p, q = a.as_integer_ratio()
        # The first term sets the scale. Each term is rounded down by under one unit, 2^-places.
        places = -(-(bits + order * (p // q + 1).bit_length()) // 32) * 32
        short = short_counts(counts, places)
        terms = short[-1] if short else 0
        partial_sums = [0, *accumulate(_terms(p, q, terms, order, places))]
        value = sum(map(mul, weights, map(partial_sums.__getitem__, short)))
        error = terms
        if len(short) < len(counts):
            at_a = _polygamma(a, order, places)
            for n, weight in zip(counts[len(short) :], weights[len(short) :], strict=True):
                value += weight * (at_a - _polygamma(a + n, order, places))
            error += 2 * (threshold(places) + ERROR_UNITS)
        error *= sum(weights)
        return Interval(value - error, value + error, -places)

    def evaluate(self, operands: list[Exact], budget: int) -> Exact:
        a, counts, weights, order = self.data
        if type(counts[0]) is not int:
            raise NotExact
        p, q = a.as_integer_ratio()
        check_budget(2 * order * counts[-1] * (p + counts[-1] * q).bit_length(), budget)
        parts = (
            Fraction(*_reciprocal_sum(range(p + start * q, p + stop * q, q), order))
            for start, stop in zip((0, *counts), counts, strict=False)
        )
        return Fraction(q**order * sum(map(mul, weights, accumulate(parts))))


def short_counts(counts: Sequence[int], places: int) -> Sequence[int]:
    """The first counts, for which adding the terms is cheaper than Stirling's series."""
    if type(counts[0]) is not int:
        return ()
    start = threshold(places)
    if counts[-1] <= 2 * start + 32 * (len(counts) - 1):  # a quick answer for dense counts
        return counts
    # To add terms up to a count costs that count, and saves a series for each count so far.
    series_cost = 128 + start // 4  # in terms added
    net_costs = map(sub, counts, count(series_cost, series_cost))
    net_cost, last = min(zip(net_costs, counts, strict=True))
    return counts[: bisect_right(counts, max(last if net_cost < 0 else 0, 2 * start))]


def _terms(p: int, q: int, length: int, order: int, places: int) -> list[int]:
    """1/z^order in units, for so many z from p/q on."""
    one, numerators = q**order << places, range(p, p + length * q, q)
    return [one // z for z in numerators] if order == 1 else [one // (z * z) for z in numerators]


def _polygamma(z: Rational, order: int, places: int) -> int:
    """Minus digamma, or trigamma, in units. The first terms shift z into the series' range."""
    p, q = z.as_integer_ratio()
    shift = max(0, threshold(places) - p // q)
    return sum(_terms(p, q, shift, order, places)) + stirling(order, p + shift * q, q, places)


def _reciprocal_sum(numbers: range, order: int) -> tuple[int, int]:
    """A numerator and denominator of the sum of 1/z^order, by halves."""
    if len(numbers) == 1:
        return 1, numbers[0] ** order
    a, b = _reciprocal_sum(numbers[: len(numbers) // 2], order)
    c, d = _reciprocal_sum(numbers[len(numbers) // 2 :], order)
    return a * d + c * b, b * d
