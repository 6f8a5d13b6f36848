"""Stirling's series for log-gamma and its first two derivatives, in whole numbers.

With B the Bernoulli numbers and sums over k = 1, 2, ...,

    order 0:  log Gamma(z) = (z - 1/2) log z - z + c + sum B_2k / (2k (2k - 1) z^(2k-1))
    order 1:   -digamma(z) = -log z + 1/(2z)         + sum B_2k / (2k z^2k)
    order 2:   trigamma(z) = 1/z + 1/(2 z^2)         + sum B_2k / z^(2k+1)

The sums diverge, but for real z > 0 the error of stopping is smaller than the first term left
out. Only differences of two values are ever needed, so the constant c is dropped.
A "unit" below is 2^-places.
"""

from fractions import Fraction
from functools import cache, lru_cache
from itertools import count

from dmref.arithmetic.elementary import fixed_log
from dmref.errors import TooLargeError

MAX_PLACES = 36_000
ERROR_UNITS = 16  # 6 from the sum, 5 from the log, and under 1 from each other division


def threshold(places: int) -> int:
    """The least z at which the series is used.

    Its smallest term is near e^(-2 pi z), under one unit from z = places / 9. A larger z
    needs fewer Bernoulli numbers, which are the main cost at thousands of digits.
    """
    places = min(places, MAX_PLACES)
    return 1 << max(15, places // 7, places * places // 8192).bit_length()


@cache
def _tangent_numbers(size: int) -> list[int]:
    """1, 2, 16, 272, ...: the odd derivatives of tan at 0, by the Knuth-Buckholtz recurrence."""
    numbers = [1] * size
    for k in range(1, size):
        numbers[k] = k * numbers[k - 1]
    for k in range(1, size):
        for j in range(k, size):
            numbers[j] = (j - k) * numbers[j - 1] + (j - k + 2) * numbers[j]
    return numbers


@cache
def bernoulli(k: int) -> Fraction:
    """B_2k.

    >>> [str(bernoulli(k)) for k in (1, 2, 3)]
    ['1/6', '-1/30', '1/42']
    """
    tangent = _tangent_numbers(1 << (k - 1).bit_length())[k - 1]
    return Fraction((-1) ** (k - 1) * 2 * k * tangent, 4**k * (4**k - 1))


@lru_cache(maxsize=512)
def _coefficients(order: int, places: int, magnitude: int) -> list[int]:
    """The sum's coefficients in units, last first, as far as matters for z >= 2^magnitude."""
    if places > MAX_PLACES:
        raise TooLargeError("values at large counts are limited to 10,000 digits; ask for fewer")
    coefficients: list[int] = []
    for k in count(1):
        divisor = (2 * k * (2 * k - 1), 2 * k, 1)[order] * bernoulli(k).denominator
        coefficient = (bernoulli(k).numerator << places) // divisor
        if coefficient.bit_length() < magnitude * (2 * k + order - 1):
            break
        coefficients.append(coefficient)
    return coefficients[::-1]


def _bernoulli_sum(order: int, p: int, q: int, places: int) -> int:
    """The sum at z = p/q, within 6 units.

    Each step of Horner's rule adds under 2 units and divides earlier errors by z^2, which is
    under 3 in all. The last division and the terms left out add under 1 each.
    """
    p_squared, q_squared, value = p * p, q * q, 0
    for coefficient in _coefficients(order, places, (p // q).bit_length() - 1):
        value = coefficient + value * q_squared // p_squared
    return int(value * q ** (order + 1) // p ** (order + 1))


@lru_cache(maxsize=256)  # one distribution asks for the same n, A and alphas again and again
def stirling(order: int, p: int, q: int, places: int) -> int:
    """The function of that order at z = p/q >= threshold(places), within ERROR_UNITS units."""
    value = _bernoulli_sum(order, p, q, places)
    if order == 0:
        # The log is multiplied by z < 2^size, and so needs that many more places.
        size = (p // q).bit_length()
        scaled = (2 * p - q) * fixed_log(p, 0, places + size, q) >> (size + 1)
        return value + (scaled - (p << places)) // q
    if order == 1:
        return value - fixed_log(p, 0, places, q) + (q << places) // (2 * p)
    return value + (q * (2 * p + q) << places) // (2 * p * p)
