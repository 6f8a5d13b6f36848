"""Mixed moments of any order, from factorial moments.

Write x_(j) = x (x-1) ... (x-j+1). For draws from an urn, E prod_k x_k(j_k) is n_(J), with
J = sum j_k, times the chance that the first J draws are one given sequence with those counts.
That chance is a product: one factor for each category, over one that depends only on J.
"""

from collections.abc import Iterable
from fractions import Fraction
from itertools import accumulate
from math import perm
from operator import mul

from dmref.errors import TooLargeError, quote

MAX_ORDER = 500


def check_order(order: int) -> None:
    if order > MAX_ORDER:
        raise TooLargeError(f"a moment of order {quote(order)} is past the limit of {MAX_ORDER}")


def urn_products(weight: Fraction, reinforcement: int, most: int) -> list[Fraction]:
    """1, w, w (w + c), w (w + c) (w + 2c), ... up to `most` factors, for reinforcement c."""
    factors = (weight + reinforcement * j for j in range(most))
    return list(accumulate(factors, mul, initial=Fraction(1)))


def falling_coefficients(centre: Fraction, power: int) -> list[Fraction]:
    """The c_j with (x - centre)^power = sum c_j x_(j); at centre 0, Stirling's numbers.

    Each multiplication uses x x_(j) = x_(j+1) + j x_(j).

    >>> [int(c) for c in falling_coefficients(Fraction(0), 3)]
    [0, 1, 3, 1]
    """
    coefficients, zero = [Fraction(1)], [Fraction(0)]
    for _ in range(power):
        pairs = zip(zero + coefficients, coefficients + zero, strict=True)
        coefficients = [lower + (j - centre) * same for j, (lower, same) in enumerate(pairs)]
    return coefficients


def expected_product(
    polynomials: Iterable[tuple[Fraction, list[Fraction]]],
    total_weight: Fraction,
    reinforcement: int,
    n: int,
) -> Fraction:
    """E prod_k f_k(x_k), given each category's weight and the falling coefficients of f_k.

    The terms of the expanded product are gathered by J, as when polynomials are multiplied.
    """
    by_order = [Fraction(1)]
    for weight, coefficients in polynomials:
        products = urn_products(weight, reinforcement, len(coefficients) - 1)
        gathered = [Fraction(0)] * (len(by_order) + len(coefficients) - 1)
        for j, term in enumerate(map(mul, coefficients, products)):
            for order, earlier in enumerate(by_order):
                gathered[order + j] += earlier * term
        by_order = gathered[: n + 1]  # n_(J) is 0 past J = n
    totals = urn_products(total_weight, reinforcement, len(by_order) - 1)
    return sum((perm(n, j) * term / totals[j] for j, term in enumerate(by_order)), Fraction(0))
