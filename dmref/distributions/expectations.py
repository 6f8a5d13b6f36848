"""Expectations of sums over categories, which need only the marginals: K n terms in all.

With weights w_k that sum to W, and reinforcement c (1 for the Dirichlet-multinomial, 0 for the
multinomial), the log of the pmf is a sum over categories:

    log P(x) = sum_k sum_(j < x_k) log((w_k + c j) / (j + 1))  -  the same for W and n

and the expectation of sum_(j < x_k) f(j) is sum_(j < n) f(j) P(x_k > j).
"""

from __future__ import annotations

import math
from collections import Counter
from fractions import Fraction
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from dmref.arithmetic import Real, deferred, total
from dmref.errors import InvalidValueError, TooLargeError

if TYPE_CHECKING:
    from dmref.distributions.urn_distribution import UrnDistribution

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


def marginal(d: UrnDistribution, weight: Fraction) -> Marginal:
    return Marginal(weight, d.weights.total - weight, d.reinforcement, d.n)


def cross_entropy(p: UrnDistribution, q: UrnDistribution) -> Real:
    """-E log q(x), for x drawn from p."""
    if (len(p.weights), p.n) != (len(q.weights), q.n):
        raise InvalidValueError(f"{p} and {q} must have the same n and the same categories")
    # Categories with the same pair of weights have the same expectation.
    pairs = Counter(pair for pair in zip(p.weights, q.weights, strict=True) if pair[0])
    if p.n == 0:
        return Real(0)
    if any(other == 0 for _, other in pairs):
        return Real(math.inf)
    if pairs.total() == 1:
        return -q.logpmf(next(p.support()))
    check_terms(len(pairs) * p.n)
    c = q.reinforcement
    return marginal(p, p.weights.total).expected_logs(q.weights.total, c) - total(
        times * marginal(p, weight).expected_logs(other, c)
        for (weight, other), times in sorted(pairs.items())
    )
