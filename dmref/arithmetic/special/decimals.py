"""Rising factorials and harmonic sums in Decimals, to the precision of the current context.

Each function takes counts in rising order, and continues each value from the one before. A short
gap is covered term by term, and a long one by a series, so a large count costs little more than a
small one. Either way, a value at the count n has the error of at most 6 n roundings.
"""

import math
from collections.abc import Sequence
from decimal import Decimal, getcontext
from functools import cache
from itertools import pairwise
from operator import mul

from dmref.arithmetic.rounding import bits_for, decimal_context
from dmref.arithmetic.stirling import stirling, threshold

FEW_FACTORS, MANY_FACTORS = 16, 150  # past these, the central series and Stirling's are quicker
CENTRAL_TERMS, CENTRAL_FACTORS = 16, 4_096  # the most that the central series takes
SPARE_BITS = 16  # with these, Stirling's series is off by less than one rounding


def risings(a: Decimal, counts: Sequence[int], start: Decimal = Decimal(1)) -> list[Decimal]:
    """start * a^(n) for each count n.

    >>> risings(Decimal(3), [1, 4])
    [Decimal('3'), Decimal('360')]
    """
    values, value, done = [], start, 0
    for n in counts:
        if n - done > FEW_FACTORS and (factor := _central_series(a + done, n - done)):
            value *= factor
        else:
            stop = n if n - done <= MANY_FACTORS else _series_start(a, done, n)
            value = math.prod([a + j for j in range(done, stop)], start=value)
            if stop < n:
                value *= _series_difference(0, a + stop, n - stop).exp()
        values.append(value)
        done = n
    return values


def harmonics(a: Decimal, counts: Sequence[int]) -> tuple[list[Decimal], list[Decimal]]:
    """H(a, n) for each count n, and the same with the terms of each H squared.

    >>> harmonics(Decimal(1), [1, 2])
    ([Decimal('1'), Decimal('1.5')], [Decimal('1'), Decimal('1.25')])
    """
    firsts, seconds = [], []
    first, second, done = Decimal(0), Decimal(0), 0
    most_terms = getcontext().prec  # the series costs about as much as one term for each digit
    for n in counts:
        stop = n if n - done <= most_terms else _series_start(a, done, n)
        terms = [1 / (a + j) for j in range(done, stop)]
        first, second = sum(terms, first), sum(map(mul, terms, terms), second)
        if stop < n:
            first -= _series_difference(1, a + stop, n - stop)
            second -= _series_difference(2, a + stop, n - stop)
        firsts.append(first)
        seconds.append(second)
        done = n
    return firsts, seconds


def harmonic_sums(
    a: Decimal, counts: Sequence[int], weights: Sequence[Decimal]
) -> tuple[Decimal, Decimal]:
    """The sum of weight * H(a, count), and the same with the terms of each H squared."""
    used = [n for n, weight in zip(counts, weights, strict=True) if weight]
    first, second = (
        sum(map(mul, filter(None, weights), h), Decimal(0)) for h in harmonics(a, used)
    )
    return first, second


def _central_series(z: Decimal, n: int) -> Decimal | None:
    """z^(n), if n is so small beside z that a few terms are enough.

    Pair the factors about their centre c: (c - d) (c + d) = c^2 (1 - d^2 / c^2). So z^(n) is c^n
    times a polynomial in 1 / c^2. Its terms alternate, each under n^3 / (24 c^2) of the last.
    """
    bits_per_term = 2 * int(z).bit_length() - 3 * n.bit_length() + 2
    bits = bits_for(getcontext().prec)
    if n >= CENTRAL_FACTORS or bits_per_term * CENTRAL_TERMS <= bits:
        return None
    centre = z + Decimal(n - 1) / 2
    x, value = -1 / (2 * centre) ** 2, Decimal(0)
    for coefficient in _central_coefficients(1 << n.bit_length())[n][bits // bits_per_term :: -1]:
        value = value * x + coefficient
    return centre**n * value


@cache
def _central_coefficients(size: int) -> list[list[int]]:
    """For each n under the size, the first coefficients of (1 + (n-1)^2 x) (1 + (n-3)^2 x) ...

    >>> _central_coefficients(8)[4][:4]
    [1, 10, 9, 0]
    """
    table = [[1] + [0] * (CENTRAL_TERMS - 1)] * 2
    for n in range(2, size):
        table.append([1, *(b + (n - 1) ** 2 * a for a, b in pairwise(table[n - 2]))])
    return table


def _places(order: int, z: int) -> int:
    """Binary places that give a term 1/z^order, or a log, the precision of the context."""
    places = bits_for(getcontext().prec) + order * z.bit_length() + SPARE_BITS
    return places + -places % 32  # few distinct precisions, so that the series' tables are reused


def _series_start(a: Decimal, done: int, n: int) -> int:
    """The first j from `done` to n at which a + j is large enough for Stirling's series."""
    return min(n, max(done, threshold(_places(2, int(a) + n + 1)) - int(a)))


def _series_difference(order: int, z: Decimal, gap: int) -> Decimal:
    """The change from z to z + gap in log-gamma, minus digamma or trigamma, with spare digits."""
    (p, q), places = z.as_integer_ratio(), _places(order, int(z) + 1)
    start = stirling(order, p, q, places)  # first, since the cache still holds it from the last gap
    units = stirling(order, p + gap * q, q, places) - start
    return decimal_context(units.bit_length() // 3 + 1).divide(units, 1 << places)
