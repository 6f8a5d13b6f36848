"""Expectations over the count x of one category, for entropy and Fisher information.

Each is of a sum f(0) + ... + f(x-1). One pass over x = 1..n, in Decimals, gives an enclosure.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import accumulate, count
from operator import mul
from typing import Any, NamedTuple

from dmref.arithmetic import Interval, Real, as_decimal, decimal_context, enclosed, total
from dmref.arithmetic.elementary import fixed_log
from dmref.arithmetic.expressions.symbolic import NotExact
from dmref.errors import TooLargeError

MAX_TERMS = 10**6
MAX_EXACT_TERMS = 1_000


def check_terms(terms: int) -> None:
    if terms > MAX_TERMS:
        raise TooLargeError(
            f"n times the number of categories is past the limit of {MAX_TERMS:,} terms; "
            "merge categories, or estimate the value from a sample"
        )


class Logs(NamedTuple):
    """f(j) = log((weight + c j) / (j + 1)), where c is the reinforcement."""

    weight: Fraction
    c: int

    def exact(self, j: int) -> Real:
        return Real((self.weight + self.c * j) / (j + 1)).log()

    def rounded(self, places: int) -> Iterator[Decimal]:
        """f(0), f(1), ... in Decimals. Each adds the log of a ratio near 1, which is quick."""
        (p, q), unit = self.weight.as_integer_ratio(), 1 / Decimal(2**places)
        c = self.c * q
        steps = (fixed_log((p + c * j) * j, 0, places, (p + c * j - c) * (j + 1)) for j in count(1))
        return (unit * f for f in accumulate(steps, initial=fixed_log(p, 0, places, q)))

    def absolute_error(self, j: int, places: int) -> Fraction:
        return Fraction(2 * (j + 1), 2**places)


class InverseSquares(NamedTuple):
    """f(j) = 1 / (weight + j)^2."""

    weight: Fraction

    def exact(self, j: int) -> Real:
        return Real(1 / (self.weight + j) ** 2)

    def rounded(self, places: int) -> Iterator[Decimal]:
        weight = as_decimal(self.weight)
        return (1 / ((weight + j) * (weight + j)) for j in count())

    def absolute_error(self, j: int, places: int) -> Fraction:
        return Fraction(0)


class Marginal(NamedTuple):
    """One category against the rest of the urn, where both weights are above 0."""

    weight: Fraction
    rest: Fraction
    reinforcement: int
    n: int

    def expected_sum(self, f: Logs | InverseSquares) -> Real:
        """E (f(0) + ... + f(x-1))."""
        source = _ExpectedSum(self, f)
        return enclosed(source, definition=source.exactly, cost=self.n)

    def ratios(self, weight: Any, rest: Any) -> Iterator[Any]:
        """P(x = j + 1) / P(x = j) for each j, from the two weights in any kind of number."""
        c, n = self.reinforcement, self.n
        return ((n - j) * (weight + c * j) / ((j + 1) * (rest + c * (n - j - 1))) for j in range(n))


@dataclass(frozen=True)
class _ExpectedSum:
    marginal: Marginal
    f: Logs | InverseSquares

    def exactly(self) -> Real:
        weight, rest, _, n = self.marginal
        if n > MAX_EXACT_TERMS:
            raise NotExact
        odds = list(accumulate(self.marginal.ratios(weight, rest), mul, initial=Real(1)))
        sums = accumulate(map(self.f.exact, range(n)), initial=Real(0))
        return total(map(mul, odds, sums)) / total(odds)

    def __call__(self, bits: int) -> Interval:
        """sum_x odds(x) (f(0) + ... + f(x-1)) / sum_x odds(x), where odds(x) = P(x) / P(0).

        Expanded, that is a weighted sum of the f(j), with weights of at most 1, in which each
        term has had under 40 (n + 1) roundings of relative size u = 10^(1 - digits). So it is off
        by under 80 (n + 1) u sum |f(j)|, and by the absolute errors of the f(j).
        """
        weight, rest, _, n = self.marginal
        places = bits + 2 * n.bit_length() + 8
        digits = places // 3 + 2
        with localcontext(decimal_context(digits)):
            ratios = self.marginal.ratios(as_decimal(weight), as_decimal(rest))
            odds = whole = Decimal(1)
            partial_sum = weighted = size = Decimal(0)
            for ratio, term in zip(ratios, self.f.rounded(places), strict=False):
                odds *= ratio
                partial_sum += term
                whole += odds
                weighted += odds * partial_sum
                size += abs(term)
            value = Fraction(weighted / whole)
        error = 80 * (n + 1) * Fraction(size) / 10 ** (digits - 1)
        error += 2 * n * self.f.absolute_error(n, places)
        return Interval.between(value - error, value + error, places)
