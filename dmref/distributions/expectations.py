"""Expectations over the count of one category, which entropy and Fisher information are made of.

Each is of a sum over j < x_k, and the expectation of sum_(j < x_k) f(j) is sum_j f(j) P(x_k > j).
"""

from __future__ import annotations

from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from dmref.arithmetic import Real, deferred, total
from dmref.errors import TooLargeError

MAX_TERMS = 10**6


def check_terms(terms: int) -> None:
    if terms > MAX_TERMS:
        raise TooLargeError(
            f"n times the number of categories is past the limit of {MAX_TERMS:,} terms; "
            "merge categories, or estimate the value from a sample"
        )


class Marginal(NamedTuple):
    """One category of positive weight, against the rest of the urn."""

    weight: Fraction
    rest: Fraction
    reinforcement: int
    n: int

    def tails(self) -> list[Real]:
        """P(x_k > j) for j = 0, ..., n - 1."""
        weight, rest, c, n = self
        if rest == 0:
            return [Real(1)] * n
        # Each probability is the one before times a ratio; their sum supplies the constant.
        ratios = (
            (n - j) * (weight + c * j) / ((j + 1) * (rest + c * (n - j - 1))) for j in range(n)
        )
        relative = list(accumulate(ratios, Real.__mul__, initial=Real(1)))
        everything, *tails = reversed(list(accumulate(reversed(relative))))
        return [tail / everything for tail in tails]

    def expected_logs(self, other: Fraction, c: int) -> Real:
        """E sum_(j < x_k) log((other + c j) / (j + 1))."""
        return deferred(_logs, self, other, c, nodes=8 * self.n)

    def expected_curvature(self) -> Real:
        """E sum_(j < x_k) 1 / (weight + j)^2."""
        return deferred(_inverse_squares, self, nodes=8 * self.n)


def _logs(marginal: Marginal, other: Fraction, c: int) -> Real:
    tails = enumerate(marginal.tails())
    return total(tail * Real((other + c * j) / (j + 1)).log() for j, tail in tails)


def _inverse_squares(marginal: Marginal) -> Real:
    return total(tail / (marginal.weight + j) ** 2 for j, tail in enumerate(marginal.tails()))
