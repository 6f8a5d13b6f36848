"""Rising factorials and harmonic sums in Decimals, to the precision of the current context."""

import math
from collections.abc import Sequence
from decimal import Decimal, getcontext
from fractions import Fraction

from dmref.arithmetic.special.functions import rising
from dmref.arithmetic.special.harmonic import harmonic

MOST_FACTORS, MOST_TERMS = 1_000, 250  # past these, Stirling's series is quicker


def risings(a: Decimal, counts: Sequence[int]) -> list[Decimal]:
    """a^(n) for each count n. The counts increase, so each value continues the one before.

    >>> risings(Decimal(3), [1, 4])
    [Decimal('3'), Decimal('360')]
    """
    values, value, done = [], Decimal(1), 0
    for n in counts:
        if n - done > MOST_FACTORS:
            value *= rising(Fraction(a) + done, n - done).to_decimal(getcontext().prec)
        else:
            value = math.prod([a + j for j in range(done, n)], start=value)
        values.append(value)
        done = n
    return values


def harmonic_sums(
    a: Decimal, counts: Sequence[int], weights: Sequence[Decimal]
) -> tuple[Decimal, Decimal]:
    """The sum of weight * H(a, count), and the same with the terms of each H squared."""
    first = second = h1 = h2 = Decimal(0)
    done, digits = 0, getcontext().prec
    for n, weight in zip(counts, weights, strict=True):
        if not weight:
            continue
        if n - done > MOST_TERMS:
            h1 += harmonic(Fraction(a) + done, n - done).to_decimal(digits)
            h2 += harmonic(Fraction(a) + done, n - done, 2).to_decimal(digits)
        else:
            terms = [1 / (a + j) for j in range(done, n)]
            h1, h2 = sum(terms, h1), sum([term * term for term in terms], h2)
        first, second, done = first + weight * h1, second + weight * h2, n
    return first, second
